//! The pages that fill the screen.

use crate::base::text::one_line;
use crate::host::index::scan::warning;
use crate::host::keys::{Action, GROUPS, Keys};
use crate::judge::audit::Status;
use crate::ui::messages::t;
use crate::ui::report::stats::Stats;
use crate::ui::tui::app::App;
use crate::ui::tui::row::{Row, Spans, columns, layer, padded};
use crate::ui::tui::sessions::{Listed, ReadState};
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, badge, span};
use itertools::Itertools;
use ratatui::text::Span;

const KEY_WIDTH: usize = 15;
const KEYS_NAMED: usize = 2;
const COLUMN_GAP: usize = 3;
const WARNING_WIDTH: usize = 2000;
/// The signs are explained after this many groups of keys, and the right column starts after them.
const GROUPS_BEFORE_SIGNS: usize = 2;

pub fn help(keys: &Keys, width: usize) -> Vec<Row> {
    let group = |(name, actions): &(&str, &[(Action, &str)])| {
        let line = |(action, _): &(Action, &str)| {
            let names = span(keys.names(*action).take(KEYS_NAMED).join(" "), ACCENT.patch(BOLD));
            (names, t!(&format!("tui-key-{}", <&str>::from(*action))))
        };
        help_group(&format!("tui-keys-{name}"), actions.iter().map(line))
    };
    let (before, after) = GROUPS.split_at(GROUPS_BEFORE_SIGNS);
    let left: Vec<_> = before.iter().flat_map(group).chain(signs()).collect();
    let right: Vec<_> = after.iter().flat_map(group).collect();
    let [left_width, right_width] =
        [&left, &right].map(|lines| lines.iter().map(|line| columns(line)).max().unwrap_or(0));
    if left_width + COLUMN_GAP + right_width > width {
        return left.into_iter().chain(right).map(Row::new).collect();
    }
    let side_by_side = left.into_iter().zip_longest(right).map(|pair| {
        let (left, right) = pair.or_default();
        let gap = span(" ".repeat(left_width + COLUMN_GAP - columns(&left)), PLAIN);
        Row::new([left, vec![gap], right].concat())
    });
    side_by_side.collect()
}

fn help_group(title: &str, lines: impl Iterator<Item = (Span<'static>, String)>) -> Vec<Spans> {
    let lines = lines.map(|(sign, meaning)| {
        vec![span(format!("  {}", padded(&sign.content, KEY_WIDTH)), sign.style), span(meaning, PLAIN)]
    });
    [vec![span(t!(title), BOLD)]].into_iter().chain(lines).chain([Vec::new()]).collect()
}

fn signs() -> Vec<Spans> {
    let signs = [
        (badge(Status::Caught), "tui-sign-caught"),
        (badge(Status::Failing), "tui-sign-failing"),
        (badge(Status::Suspicious), "tui-sign-suspicious"),
        (badge(Status::Unverified), "tui-sign-unverified"),
        (span("~ UNCONFIRMED", VIOLET), "tui-sign-unconfirmed"),
        (badge(Status::Backed), "tui-sign-backed"),
        (span("•", ACCENT), "tui-sign-unread"),
        (span("↳", VIOLET), "tui-sign-subagent"),
        (span("▶", BOLD), "tui-sign-deciding"),
        (span("⋯", FAINT), "tui-sign-cut"),
    ];
    help_group("tui-signs", signs.into_iter().map(|(sign, meaning)| (sign, t!(meaning))))
}

pub fn stats(app: &App, width: usize) -> Vec<Row> {
    let summaries = app.list.sessions.shown().filter_map(Listed::summary);
    if summaries.clone().next().is_none() {
        return vec![Row::text(t!("tui-stats-empty"), PLAIN)];
    }
    let row = |line: String| {
        let bars = line.char_indices().filter_map(|(at, bar)| {
            let style = [('█', GREEN), ('▒', AMBER), ('░', RED)].into_iter().find(|(own, _)| *own == bar)?.1;
            Some((at..at + bar.len_utf8(), style))
        });
        Row::new(layer(vec![span(&line, if line.starts_with(' ') { PLAIN } else { BOLD })], bars))
    };
    Stats::of(summaries, &app.decided.marks.dismissed).lines(width).into_iter().map(row).collect()
}

pub fn warnings(app: &App) -> Vec<Row> {
    let unread = app.list.sessions.all.iter().filter_map(|listed| match &listed.reading {
        ReadState::Failed(cause) => Some(warning(&listed.source, cause)),
        _ => None,
    });
    let all = app.status.troubles.iter().chain(&app.status.discovery_warnings).cloned().chain(unread);
    let rows: Vec<_> =
        all.map(|warning| Row::text(one_line(&warning, WARNING_WIDTH), PLAIN).after("! ", AMBER)).collect();
    if rows.is_empty() { vec![Row::text(t!("tui-no-warnings"), PLAIN)] } else { rows }
}

pub fn nothing_found(app: &App) -> Vec<Row> {
    let mut rows = vec![Row::text(t!("tui-welcome-looked-in"), BOLD), Row::blank()];
    let searched = app.settings.searched.iter();
    rows.extend(searched.map(|(agent, folder)| Row::text(folder, PLAIN).after(format!("  {agent:12} "), FAINT)));
    let offer = |command, what| Row::text(t!(what), PLAIN).after(format!("  {command:18}"), ACCENT.patch(BOLD));
    rows.extend([
        Row::blank(),
        Row::text(t!("tui-welcome-until-then"), PLAIN),
        Row::blank(),
        offer("sayso demo", "tui-welcome-demo"),
        offer("sayso --root DIR", "tui-welcome-root"),
    ]);
    rows
}
