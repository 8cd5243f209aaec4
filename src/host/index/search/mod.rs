//! Finds text in sessions. There is no index: a transcript is decoded only if its bytes could hold the text.
//! Matching is done on masked text, so a secret can be neither shown nor guessed.

mod needle;
mod places;

use super::scan::POOL;
use super::summary::Summary;
use crate::base::order::SortInPlace;
use crate::base::text::clean;
use crate::host::engine;
use crate::host::files::Files;
use crate::host::source::{self, Source};
use crate::record::ledger::{Ledger, Receipts};
use crate::record::runs::Taught;
use crate::record::timeline::{EventKind, Session};
use jiff::Timestamp;
use needle::Needle;
use places::Searched;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub const MAX_QUERY_CHARS: usize = 500;
/// As git abbreviates them.
const SHORT_HASH: usize = 7;
const SHORTEST_SESSION_ID: usize = 4;

/// Where the text was found. Matches are listed in this order, with the last five as equals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum MatchKind {
    Session,
    /// The step that made the commit.
    Commit,
    PullRequest,
    /// A run in which a test of that name failed.
    Failure,
    Title,
    Prompt,
    Message,
    Command,
    Output,
    Edit,
}

impl MatchKind {
    fn rank(self) -> Self {
        self.min(Self::Prompt)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    /// A `Source::key`.
    pub source: Arc<str>,
    pub session: Arc<str>,
    /// Nothing if it is the session as a whole that matches.
    pub event: Option<usize>,
    pub record: String,
    pub at: Option<Timestamp>,
    pub kind: MatchKind,
    /// One safe line.
    pub text: String,
}

/// The best kind first and then the newest. What a fork repeats of its parent is kept once.
pub fn arrange(matches: &mut Vec<Match>) {
    fn order(found: &Match) -> impl Ord {
        (found.kind.rank(), Reverse((found.at, found.event)), found.kind, &found.record, &found.source)
    }
    matches.order_by(|one, other| order(one).cmp(&order(other)));
    matches.dedup_by(|one, other| {
        !one.record.is_empty()
            && (&one.record, one.at, one.kind, &one.text) == (&other.record, other.at, other.kind, &other.text)
    });
}

/// A session to search.
pub struct Haystack {
    pub source: Arc<Source>,
    /// Nothing while it has not been indexed.
    pub summary: Option<Arc<Summary>>,
}

pub struct Query {
    /// In lower case.
    text: String,
    pattern: Regex,
    needle: Option<Needle>,
    pull_request: Option<u32>,
    /// How many matches one session may give.
    limit: usize,
}

/// Any case, and any white space for a space.
pub fn pattern_of(text: &str) -> Option<Regex> {
    let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
    RegexBuilder::new(&words.join(r"[ \t]+")).case_insensitive(true).build().ok().filter(|_| !words.is_empty())
}

impl Query {
    /// Nothing if the text is blank or too long.
    pub fn new(text: &str, limit: usize) -> Option<Self> {
        let text = Some(text.trim().to_lowercase()).filter(|text| text.chars().count() <= MAX_QUERY_CHARS)?;
        let pull_request = pull_request_number(&text);
        let needle = match pull_request {
            Some(number) => Needle::of(&number.to_string()),
            None if is_hash(&text) => Needle::of(&text[..SHORT_HASH]),
            None => Needle::of(&text),
        };
        Some(Self { pattern: pattern_of(&text)?, needle, pull_request, limit, text })
    }

    /// Tells each session's matches as they are found, taking the sessions in order. Gives those that were unreadable.
    pub fn run(
        &self,
        sessions: &[Haystack],
        taught: &[Taught],
        cancel: &AtomicBool,
        tell: &(dyn Fn(Vec<Match>) + Sync),
    ) -> Vec<String> {
        let search = |session: &Haystack| match self.search(session, taught) {
            Ok(matches) => {
                Some(matches).filter(|matches| !matches.is_empty()).into_iter().for_each(tell);
                None
            }
            Err(cause) => Some(super::scan::warning(&session.source, &cause)),
        };
        let wanted = sessions.iter().take_while(|_| !cancel.load(Ordering::Relaxed));
        POOL.install(|| wanted.par_bridge().filter_map(search).collect())
    }

    fn search(&self, session: &Haystack, taught: &[Taught]) -> Result<Vec<Match>, String> {
        if !self.may_be_in(session) {
            return Ok(Vec::new());
        }
        engine::guarded(|| self.read_and_search(session, taught).map_err(|error| error.to_string())).flatten()
    }

    fn read_and_search(&self, haystack: &Haystack, taught: &[Taught]) -> Result<Vec<Match>, source::Error> {
        let Some(session) = source::load(&haystack.source, &mut Files::default())? else { return Ok(Vec::new()) };
        let key = haystack.source.key().into();
        if !self.needs_ledger(&session, haystack.summary.as_deref()) {
            return Ok(Searched { query: self, session: &session, ledger: None }.matches(key));
        }
        let ledger = Ledger::of(session, &mut Receipts::default(), taught);
        Ok(Searched { query: self, session: &ledger.session, ledger: Some(&ledger) }.matches(key))
    }

    /// A ledger takes twice as long as the reading. It knows the commits and the failures, and puts output that came
    /// late with its command.
    fn needs_ledger(&self, session: &Session, summary: Option<&Summary>) -> bool {
        let last_active = session.last_active().map(Timestamp::as_second);
        let Some(summary) = summary.filter(|summary| summary.last_active == last_active) else { return true };
        let is_in_late_output = |&event: &usize| match session.events.get(event).map(|event| &event.kind) {
            Some(EventKind::Followup(followup)) => self.is_in(&followup.output),
            Some(EventKind::Read { content, .. }) => self.is_in(content),
            _ => false,
        };
        is_hash(&self.text)
            || summary.failing_tests.iter().any(|name| self.names_test(name))
            || summary.late_outputs.iter().any(is_in_late_output)
    }

    /// Colour codes may stand between the words.
    fn is_in(&self, text: &str) -> bool {
        self.pattern.is_match(text) || (text.contains('\u{1b}') && self.pattern.is_match(&clean(text)))
    }

    fn may_be_in(&self, Haystack { source, summary }: &Haystack) -> bool {
        let is_plain_json = source.path.extension().is_some_and(|ending| ending == "jsonl" || ending == "json");
        let (Some(needle), Some(summary), true) = (&self.needle, summary, is_plain_json) else { return true };
        let mut files = [&source.path].into_iter().chain(&summary.side_files);
        self.names_session(&summary.id)
            || self.pattern.is_match(&summary.title)
            || files.any(|file| {
                file.extension().is_some_and(|ending| ending == "zst") || needle.is_in(file).unwrap_or(true)
            })
    }

    fn names_session(&self, id: &str) -> bool {
        self.text.len() >= SHORTEST_SESSION_ID && id.to_lowercase().starts_with(&self.text)
    }

    /// The text is a part of the test's name, or the name with its file or suite before it.
    fn names_test(&self, name: &str) -> bool {
        let after_suite = self.text.strip_suffix(&name.to_lowercase());
        self.pattern.is_match(name) || after_suite.is_some_and(|suite| !suite.ends_with(char::is_alphanumeric))
    }
}

/// The pull requests that a command of the session opened, each with its event.
pub(super) fn pull_requests_made(session: &Session) -> impl Iterator<Item = (usize, u32)> {
    session.events.iter().enumerate().filter_map(|(index, event)| match &event.kind {
        EventKind::Command(command) if command.text.contains("pr create") || command.text.contains("mr create") => {
            let mut addresses = command.output.lines().filter(|line| line.starts_with("https://"));
            Some((index, addresses.find_map(|line| pull_request_number(line.trim_end()))?))
        }
        _ => None,
    })
}

/// `41`, `#41`, `pr 41` or an address that ends in `/pull/41`.
fn pull_request_number(text: &str) -> Option<u32> {
    let form = crate::base::assets::regex!(r"^(?:#|pr ?#?|[^ ]*/(?:pull|merge_requests)/)?([0-9]{1,6})$");
    form.captures(text)?[1].parse().ok()
}

fn is_hash(text: &str) -> bool {
    text.len() >= SHORT_HASH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
