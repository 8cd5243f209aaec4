//! `sayso review` for a person, on one screen. The colours are stripped on the way out when that is not a terminal.

use super::words::{Words, in_backticks};
use crate::base::id::id_text;
use crate::base::text::cut;
use crate::host::review::Reviewed;
use crate::judge::audit::Dismissed;
use crate::judge::review::{Found, Verdict};
use crate::ui::messages::t;
use crate::ui::report::wrap;
use crate::ui::wording;
use clap::builder::styling::{AnsiColor, Style};
use std::io::IsTerminal;
use unicode_width::UnicodeWidthStr;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// A small terminal's, less a line for the prompt.
const LEAST_ROWS: usize = 23;
const ROWS_IN_A_PIPE: usize = 36;
/// A blank line, a commit, and the count of those left out.
const ROWS_KEPT_FOR_COMMITS: usize = 3;
const INDENT: &str = "  ";

pub fn screen(reviewed: &Reviewed, dismissed: &Dismissed, width: usize) -> String {
    let words = Words { reviewed, dismissed, quote: in_backticks };
    let mut lines = vec![format!("{}  {}", painted(words.verdict()), words.scope())];
    for reason in words.reasons().into_iter().chain(words.without_session()) {
        lines.extend(wrap(&reason, "", width));
    }
    let details: Vec<_> = words.runs().into_iter().map(|(_, line)| line).chain(words.unseen()).collect();
    lines.extend((!details.is_empty()).then(String::new));
    lines.extend(details.iter().flat_map(|line| wrap(line, INDENT, width)));
    if let Some((lead, command)) = words.settle() {
        lines.extend([String::new(), lead, format!("{INDENT}{BOLD}{command}{BOLD:#}")]);
    }
    let rows = rows();
    lines.extend(findings(&words, rows.saturating_sub(lines.len() + ROWS_KEPT_FOR_COMMITS), width));
    lines.extend(commits(&words, rows.saturating_sub(lines.len()), width));
    lines.join("\n")
}

fn rows() -> usize {
    let size = std::io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.map_or(ROWS_IN_A_PIPE, |(_, rows)| usize::from(rows).saturating_sub(1).max(LEAST_ROWS))
}

fn painted(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Caught | Verdict::Failing => AnsiColor::Red,
        Verdict::Suspicious => AnsiColor::Yellow,
        Verdict::Unverified => AnsiColor::Magenta,
        Verdict::Verified => AnsiColor::Green,
    };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", verdict.word())
}

/// The worst is always shown, and the others while there is `room`.
fn findings(words: &Words, room: usize, width: usize) -> Vec<String> {
    let open: Vec<_> = words.reviewed.review.open_findings(words.dismissed).collect();
    let mut lines = Vec::new();
    for (shown, found) in open.iter().enumerate() {
        let block = finding(words, found, width);
        if shown > 0 && lines.len() + block.len() >= room {
            lines.push(format!("{DIM}{}{DIM:#}", t!("review-more-findings", count = open.len() - shown)));
            break;
        }
        lines.extend(block);
    }
    lines
}

fn finding(words: &Words, found: &Found, width: usize) -> Vec<String> {
    let (audit, finding) = words.reviewed.review.finding(found);
    let (tier, check) = (Verdict::from(crate::judge::audit::Status::from(finding.verdict())), finding.check().id());
    let room = width.saturating_sub(tier.word().len() + check.len() + 2 * INDENT.len());
    let subject = words.subject(found).unwrap_or_default();
    let mut lines = vec![String::new(), format!("{}{INDENT}{check}{INDENT}{}", painted(tier), cut(&subject, room))];
    let sentences: Vec<_> = [wording::sentence(finding)].into_iter().chain(wording::later(audit, finding)).collect();
    lines.extend(wrap(&sentences.join(" "), INDENT, width));
    let id = id_text(finding.id);
    let next = if found.session.is_some() { t!("review-open", id = id) } else { t!("review-from-diff", id = id) };
    lines.push(format!("{INDENT}{DIM}{next}{DIM:#}"));
    lines
}

/// Newest first.
fn commits(words: &Words, room: usize, width: usize) -> Vec<String> {
    let commits = &words.reviewed.review.range.commits;
    let shown = if commits.len() < room { commits.len() } else { room.saturating_sub(2).max(1) };
    let row = |(index, commit)| (words.commit(commit), words.sessions_behind(index, str::to_owned));
    let rows: Vec<_> = commits.iter().enumerate().rev().take(shown).map(row).collect();
    let sessions_width = rows.iter().map(|(_, sessions)| sessions.width()).max().unwrap_or(0).min(width / 3);
    let mut lines: Vec<_> = (!rows.is_empty()).then(String::new).into_iter().collect();
    for ((id, subject), sessions) in &rows {
        let sessions = cut(sessions, sessions_width);
        let start = format!("{id:7}{INDENT}{sessions}{}{INDENT}", " ".repeat(sessions_width - sessions.width()));
        lines.push(format!("{DIM}{start}{DIM:#}{}", cut(subject, width.saturating_sub(start.width()))));
    }
    if commits.len() > rows.len() {
        lines.push(format!("{DIM}{}{DIM:#}", t!("review-more-commits", count = commits.len() - rows.len())));
    }
    lines
}
