//! The log of what sayso was asked to run. All text in it is safe to show.

use crate::record::receipt::{Conclusion, Via};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A row of the log.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub at: Timestamp,
    pub project: String,
    pub via: Via,
    /// As written. Empty when `verify` had nothing to run.
    pub command: String,
    pub ran: bool,
    /// Who allowed it, or why it did not run.
    pub reason: String,
    pub outcome: Conclusion,
    pub exit: Option<i32>,
    /// How it ended, in words.
    pub ending: Option<String>,
    pub receipt: Option<String>,
}

impl Attempt {
    pub fn new(project: &str, command: String, via: Via, outcome: Conclusion, reason: &str) -> Self {
        Self {
            at: Timestamp::now(),
            project: crate::base::text::one_line(project, 400),
            via,
            command,
            ran: false,
            reason: reason.to_owned(),
            outcome,
            exit: None,
            ending: None,
            receipt: None,
        }
    }

    /// One line on what became of it: `exit 0; registered by the user`.
    pub fn summary(&self) -> String {
        match &self.ending {
            Some(ending) => format!("{ending}; {}", self.reason),
            None if self.ran => format!("no end was recorded; {}", self.reason),
            None => format!("not run: {}", self.reason),
        }
    }
}
