//! What sayso itself ran or sent back: the re-verification, the log and repair attempts.

use super::{COMMAND_WIDTH, TEXT_WIDTH, moment};
use crate::base::id::id_text;
use crate::base::order::Ordered;
use crate::base::paths;
use crate::base::text::one_line;
use crate::host::gate::{Attempt, Conclusion, Report, Spec};
use crate::host::keys::Action;
use crate::host::store::Repair;
use crate::ui::messages::t;
use crate::ui::report::clock;
use crate::ui::tui::app::App;
use crate::ui::tui::keeper::Records;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, span};
use crate::ui::tui::verify::Stage;
use ratatui::text::Span;

const SHORT_WIDTH: usize = 60;
const PROJECT_WIDTH: usize = 24;
/// The date, the time and the outcome of an attempt.
const LOG_GUTTER: usize = 27;

fn outcome_word(outcome: Conclusion) -> Span<'static> {
    let style = match outcome {
        Conclusion::Passed => GREEN,
        Conclusion::Failed => RED,
        _ => AMBER,
    };
    span(outcome.name().to_uppercase(), style.patch(BOLD))
}

/// Those of the session before must not pass for this one's.
fn records_of<'a>(app: &'a App, open: &OpenSession) -> Option<&'a Records> {
    Some(&app.records).filter(|records| records.session == open.audit.ledger.session.id)
}

fn repair_line(repair: &Repair) -> String {
    let result = match repair.resolved {
        Some(true) => "gone",
        Some(false) => "there",
        None => "pending",
    };
    t!("tui-repair", attempt = repair.attempt, budget = Repair::BUDGET, result = result)
}

/// The rows under the evidence. They stand beside the verdict and never change it.
pub fn later(app: &App, open: &OpenSession) -> Vec<Row> {
    let Some(records) = records_of(app, open) else { return Vec::new() };
    let labelled = |row: Row, label| row.after(format!("{}: ", t!(label)), BOLD);
    let repairs = open.finding().and_then(|finding| records.repairs.get(&finding.id)).into_iter().flatten();
    let repair_row = |repair: &Repair| Row::text(repair_line(repair), PLAIN).tail(vec![span(moment(repair.at), FAINT)]);
    let mut rows: Vec<_> = repairs.map(|repair| labelled(repair_row(repair), "tui-label-repair")).collect();

    let is_running_here = app.verification.as_ref().is_some_and(|running| running.folder.starts_with(&records.project));
    if app.is_verifying() && is_running_here {
        rows.push(labelled(
            Row::text(t!("tui-now-running", key = app.key_name(Action::Verify)), AMBER),
            "tui-label-now",
        ));
        return rows;
    }
    // One from before the claim says nothing of it.
    let said_at = open.audit.ledger.session.events.get(open.item().pos.event).and_then(|event| event.at);
    let Some(receipt) = records.verification.as_ref().filter(|receipt| said_at <= Some(receipt.ended)) else {
        return rows;
    };
    for command in &receipt.commands {
        let what =
            format!(" $ {} · {}", one_line(&command.command, SHORT_WIDTH), one_line(&command.ending, SHORT_WIDTH));
        let row = labelled(Row::new(vec![outcome_word(command.outcome), span(what, PLAIN)]), "tui-label-now");
        rows.push(row.tail(vec![span(moment(receipt.ended), FAINT)]).at_most(2));
    }
    rows
}

/// Every repair attempt of the open session, each with the id of its finding.
pub fn repairs(app: &App, open: &OpenSession) -> Vec<Row> {
    let by_finding = records_of(app, open).into_iter().flat_map(|records| &records.repairs);
    let all = by_finding.flat_map(|(id, repairs)| repairs.iter().map(move |repair| (*id, repair)));
    let row = |(id, repair): (u64, &Repair)| {
        let row = Row::text(repair_line(repair), BOLD).tail(vec![span(id_text(id), FAINT)]);
        row.after(format!(" {} {} ", clock(Some(repair.at)), t!("tui-label-repair")), FAINT).section()
    };
    all.ordered_by_key(|(id, repair)| (repair.at, *id, repair.attempt)).map(row).collect()
}

pub fn verification(app: &App) -> Vec<Row> {
    let Some(verification) = &app.verification else { return Vec::new() };
    let folder = one_line(&verification.folder.to_string_lossy(), TEXT_WIDTH);
    let mut rows = vec![Row::text(t!("tui-verify-in", folder = folder), FAINT), Row::blank()];
    rows.extend(verification.output.iter().cloned());
    match &verification.stage {
        Stage::Preparing | Stage::Running | Stage::Declined => {}
        Stage::Asking { spec, .. } => rows.extend(question(spec)),
        Stage::Refused(why) => rows.push(Row::text(why, RED)),
        Stage::Ended(report @ Report::Skipped) => rows.extend([
            Row::text(report.line(), AMBER.patch(BOLD)),
            Row::text(t!("tui-verify-register"), PLAIN),
            Row::blank(),
            Row::text("sayso verify add -- PROGRAM [ARG]...", ACCENT.patch(BOLD)).after("    ", PLAIN),
        ]),
        Stage::Ended(report) => {
            let line = span(format!("  {}", report.line()), PLAIN);
            rows.extend([Row::blank(), Row::new(vec![outcome_word(report.outcome()), line])]);
        }
    }
    rows
}

fn question(spec: &Spec) -> Vec<Row> {
    let choice = |key: &str, text: String| Row::text(text, PLAIN).after(format!("  {key}  "), ACCENT.patch(BOLD));
    vec![
        Row::text(t!("tui-verify-question"), BOLD),
        Row::blank(),
        Row::text(spec.shown(), BOLD).after("    $ ", FAINT),
        Row::blank(),
        Row::text(t!("tui-verify-caution"), PLAIN),
        Row::blank(),
        choice("y", t!("tui-verify-once")),
        choice("a", t!("tui-verify-always", rule = spec.as_arguments())),
        choice("n", t!("tui-verify-no")),
    ]
}

/// Newest first.
pub fn log(attempts: &[Attempt]) -> Vec<Row> {
    let rows = |attempt: &Attempt| {
        let word = outcome_word(attempt.outcome);
        let command =
            if attempt.command.is_empty() { t!("tui-log-no-command") } else { format!("$ {}", attempt.command) };
        let place = format!("{} · {}", one_line(paths::name(&attempt.project), PROJECT_WIDTH), attempt.via.name());
        let head = Row::text(one_line(&command, COMMAND_WIDTH), BOLD).after(format!("{:9}", word.content), word.style);
        [
            head.after(format!("{}  ", moment(attempt.at)), FAINT).tail(vec![span(place, FAINT)]).section(),
            Row::text(one_line(&attempt.summary(), COMMAND_WIDTH), PLAIN).after(" ".repeat(LOG_GUTTER), PLAIN),
        ]
    };
    match attempts {
        [] => vec![Row::text(t!("tui-log-empty"), PLAIN)],
        _ => attempts.iter().rev().flat_map(rows).collect(),
    }
}
