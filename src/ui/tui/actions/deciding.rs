//! The actions on the selected item: dismissing, muting, ignoring, marking as read, and taking things elsewhere.

use crate::base::paths;
use crate::host::index::repository::work_tree;
use crate::host::keys::Action;
use crate::host::store::Seen;
use crate::judge::finding::Finding;
use crate::judge::proof::Verdict;
use crate::ui::messages::t;
use crate::ui::report::worst_first;
use crate::ui::tui::app::{Aim, App};
use crate::ui::tui::effects::Effect;
use crate::ui::tui::handover;
use crate::ui::tui::keeper::Chore;
use crate::ui::tui::marks::{Matter, Undoable};
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::sessions::Listed;
use std::time::Duration;

/// A session that was on screen this long has been looked at, not just scrolled past.
const GLANCE: Duration = Duration::from_secs(1);

/// The id of the message that says why not.
type Refusal = &'static str;

impl App {
    pub(super) fn act_on_item(&mut self, action: Action) {
        match self.try_on_item(action) {
            Ok(()) => {
                self.list.follows_top = false;
                self.note_acted();
            }
            Err(refusal) => self.status.tell(t!(refusal, next = self.key_name(Action::Next))),
        }
    }

    fn try_on_item(&mut self, action: Action) -> Result<(), Refusal> {
        let open = self.loaded().ok_or("tui-no-session")?;
        match action {
            Action::Dismiss => self.decide(self.dismissal(open)?),
            Action::DismissAll => self.decide(self.dismissal_of_all(open)?),
            Action::Mute => {
                self.decide(self.muting(open)?);
                self.list.queue_before_muting = self.list.sessions.stops.iter().map(|stop| stop.id).collect();
            }
            Action::Ignore => self.decide(ignoring(open)?),
            Action::Verify => self.verify_item(),
            _ => self.effects.push(self.taking_elsewhere(action, open)?),
        }
        Ok(())
    }

    fn dismissal(&self, open: &OpenSession) -> Result<Undoable, Refusal> {
        let key = open.finding().ok_or("tui-dismiss-needs-finding")?.key();
        let about = Matter::Findings { session: open.key.clone(), findings: vec![key] };
        Ok(Undoable { about, is_on: !key.is_dismissed(&self.decided.marks.dismissed) })
    }

    fn dismissal_of_all(&self, open: &OpenSession) -> Result<Undoable, Refusal> {
        let findings: Vec<_> =
            worst_first(&open.audit, &self.decided.marks.dismissed).into_iter().map(Finding::key).collect();
        if findings.is_empty() {
            return Err("tui-session-has-no-open-finding");
        }
        Ok(Undoable { about: Matter::Findings { session: open.key.clone(), findings }, is_on: true })
    }

    fn muting(&self, open: &OpenSession) -> Result<Undoable, Refusal> {
        let finding = open.finding_or_note().ok_or("tui-mute-needs-finding")?;
        if finding.verdict() == Verdict::Caught {
            return Err("tui-mute-not-caught");
        }
        let (sessions, check) = (&self.list.sessions, finding.check());
        let summary = sessions.current().and_then(Listed::summary).ok_or("tui-no-session")?;
        let repositories = sessions.projects.keys_with(&summary.repository.key);
        Ok(Undoable {
            about: Matter::Check { check, project: sessions.project_name(summary).to_owned(), repositories },
            is_on: !summary.repository.muted(&self.decided.marks.mutes).contains(&check),
        })
    }

    fn taking_elsewhere(&self, action: Action, open: &OpenSession) -> Result<Effect, Refusal> {
        let (session, dismissed) = (&open.audit.ledger.session, &self.decided.marks.dismissed);
        let copy = |text, notice| Effect::Copy { text, notice: t!(notice) };
        Ok(match action {
            Action::Edit => {
                let (file, line) = open.place().ok_or("tui-no-file")?;
                Effect::Edit { root: work_tree(session).to_owned(), file, line }
            }
            Action::CopyResume => {
                copy(handover::resume(session, None).ok_or("tui-cannot-resume")?, "tui-copied-resume")
            }
            Action::HandBack => {
                let prompt = handover::prompt(open, dismissed).ok_or("tui-nothing-to-hand-back")?;
                copy(handover::resume(session, Some(&prompt)).ok_or("tui-cannot-resume")?, "tui-copied-hand-back")
            }
            _ => {
                let sessions = &self.list.sessions;
                let summary = sessions.current().and_then(Listed::summary).ok_or("tui-no-session")?;
                let notice = if open.finding_or_note().is_some() { "tui-copied-finding" } else { "tui-copied-lines" };
                copy(handover::chat_lines(open, summary, sessions.project_name(summary)), notice)
            }
        })
    }

    fn decide(&mut self, decision: Undoable) {
        let (what, key) = (self.describe(&decision), self.key_name(Action::Undo));
        self.status.tell(t!("tui-can-be-undone", what = what, key = key));
        self.decided.undo.push(decision.clone());
        self.carry_out(decision);
    }

    pub(super) fn take_back(&mut self) {
        let Some(decision) = self.decided.undo.pop() else { return self.status.tell(t!("tui-nothing-to-undo")) };
        if let Matter::Findings { session, findings } = &decision.about
            && let Some(row) = self.list.sessions.row_of(session)
        {
            self.select_session(row);
            findings.first().into_iter().for_each(|first| self.aim_at(Aim::Finding(first.id)));
        }
        self.status.tell(self.describe(&decision.reversed()));
        self.carry_out(decision.reversed());
    }

    fn carry_out(&mut self, decision: Undoable) {
        self.show_decision(&decision);
        self.decided.unsaved += 1;
        self.effects.push(Effect::Keep(Chore::Save(decision)));
    }

    /// It could not be saved.
    pub fn withdraw(&mut self, decision: &Undoable) {
        self.decided.undo.retain(|undoable| undoable != decision);
        self.show_decision(&decision.reversed());
    }

    fn show_decision(&mut self, decision: &Undoable) {
        self.decided.marks.apply(decision);
        if let Matter::Findings { findings, .. } = &decision.about {
            self.list.sessions.mark_holders(findings, &self.decided.marks);
        }
        self.happened.sheet.note_news();
    }

    fn describe(&self, Undoable { about, is_on }: &Undoable) -> String {
        match about {
            Matter::Findings { findings, .. } => {
                t!(if *is_on { "tui-dismissed" } else { "tui-restored" }, count = findings.len())
            }
            Matter::Check { check, project, .. } if *is_on => {
                let count = self.list.sessions.hidden_by_muting(*check);
                t!("mute-done", check = check.id(), project = project.as_str(), count = count)
            }
            Matter::Check { check, project, .. } => t!("tui-unmuted", check = check.id(), project = project.as_str()),
            Matter::FileType { folder, ending } => {
                let message = if *is_on { "tui-ignored" } else { "tui-unignored" };
                t!(message, project = paths::name(folder), ending = ending.as_str())
            }
        }
    }

    /// Marks the open session as read if the user has had time to look at it.
    pub fn note_glance(&mut self) {
        if self.said.opened_at.is_some_and(|moment| moment.elapsed() >= GLANCE) {
            self.note_acted();
        }
    }

    pub(super) fn note_acted(&mut self) {
        let is_in_view = !self.pages.is_open() && self.status.typing.is_none() && self.loaded().is_some();
        if is_in_view && self.said.opened_at.is_some() {
            self.set_read(true);
        }
    }

    pub(super) fn toggle_read(&mut self) {
        self.set_read(!self.list.sessions.current().is_some_and(|listed| listed.is_read));
        self.said.opened_at = None;
    }

    fn set_read(&mut self, is_read: bool) {
        let listed = self.list.sessions.current().filter(|listed| listed.is_read != is_read);
        let Some(summary) = listed.and_then(Listed::summary) else { return };
        let (session, seen) =
            (summary.identity, is_read.then_some(Seen { last_record: summary.last_active, at: self.now }));
        match seen {
            Some(seen) => self.decided.marks.seen.insert(session, seen),
            None => self.decided.marks.seen.remove(&session),
        };
        self.list.sessions.mark_selected(&self.decided.marks);
        self.decided.unsaved += 1;
        self.effects.push(Effect::Keep(Chore::SetSeen { session, seen }));
    }
}

fn ignoring(open: &OpenSession) -> Result<Undoable, Refusal> {
    let ending = open.stale_ending().ok_or("tui-ignore-needs-stale")?.ending;
    let folder = Some(open.audit.ledger.session.cwd.clone()).filter(|cwd| !cwd.is_empty()).ok_or("tui-no-project")?;
    Ok(Undoable { about: Matter::FileType { folder, ending }, is_on: true })
}
