//! What the line under the panes has to say.

use crate::base::text::one_line;

const NOTICE_WIDTH: usize = 600;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// What the keys are being typed into.
pub enum Typing {
    /// The text is in the pane of matches.
    AllSessions,
    ThisView(String),
}

#[derive(Default)]
pub struct StatusLine {
    /// It stays until the next key.
    pub notice: Option<Notice>,
    pub typing: Option<Typing>,
    /// What is wrong with sayso's own setup.
    pub troubles: Vec<String>,
    pub discovery_warnings: Vec<String>,
    pub is_polling: bool,
}

impl StatusLine {
    pub fn tell(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice { text: one_line(text.as_ref(), NOTICE_WIDTH), is_error: false });
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.notice = Some(Notice { text: one_line(&error.to_string(), NOTICE_WIDTH), is_error: true });
    }

    /// It is said at once, and stays on the page of warnings.
    pub fn add_trouble(&mut self, trouble: String) {
        if !self.troubles.contains(&trouble) {
            self.complain(&trouble);
            self.troubles.push(trouble);
        }
    }

    pub fn is_finding(&self) -> bool {
        matches!(self.typing, Some(Typing::AllSessions))
    }
}
