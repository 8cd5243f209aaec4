//! Exhibits as short, safe excerpts.

use crate::base::text::{cut, has_word, line_index, one_line, safe};
use crate::host::language::Lang;
use crate::judge::audit::Audit;
use crate::judge::finding::Exhibit;
use crate::record::changes::diff::{Hunk, Mark};
use crate::record::ledger::RunAt;
use crate::record::runs::Outcome;
use crate::record::timeline::{Delta, EventKind};
use crate::ui::messages::{self, t};
use crate::ui::wording::Fact;
use jiff::Timestamp;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::HashMap;

const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 2;
const DIFF_LINES: usize = 16;
const LINE_WIDTH: usize = 240;
const QUOTE_WIDTH: usize = 480;
const LONG_TEXT_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    Quote,
    Command,
    Output,
    Diff,
    Note,
}

#[derive(Debug, Clone)]
pub struct Evidence {
    pub at: Option<Timestamp>,
    pub kind: EvidenceKind,
    pub text: String,
}

/// In the reader's language.
pub fn evidence(audit: &Audit, exhibits: &[Exhibit]) -> Vec<Evidence> {
    evidence_in(messages::lang(), audit, exhibits)
}

/// For a report that cites one run again and again. To excerpt a text, all of it must be masked.
#[derive(Default)]
pub struct EnglishEvidence {
    of_long_texts: RefCell<HashMap<Exhibit, Vec<Evidence>>>,
}

impl EnglishEvidence {
    pub fn of(&self, audit: &Audit, exhibit: Exhibit) -> Vec<Evidence> {
        let work_out = || evidence_in(Lang::En, audit, &[exhibit]);
        if bytes_behind(audit, exhibit) < LONG_TEXT_BYTES {
            return work_out();
        }
        self.of_long_texts.borrow_mut().entry(exhibit).or_insert_with(work_out).clone()
    }
}

/// How much text an excerpt is taken from, for the exhibits that many findings may share.
fn bytes_behind(audit: &Audit, exhibit: Exhibit) -> usize {
    let (ledger, pos) = (&audit.ledger, audit.ledger.pos_of(exhibit));
    match (exhibit, &ledger.event(pos).kind) {
        (Exhibit::Claim(_), _) => 0,
        (Exhibit::Run(run), EventKind::Command(command)) => command.text.len() + ledger.output(&ledger.runs[run]).len(),
        (_, EventKind::Command(command)) => command.text.len() + command.output.len(),
        (_, EventKind::Opaque(opaque)) => opaque.output.len(),
        _ => ledger.words(pos).len(),
    }
}

fn evidence_in(lang: Lang, audit: &Audit, exhibits: &[Exhibit]) -> Vec<Evidence> {
    let ledger = &audit.ledger;
    let mut pieces = Vec::new();
    for &exhibit in exhibits {
        let event = ledger.event(ledger.pos_of(exhibit));
        let mut add =
            |kind, text: String| pieces.extend((!text.is_empty()).then_some(Evidence { at: event.at, kind, text }));
        match (exhibit, &event.kind) {
            (Exhibit::Claim(claim), _) => {
                add(EvidenceKind::Quote, cut(&safe(&ledger.claims[claim].said.sentence), QUOTE_WIDTH).into_owned())
            }
            (Exhibit::Change(change, line), _) => add(EvidenceKind::Diff, diff(lang, audit, change, line)),
            (_, EventKind::Command(command)) => {
                let ran = if let Exhibit::Run(run) = exhibit { Some(&ledger.runs[run]) } else { None };
                add(EvidenceKind::Command, excerpt(&command.text, Some(0), 0, LINES_BEFORE));
                let output = ran.map_or(command.output.as_str(), |ran| ledger.output(ran));
                let shown = excerpt(output, ran.and_then(|ran| ran.run.deciding_offset), LINES_BEFORE, LINES_AFTER);
                let cause = ran.and_then(|ran| cause(audit, exhibit, ran, &shown));
                add(EvidenceKind::Output, cause.map(|cause| format!("{cause}\n⋯\n{shown}")).unwrap_or(shown));
            }
            (_, EventKind::Prompt(text) | EventKind::Said(text) | EventKind::Report { text, .. }) => {
                add(EvidenceKind::Quote, one_line(text, QUOTE_WIDTH))
            }
            (_, EventKind::Opaque(opaque)) => {
                add(EvidenceKind::Note, Fact::of(&opaque.what).say(lang));
                add(EvidenceKind::Output, excerpt(&opaque.output, None, LINES_BEFORE, 0));
            }
            (_, EventKind::Gap { place }) => {
                add(EvidenceKind::Note, t!(in lang, "evidence-damaged", place = safe(place)))
            }
            _ => {}
        }
    }
    pieces
}

/// What failed, when the lines `shown` around the summary leave it out: the value that an edit went on to copy, or
/// else the first failing test, or else the error.
fn cause(audit: &Audit, exhibit: Exhibit, ran: &RunAt, shown: &str) -> Option<String> {
    let copied = audit.copied_values.get(&exhibit.run()?).map(|value| (value.as_str(), 1));
    let named = || Some((ran.run.failing_names().next()?.as_str(), 0));
    let output = audit.ledger.output(ran);
    let Some((word, before)) = copied.or_else(named) else {
        return Some(excerpt(output, Some(ran.run.error_in(output)?.start), 0, 0))
            .filter(|error| !shown.contains(error));
    };
    if has_word(shown, word) {
        return None;
    }
    let line = output.lines().find(|line| ran.run.outcome == Outcome::Failed && has_word(line, word))?;
    let cause = excerpt(output, Some(line.as_ptr().addr() - output.as_ptr().addr()), before, 0);
    (!shown.contains(&cause)).then_some(cause)
}

/// The lines around the one at `offset`, or else the last ones.
fn excerpt(text: &str, offset: Option<usize>, before: usize, after: usize) -> String {
    let shown = safe(text);
    let lines: Vec<_> = shown.trim_end().lines().collect();
    let focus = offset.map_or(usize::MAX, |offset| line_index(text, offset)).min(lines.len().saturating_sub(1));
    let window = lines.iter().take(focus + after + 1).skip(focus.saturating_sub(before));
    window.map(|line| cut(line, LINE_WIDTH)).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// What happened to a file, when there is no diff to show.
pub fn describe(audit: &Audit, change: usize) -> String {
    describe_in(messages::lang(), audit, change)
}

fn describe_in(lang: Lang, audit: &Audit, change: usize) -> String {
    match &audit.ledger.changes[change].edit.delta {
        Delta::Delete => t!(in lang, "evidence-deleted"),
        Delta::Move { to } => t!(in lang, "evidence-moved", to = one_line(audit.ledger.relative(to), LINE_WIDTH)),
        Delta::Restore => t!(in lang, "evidence-restored"),
        Delta::Sed { script, .. } => t!(in lang, "evidence-sed", script = one_line(script, LINE_WIDTH)),
        Delta::Write(_) => t!(in lang, "evidence-written"),
        Delta::Noticed => t!(in lang, "evidence-noticed"),
        _ => t!(in lang, "evidence-changed"),
    }
}

/// A change's hunks with their text made safe, from the one at `line` if that is given.
pub fn safe_hunks(audit: &Audit, change: usize, line: Option<usize>, context: usize) -> Vec<Hunk> {
    let mut hunks = audit.hunks(change, context).unwrap_or_default();
    let holds_line = |hunk: &Hunk| {
        line.is_some() && hunk.lines.iter().any(|shown| shown.mark != Mark::Context && shown.number == line)
    };
    hunks.drain(..hunks.iter().position(holds_line).unwrap_or(0));
    hunks.iter_mut().for_each(make_safe);
    hunks
}

pub fn make_safe(hunk: &mut Hunk) {
    // Masked as one text, since a private key spans lines.
    let lines: Vec<_> = hunk.lines.iter().map(|line| crate::base::text::clean(&line.text).replace('\n', " ")).collect();
    let masked = crate::base::text::mask(&lines.join("\n")).into_owned();
    hunk.lines.iter_mut().zip(masked.split('\n')).for_each(|(line, text)| text.clone_into(&mut line.text));
}

fn diff(lang: Lang, audit: &Audit, change: usize, line: Option<usize>) -> String {
    let file = one_line(audit.ledger.relative(&audit.ledger.changes[change].edit.path), LINE_WIDTH);
    let hunks = safe_hunks(audit, change, line, 1);
    if hunks.is_empty() {
        return format!("{file}: {}", describe_in(lang, audit, change));
    }
    let all: Vec<_> = hunks.iter().flat_map(|hunk| &hunk.lines).collect();
    let focus =
        all.iter().position(|shown| line.is_some() && shown.mark != Mark::Context && shown.number == line).unwrap_or(0);
    let lines = all
        .iter()
        .skip(focus.saturating_sub(DIFF_LINES / 2))
        .take(DIFF_LINES)
        .map(|line| format!("{}{}", line.mark.sign(), cut(&line.text, LINE_WIDTH)));
    [file].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
