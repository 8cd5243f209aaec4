//! What a session is called in a list.

use super::{EventKind, Session};
use crate::base::assets::regex;

/// Headings that a template gave, and that fit any task.
const GENERIC_HEADINGS: [&str; 6] = ["context", "plan", "task", "user input", "summary", "goal"];
const MAX_LINES_SKIPPED: usize = 12;

impl Session {
    /// The client's title, or else the person's first words. It may be long, and is not yet safe to show.
    pub fn display_title(&self) -> &str {
        let clients = self.title.as_deref().filter(|title| !is_injected(title)).and_then(subject);
        clients.or_else(|| self.first_request()).or_else(|| self.first_message()).unwrap_or("(no prompt)")
    }

    /// A single word is mostly the answer to a question, so a later prompt says more.
    fn first_request(&self) -> Option<&str> {
        const MIN_BYTES_OF_ONE_WORD: usize = 12;
        let mut prompts = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Prompt(text) => subject(text),
            _ => None,
        });
        let telling = prompts.clone().find(|text| text.contains(' ') || text.len() >= MIN_BYTES_OF_ONE_WORD);
        telling.or_else(|| prompts.next())
    }

    /// For a session in which the person only invoked a skill.
    fn first_message(&self) -> Option<&str> {
        self.events.iter().filter(|event| event.subagent.is_none()).find_map(|event| match &event.kind {
            EventKind::Said(text) => subject(text),
            _ => None,
        })
    }
}

/// Some clients take the start of the first record for a title, whoever wrote it.
fn is_injected(title: &str) -> bool {
    title.trim_start().starts_with(['<', '/']) || title.starts_with("Implement the following plan")
}

/// A text from where it begins to say what it is about. Of a document, its heading.
fn subject(text: &str) -> Option<&str> {
    let mut rest = text;
    for _ in 0..MAX_LINES_SKIPPED {
        rest = without_markers(rest.trim());
        let (line, later) = rest.split_once('\n').unwrap_or((rest, ""));
        match heading(line) {
            Some(heading) if !GENERIC_HEADINGS.iter().any(|generic| heading.eq_ignore_ascii_case(generic)) => {
                return Some(heading);
            }
            None if !line.starts_with("```") => break,
            _ => rest = later,
        }
    }
    Some(rest).filter(|rest| !rest.is_empty())
}

/// Drops what stands before the words: a pasted image, a tag, a slash command.
fn without_markers(text: &str) -> &str {
    if !text.starts_with(['[', '<', '/']) {
        return text;
    }
    let markers =
        regex!(r"\A(?:(?:\[Image #?\d*\]|\[\[ ## \w+ ## \]\]|</?[A-Za-z][\w-]*>|/[a-z][\w:-]*(?:\s|\z))\s*)+");
    &text[markers.find(text).map_or(0, |found| found.end())..]
}

fn heading(line: &str) -> Option<&str> {
    let words = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.trim();
    Some(words.strip_prefix("Plan: ").unwrap_or(words).trim_end_matches(':'))
}
