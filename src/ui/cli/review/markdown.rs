//! A review as a pull request comment. Text from a transcript or from git only ever appears as code.

use super::words::Words;
use crate::host::review::Reviewed;
use crate::judge::audit::Dismissed;
use crate::judge::review::Found;
use crate::ui::messages::t;
use crate::ui::report::markdown::{code, prose};
use crate::ui::wording;

/// Each is one line. With all else that may come before the fold, they make at most 40.
const FINDINGS_IN_VIEW: usize = 8;
const WARNINGS_IN_VIEW: usize = 2;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_FOLDED_BYTES: usize = 16_000;

pub fn comment(reviewed: &Reviewed, dismissed: &Dismissed) -> String {
    let (words, review) = (Words { reviewed, dismissed, quote: code }, &reviewed.review);
    let mut blocks = vec![format!("## sayso: {}", words.verdict().word()), words.reasons().join(" ")];
    blocks.push(list(words.runs().into_iter().map(|(_, line)| line).chain(words.unseen())));
    blocks.extend(words.settle().map(|(lead, command)| format!("{lead} {}", code(&command))));

    let findings: Vec<_> = review.open_findings(dismissed).map(|found| finding(&words, found)).collect();
    let (first_findings, more_findings) = findings.split_at(findings.len().min(FINDINGS_IN_VIEW));
    if !findings.is_empty() {
        blocks.extend([format!("**{}**", t!("review-look-at")), list(first_findings.iter().cloned())]);
    }
    let warnings: Vec<_> =
        reviewed.warnings.iter().map(|warning| t!("review-not-read", warning = code(warning))).collect();
    let (first_warnings, more_warnings) = warnings.split_at(warnings.len().min(WARNINGS_IN_VIEW));
    blocks.push([words.scope()].into_iter().chain(words.without_session()).collect::<Vec<_>>().join(" "));
    blocks.push(list(first_warnings.iter().cloned()));

    let commits: Vec<_> = (0..review.range.commits.len()).rev().map(|index| commit(&words, index)).collect();
    blocks.push(folded(&t!("review-more-findings", count = more_findings.len()), more_findings));
    blocks.push(folded(&t!("review-more-warnings", count = more_warnings.len()), more_warnings));
    blocks.push(folded(&t!("review-commits-heading"), &commits));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn finding(words: &Words, found: &Found) -> String {
    let review = &words.reviewed.review;
    let finding = review.finding(found).1;
    let commit = found.commit.map(|index| &review.range.commits[index]).filter(|commit| !commit.is_uncommitted());
    let place = commit.map(|commit| code(commit.short_id())).into_iter().chain(words.subject(found));
    let heading: Vec<_> =
        [format!("**{}**", finding.verdict().word()), code(finding.check().id())].into_iter().chain(place).collect();
    format!("{}: {}", heading.join(" · "), prose(&wording::sentence(finding)))
}

fn commit(words: &Words, index: usize) -> String {
    let commit = &words.reviewed.review.range.commits[index];
    let (id, subject) = words.commit(commit);
    let name = if commit.is_uncommitted() { subject } else { format!("{} {}", code(&id), code(&subject)) };
    format!("{name} · {}", words.sessions_behind(index, code))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn folded(summary: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut bytes = 0;
    let fits = |item: &&String| {
        bytes += item.len();
        bytes <= MAX_FOLDED_BYTES
    };
    let mut shown: Vec<_> = items.iter().take_while(fits).cloned().collect();
    shown.extend((shown.len() < items.len()).then(|| t!("review-left-out", count = items.len() - shown.len())));
    format!("<details><summary>{summary}</summary>\n\n{}\n\n</details>", list(shown.into_iter()))
}
