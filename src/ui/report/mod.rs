//! Audits as text for people and programs. A report renders what the engine decided, and decides nothing.

pub mod evidence;
pub mod json;
pub mod markdown;
pub mod sarif;
pub mod stats;
pub mod text;

use crate::judge::audit::Audit;
use crate::judge::finding::Finding;
use crate::record::timeline::EventKind;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use unicode_width::UnicodeWidthStr;

/// Hours and minutes on the user's clock.
pub fn clock(at: Option<Timestamp>) -> String {
    at.map_or_else(|| "--:--".into(), |at| at.to_zoned_datetime(TimeZone::system()).strftime("%H:%M").to_string())
}

/// `file:line`, safe to show.
pub fn location(finding: &Finding) -> Option<String> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    Some(format!("{}{line}", crate::base::text::one_line(finding.file.as_ref()?, 120)))
}

/// Why the work can't be called backed. A diff holds edits alone, so its lack of runs says nothing of its author.
fn unverified(audit: &Audit) -> Option<String> {
    let reason = audit.unverified()?.reason;
    let is_diff = audit.ledger.session.events.iter().all(|event| matches!(event.kind, EventKind::Edit(_)));
    Some(if is_diff { "A diff alone does not show whether anything was run.".into() } else { reason })
}

/// Breaks `text` between words into indented lines of at most `width` columns.
pub fn wrap(text: &str, indent: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.width() + 1 + word.width() <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines
}
