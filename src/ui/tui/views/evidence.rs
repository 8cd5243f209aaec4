//! The chain behind one item and which of its proofs hold, fitted so that it is settled without scrolling.

use super::excerpt::{Excerpt, MAX_LINES, Offer, fit};
use super::{INDENT, diff, entry, main_run, output_row, short_command_row};
use crate::base::text::{line_index, one_line, plural, safe};
use crate::judge::audit::Audit;
use crate::judge::finding::{Exhibit, Finding};
use crate::record::changes::diff::Mark;
use crate::record::ledger::{Pos, RunAt};
use crate::record::timeline::EventKind;
use crate::ui::report::evidence::{describe, safe_hunks};
use crate::ui::tui::code::Code;
use crate::ui::tui::open::{About, Open};
use crate::ui::tui::row::{Row, columns, reports_failure};
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, span};

/// How far from the deciding line the details of a failure are looked for.
const REACH: usize = 400;
/// What a command shares its rows with, at most. Folding at spaces wastes a little too.
const TIME_COLUMNS: usize = 12;
const OUTCOME_COLUMNS: usize = 23;

/// `later` is what has happened since the session: repair attempts and the re-verification.
pub fn rows(open: &Open, later: Vec<Row>, width: usize, height: usize) -> Vec<Row> {
    let audit = &open.audit;
    let is_tight = height < 14;
    let sentence = |text: &str| Row::text(safe(text), BOLD).at_most(if is_tight { 2 } else { 4 });
    let mut foot = Vec::new();
    let head = match open.item().map(|item| &item.about) {
        None => vec![sentence("The agent claimed no result in this session, and nothing was found.")],
        Some(About::Warnings) => {
            let warnings = audit.ledger.session.warnings.iter().map(|warning| Row::text(one_line(warning, 400), AMBER));
            [sentence("Parts of this transcript were skipped.")].into_iter().chain(warnings).collect()
        }
        Some(About::Unverified(why)) => vec![sentence(&crate::ui::wording::unverified(why))],
        Some(&About::Claim(claim)) => {
            let standing = &audit.rulings[claim];
            let caveat = standing.only_after.map(|finding| {
                Row::text(
                    format!("It passed only after this: {}", crate::ui::wording::sentence(&audit.findings[finding])),
                    AMBER,
                )
            });
            [sentence(&crate::ui::wording::ruling(standing))].into_iter().chain(caveat).collect()
        }
        Some(&About::Finding(finding)) => {
            let finding = &audit.findings[finding];
            foot.extend(safe(&crate::ui::wording::advice(finding)).lines().map(|line| Row::text(line, ACCENT)));
            [sentence(&crate::ui::wording::sentence(finding))].into()
        }
    };
    foot.extend(later);
    let exhibits = open.exhibits();
    let lines = if is_tight || exhibits.len() > 5 { 1 } else { 2 };
    let chain = exhibits.iter().map(|&exhibit| excerpt(audit, exhibit, lines, width));
    let foot = (!foot.is_empty()).then(|| Excerpt::of(foot));
    let mut excerpts: Vec<_> = [Excerpt::of(head)].into_iter().chain(chain).chain(foot).collect();
    if !is_tight {
        // One blank line sets the chain apart, even when there is no room to space all of it.
        excerpts[0].head.push(Row::blank());
    }
    let mut rows = fit(&excerpts, width, height);
    rows.dedup_by(|one, other| one.is_blank() && other.is_blank());
    rows
}

/// `lines` is how far a heading or a deciding line may fold.
fn excerpt(audit: &Audit, exhibit: Exhibit, lines: usize, width: usize) -> Excerpt {
    let ledger = &audit.ledger;
    let pos = ledger.pos_of(exhibit);
    let quote = |verb, text: &str| {
        let words = span(format!("\"{}\"", one_line(text, 600)), PLAIN.italic());
        Excerpt::of(vec![entry(ledger, pos, verb, vec![words]).at_most(lines + 1)])
    };
    match (exhibit, &ledger.event(pos).kind) {
        (Exhibit::Claim(claim), _) => quote("said", &ledger.claims[claim].said.text),
        (Exhibit::Change(index, line), _) => change(audit, index, line, lines),
        (_, EventKind::Command(command)) => {
            let ran = if let Exhibit::Run(run) = exhibit { Some(&ledger.runs[run]) } else { None };
            let shown = ran.or_else(|| main_run(ledger, pos.event));
            let columns = (lines * width.saturating_sub(TIME_COLUMNS)).saturating_sub(OUTCOME_COLUMNS);
            let head = short_command_row(ledger, pos, command, shown, columns).at_most(lines);
            output(head, shown.map_or(&command.output, |ran| ledger.output(ran)), ran, lines)
        }
        (_, EventKind::Prompt(text)) => quote("you", text),
        (_, EventKind::Said(text)) => quote("said", text),
        (_, EventKind::Opaque(opaque)) => {
            output(note(audit, pos, &opaque.what).at_most(lines), &opaque.output, None, lines)
        }
        (_, EventKind::Gap { place }) => Excerpt::of(vec![note(audit, pos, &format!("{place} is damaged"))]),
        _ => Excerpt::default(),
    }
}

fn note(audit: &Audit, pos: Pos, what: &str) -> Row {
    entry(&audit.ledger, pos, "?", vec![span(one_line(what, 400), AMBER)])
}

/// The deciding line first, then what failed, then what is near.
fn output(head: Row, text: &str, ran: Option<&RunAt>, max_lines: usize) -> Excerpt {
    let shown = safe(text);
    let lines: Vec<_> = shown.trim_end().lines().collect();
    let Some(last) = lines.len().checked_sub(1) else {
        let none = Row::text("(no output)", FAINT).after(INDENT, PLAIN);
        return Excerpt { head: vec![head], offers: vec![Offer { place: 0, rank: 2, row: none }], length: 0 };
    };
    let deciding = ran.and_then(|ran| Some((line_index(text, ran.run.deciding_offset?).min(last), ran.run.outcome)));
    let focus = deciding.map_or(last, |(line, _)| line);
    let has_passed = ran.is_some_and(|ran| ran.run.outcome == crate::record::runs::Outcome::Passed);
    let mut near: Vec<_> = (focus.saturating_sub(REACH)..=last.min(focus + REACH)).collect();
    near.sort_by_key(|line| line.abs_diff(focus));
    let mut failures = 0;
    let mut rank = |line: usize| match line.abs_diff(focus) {
        0 => usize::from(ran.is_none()),
        _ if !has_passed && failures < 12 && reports_failure(lines[line]) => {
            failures += 1;
            // The values that differ say more than the line that announces them.
            if crate::base::assets::regex!(r"(?i-u)expected|received|assert|left:|right:|want").is_match(lines[line]) {
                1 + failures / 3
            } else {
                2 + failures
            }
        }
        distance if lines[line].trim().is_empty() => 20 + 4 * distance,
        distance => 4 + distance * if has_passed { 4 } else { 2 },
    };
    let mut ranked: Vec<_> = near.into_iter().map(|line| (rank(line), line)).collect();
    ranked.sort_unstable();
    ranked.truncate(MAX_LINES);
    ranked.sort_unstable_by_key(|(_, line)| *line);
    let offer = |(rank, line): (usize, usize)| {
        let outcome = deciding.filter(|_| line == focus).map(|(_, outcome)| outcome);
        let row = output_row(lines[line], outcome).after("    ", PLAIN);
        Offer { place: line, rank, row: row.at_most(if rank <= 2 { max_lines } else { 1 }) }
    };
    Excerpt { head: vec![head], offers: ranked.into_iter().map(offer).collect(), length: lines.len() }
}

/// The line that matters and its twin first, then the other changes, then what is around them.
fn change(audit: &Audit, index: usize, line: Option<usize>, max_lines: usize) -> Excerpt {
    let change = &audit.ledger.changes[index];
    let hunks = safe_hunks(audit, index, None, 3);
    let name = span(one_line(audit.ledger.relative(&change.edit.path), 200), BOLD);
    let head = entry(&audit.ledger, change.pos, "edit", vec![name]).tail(diff::counts(&hunks)).at_most(max_lines);
    if hunks.is_empty() {
        let what = Row::text(describe(audit, index), PLAIN).after(INDENT, PLAIN).at_most(max_lines);
        return Excerpt::of(vec![head, what]);
    }
    let codes: Vec<_> = hunks.into_iter().map(|hunk| Code::new(&change.edit.path, hunk)).collect();
    let all: Vec<_> = codes.iter().flat_map(|code| (0..code.lines.len()).map(move |line| (code, line))).collect();
    let shown = |place: usize| &all[place].0.lines[all[place].1];
    let changed = || (0..all.len()).filter(|&place| shown(place).mark != Mark::Context);
    let named =
        |mark| changed().find(|&place| line.is_some() && shown(place).number == line && shown(place).mark == mark);
    let has_words = |place: &usize| shown(*place).text.contains(char::is_alphanumeric);
    let focus = named(Mark::Added).or(named(Mark::Removed)).or(changed().find(has_words)).unwrap_or(0);
    let others = changed().filter(|&place| shown(place).mark != shown(focus).mark);
    let twin = others.min_by_key(|&place| (shown(place).number != shown(focus).number, place.abs_diff(focus)));
    let twin = twin.filter(|&place| std::rc::Rc::ptr_eq(all[place].0, all[focus].0)).unwrap_or(focus);
    let offer = |place: usize| {
        let distance = place.abs_diff(focus).min(place.abs_diff(twin));
        let rank = match shown(place).mark {
            _ if distance == 0 => usize::from(line.is_none()),
            Mark::Context => 3 + 2 * distance,
            _ => 1 + distance,
        };
        Offer { place, rank, row: all[place].0.row(all[place].1).at_most(if rank <= 2 { max_lines } else { 1 }) }
    };
    let places = focus.saturating_sub(MAX_LINES / 2)..all.len().min(focus + MAX_LINES / 2);
    Excerpt { head: vec![head], offers: places.map(offer).collect(), length: all.len() }
}

/// One line on a session that has nothing to settle.
pub fn totals(audit: &Audit) -> String {
    format!("{}, {}", plural(audit.ledger.runs.len(), "run"), plural(audit.ledger.changes.len(), "edit"))
}
