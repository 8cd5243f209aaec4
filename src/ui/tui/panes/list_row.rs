//! One session in the list: how it stands, which it is, why, and where and when.

use super::layout::WIDE;
use crate::base::text::one_line;
use crate::host::files::file_name;
use crate::host::index::summary::Summary;
use crate::judge::audit::Status;
use crate::judge::checks::Check;
use crate::judge::headline::Headline;
use crate::ui::messages::t;
use crate::ui::tui::app::App;
use crate::ui::tui::row::{Spans, columns, padded};
use crate::ui::tui::sessions::{Listed, ReadState};
use crate::ui::tui::theme::{ACCENT, AMBER, FAINT, GREEN, PLAIN, of_status, span};
use crate::ui::tui::views::date;
use crate::ui::wording;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use std::cmp::Reverse;
use unicode_width::UnicodeWidthStr;

/// The pointer, the unread dot and the longest status.
const STATUS_WIDTH: usize = 14;
const AGENT_SHOWN_FROM: usize = 116;
const NAME_WIDTH: usize = 200;

pub fn height(width: usize) -> usize {
    if width + 2 >= WIDE.into() { 1 } else { 2 }
}

/// The widths that the rows in view share. Each is what they need, up to a share of the whole.
pub struct Columns {
    whole: usize,
    project: usize,
    place: usize,
    agent: usize,
    age: usize,
}

impl Columns {
    pub fn fitting<'a>(app: &App, rows: impl Iterator<Item = &'a Listed> + Clone, whole: usize) -> Self {
        let summaries = rows.clone().filter_map(Listed::summary);
        let widest = |width: &dyn Fn(&Summary) -> usize| summaries.clone().map(width).max().unwrap_or(0);
        let is_one_line = height(whole) == 1;
        Self {
            whole,
            project: widest(&|summary| app.list.sessions.project_name(summary).width())
                .min(whole / if is_one_line { 10 } else { 5 }),
            place: widest(&|summary| place(summary, usize::MAX).width()).min(whole / if is_one_line { 8 } else { 4 }),
            agent: if is_one_line && whole < AGENT_SHOWN_FROM {
                0
            } else {
                widest(&|summary| agent(summary).width() + 1)
            },
            age: rows.map(|listed| age(listed, app.now).width()).max().unwrap_or(0),
        }
    }
}

pub fn lines(app: &App, listed: &Listed, is_selected: bool, widths: &Columns) -> Vec<Line<'static>> {
    let pointer = span(if is_selected { "▸" } else { " " }, PLAIN);
    let age = age(listed, app.now);
    let age = span(format!(" {}{} ", " ".repeat(widths.age - age.width()), age.content), age.style);
    let Some(summary) = listed.summary() else {
        let mut lines = vec![filled(vec![pointer], unread_file(listed), vec![age], widths.whole)];
        lines.resize(height(widths.whole), Line::default());
        return lines;
    };
    let title = span(&summary.title, if listed.status == Status::Quiet { FAINT } else { PLAIN });
    let mut left = vec![
        pointer,
        span(if listed.is_read { "  " } else { "• " }, ACCENT),
        span(padded(listed.status.word(), STATUS_WIDTH - 3), of_status(listed.status).1),
        span(padded(app.list.sessions.project_name(summary), widths.project) + "  ", ACCENT),
    ];
    let mut right = vec![
        span(format!(" {}", padded(&place(summary, widths.place), widths.place)), FAINT),
        span(padded(&format!(" {}", agent(summary)), widths.agent), FAINT),
    ];
    if height(widths.whole) == 2 {
        right.push(span(" ", PLAIN));
        let indent = vec![span("     ", PLAIN)];
        return vec![
            filled(left, title, vec![age], widths.whole),
            filled(indent, reason(listed, summary), right, widths.whole),
        ];
    }
    right.push(age);
    let title_width = widths.whole.saturating_sub(columns(&left) + columns(&right)) / 2;
    left.push(span(padded(&title.content, title_width.saturating_sub(1)) + "  ", title.style));
    vec![filled(left, reason(listed, summary), right, widths.whole)]
}

/// `middle` is cut or padded to the room between the others.
fn filled(left: Spans, middle: Span<'static>, right: Spans, width: usize) -> Line<'static> {
    let room = width.saturating_sub(columns(&left) + columns(&right));
    [left, vec![span(padded(&middle.content, room), middle.style)], right].concat().into()
}

fn unread_file(listed: &Listed) -> Span<'static> {
    let name = one_line(file_name(&listed.source.path), NAME_WIDTH);
    match &listed.reading {
        ReadState::Failed(cause) => {
            span(format!("  {}", t!("tui-row-failed", name = name, cause = one_line(cause, NAME_WIDTH))), AMBER)
        }
        _ => span(format!("  {}", t!("tui-row-pending", name = name)), FAINT),
    }
}

/// Why the session has its status: the ending, unless a finding is worse.
fn reason(listed: &Listed, summary: &Summary) -> Span<'static> {
    let headline = &summary.ending.headline;
    let worst = listed.open_findings().min_by_key(|finding| Reverse(Status::from(finding.verdict)));
    let deciding = worst.filter(|finding| Status::from(finding.verdict) == listed.status);
    let still_fails = |check| check == Check::ClaimVsFail && matches!(headline, Headline::Fails { .. });
    let text = match deciding.filter(|finding| !still_fails(finding.check)) {
        Some(finding) => t!(&format!("tui-reason-{}", finding.check.id())),
        None if listed.passed_later_in.is_some() => {
            return span(t!("tui-reason-passed-later", failure = wording::headline(&shortened(headline))), FAINT);
        }
        None => wording::headline(&shortened(headline)),
    };
    let more = listed.open_findings().count() - usize::from(deciding.is_some());
    let style: Style = if listed.status > Status::Backed { of_status(listed.status).1.not_bold() } else { FAINT };
    span(if more > 0 { t!("tui-reason-and-more", reason = text, count = more) } else { text }, style)
}

/// A row has no room for a test's file and suites.
fn shortened(headline: &Headline) -> Headline {
    let mut headline = headline.clone();
    if let Headline::Fails { name: Some(name), .. } = &mut headline {
        let own =
            ["::", " › ", " > "].iter().fold(name.as_str(), |name, mark| name.rsplit(mark).next().unwrap_or(name));
        *name = own.to_owned();
    }
    headline
}

/// The branch is cut before the pull request is.
fn place(summary: &Summary, width: usize) -> String {
    let pull_request = summary.pull_request.map(|number| format!(" #{number}")).unwrap_or_default();
    let branch = summary.branch.as_deref().unwrap_or_default();
    let branch = crate::base::text::cut(branch, width.saturating_sub(pull_request.len()));
    format!("{branch}{pull_request}").trim_start().to_owned()
}

/// `claude` for `claude-code`.
fn agent(summary: &Summary) -> &str {
    summary.agent.split('-').next().unwrap_or_default()
}

fn age(listed: &Listed, now: i64) -> Span<'static> {
    const HOUR: i64 = 60;
    const DAY: i64 = 24 * HOUR;
    const MONTH: i64 = 30 * DAY;
    let text = match (now - listed.time) / 60 {
        _ if listed.is_live(now) => return span(t!("tui-age-live"), GREEN),
        minutes @ 0..HOUR => t!("tui-age-minutes", count = minutes),
        minutes @ HOUR..DAY => t!("tui-age-hours", count = minutes / HOUR),
        minutes @ DAY..MONTH => t!("tui-age-days", count = minutes / DAY),
        _ => date(listed.time),
    };
    span(text, FAINT)
}
