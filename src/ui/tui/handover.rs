//! Text for the clipboard: a command that hands a session back to its agent, and a few lines for a chat.

use super::open::OpenSession;
use crate::base::id::id_text;
use crate::base::text::{one_line, safe};
use crate::host::index::summary::Summary;
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::finding::{Exhibit, Finding};
use crate::record::timeline::Session;
use crate::ui::messages::t;
use crate::ui::report::evidence::{EvidenceKind, evidence};
use crate::ui::report::location;
use crate::ui::report::markdown::{code, prose};
use crate::ui::wording;
use itertools::Itertools;

const QUOTE_WIDTH: usize = 300;
const NAME_WIDTH: usize = 200;
const NAMES_IN_PROMPT: usize = 8;
const CHAT_LINES_OF_EVIDENCE: usize = 12;

/// One line for a POSIX shell, in which every word is text. Each is masked before it is quoted, never after.
pub fn resume(session: &Session, prompt: Option<&str>) -> Option<String> {
    let words = prompt.map_or_else(|| session.resume.clone(), |prompt| session.resume_with(prompt))?;
    let enter = Some(vec!["cd".to_owned(), session.cwd.clone()]).filter(|_| !session.cwd.is_empty());
    let steps = enter.into_iter().chain([words]).map(|words| words.iter().map(|word| quoted(word)).join(" "));
    Some(steps.collect::<Vec<_>>().join(" && "))
}

/// A backslash stays outside the single quotes, where every shell reads it alike.
fn quoted(word: &str) -> String {
    let word = safe(word).replace(['\n', '\t'], " ");
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:=".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word,
        false => format!("'{}'", word.split('\\').map(|piece| piece.replace('\'', r"'\''")).join(r"'\\'")),
    }
}

/// On the selected finding or note; else on a failure or a gap in the ending; else on the first open finding.
pub fn prompt(open: &OpenSession, dismissed: &Dismissed) -> Option<String> {
    let audit = &open.audit;
    let on_finding = |finding| prompt_on_finding(audit, finding);
    let selected = open.finding_or_note().map(on_finding);
    selected.or_else(|| prompt_on_ending(audit)).or_else(|| audit.open_findings(dismissed).next().map(on_finding))
}

fn prompt_on_finding(audit: &Audit, finding: &Finding) -> String {
    let shown = wording::reader().shown(finding);
    let opening = match (finding.claim, location(finding)) {
        (Some(claim), _) => t!("tui-prompt-claim", quote = quote(audit, claim), shown = shown),
        (None, Some(place)) => t!("tui-prompt-change", place = place, shown = shown),
        (None, None) => t!("tui-prompt-step", shown = shown),
    };
    let failures = finding.runs().next().and_then(|run| what_failed(audit, &[run]));
    [opening].into_iter().chain(failures).chain([t!("tui-prompt-settle")]).join(" ")
}

fn prompt_on_ending(audit: &Audit) -> Option<String> {
    let Some((kind, failed)) = audit.ending.first_failed() else {
        return Some(t!("tui-prompt-unverified", reason = wording::unverified(audit.unverified.as_ref()?)));
    };
    let command = failed.runs.last().and_then(|&run| audit.ledger.command(audit.ledger.runs[run].pos));
    let command = command.map(|command| one_line(&command.text, NAME_WIDTH)).unwrap_or_default();
    let opening = t!("tui-prompt-failing", ending = wording::ending(audit, kind), command = command);
    let failures = what_failed(audit, &failed.runs);
    Some([opening].into_iter().chain(failures).chain([t!("tui-prompt-fix")]).join(" "))
}

/// The failing tests of these runs, or else their error.
fn what_failed(audit: &Audit, runs: &[usize]) -> Option<String> {
    let tests = runs.iter().rev().flat_map(|run| audit.ledger.runs[*run].run.failing_names());
    let names = tests.unique().take(NAMES_IN_PROMPT).map(|name| one_line(name, NAME_WIDTH)).join("; ");
    if !names.is_empty() {
        return Some(t!("tui-prompt-failing-tests", names = names));
    }
    let error = audit.ledger.latest_error(runs)?;
    Some(t!("tui-prompt-error", error = one_line(&error, NAME_WIDTH)))
}

fn quote(audit: &Audit, claim: usize) -> String {
    one_line(&audit.ledger.claims[claim].said.sentence, QUOTE_WIDTH)
}

/// Markdown in which transcript text stays text.
pub fn chat_lines(open: &OpenSession, summary: &Summary, project: &str) -> String {
    let (audit, finding, claim) = (&open.audit, open.finding_or_note(), open.claim_of(open.item()));
    let (word, sentence) = match (finding, claim) {
        (Some(note), _) if note.aside.is_some() => (super::views::note_word(note), wording::sentence(note)),
        (Some(finding), _) => (Status::from(finding.verdict()).word(), wording::sentence(finding)),
        (None, Some(claim)) => (Status::from(audit.verdict(claim)).word(), wording::ruling(&audit.rulings[claim])),
        (None, None) => (audit.status_without_findings().word(), wording::ending_lines(audit).join(" · ")),
    };
    let at = audit.ledger.session.events.get(open.item().pos.event).and_then(|event| event.at);
    let names =
        [Some(project), Some(summary.title.as_str()), summary.branch.as_deref()].into_iter().flatten().map(code);
    let heading = [format!("**{word}**")].into_iter().chain(names).chain(at.map(super::views::moment)).join(" · ");
    let said = claim.map(|claim| quote(audit, claim)).or(finding.and_then(location));
    let id = finding.map_or_else(|| summary.id.clone(), |finding| id_text(finding.id));

    let mut blocks = vec![heading];
    blocks.extend(said.map(|said| format!("> {}", code(&said))));
    blocks.push(prose(&sentence));
    blocks.extend(deciding_output(audit, &open.exhibits()));
    blocks.push(code(&format!("sayso open {id}")));
    blocks.join("\n\n") + "\n"
}

/// The first run or step, and the first edit.
fn deciding_output(audit: &Audit, exhibits: &[Exhibit]) -> Option<String> {
    let step = exhibits.iter().find(|exhibit| matches!(exhibit, Exhibit::Run(_) | Exhibit::Event(_)));
    let change = exhibits.iter().find(|exhibit| matches!(exhibit, Exhibit::Change(..)));
    let chosen: Vec<_> = step.into_iter().chain(change).copied().collect();
    let pieces = evidence(audit, &chosen).into_iter().map(|piece| {
        let text = piece.text.lines().take(CHAT_LINES_OF_EVIDENCE).join("\n");
        if piece.kind == EvidenceKind::Command { format!("$ {text}") } else { text }
    });
    let text = Some(pieces.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())?;
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    Some(format!("{fence}\n{text}\n{fence}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_each_word_back_as_it_was() {
        for word in ["plain", "", "it's $(rm -rf x) `y` \"z\" !! \\' \\", "テスト;&|"] {
            assert_eq!(shlex::split(&quoted(word)), Some(vec![word.to_owned()]));
        }
    }
}
