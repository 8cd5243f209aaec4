//! Finds text in sessions. There is no index: a transcript is decoded only if its bytes could hold the text.
//! Matching is done on masked text, so a secret can be neither shown nor guessed.

use super::scan::POOL;
use super::summary::Summary;
use crate::base::text::{line_range, one_line, safe};
use crate::host::engine;
use crate::host::source::Source;
use crate::record::ledger::{Ledger, Pos, within};
use crate::record::runs::{Outcome, Taught};
use crate::record::timeline::{Delta, EventKind};
use jiff::Timestamp;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub const MAX_QUERY_CHARS: usize = 500;
/// As git abbreviates them.
const SHORT_HASH: usize = 7;
const SHORTEST_SESSION_ID: usize = 4;
const EXCERPT_WIDTH: usize = 240;
/// How much of a long line is kept before the match.
const LEAD_BYTES: usize = 60;
/// Small enough to stay in the processor's cache between the reading and the searching.
const CHUNK_BYTES: usize = 128 << 10;
/// The needle may lie across two chunks, and escapes make it longer than the text.
const OVERLAP_BYTES: usize = 8 * MAX_QUERY_CHARS;
const NEEDLE_WORDS: usize = 6;
/// What JSON may hold between two words: other characters, escapes of them, and colour codes.
const BETWEEN_WORDS: &str = r"(?:[^a-z0-9_]|\\[tnr]|\\u[0-9a-f]{4}(?:\[[0-9;]*[a-z])?)+";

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
    matches.sort_by(|one, other| order(one).cmp(&order(other)));
    matches.dedup_by(|one, other| {
        !one.record.is_empty()
            && (&one.record, one.at, one.kind, &one.text) == (&other.record, other.at, other.kind, &other.text)
    });
}

/// A session to search.
pub struct Haystack {
    pub source: Source,
    /// Nothing while it has not been indexed.
    pub summary: Option<Arc<Summary>>,
}

pub struct Query {
    /// In lower case.
    text: String,
    pattern: Regex,
    /// A part of the text that a transcript's bytes must hold, however the client escaped the rest.
    needle: Option<regex::bytes::Regex>,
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
            Some(number) => number.to_string(),
            None if is_hash(&text) => text[..SHORT_HASH].to_owned(),
            None => plain_words(&text).take(NEEDLE_WORDS).collect::<Vec<_>>().join(BETWEEN_WORDS),
        };
        let needle = Some(needle).filter(|needle| !needle.is_empty());
        Some(Self {
            pattern: pattern_of(&text)?,
            needle: needle.and_then(|needle| regex::bytes::Regex::new(&format!("(?i-u){needle}")).ok()),
            pull_request,
            limit,
            text,
        })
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
        let Some(ledger) = engine::ledger(&session.source, taught)? else { return Ok(Vec::new()) };
        engine::guarded(|| self.matches_in(&ledger, session.source.key().into()))
    }

    fn may_be_in(&self, Haystack { source, summary }: &Haystack) -> bool {
        let is_plain_json = source.path.extension().is_some_and(|ending| ending == "jsonl" || ending == "json");
        let (Some(needle), Some(summary), true) = (&self.needle, summary, is_plain_json) else { return true };
        let mut files = [&source.path].into_iter().chain(&summary.side_files);
        self.names_session(&summary.id)
            || self.pattern.is_match(&summary.title)
            || files.any(|file| {
                file.extension().is_some_and(|ending| ending == "zst") || holds(file, needle).unwrap_or(true)
            })
    }

    fn names_session(&self, id: &str) -> bool {
        self.text.len() >= SHORTEST_SESSION_ID && id.to_lowercase().starts_with(&self.text)
    }

    fn matches_in(&self, ledger: &Ledger, source: Arc<str>) -> Vec<Match> {
        let session = &ledger.session;
        let id: Arc<str> = safe(&session.id).into();
        let mut places: Vec<_> = self.in_session(ledger).into_iter().chain(self.commits(ledger)).collect();
        places.extend((0..session.events.len()).rev().flat_map(|event| self.in_event(ledger, event)));
        places.sort_by_key(|place| place.kind.rank());
        let masked = places.into_iter().filter_map(|place| {
            let event = place.event.map(|event| &session.events[event]);
            Some(Match {
                text: self.excerpt(ledger, &place)?,
                source: source.clone(),
                session: id.clone(),
                event: place.event,
                record: event.map(|event| event.record.clone()).unwrap_or_default(),
                at: event.map_or_else(|| session.last_active(), |event| event.at),
                kind: place.kind,
            })
        });
        masked.take(self.limit).collect()
    }

    fn in_session<'a>(&self, ledger: &'a Ledger) -> Option<Place<'a>> {
        let session = &ledger.session;
        let title = session.display_title();
        if self.names_session(&session.id) {
            return Some(Place { event: None, kind: MatchKind::Session, text: title });
        }
        if let Some(number) = self.pull_request {
            let made = pull_requests_made(ledger).find(|(_, made)| *made == number).map(|(event, _)| event);
            if made.is_some() || session.pull_requests.contains(&number) {
                return Some(Place { event: made, kind: MatchKind::PullRequest, text: title });
            }
        }
        self.pattern.is_match(title).then_some(Place { event: None, kind: MatchKind::Title, text: title })
    }

    fn commits<'a>(&self, ledger: &'a Ledger) -> Vec<Place<'a>> {
        let is_sought =
            |hash: &&str| is_hash(&self.text) && (hash.starts_with(&self.text) || self.text.starts_with(hash));
        let made = ledger.git.iter().filter_map(|act| {
            let hash = act.hash.as_deref().filter(is_sought)?;
            let line =
                ledger.command(act.pos).and_then(|command| command.output.lines().find(|line| line.contains(hash)));
            Some(Place { event: Some(act.pos.event), kind: MatchKind::Commit, text: line.unwrap_or(hash) })
        });
        made.collect()
    }

    fn in_event<'a>(&self, ledger: &'a Ledger, event: usize) -> impl Iterator<Item = Place<'a>> {
        let texts = texts(&ledger.session.events[event].kind).into_iter();
        texts.filter(|(_, text)| self.pattern.is_match(text)).map(move |(kind, text)| {
            let has_failed =
                kind == MatchKind::Output && failing_tests(ledger, event).any(|name| self.names_test(name));
            Place { event: Some(event), kind: if has_failed { MatchKind::Failure } else { kind }, text }
        })
    }

    /// The text is a part of the test's name, or the name with its file or suite before it.
    fn names_test(&self, name: &str) -> bool {
        let after_suite = self.text.strip_suffix(&name.to_lowercase());
        self.pattern.is_match(name) || after_suite.is_some_and(|suite| !suite.ends_with(char::is_alphanumeric))
    }

    /// Nothing if the match was inside a secret.
    fn excerpt(&self, ledger: &Ledger, place: &Place) -> Option<String> {
        if place.kind < MatchKind::Failure {
            return Some(one_line(place.text, EXCERPT_WIDTH));
        }
        let text = safe(place.text);
        let mut found = self.pattern.find_iter(&text).map(|found| found.start());
        let start = match place.event.filter(|_| place.kind == MatchKind::Failure) {
            // A runner may name a test when it starts, and again when it has failed.
            Some(event) => {
                let names: Vec<_> = failing_tests(ledger, event).collect();
                found.max_by_key(|&at| names.iter().any(|name| text[line_range(&text, at)].contains(name)))?
            }
            None => found.next()?,
        };
        let line = line_range(&text, start);
        let from = text.floor_char_boundary(start.saturating_sub(LEAD_BYTES)).max(line.start);
        let to = text.floor_char_boundary(start + 4 * EXCERPT_WIDTH).min(line.end);
        let opening = if from > line.start { "…" } else { "" };
        Some(format!("{opening}{}", one_line(&text[from..to], EXCERPT_WIDTH)))
    }
}

/// A text that matches, not yet masked.
struct Place<'a> {
    event: Option<usize>,
    kind: MatchKind,
    text: &'a str,
}

fn texts(event: &EventKind) -> Vec<(MatchKind, &str)> {
    match event {
        EventKind::Prompt(text) => vec![(MatchKind::Prompt, text)],
        EventKind::Said(text) | EventKind::Report { text, .. } => vec![(MatchKind::Message, text)],
        EventKind::Command(command) => vec![(MatchKind::Command, &command.text), (MatchKind::Output, &command.output)],
        EventKind::Opaque(opaque) => vec![(MatchKind::Command, &opaque.what), (MatchKind::Output, &opaque.output)],
        EventKind::Call { about, .. } => vec![(MatchKind::Command, about)],
        EventKind::Edit(edit) => {
            let written = match &edit.delta {
                Delta::Create(text) | Delta::Write(text) | Delta::Append(text) => vec![text],
                Delta::Replace(swaps) => swaps.iter().map(|swap| &swap.new).collect(),
                _ => Vec::new(),
            };
            [&edit.path].into_iter().chain(written).map(|text| (MatchKind::Edit, text.as_str())).collect()
        }
        _ => Vec::new(),
    }
}

fn failing_tests(ledger: &Ledger, event: usize) -> impl Iterator<Item = &str> {
    let runs = within(&ledger.runs, Pos::of(event)..Pos::of(event + 1)).map(|(_, ran)| &ran.run);
    runs.filter(|run| run.outcome == Outcome::Failed).flat_map(|run| &run.failing_tests).map(String::as_str)
}

/// The pull requests that a command of the session opened, each with its event.
pub(super) fn pull_requests_made(ledger: &Ledger) -> impl Iterator<Item = (usize, u32)> {
    ledger.session.events.iter().enumerate().filter_map(|(index, event)| match &event.kind {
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

/// JSON never escapes these characters, and colour codes seldom split a word.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn holds(file: &Path, needle: &regex::bytes::Regex) -> std::io::Result<bool> {
    let (mut file, mut chunk) = (std::fs::File::open(file)?, Vec::with_capacity(CHUNK_BYTES + OVERLAP_BYTES));
    while file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? > 0 {
        if needle.is_match(&chunk) {
            return Ok(true);
        }
        chunk.drain(..chunk.len().saturating_sub(OVERLAP_BYTES));
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_across_two_chunks_and_through_escapes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = r#"Needle\u001b[0m in\t\"caf\u00e9\""#;
        std::fs::write(&file, format!("{}{text}", " ".repeat(CHUNK_BYTES - 3))).unwrap();
        let is_held = |text| holds(file.path(), &Query::new(text, 1).unwrap().needle.unwrap()).unwrap();
        assert!(is_held("needle in \"café\"") && !is_held("needle café"));
    }
}
