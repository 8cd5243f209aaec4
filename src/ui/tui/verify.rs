//! Re-verifying: the question, the live output and the result, as state.

use super::app::{App, Effect, Page, Sheet};
use super::row::Row;
use super::theme::BOLD;
use crate::host::gate::{Receipt, Report, Spec};
use crate::host::store::Repair;
use crossterm::event::{KeyCode, KeyEvent};
use std::collections::HashMap;

/// The live output keeps its tail.
const MAX_LINES: usize = 3000;

pub enum Stage {
    /// No answer counts until the question has been on screen, so a key typed ahead can't approve.
    Asking {
        spec: Spec,
        is_seen: bool,
    },
    Running,
    Ended(Result<Report, String>),
}

pub struct Verification {
    pub project: String,
    pub stage: Stage,
    pub output: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Once,
    Always,
    No,
}

/// What has happened to the open session since it ended.
#[derive(Default)]
pub struct Later {
    pub project: String,
    pub verification: Option<Receipt>,
    /// By finding.
    pub repairs: HashMap<u64, Vec<Repair>>,
}

impl App {
    pub fn stage(&self) -> Option<&Stage> {
        self.verification.as_ref().map(|verification| &verification.stage)
    }

    pub fn is_verifying(&self) -> bool {
        matches!(self.stage(), Some(Stage::Running))
    }

    pub fn is_on(&self, page: Page) -> bool {
        self.page.as_ref().is_some_and(|(shown, _)| *shown == page)
    }

    pub fn show_verification(&mut self, project: String, stage: Stage) {
        self.verification = Some(Verification { project, stage, output: Vec::new() });
        self.page = Some((Page::Verify, Sheet::default()));
        self.waiting.clear();
        self.happened.is_outdated = true;
    }

    pub fn note_question_seen(&mut self) {
        if let Some(Verification { stage: Stage::Asking { is_seen, .. }, .. }) = &mut self.verification {
            *is_seen = true;
        }
    }

    /// Takes a key while the question is open. Only the keys that scroll it are passed on.
    pub fn takes_as_answer(&mut self, key: KeyEvent) -> bool {
        let Some(Stage::Asking { spec, is_seen }) = self.stage() else { return false };
        let answer = match key.code {
            KeyCode::Char('y' | 'o') if *is_seen && key.modifiers.is_empty() => Answer::Once,
            KeyCode::Char('a') if *is_seen && key.modifiers.is_empty() => Answer::Always,
            KeyCode::Char('n' | 'q') | KeyCode::Esc => Answer::No,
            code => return !matches!(code, KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown),
        };
        let spec = spec.clone();
        self.effects.extend(self.verification.take().map(|asked| Effect::Answer {
            project: asked.project,
            spec,
            answer,
        }));
        self.close_page();
        true
    }

    /// The text is safe, and comes in whole lines.
    pub fn on_verify_output(&mut self, text: &str) {
        if let Some(Verification { output, .. }) = &mut self.verification {
            output.extend(
                text.lines().map(|line| if line.starts_with("$ ") { Row::text(line, BOLD) } else { Row::output(line) }),
            );
            output.drain(..output.len().saturating_sub(MAX_LINES));
        }
        self.refresh(Page::Verify);
    }

    pub fn on_verified(&mut self, report: Result<Report, String>) {
        if !self.is_on(Page::Verify) {
            self.tell(
                report
                    .as_ref()
                    .map_or_else(String::clone, |report| format!("Re-verified: {}", report.outcome().name())),
            );
        }
        if let Some(verification) = &mut self.verification {
            verification.stage = Stage::Ended(report);
        }
        self.refresh(Page::Verify);
        self.effects.push(Effect::ReadRecords);
    }

    pub fn refresh(&mut self, page: Page) {
        if let Some((_, sheet)) = self.page.as_mut().filter(|(shown, _)| *shown == page) {
            sheet.is_outdated = true;
        }
    }
}
