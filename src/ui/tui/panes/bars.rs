//! The lines above and below the panes.

use super::Pane;
use super::page::Page;
use crate::base::text::one_line;
use crate::host::keys::Action;
use crate::judge::audit::Status;
use crate::judge::proof::Verdict;
use crate::ui::messages::t;
use crate::ui::tui::app::App;
use crate::ui::tui::marks::MarksState;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::row::{Row, Spans, columns};
use crate::ui::tui::sessions::Sessions;
use crate::ui::tui::sessions::filter::{DAY, Wanted};
use crate::ui::tui::status::Typing;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, MARKED, PLAIN, RED, of_status, span};
use crate::ui::tui::verify::Stage;
use crate::ui::tui::views::{HappenedView, date};
use itertools::Itertools;
use ratatui::text::{Line, Span};

const NAME_WIDTH: usize = 24;
const NOTICE_LINES: usize = 3;
const TROUBLE_LINES: usize = 4;

/// How much the header spells out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Signs,
    /// Without the scope, if that is everything.
    FewestWords,
    FewWords,
    Full,
}

pub fn header(app: &App, width: usize) -> Vec<Line<'static>> {
    let halves = |detail| (scope(app, detail), counts(app, detail));
    let mut fitting = [Detail::Full, Detail::FewWords, Detail::FewestWords].map(halves).into_iter();
    let fitting = fitting.find(|(left, right)| columns(left) + columns(right) + 2 <= width);
    let (left, right) = fitting.unwrap_or_else(|| halves(Detail::Signs));
    Row::new(left).tail(right).at_most(1).lines(width, None)
}

fn scope(app: &App, detail: Detail) -> Spans {
    let sessions = &app.list.sessions;
    let mut parts = Vec::new();
    match filters(sessions, app.now) {
        filters if !filters.is_empty() => parts.push(span(filters, ACCENT.patch(BOLD))),
        _ if detail >= Detail::FewWords => parts.push(span(t!("tui-all-projects"), FAINT)),
        _ => {}
    }
    if sessions.tally.new > 0 {
        let is_in_full = detail == Detail::Full && app.decided.marks.last_look.is_some();
        parts.push(span(t!(if is_in_full { "tui-new-since" } else { "tui-new" }, count = sessions.tally.new), ACCENT));
    }
    [span(" sayso  ", BOLD)].into_iter().chain(Itertools::intersperse(parts.into_iter(), span(" · ", FAINT))).collect()
}

fn filters(sessions: &Sessions, now: i64) -> String {
    let filter = &sessions.filter;
    let wanted = filter.wanted.map(|wanted| match wanted {
        Wanted::Flagged => t!("tui-filter-flagged"),
        Wanted::Only(status) => status.word().to_lowercase(),
        Wanted::Unread => t!("tui-filter-unread"),
        Wanted::Dismissals => t!("tui-filter-dismissals"),
    });
    let age = filter.days.map(|days| match now - sessions.newest > DAY {
        true => t!("tui-filter-days-to", count = days, date = date(sessions.newest)),
        false => t!("tui-filter-days", count = days),
    });
    let project = filter.project.as_ref().map(|(_, name)| one_line(name, NAME_WIDTH));
    let text = (!filter.terms.is_empty()).then(|| format!("/{}", one_line(&filter.terms.join(" "), NAME_WIDTH)));
    [project, wanted, filter.agent.clone(), age, text].into_iter().flatten().join(" · ")
}

fn counts(app: &App, detail: Detail) -> Spans {
    let tally = &app.list.sessions.tally;
    let mut spans: Spans = (detail == Detail::Full).then(|| span(t!("tui-to-read"), FAINT)).into_iter().collect();
    let queues = [
        (Status::Caught, "tui-count-caught", Some(tally.caught)),
        (Status::Failing, "tui-count-failing", Some(tally.failing).filter(|count| *count > 0)),
        (Status::Suspicious, "tui-count-suspicious", Some(tally.suspicious)),
    ];
    for (status, message, count) in queues {
        let (Some(count), (sign, style)) = (count, of_status(status)) else { continue };
        let text = if detail == Detail::Signs { format!("{sign}{count}") } else { t!(message, count = count) };
        spans.push(span(format!(" {text} "), if count == 0 { FAINT } else { style }));
    }
    if app.warning_count() > 0 {
        let warnings = t!("tui-count-warnings", count = app.warning_count(), key = app.key_name(Action::Warnings));
        spans.push(span(format!(" {warnings} "), AMBER));
    }
    let activity = activity(app);
    spans.push(span(format!(" {} ", activity.content), activity.style));
    spans
}

fn activity(app: &App) -> Span<'static> {
    let sessions = &app.list.sessions;
    let (all, pending) = (sessions.all.len(), sessions.tally.pending);
    match () {
        () if !sessions.is_listed => span(t!("tui-listing"), AMBER),
        () if pending > 0 => span(t!("tui-reading", done = all - pending, all = all), AMBER),
        () if app.status.is_polling => span(t!("tui-polling"), AMBER),
        () => span(t!("tui-watching"), GREEN),
    }
}

/// Trouble with the state stays on screen for as long as it lasts.
pub fn footer(app: &App, width: usize) -> Vec<Line<'static>> {
    let trouble = match &app.decided.state {
        MarksState::Unreadable(why) => Some(Row::text(t!("tui-marks-unreadable", cause = why.as_str()), RED)),
        MarksState::NotReadYet | MarksState::Read => None,
    };
    let rows = trouble.map(|row| row.at_most(TROUBLE_LINES)).into_iter().chain([prompt(app, width)]);
    rows.flat_map(|row| row.after(" ", PLAIN).lines(width, None)).collect()
}

fn prompt(app: &App, width: usize) -> Row {
    let notice = app.status.notice.as_ref().map(|notice| span(&notice.text, if notice.is_error { RED } else { BOLD }));
    let typing = |prompt, typed: &str, hint| {
        let spans = vec![span(format!("{} ", t!(prompt)), ACCENT.patch(BOLD)), span(typed, PLAIN), span(" ", MARKED)];
        let hint = notice.clone().unwrap_or_else(|| span(t!(hint), FAINT));
        Row::new(spans).tail(vec![hint, span(" ", PLAIN)]).at_most(1)
    };
    match (&app.status.typing, notice.clone()) {
        (Some(Typing::AllSessions), _) => typing("tui-find", &app.matches.typed, "tui-find-hint"),
        (Some(Typing::ThisView(typed)), _) => typing("tui-search", typed, "tui-search-hint"),
        (None, Some(notice)) => Row::new(vec![notice]).at_most(NOTICE_LINES),
        _ if app.matches.is_chosen => Row::text(t!("tui-awaiting-match"), AMBER).at_most(1),
        _ if !app.waiting.is_empty() && !app.list.sessions.is_all_read() => {
            Row::text(t!("tui-waiting"), AMBER).at_most(1)
        }
        _ if matches!(app.stage(), Some(Stage::Asking { .. })) => Row::text(t!("tui-verify-answers"), BOLD),
        _ => Row::new(hints(app, width.saturating_sub(1))).at_most(1),
    }
}

/// An action, with the words for it.
type Hint = (Action, String);

/// The keys that apply now, most useful first, for as many as fit. Help and quit always do.
fn hints(app: &App, width: usize) -> Spans {
    let hint = |(action, words): Hint| {
        vec![span(app.key_name(action), ACCENT.patch(BOLD)), span(format!(" {words}  "), PLAIN)]
    };
    let (offers, always) = match app.pages.is_open() {
        true => (offers_on_page(app), Vec::new()),
        false => (
            offers_on_panes(app),
            applying([(true, Action::Help, "tui-hint-help"), (true, Action::Quit, "tui-hint-quit")]),
        ),
    };
    let (mut spans, last): (Spans, Spans) = (Vec::new(), always.into_iter().flat_map(hint).collect());
    for offer in offers.into_iter().map(hint) {
        if columns(&spans) + columns(&offer) + columns(&last) <= width + 2 {
            spans.extend(offer);
        }
    }
    spans.extend(last);
    if let Some(last) = spans.last_mut() {
        last.content = last.content.trim_end().to_owned().into();
    }
    spans
}

fn applying(offers: impl IntoIterator<Item = (bool, Action, &'static str)>) -> Vec<Hint> {
    offers.into_iter().filter(|(applies, ..)| *applies).map(|(_, action, message)| (action, t!(message))).collect()
}

fn offers_on_page(app: &App) -> Vec<Hint> {
    let is_searching = app.is_searching_view();
    let can_cancel = app.pages.shows(Page::Verify) && app.is_verifying();
    let is_on_branch = app.pages.shows(Page::Branch);
    applying([
        (is_searching, Action::Next, "tui-hint-next-match"),
        (is_searching, Action::Back, "tui-hint-end-search"),
        (!is_searching, Action::Back, if can_cancel { "tui-hint-cancel" } else { "tui-hint-close" }),
        (can_cancel, Action::Quit, "tui-hint-run-behind"),
        (is_on_branch && app.pages.link().is_some(), Action::Enter, "tui-hint-open"),
        (is_on_branch, Action::Verify, "tui-hint-verify"),
        (true, Action::Down, "tui-hint-scroll"),
        (true, Action::Find, "tui-hint-search"),
    ])
}

fn offers_on_panes(app: &App) -> Vec<Hint> {
    let (focus, is_searching) = (app.layout.focus, app.is_searching_view());
    let is_in_text = focus == Pane::Happened && app.happened.view != HappenedView::Evidence;
    let is_in_list = focus == Pane::Sessions;
    let mut offers = applying([
        (is_searching, Action::Next, "tui-hint-next-match"),
        (
            is_searching,
            Action::Back,
            if app.happened.has_landed() { "tui-hint-matches" } else { "tui-hint-end-search" },
        ),
    ]);
    offers.extend(next_finding(app).filter(|_| !is_searching));
    let (on_item, taking_elsewhere) = app.said.open.as_ref().map(|open| offers_on_item(app, open)).unwrap_or_default();
    offers.extend(on_item);
    offers.extend(applying([
        (app.layout.is_zoomed, Action::Zoom, "tui-hint-all-panes"),
        (true, Action::Find, if is_in_text { "tui-hint-search" } else { "tui-hint-find" }),
        (is_in_list, Action::Order, "tui-hint-order"),
        (is_in_list, Action::FilterAge, "tui-hint-age"),
        (is_in_list, Action::FilterStatus, "tui-hint-status"),
        (is_in_list, Action::FilterProject, "tui-hint-project"),
        (true, Action::NextPane, "tui-hint-pane"),
    ]));
    offers.extend(taking_elsewhere);
    offers.extend(applying([
        (true, Action::Branch, "tui-hint-branch"),
        (!app.layout.is_zoomed, Action::Zoom, "tui-hint-zoom"),
        (true, Action::Stats, "tui-hint-stats"),
    ]));
    offers
}

fn next_finding(app: &App) -> Option<Hint> {
    let stops = &app.list.sessions.stops;
    let open_among = |count| stops.iter().take(count).filter(|stop| stop.is_open).count();
    let all = Some(open_among(usize::MAX)).filter(|all| *all > 0)?;
    let words = match app.current_stop().filter(|&place| stops[place].is_open) {
        Some(place) => t!("tui-hint-next-of", place = open_among(place + 1), all = all),
        None => t!("tui-hint-next"),
    };
    Some((Action::Next, words))
}

/// Those that settle it, and those that take it elsewhere.
fn offers_on_item(app: &App, open: &OpenSession) -> (Vec<Hint>, Vec<Hint>) {
    let finding = open.finding();
    let is_dismissed = finding.is_some_and(|finding| finding.key().is_dismissed(&app.decided.marks.dismissed));
    let needs_work = finding.is_some() || open.audit.status_without_findings() > Status::Backed;
    let mut settling = applying([
        (finding.is_some(), Action::Dismiss, if is_dismissed { "tui-hint-restore" } else { "tui-hint-dismiss" }),
        (!app.decided.undo.is_empty(), Action::Undo, "tui-hint-undo"),
        (needs_work && open.audit.ledger.session.resume.is_some(), Action::HandBack, "tui-hint-hand-back"),
        (finding.is_some_and(|finding| finding.verdict() != Verdict::Caught), Action::Mute, "tui-hint-mute"),
    ]);
    // The key works for other types too, but only one that may well be no code is worth suggesting.
    let stale = open.stale_ending().filter(|stale| stale.is_unknown_type);
    settling.extend(
        stale.map(|stale| (Action::Ignore, t!("tui-hint-ignore", ending = one_line(&stale.ending, NAME_WIDTH)))),
    );
    let taking_elsewhere = applying([
        (true, Action::Verify, "tui-hint-verify"),
        (true, Action::Copy, "tui-hint-copy"),
        (!open.changes().is_empty(), Action::Edit, "tui-hint-edit"),
    ]);
    (settling, taking_elsewhere)
}
