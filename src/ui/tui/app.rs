//! The browser's state, and how news from the index changes it. It does no I/O: it asks for effects.

use super::open::Open;
use super::pager::Pager;
use super::sessions::{Listed, Marks, Reading, Sessions};
use super::verify::{Answer, Later, Verification};
use super::views::View;
use crate::host::gate::{Attempt, Spec};
use crate::host::index::live::{POLL, Update};
use crate::host::keys::{Action, Keys};
use crate::host::source::Source;
use crate::judge::audit::Audit;
use ratatui::layout::Rect;
use std::collections::VecDeque;
use std::time::Instant;

pub enum Effect {
    Load(Source),
    ReadMarks,
    /// The log, and what has happened to the open session since.
    ReadRecords,
    Verify,
    Answer {
        project: String,
        spec: Spec,
        answer: Answer,
    },
    CancelVerify,
    Change {
        change: Change,
        is_undo: bool,
    },
    Review {
        session: u64,
        items: u32,
    },
    Edit {
        root: String,
        file: String,
        line: usize,
    },
    Copy {
        text: String,
        what: &'static str,
    },
    Quit,
}

/// A decision that `u` can take back.
#[derive(Clone)]
pub enum Change {
    Dismissal { session: std::rc::Rc<str>, finding: u64, dismissed: bool },
    Ignoring { project: String, ending: String, ignored: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Sessions,
    Said,
    Happened,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Help,
    Stats,
    Log,
    Warnings,
    Verify,
}

/// Rows that are made when they are next drawn, since that is when their room is known.
#[derive(Default)]
pub struct Sheet {
    pub pager: Option<Pager>,
    /// It shows the same thing, of which there is news; the scroll position stays.
    pub is_outdated: bool,
    pub size: (usize, usize),
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Sessions,
    Text,
}

/// Where things were last drawn, for the mouse and the page keys.
#[derive(Default)]
pub struct Drawn {
    pub sessions: Rect,
    pub first_session: usize,
    pub said: Rect,
    pub first_item: usize,
    /// The item on each line of the left pane.
    pub said_lines: Vec<usize>,
    pub happened: Rect,
    pub tabs: Vec<(Rect, View)>,
}

pub struct App {
    pub keys: Keys,
    /// In seconds since 1970.
    pub now: i64,
    /// The project that sayso was started in.
    pub here: String,
    pub only_agent: Option<String>,
    /// Each agent's folders, safe to show.
    pub searched: Vec<(&'static str, String)>,
    pub marks: Marks,
    pub sessions: Sessions,
    pub open: Option<Open>,
    /// Nothing once the user has set its review mark by hand.
    pub opened_at: Option<Instant>,
    /// The item or finding to select once the selected session is loaded.
    pub target: Option<u64>,
    /// Keys that need a session which is still being read.
    pub waiting: VecDeque<Action>,
    pub waiting_since: Instant,
    /// Until the first key or the end of the first indexing, the selection stays on the newest session.
    pub follows_top: bool,
    pub needs_arranging: bool,
    pub focus: Pane,
    pub is_zoomed: bool,
    pub view: View,
    pub whole_session: bool,
    pub shows_dismissed: bool,
    pub happened: Sheet,
    pub page: Option<(Page, Sheet)>,
    pub typing: Option<(Typing, String)>,
    pub sought: Option<regex::Regex>,
    pub undo: Vec<Change>,
    pub verification: Option<Verification>,
    pub later: Later,
    pub log: Vec<Attempt>,
    pub notice: Option<Notice>,
    /// What is wrong with sayso's own setup.
    pub troubles: Vec<String>,
    pub search_warnings: Vec<String>,
    pub is_polling: bool,
    pub drawn: Drawn,
    pub effects: Vec<Effect>,
}

impl App {
    pub fn new(keys: Keys) -> Self {
        Self {
            keys,
            now: 0,
            here: String::new(),
            only_agent: None,
            searched: Vec::new(),
            marks: Marks::default(),
            sessions: Sessions::default(),
            open: None,
            opened_at: None,
            target: None,
            waiting: VecDeque::new(),
            waiting_since: Instant::now(),
            follows_top: true,
            needs_arranging: false,
            focus: Pane::Sessions,
            is_zoomed: false,
            view: View::Evidence,
            whole_session: false,
            shows_dismissed: false,
            happened: Sheet::default(),
            page: None,
            typing: None,
            sought: None,
            undo: Vec::new(),
            verification: None,
            later: Later::default(),
            log: Vec::new(),
            notice: None,
            troubles: Vec::new(),
            search_warnings: Vec::new(),
            is_polling: false,
            drawn: Drawn::default(),
            effects: vec![Effect::ReadMarks],
        }
    }

    pub fn tell(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice { text: crate::base::text::one_line(text.as_ref(), 600), is_error: false });
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.notice = Some(Notice { text: crate::base::text::one_line(&error.to_string(), 600), is_error: true });
    }

    /// It is said at once, and stays on the page of warnings.
    pub fn add_trouble(&mut self, trouble: String) {
        if !self.troubles.contains(&trouble) {
            self.complain(&trouble);
            self.troubles.push(trouble);
        }
    }

    pub fn on_index(&mut self, update: Update) {
        match update {
            Update::Listed(sources, warnings) => {
                self.sessions.list(sources);
                self.search_warnings = warnings;
            }
            Update::Judged(key, summary) => {
                let is_wanted = |agent: &String| self.only_agent.as_ref().is_none_or(|wanted| wanted == agent);
                let reading = match summary {
                    Ok(Some(summary)) if is_wanted(&summary.agent) => Reading::Read(summary),
                    Ok(_) => Reading::Unlisted,
                    Err(cause) => Reading::Failed(cause),
                };
                self.sessions.read(&key, reading, self.now);
                if self.sessions.selected.as_deref() == Some(&key) {
                    self.load();
                }
            }
            Update::Polling(why) => {
                self.is_polling = true;
                self.add_trouble(format!("{why}, so sayso looks for changes every {} seconds.", POLL.as_secs()));
            }
            Update::StateChanged => return self.effects.extend([Effect::ReadMarks, Effect::ReadRecords]),
        }
        self.needs_arranging = true;
    }

    pub fn load(&mut self) {
        self.effects.extend(self.sessions.current().map(|listed| Effect::Load(listed.source.clone())));
    }

    pub fn on_loaded(&mut self, key: &str, audit: Result<Option<Audit>, String>) {
        let Some(key) = self.sessions.selected.clone().filter(|selected| **selected == *key) else { return };
        let before = self.open.take().filter(|open| open.key == key);
        let audit = match audit {
            Ok(Some(audit)) => audit,
            other => {
                self.sessions.read(&key, other.err().map_or(Reading::Unlisted, Reading::Failed), self.now);
                self.needs_arranging = true;
                return self.show_anew();
            }
        };
        let mut open = Open::new(key, audit, &self.marks.dismissed);
        let sought = || self.sessions.filter.query.best_claim(self.sessions.current()?.summary()?);
        let kept = before.as_ref().and_then(|before| Some((before.item()?.id, before.is_picked)));
        match (self.target, kept) {
            (Some(id), _) => open.is_picked = open.select(id),
            (None, Some((id, is_picked))) => open.is_picked = open.select(id) && is_picked,
            (None, None) => drop(sought().map(|id| open.select(id))),
        }
        self.target = None;
        if before.is_none() {
            self.opened_at = Some(Instant::now());
        }
        match before.is_some_and(|before| before.item().map(|item| item.id) == open.item().map(|item| item.id)) {
            true => self.happened.is_outdated = true,
            false => self.show_anew(),
        }
        self.open = Some(open);
        self.effects.push(Effect::ReadRecords);
    }

    /// The selected session, once it is loaded. Until then the last one stays on screen, which spares a flicker.
    pub fn loaded(&self) -> Option<&Open> {
        self.open.as_ref().filter(|open| Some(&open.key) == self.sessions.selected.as_ref())
    }

    pub fn is_loading(&self) -> bool {
        let can_load = |listed: &Listed| !matches!(listed.reading, Reading::Failed(_));
        !self.sessions.is_listed || (self.loaded().is_none() && self.sessions.current().is_some_and(can_load))
    }

    /// The right pane is about something else now.
    pub fn show_anew(&mut self) {
        self.happened = Sheet::default();
        if self.page.is_none() {
            self.sought = None;
        }
    }

    /// Makes a change to the list, and loads the session that is then selected.
    pub fn with_sessions(&mut self, change: impl FnOnce(&mut Sessions, &Marks)) {
        let before = self.sessions.selected.clone();
        change(&mut self.sessions, &self.marks);
        if self.sessions.selected != before {
            self.target = None;
            self.load();
        }
        if self.sessions.selected.is_none() {
            self.open = None;
            self.show_anew();
        }
    }

    /// Brings the list up to date after a batch of news, and goes on with the keys that waited for it.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.needs_arranging) {
            let (now, follows_top) = (self.now, self.follows_top);
            self.with_sessions(|sessions, marks| {
                sessions.arrange(marks, now, true);
                if follows_top {
                    sessions.select(0);
                }
            });
            self.follows_top &= self.sessions.pending > 0 || !self.sessions.is_listed;
            self.refresh(Page::Stats);
            self.refresh(Page::Warnings);
        }
        while self.effects.is_empty()
            && let Some(action) = self.waiting.front().copied().filter(|action| self.is_ready_for(*action))
        {
            self.waiting.pop_front();
            self.act(action);
        }
    }

    pub fn warning_count(&self) -> usize {
        let unread = self.sessions.all.iter().filter(|listed| matches!(listed.reading, Reading::Failed(_)));
        self.troubles.len() + self.search_warnings.len() + unread.count()
    }
}
