//! Re-verifying: the question, the live output and the result, as state.

use super::app::App;
use super::effects::Effect;
use super::open::OpenSession;
use super::panes::page::Page;
use super::row::Row;
use super::runner::{ToRun, VerifyRequest};
use super::theme::BOLD;
use crate::host::gate::{Report, Spec};
use crate::host::index::repository::{checkpoint_holder, work_tree};
use crate::ui::messages::t;
use crossterm::event::{KeyCode, KeyEvent};
use std::path::PathBuf;

/// The live output keeps its tail.
const MAX_LINES: usize = 3000;

pub enum Stage {
    /// The gate is being asked.
    Preparing,
    /// No answer counts until the question has been on screen, so a key typed ahead can't approve.
    Asking {
        spec: Spec,
        is_seen: bool,
    },
    Declined,
    Refused(String),
    Running,
    Ended(Report),
}

pub struct Verification {
    pub folder: PathBuf,
    /// It was asked for on the branch's page.
    pub is_of_branch: bool,
    pub stage: Stage,
    pub output: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approval {
    Once,
    Always,
    No,
}

impl App {
    pub fn stage(&self) -> Option<&Stage> {
        self.verification.as_ref().map(|verification| &verification.stage)
    }

    pub fn is_verifying(&self) -> bool {
        matches!(self.stage(), Some(Stage::Preparing | Stage::Running))
    }

    pub fn verify_item(&mut self) {
        if let Some(open) = self.loaded() {
            let request =
                VerifyRequest { folder: work_tree(&open.audit.ledger.session).into(), command: step_behind(open) };
            self.begin_verifying(request, false);
        }
    }

    pub fn verify_branch(&mut self) {
        match self.pages.branch_folder() {
            _ if self.is_verifying() => self.pages.open(Page::Verify),
            Some(folder) => self.begin_verifying(VerifyRequest { folder, command: ToRun::Registered }, true),
            None => {}
        }
    }

    fn begin_verifying(&mut self, request: VerifyRequest, is_of_branch: bool) {
        let folder = request.folder.clone();
        self.verification = Some(Verification { folder, is_of_branch, stage: Stage::Preparing, output: Vec::new() });
        self.pages.open(Page::Verify);
        self.waiting.clear();
        self.effects.push(Effect::Verify(request));
    }

    pub fn note_question_seen(&mut self) {
        if let Some(Verification { stage: Stage::Asking { is_seen, .. }, .. }) = &mut self.verification {
            *is_seen = true;
        }
    }

    /// Takes a key while the question is open, or about to be. Only the keys that scroll or leave are passed on.
    pub fn takes_as_answer(&mut self, key: KeyEvent) -> bool {
        let is_on_page = self.pages.shows(Page::Verify);
        let Some(Verification { folder, stage, .. }) = self.verification.as_mut().filter(|_| is_on_page) else {
            return false;
        };
        let Stage::Asking { spec, is_seen } = stage else {
            return matches!(stage, Stage::Preparing) && !matches!(key.code, KeyCode::Char('q') | KeyCode::Esc);
        };
        let answer = match key.code {
            KeyCode::Char('y' | 'o') if *is_seen && key.modifiers.is_empty() => Approval::Once,
            KeyCode::Char('a') if *is_seen && key.modifiers.is_empty() => Approval::Always,
            KeyCode::Char('n' | 'q') | KeyCode::Esc => Approval::No,
            code => return !matches!(code, KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown),
        };
        self.effects.push(Effect::Verify(VerifyRequest {
            folder: folder.clone(),
            command: ToRun::Proposed(spec.clone(), answer),
        }));
        *stage = Stage::Preparing;
        self.pages.note_news(Page::Verify);
        true
    }

    /// The text is safe, and comes in whole lines.
    pub fn on_verify_output(&mut self, text: &str) {
        if let Some(Verification { output, .. }) = &mut self.verification {
            let row = |line: &str| if line.starts_with("$ ") { Row::text(line, BOLD) } else { Row::output(line) };
            output.extend(text.lines().map(row));
            output.drain(..output.len().saturating_sub(MAX_LINES));
        }
        self.pages.note_news(Page::Verify);
    }

    pub fn on_verify_stage(&mut self, stage: Stage) {
        let is_on_page = self.pages.shows(Page::Verify);
        match &stage {
            // The user left before the question came.
            Stage::Asking { .. } if !is_on_page => return self.verification = None,
            Stage::Declined => {
                self.status.tell(t!("tui-verify-declined"));
                is_on_page.then(|| self.pages.close());
            }
            Stage::Refused(why) if !is_on_page => self.status.complain(why),
            Stage::Ended(report) if !is_on_page => {
                self.status.tell(t!("tui-verified", outcome = report.outcome().name()))
            }
            _ => {}
        }
        let Some(verification) = &mut self.verification else { return };
        let is_branch_outdated = matches!(stage, Stage::Ended(_)) && self.pages.shows(Page::Branch);
        let folder = verification.folder.clone();
        verification.stage = stage;
        if is_branch_outdated {
            self.review_branch(folder);
        }
        self.pages.note_news(Page::Verify);
        self.read_records();
    }
}

/// An item with no claim rests on its last run, or else on the session's. A stranger's command is never proposed.
fn step_behind(open: &OpenSession) -> ToRun {
    let (audit, runs) = (open.audit.clone(), &open.audit.ledger.runs);
    let shown = open.exhibits().into_iter().rev().find_map(|exhibit| runs.get(exhibit.run()?));
    match (open.claim_of(open.item()), shown.or(runs.last())) {
        _ if checkpoint_holder(&audit.ledger.session).is_some() => ToRun::Registered,
        (Some(claim), _) => ToRun::BehindClaim(audit, claim),
        (None, Some(ran)) => ToRun::Step(audit, ran.pos),
        (None, None) => ToRun::Registered,
    }
}
