//! The pages that fill the screen.

use crate::base::text::one_line;
use crate::host::keys::{Action, Keys, TABLE};
use crate::judge::audit::Status;
use crate::ui::report::stats::Stats;
use crate::ui::tui::app::App;
use crate::ui::tui::row::{Row, Spans, columns, layer};
use crate::ui::tui::sessions::{Listed, Reading};
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, badge, span};

const HELP_COLUMN: usize = 56;

pub fn help(keys: &Keys, width: usize) -> Vec<Row> {
    let group = |(title, actions): &(&str, &[(Action, &str, &str)])| {
        let line = |(action, _, help): &(Action, &str, &str)| {
            let names = keys.names(*action).take(2).collect::<Vec<_>>().join(" ");
            vec![span(format!("  {names:14} "), ACCENT.patch(BOLD)), span(*help, PLAIN)]
        };
        [vec![span(*title, BOLD)]].into_iter().chain(actions.iter().map(line)).chain([Vec::new()]).collect()
    };
    let sign = |sign: ratatui::text::Span<'static>, meaning: &str| {
        vec![span("  ", PLAIN), span(format!("{:14} ", sign.content), sign.style), span(meaning, PLAIN)]
    };
    let signs = vec![
        vec![span("Signs", BOLD)],
        sign(badge(Status::Caught), "the record shows it; all proofs hold"),
        sign(badge(Status::Suspicious), "worth a look; a proof is missing"),
        sign(badge(Status::Unverified), "edits with no passing run after them"),
        sign(badge(Status::Backed), "the record backs the claim"),
        sign(span("•", ACCENT), "a session that you have not reviewed"),
        sign(span("↳", VIOLET), "a subagent's step"),
        sign(span("▶", BOLD), "the line that the result was read from"),
        Vec::new(),
    ];
    let mut groups: Vec<Vec<Spans>> = TABLE.iter().map(group).collect();
    groups.insert(2, signs);
    let (left, right) = groups.split_at(if width >= 2 * HELP_COLUMN { 3 } else { groups.len() });
    let (left, right) = (left.concat(), right.concat());
    let row = |index: usize| {
        let [left, right] = [&left, &right].map(|lines| lines.get(index).cloned().unwrap_or_default());
        let gap = if right.is_empty() { 0 } else { (HELP_COLUMN + 2).saturating_sub(columns(&left)) };
        Row::new([left, vec![span(" ".repeat(gap), PLAIN)], right].concat())
    };
    (0..left.len().max(right.len()) - 1).map(row).collect()
}

pub fn stats(app: &App, width: usize) -> Vec<Row> {
    if app.sessions.shown().next().is_none() {
        return vec![Row::text("No session is listed, so there is nothing to add up.", PLAIN)];
    }
    let stats = Stats::of(app.sessions.shown().filter_map(Listed::summary), &app.marks.dismissed);
    let row = |line: String| {
        let bars = line.match_indices(['█', '▒', '░']).map(|(at, bar)| {
            (
                at..at + bar.len(),
                if bar == "█" {
                    GREEN
                } else if bar == "▒" {
                    AMBER
                } else {
                    RED
                },
            )
        });
        Row::new(layer(vec![span(&line, if line.starts_with(' ') { PLAIN } else { BOLD })], bars))
    };
    stats.lines(width).into_iter().map(row).collect()
}

pub fn warnings(app: &App) -> Vec<Row> {
    let unread = app.sessions.all.iter().filter_map(|listed| match &listed.reading {
        Reading::Failed(cause) => Some(crate::host::index::scan::warning(&listed.source, cause)),
        _ => None,
    });
    let all = app.troubles.iter().chain(&app.search_warnings).cloned().chain(unread);
    let mut rows: Vec<_> = all.map(|warning| Row::text(one_line(&warning, 2000), PLAIN).after("! ", AMBER)).collect();
    rows.extend(rows.is_empty().then(|| Row::text("There are no warnings: every file found was read.", PLAIN)));
    rows
}

pub fn nothing_found(app: &App) -> Vec<Row> {
    let mut rows = vec![Row::text("No sessions were found. sayso looked in:", BOLD), Row::blank()];
    rows.extend(
        app.searched.iter().map(|(agent, folder)| Row::text(folder, PLAIN).after(format!("  {agent:12} "), FAINT)),
    );
    let offer = |command, what| Row::text(what, PLAIN).after(format!("  {command:18}"), ACCENT.patch(BOLD));
    rows.extend([
        Row::blank(),
        Row::text("A session appears here as soon as an agent starts one. Until then:", PLAIN),
        Row::blank(),
        offer("sayso demo", "opens a made-up history"),
        offer("sayso --root DIR", "also searches another folder"),
    ]);
    rows
}
