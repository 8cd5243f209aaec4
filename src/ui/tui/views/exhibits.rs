//! Each exhibit's lines, ranked by how much they matter.

use super::excerpt::{Excerpt, MAX_LINES, Offer};
use super::{INDENT, TEXT_WIDTH, command_row, damaged_entry, diff, entry, main_run, output_row, unseen_entry};
use crate::base::assets::regex;
use crate::base::order::Ordered;
use crate::base::text::{line_index, one_line, safe};
use crate::judge::audit::Audit;
use crate::judge::finding::Exhibit;
use crate::record::changes::diff::{Line, Mark};
use crate::record::ledger::RunAt;
use crate::record::runs::Outcome;
use crate::record::timeline::EventKind;
use crate::ui::messages::t;
use crate::ui::report::evidence::{describe, safe_hunks};
use crate::ui::tui::code::Code;
use crate::ui::tui::row::{Row, reports_failure};
use crate::ui::tui::theme::{BOLD, FAINT, PLAIN, span};
use itertools::Itertools;
use std::rc::Rc;

/// How far from the deciding line the details of a failure are looked for.
const REACH: usize = 400;
const MAX_FAILURE_LINES: usize = 12;
/// Lines of this rank or better may fold. The others are cut to one line.
const FOLDING_RANK: usize = 2;
/// Any line of code comes before any comment, and any text before a blank line.
const COMMENT_RANK: usize = 2 * MAX_LINES;
const BLANK_RANK: usize = 2 * COMMENT_RANK;
/// What a command shares its rows with, at most. Folding at spaces wastes a little too.
const TIME_COLUMNS: usize = 12;
const OUTCOME_COLUMNS: usize = 23;
const CONTEXT_LINES: usize = 3;

/// `lines` is how far a heading or a deciding line may fold.
pub fn excerpt(audit: &Audit, exhibit: Exhibit, lines: usize, width: usize) -> Excerpt {
    let ledger = &audit.ledger;
    let pos = ledger.pos_of(exhibit);
    let quote = |verb, text: &str| {
        let words = span(format!("\"{}\"", one_line(text, TEXT_WIDTH)), PLAIN.italic());
        Excerpt::of(vec![entry(ledger, pos, &t!(verb), vec![words]).at_most(lines + 1)])
    };
    match (exhibit, &ledger.event(pos).kind) {
        (Exhibit::Claim(claim), _) => quote("tui-verb-said", &ledger.claims[claim].said.sentence),
        (Exhibit::Change(index, line), _) => change(audit, index, line, lines),
        (_, EventKind::Command(command)) => {
            let ran = exhibit.run().map(|run| &ledger.runs[run]).or_else(|| main_run(ledger, pos.event));
            let columns = (lines * width.saturating_sub(TIME_COLUMNS)).saturating_sub(OUTCOME_COLUMNS);
            let head = command_row(ledger, pos, command, ran, columns).at_most(lines);
            let text = ran.map_or(command.output.as_str(), |ran| ledger.output(ran));
            output(head, text, ran.filter(|_| exhibit.run().is_some()), lines)
        }
        (_, EventKind::Prompt(text)) => quote("tui-you", text),
        (_, EventKind::Said(text)) => quote("tui-verb-said", text),
        (_, EventKind::Report { text, .. }) => quote("tui-verb-report", text),
        (_, EventKind::Opaque(opaque)) => {
            output(unseen_entry(ledger, pos, &opaque.what).at_most(lines), &opaque.output, None, lines)
        }
        (_, EventKind::Gap { place }) => Excerpt::of(vec![damaged_entry(ledger, pos, place)]),
        _ => Excerpt::default(),
    }
}

fn offer(place: usize, rank: usize, row: Row, max_lines: usize) -> Offer {
    Offer { place, rank, row: row.at_most(if rank <= FOLDING_RANK { max_lines } else { 1 }) }
}

/// The deciding line first, then what failed, then what is near.
fn output(head: Row, text: &str, ran: Option<&RunAt>, max_lines: usize) -> Excerpt {
    let shown = safe(text);
    let lines: Vec<_> = shown.trim_end().lines().collect();
    let Some(last) = lines.len().checked_sub(1) else {
        let none = Row::text(t!("tui-no-output"), FAINT).after(INDENT, PLAIN);
        return Excerpt { head: vec![head], ..Excerpt::optional([(FOLDING_RANK, none)]) };
    };
    let deciding = ran.and_then(|ran| Some((line_index(text, ran.run.deciding_offset?).min(last), ran.run.outcome)));
    let focus = deciding.map_or(last, |(line, _)| line);
    let has_passed = ran.is_some_and(|ran| ran.run.outcome == Outcome::Passed);
    let error = ran.and_then(|ran| ran.run.error_in(text)).map(|error| line_index(text, error.start).min(last));
    let near = focus.saturating_sub(REACH)..=last.min(focus + REACH);
    let nearest_first = near.chain(error).unique().ordered_by_key(|line| line.abs_diff(focus));
    let mut failures = 0;
    let ranked = nearest_first.map(|line| {
        let rank = match line.abs_diff(focus) {
            0 => usize::from(ran.is_none()),
            _ if Some(line) == error => 1,
            _ if !has_passed && failures < MAX_FAILURE_LINES && reports_failure(lines[line]) => {
                failures += 1;
                failure_rank(lines[line], failures)
            }
            distance if lines[line].trim().is_empty() => 20 + 4 * distance,
            distance => 4 + distance * if has_passed { 4 } else { 2 },
        };
        (rank, line)
    });
    let best = ranked.k_smallest(MAX_LINES).ordered_by_key(|(_, line)| *line);
    let offers = best.map(|(rank, line)| {
        let outcome = deciding.filter(|_| line == focus).map(|(_, outcome)| outcome);
        offer(line, rank, output_row(lines[line], outcome).after("    ", PLAIN), max_lines)
    });
    Excerpt { head: vec![head], offers: offers.collect(), length: lines.len() }
}

/// The values that differ say more than the line that announces them. `nth` counts from the deciding line.
fn failure_rank(line: &str, nth: usize) -> usize {
    let shows_values = regex!(r"(?i-u)expected|received|assert|left:|right:|want").is_match(line);
    if shows_values { 1 + nth / 3 } else { 2 + nth }
}

/// The line that matters and its twin first, then the other changes, then what is around them.
fn change(audit: &Audit, index: usize, line: Option<usize>, max_lines: usize) -> Excerpt {
    let change = &audit.ledger.changes[index];
    let hunks = safe_hunks(audit, index, None, CONTEXT_LINES);
    let name = span(one_line(audit.ledger.relative(&change.edit.path), TEXT_WIDTH), BOLD);
    let head = entry(&audit.ledger, change.pos, &t!("tui-verb-edit"), vec![name])
        .tail(diff::counts(&hunks))
        .at_most(max_lines);
    if hunks.is_empty() {
        return Excerpt::of(vec![
            head,
            Row::text(describe(audit, index), PLAIN).after(INDENT, PLAIN).at_most(max_lines),
        ]);
    }
    let codes: Vec<_> = hunks.into_iter().map(|hunk| Code::new(&change.edit.path, hunk)).collect();
    let all: Vec<_> =
        codes.iter().flat_map(|code| (0..code.lines.len()).map(move |index| CodeLine { code, index })).collect();
    let focus = focus(&all, line);
    let twin = twin(&all, focus).unwrap_or(focus);
    let rank = |place: usize| {
        let (shown, distance) = (all[place].line(), place.abs_diff(focus).min(place.abs_diff(twin)));
        match shown.mark {
            _ if distance == 0 => usize::from(line.is_none()),
            _ if shown.text.trim().is_empty() => BLANK_RANK + distance,
            _ if is_comment(&shown.text) => COMMENT_RANK + distance,
            Mark::Context => 3 + 2 * distance,
            Mark::Added | Mark::Removed => 1 + distance,
        }
    };
    let places = focus.saturating_sub(MAX_LINES / 2)..all.len().min(focus + MAX_LINES / 2);
    let offers = places.map(|place| offer(place, rank(place), all[place].code.row(all[place].index), max_lines));
    Excerpt { head: vec![head], offers: offers.collect(), length: all.len() }
}

struct CodeLine<'a> {
    code: &'a Rc<Code>,
    index: usize,
}

impl CodeLine<'_> {
    fn line(&self) -> &Line {
        &self.code.lines[self.index]
    }
}

/// The line that the finding names, or else the first changed line of code.
fn focus(all: &[CodeLine], named: Option<usize>) -> usize {
    let first = |is_wanted: &dyn Fn(&Line) -> bool| {
        all.iter().position(|shown| shown.line().mark != Mark::Context && is_wanted(shown.line()))
    };
    let is_named = |line: &Line| named.is_some() && line.number == named;
    let has_words = |line: &Line| line.text.contains(char::is_alphanumeric);
    first(&|line| is_named(line) && line.mark == Mark::Added)
        .or_else(|| first(&is_named))
        .or_else(|| first(&|line| has_words(line) && !is_comment(&line.text)))
        .or_else(|| first(&has_words))
        .unwrap_or(0)
}

/// What the line at `focus` was, or became.
fn twin(all: &[CodeLine], focus: usize) -> Option<usize> {
    let own = all[focus].line();
    let others = all.iter().positions(|other| {
        ![Mark::Context, own.mark].contains(&other.line().mark) && Rc::ptr_eq(other.code, all[focus].code)
    });
    others.min_by_key(|&place| {
        let other = all[place].line();
        (is_comment(&other.text) && !is_comment(&own.text), other.number != own.number, place.abs_diff(focus))
    })
}

/// For choosing an excerpt only.
fn is_comment(line: &str) -> bool {
    regex!(r#"^ *(?://|/\*|\*(?: |/|$)|#(?: |$)|-- |<!--|""")"#).is_match(line)
}
