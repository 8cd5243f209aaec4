//! What sayso itself ran or sent back: the re-verification, the log and repair attempts.

use crate::base::paths;
use crate::base::text::one_line;
use crate::host::gate::{Attempt, Outcome, Report};
use crate::host::keys::Action;
use crate::ui::tui::app::App;
use crate::ui::tui::open::Open;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, span};
use crate::ui::tui::verify::Stage;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use ratatui::text::Span;

fn moment(at: Timestamp) -> String {
    at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn outcome_word(outcome: Outcome) -> Span<'static> {
    let style = match outcome {
        Outcome::Passed => GREEN,
        Outcome::Failed => RED,
        _ => AMBER,
    };
    span(outcome.name().to_uppercase(), style.patch(BOLD))
}

/// The rows under the evidence. They stand beside the verdict and never change it.
pub fn later(app: &App, open: &Open) -> Vec<Row> {
    let repairs = open.finding().and_then(|finding| app.later.repairs.get(&finding.id)).into_iter().flatten();
    let mut rows: Vec<_> = repairs
        .map(|repair| {
            Row::text(repair.summary(), PLAIN).after("repair: ", BOLD).tail(vec![span(moment(repair.at), FAINT)])
        })
        .collect();
    if app.is_verifying() && app.verification.as_ref().is_some_and(|running| running.project == app.later.project) {
        let running = format!("running… {} shows its output", app.keys.name(Action::Verify));
        rows.push(Row::text(running, AMBER).after("now: ", BOLD));
    } else if let Some(receipt) = &app.later.verification {
        // One from before the claim says nothing of it.
        let said_at = open.item().and_then(|item| open.audit.ledger.session.events.get(item.pos.event)?.at);
        let commands = receipt.commands.iter().filter(|_| said_at.is_none_or(|at| at <= receipt.ended));
        rows.extend(commands.map(|command| {
            let what =
                span(format!(" $ {} · {}", one_line(&command.command, 60), one_line(&command.ending, 60)), PLAIN);
            let row = Row::new(vec![outcome_word(command.outcome), what]).after("now: ", BOLD);
            row.tail(vec![span(moment(receipt.ended), FAINT)]).at_most(2)
        }));
    }
    rows
}

/// Every repair attempt of the open session, each with the id of its finding.
pub fn repairs(app: &App) -> Vec<Row> {
    let all = app.later.repairs.iter().flat_map(|(id, repairs)| repairs.iter().map(move |repair| (*id, repair)));
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|(id, repair)| (repair.at, *id, repair.attempt));
    let row = |(id, repair): (u64, &crate::host::store::Repair)| {
        let row = Row::text(repair.summary(), BOLD).tail(vec![span(crate::base::id::id_text(id), FAINT)]);
        row.after(format!(" {} repair ", crate::ui::report::clock(Some(repair.at))), FAINT).section()
    };
    all.into_iter().map(row).collect()
}

pub fn verification(app: &App) -> Vec<Row> {
    let Some(verification) = &app.verification else { return Vec::new() };
    let project = one_line(&verification.project, 400);
    let mut rows = vec![Row::text(format!("In {project}"), FAINT), Row::blank()];
    rows.extend(verification.output.iter().cloned());
    let cure = || Row::text("sayso verify add -- PROGRAM [ARG]...", ACCENT.patch(BOLD)).after("    ", PLAIN);
    match &verification.stage {
        Stage::Asking { spec, .. } => {
            let choice =
                |key: &str, text: String| Row::text(text, PLAIN).after(format!("  {key}  "), ACCENT.patch(BOLD));
            rows.extend([
                Row::text("No verify command is registered for this project. The agent ran this; run it now?", BOLD),
                Row::blank(),
                Row::text(spec.shown(), BOLD).after("    $ ", FAINT),
                Row::blank(),
                Row::text("It runs as you, on today's files, with no shell and no sandbox.", PLAIN),
                Row::blank(),
                choice("y", "once".into()),
                choice("a", format!("always, which saves the rule `sayso allow {}`", spec.as_arguments())),
                choice("n", "no".into()),
            ]);
        }
        Stage::Running => {}
        Stage::Ended(Err(error)) => rows.push(Row::text(error, RED)),
        Stage::Ended(Ok(report @ Report::Skipped)) => rows.extend([
            Row::text(report.line(), AMBER.patch(BOLD)),
            Row::text("This item has no step that could run here as it ran then. Register one in the project:", PLAIN),
            Row::blank(),
            cure(),
        ]),
        Stage::Ended(Ok(report)) => {
            rows.extend([
                Row::blank(),
                Row::new(vec![outcome_word(report.outcome()), span(format!("  {}", report.line()), PLAIN)]),
            ]);
        }
    }
    rows
}

/// Newest first.
pub fn log(attempts: &[Attempt]) -> Vec<Row> {
    let rows = |attempt: &Attempt| {
        let word = outcome_word(attempt.outcome);
        let command = if attempt.command.is_empty() { "(no command)".into() } else { format!("$ {}", attempt.command) };
        let place = format!("{} · {}", one_line(paths::name(&attempt.project), 24), attempt.via.name());
        let head = Row::text(one_line(&command, 2000), BOLD).after(format!("{:9}", word.content), word.style);
        [
            head.after(format!("{}  ", moment(attempt.at)), FAINT).tail(vec![span(place, FAINT)]).section(),
            Row::text(one_line(&attempt.summary(), 2000), PLAIN).after(" ".repeat(27), PLAIN),
        ]
    };
    match attempts {
        [] => vec![Row::text("sayso has not been asked to run anything yet.", PLAIN)],
        _ => attempts.iter().rev().flat_map(rows).collect(),
    }
}
