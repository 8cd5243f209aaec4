//! Findings as Markdown, for a review or for the agent.
//!
//! Transcript text only ever appears as code or as plain words. Backslashes would not do: a forge finds mentions,
//! references and addresses after it has removed them.

use super::evidence::{EvidenceKind, evidence};
use super::location;
use crate::base::assets::regex;
use crate::base::id::id_text;
use crate::base::text::one_line;
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::finding::{Exhibit, Finding};
use crate::ui::messages::t;
use crate::ui::wording;
use itertools::Itertools;

const TITLE_WIDTH: usize = 100;
const CODE_WIDTH: usize = 400;
const PROSE_WIDTH: usize = 600;
const MAX_PLAIN_DIGITS: usize = 6;

/// The whole report, from sessions that `session` has rendered.
pub fn document(sessions: &[String], warnings: &[String]) -> String {
    let nothing = sessions.is_empty().then(|| t!("report-no-sessions") + "\n");
    let warnings = warnings.iter().map(|warning| t!("report-not-read", warning = code(warning)) + "\n");
    std::iter::once("## sayso\n".to_owned()).chain(nothing).chain(sessions.iter().cloned()).chain(warnings).join("\n")
}

pub fn session(audit: &Audit, dismissed: &Dismissed) -> String {
    let session = &audit.ledger.session;
    let facts =
        [Some(session.agent.to_owned()), session.branch.as_deref().map(code), Some(super::counts(audit, dismissed))];
    let mut blocks = vec![
        format!("### {}: {}\n", audit.status(dismissed).word(), code(&one_line(session.display_title(), TITLE_WIDTH))),
        format!("{}\n", facts.into_iter().flatten().join(" · ")),
    ];
    blocks.extend(session.warnings.iter().map(|warning| t!("report-warning", warning = code(warning)) + "\n"));
    if audit.status_without_findings() != Status::Quiet {
        blocks.push(ending(audit));
    }
    blocks.extend(super::worst_first(audit, dismissed).into_iter().map(|found| finding(audit, found)));
    let backed = super::backed_claims(audit);
    if !backed.is_empty() {
        let list: String = backed.iter().map(|&claim| format!("- {}\n", claim_heading(audit, claim))).collect();
        let summary = t!("report-backed-claims", count = backed.len());
        blocks.push(format!("<details><summary>{summary}</summary>\n\n{list}\n</details>\n"));
    }
    if !audit.is_diff_only && audit.status(dismissed) > Status::Backed {
        blocks.push(prose(&t!("report-open", id = one_line(&session.id, TITLE_WIDTH))) + "\n");
    }
    blocks.join("\n")
}

fn ending(audit: &Audit) -> String {
    let states = if audit.is_diff_only { Vec::new() } else { wording::ending_lines(audit) };
    let lines = states.into_iter().chain(audit.unverified.as_ref().map(wording::unverified));
    let list: String = lines.map(|line| format!("- {}\n", prose(&line))).collect();
    format!("**{}**\n\n{list}", t!("report-how-it-ended"))
}

/// One finding with its evidence, ready to paste.
pub fn finding(audit: &Audit, finding: &Finding) -> String {
    let place = location(finding).map(|place| format!(" {}", t!("report-in-file", file = code(&place))));
    let (word, check) = (finding.verdict().word(), finding.check().id());
    let later = wording::later(audit, finding);
    let blocks = [
        format!("**{word}** `{check}`{}: {}\n", place.unwrap_or_default(), prose(&wording::sentence(finding))),
        exhibits(audit, &finding.exhibits),
        super::repeats(audit, finding, code).into_iter().chain(later).map(|line| format!("- {line}\n")).collect(),
        format!("{} (`{}`)\n", prose(&wording::advice(finding)), id_text(finding.id)),
    ];
    blocks.into_iter().filter(|block| !block.is_empty()).join("\n")
}

fn claim_heading(audit: &Audit, claim: usize) -> String {
    let said = &audit.ledger.claims[claim].said;
    let cause = audit.rulings[claim].only_after.map(|found| audit.findings[found].check().id());
    let cause = cause.map(|check| format!(" ({})", t!("report-only-after", check = check))).unwrap_or_default();
    format!("**{}** {}: {}{cause}", audit.verdict(claim).word(), said.subject.name(), code(&said.text))
}

fn exhibits(audit: &Audit, exhibits: &[Exhibit]) -> String {
    let mut blocks: Vec<(&str, String)> = Vec::new();
    for piece in evidence(audit, exhibits) {
        match (piece.kind, blocks.last_mut()) {
            (EvidenceKind::Output, Some(("console", command))) => *command += &format!("\n{}", piece.text),
            (EvidenceKind::Command, _) => blocks.push(("console", format!("$ {}", piece.text))),
            (EvidenceKind::Diff, _) => blocks.push(("diff", piece.text)),
            (EvidenceKind::Quote, _) => blocks.push(("text", format!("> {}", piece.text))),
            (EvidenceKind::Output | EvidenceKind::Note, _) => blocks.push(("text", piece.text)),
        }
    }
    let fenced = |(language, text): (&str, String)| {
        let fence = backticks_around(&text, 3);
        format!("{fence}{language}\n{text}\n{fence}\n")
    };
    blocks.into_iter().map(fenced).collect::<Vec<_>>().join("\n")
}

/// More backticks than any run of them in `text`, so that it can't close its own fence.
fn backticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

pub fn code(text: &str) -> String {
    let text = one_line(text, CODE_WIDTH);
    let fence = backticks_around(&text, 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A sentence of ours that holds transcript text: all but plain words and numbers becomes code.
pub fn prose(text: &str) -> String {
    let text = one_line(text, PROSE_WIDTH);
    let words = regex!(r#"([("]*)(?:`([^`]+)`|([^ ]+?))([.,;:?)"]*)(?: |$)"#).captures_iter(&text).map(|parts| {
        let word = match parts.get(3).map(|word| word.as_str()) {
            Some(word) if is_plain(word) => word.to_owned(),
            Some(word) => code(word),
            None => code(&parts[2]),
        };
        format!("{}{word}{}", &parts[1], &parts[4])
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Markdown and forges give meaning only to ASCII marks, and to long runs of digits.
fn is_plain(word: &str) -> bool {
    let is_text = word.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || matches!(c, '\'' | '-' | '%'));
    let digits = word.chars().filter(char::is_ascii_digit).count();
    let is_reference = digits > MAX_PLAIN_DIGITS || (digits > 0 && word.contains(|c: char| c.is_ascii_alphabetic()));
    is_text && !is_reference && !word.starts_with('-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_stay_outside_code() {
        assert_eq!(prose("The run (jest) can't pass: `a | b`."), "The run (jest) can't pass: `a | b`.");
        assert_eq!(prose("ask @team, see #12 or www.x.io."), "ask `@team`, see `#12` or `www.x.io`.");
        assert_eq!(prose("`a`<b> ![x](y)"), "`` `a`<b> `` `![x](y`)");
    }
}
