//! The browser's state, and how news changes it. It does no I/O: it asks for effects.

use super::Start;
use super::actions::Waiting;
use super::effects::Effect;
use super::keeper::{Chore, Kept, Records};
use super::marks::{Decided, Marks, MarksState};
use super::open::OpenSession;
use super::panes::happened::{Happened, Landing};
use super::panes::layout::PaneLayout;
use super::panes::list::SessionList;
use super::panes::matches::Matches;
use super::panes::page::{Page, Pages};
use super::panes::said::Said;
use super::sessions::{Listed, ReadState, Sessions};
use super::status::StatusLine;
use super::verify::Verification;
use crate::host::index::live::{POLL, Summarised, Unwatched, Update};
use crate::host::index::repository::Repository;
use crate::host::keys::Keys;
use crate::judge::audit::Audit;
use crate::ui::messages::t;
use std::time::Instant;

/// What is fixed for one sitting.
pub struct Sitting {
    pub keys: Keys,
    /// Where sayso was started.
    pub folder: std::path::PathBuf,
    pub repository: Repository,
    pub only_agent: Option<String>,
    /// Each agent's folders, safe to show.
    pub searched: Vec<(&'static str, String)>,
}

/// What to select in the selected session, once it is loaded.
pub enum Aim {
    Finding(u64),
    Match(Landing),
}

pub struct App {
    pub settings: Sitting,
    /// In seconds since 1970.
    pub now: i64,
    pub decided: Decided,
    pub records: Records,
    pub verification: Option<Verification>,
    pub list: SessionList,
    pub said: Said,
    pub happened: Happened,
    pub matches: Matches,
    pub pages: Pages,
    pub status: StatusLine,
    pub layout: PaneLayout,
    pub waiting: Waiting,
    pub effects: Vec<Effect>,
}

impl App {
    pub fn new(settings: Sitting, start: Option<Start>) -> Self {
        Self {
            settings,
            now: 0,
            decided: Decided::default(),
            records: Records::default(),
            verification: None,
            list: SessionList::starting_at(start),
            said: Said::default(),
            happened: Happened::default(),
            matches: Matches::default(),
            pages: Pages::default(),
            status: StatusLine::default(),
            layout: PaneLayout::default(),
            waiting: Waiting::default(),
            effects: vec![Effect::Keep(Chore::ReadMarks)],
        }
    }

    pub fn key_name(&self, action: crate::host::keys::Action) -> String {
        self.settings.keys.name(action).map_or_else(|| t!("tui-no-key"), str::to_owned)
    }

    pub fn on_index(&mut self, update: Update) {
        let now = self.now;
        match update {
            Update::Preview(newest) => {
                let newest = newest.into_iter().map(|(source, summary)| (source, self.reading_of(Ok(Some(summary)))));
                let newest = newest.collect();
                self.list.sessions.preview(newest, &self.decided.marks, now);
            }
            Update::Listed(sources, warnings) => {
                self.list.sessions.list(sources, now);
                self.list.sessions.note_new_filter();
                self.status.discovery_warnings = warnings;
            }
            Update::Judged(summaries) => {
                for (key, summary) in summaries {
                    let reading = self.reading_of(summary);
                    self.list.sessions.read(&key, reading, &self.decided.marks, now);
                }
            }
            Update::Audited(key, audit) => self.on_audited(&key, *audit),
            Update::Polling(why) => {
                self.status.is_polling = true;
                self.status.add_trouble(match why {
                    Unwatched::NoWatcher(cause) => t!("tui-no-watcher", cause = cause, seconds = POLL.as_secs()),
                    Unwatched::OutOfWatches => t!("tui-out-of-watches", seconds = POLL.as_secs()),
                });
            }
            Update::StateChanged => {
                self.effects.push(Effect::Keep(Chore::ReadMarks));
                self.read_records();
            }
        }
    }

    fn reading_of(&self, summary: Summarised) -> ReadState {
        let is_wanted = |agent: &String| self.settings.only_agent.as_ref().is_none_or(|wanted| wanted == agent);
        match summary {
            Ok(Some(summary)) if is_wanted(&summary.agent) => ReadState::Read(summary),
            Ok(_) => ReadState::Unlisted,
            Err(cause) => ReadState::Failed(cause),
        }
    }

    fn on_audited(&mut self, key: &str, audit: Audit) {
        let Some(key) = self.list.sessions.selected().filter(|selected| ***selected == *key).cloned() else { return };
        let before = self.said.open.take().filter(|open| open.key == key);
        let mut open = OpenSession::new(key, audit);
        let keeps_its_place = before.as_ref().is_some_and(|before| open.select(before.item().id));
        open.is_picked = keeps_its_place && before.as_ref().is_some_and(|before| before.is_picked);
        // Until the user moves, no finding is selected, so that the first `n` goes to the first.
        if before.is_none() && self.list.is_picked {
            open.select_worst(&self.decided.marks.dismissed);
        }
        if before.is_none() {
            self.said.opened_at = Some(Instant::now());
        }
        self.said.open = Some(open);
        match keeps_its_place {
            true => self.happened.sheet.note_news(),
            false => self.happened.show_anew(),
        }
        if let Some(aim) = self.said.aim.take() {
            self.aim_at(aim);
        }
        self.read_records();
    }

    pub fn on_kept(&mut self, kept: Kept) {
        match kept {
            Kept::Marks(Ok(marks)) => self.on_marks(marks),
            Kept::Marks(Err(trouble)) => self.decided.state = MarksState::Unreadable(trouble),
            Kept::Records(records) => {
                self.records = *records;
                self.happened.sheet.note_news();
                self.pages.note_news(Page::Log);
            }
            Kept::Saved { decision, result } => {
                self.decided.unsaved -= 1;
                if let Err(trouble) = result {
                    decision.iter().for_each(|decision| self.withdraw(decision));
                    self.status.complain(t!("tui-not-saved", cause = trouble));
                }
                self.effects.extend((self.decided.unsaved == 0).then_some(Effect::Keep(Chore::ReadMarks)));
            }
        }
    }

    fn on_marks(&mut self, marks: Marks) {
        if self.decided.unsaved > 0 {
            return;
        }
        let were_known = std::mem::replace(&mut self.decided.state, MarksState::Read) == MarksState::Read;
        if marks != self.decided.marks {
            self.decided.marks = marks;
            self.list.sessions.mark(&self.decided.marks);
            self.happened.sheet.note_news();
            if !were_known {
                self.list.sessions.rank_anew(&self.decided.marks);
            }
        }
    }

    /// Asks for what has happened to the open session since it ended, and for the log if that is shown.
    pub fn read_records(&mut self) {
        let session = self.said.open.as_ref().map(|open| &open.audit.ledger.session);
        self.effects.push(Effect::Keep(Chore::ReadRecords {
            session: session.map(|session| session.id.clone()).unwrap_or_default(),
            folder: session.map(crate::host::index::repository::work_tree).unwrap_or_default().to_owned(),
            with_log: self.pages.shows(Page::Log),
        }));
    }

    /// The selected session, once it is loaded. Until then the last one stays on screen, which spares a flicker.
    pub fn loaded(&self) -> Option<&OpenSession> {
        self.said.open.as_ref().filter(|open| Some(&open.key) == self.list.sessions.selected())
    }

    pub fn is_loading(&self) -> bool {
        let can_load = |listed: &Listed| matches!(listed.reading, ReadState::Pending | ReadState::Read(_));
        let sessions = &self.list.sessions;
        self.loaded().is_none() && (!sessions.is_listed || sessions.current().is_some_and(can_load))
    }

    /// Selects something in the selected session, now or once it is loaded.
    pub fn aim_at(&mut self, aim: Aim) {
        self.follow_selection();
        let selected = self.list.sessions.selected();
        let Some(open) = self.said.open.as_mut().filter(|open| Some(&open.key) == selected) else {
            self.said.aim = Some(aim);
            return;
        };
        match aim {
            Aim::Finding(id) => {
                open.is_picked = open.select_finding(id);
                self.happened.show_anew();
            }
            Aim::Match(landing) => self.happened.land(landing),
        }
    }

    /// Asks for the selected session, if that is another than before.
    pub fn follow_selection(&mut self) {
        let sessions: &Sessions = &self.list.sessions;
        if self.said.followed.as_ref() != sessions.selected() {
            self.said.followed = sessions.selected().cloned();
            self.said.aim = None;
            self.effects.extend(self.said.followed.clone().map(Effect::Follow));
        }
        if sessions.current().is_none_or(|listed| matches!(listed.reading, ReadState::Failed(_))) {
            self.said.open = None;
            self.happened.show_anew();
        }
    }

    /// Brings the panes up to date after a batch of news, and goes on with the keys that waited for it.
    pub fn settle(&mut self) {
        self.settle_matches();
        if self.list.sessions.arrange(self.now) {
            if let Some(finding) = self.list.keep_place() {
                self.layout.focus = super::panes::Pane::Said;
                self.aim_at(Aim::Finding(finding));
            }
            self.pages.note_news(Page::Stats);
            self.pages.note_news(Page::Warnings);
        }
        self.follow_selection();
        self.act_on_waiting();
    }

    pub fn warning_count(&self) -> usize {
        self.status.troubles.len() + self.status.discovery_warnings.len() + self.list.sessions.tally.unreadable
    }
}
