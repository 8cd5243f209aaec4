//! The places in one session that match a query, each as a line that is safe to show.

use super::{Match, MatchKind, Query, is_hash, pull_requests_made};
use crate::base::order::SortInPlace;
use crate::base::text::{line_range, one_line, safe};
use crate::record::ledger::{Ledger, Pos, within};
use crate::record::runs::Outcome;
use crate::record::timeline::{Delta, Edit, EventKind, Session};
use std::sync::Arc;

const EXCERPT_WIDTH: usize = 240;
/// How much of a long line is kept before the match.
const LEAD_BYTES: usize = 60;

pub(super) struct Searched<'a> {
    pub query: &'a Query,
    pub session: &'a Session,
    /// Nothing if it would add nothing to this search.
    pub ledger: Option<&'a Ledger>,
}

/// A text that matches, not yet masked.
struct Place<'a> {
    event: Option<usize>,
    kind: MatchKind,
    text: &'a str,
}

impl<'a> Searched<'a> {
    /// The best kind first, and then the newest. The search ends when it has as many as the query wants.
    pub fn matches(&self, source: Arc<str>) -> Vec<Match> {
        let mut foremost: Vec<_> = self.in_session().into_iter().chain(self.commits()).collect();
        foremost.extend(self.newest_first().filter_map(|event| self.failure_in(event)));
        foremost.order_by_key(|place| place.kind);
        let places = foremost.into_iter().chain(self.newest_first().flat_map(|event| self.others_in(event)));

        let id: Arc<str> = safe(&self.session.id).into();
        let masked = places.filter_map(|place| {
            let event = place.event.map(|event| &self.session.events[event]);
            Some(Match {
                text: self.excerpt(&place)?,
                source: source.clone(),
                session: id.clone(),
                event: place.event,
                record: event.map(|event| event.record.to_string()).unwrap_or_default(),
                at: event.map_or_else(|| self.session.last_active(), |event| event.at),
                kind: place.kind,
            })
        });
        masked.take(self.query.limit).collect()
    }

    fn newest_first(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.session.events.len()).rev()
    }

    fn in_session(&self) -> Option<Place<'a>> {
        let (query, session) = (self.query, self.session);
        let title = session.display_title();
        if query.names_session(&session.id) {
            return Some(Place { event: None, kind: MatchKind::Session, text: title });
        }
        if let Some(number) = query.pull_request {
            let made = pull_requests_made(session).find(|(_, made)| *made == number).map(|(event, _)| event);
            if made.is_some() || session.pull_requests.contains(&number) {
                return Some(Place { event: made, kind: MatchKind::PullRequest, text: title });
            }
        }
        query.is_in(title).then_some(Place { event: None, kind: MatchKind::Title, text: title })
    }

    fn commits(&self) -> Vec<Place<'a>> {
        let sought = &self.query.text;
        let Some(ledger) = self.ledger.filter(|_| is_hash(sought)) else { return Vec::new() };
        let made = ledger.git.iter().filter_map(|act| {
            let hash = act.hash.as_deref().filter(|hash| hash.starts_with(sought) || sought.starts_with(hash))?;
            let line =
                ledger.command(act.pos).and_then(|command| command.output.lines().find(|line| line.contains(hash)));
            Some(Place { event: Some(act.pos.event), kind: MatchKind::Commit, text: line.unwrap_or(hash) })
        });
        made.collect()
    }

    /// The output of a run in which the test that is sought failed.
    fn failure_in(&self, event: usize) -> Option<Place<'a>> {
        let output = &self.ledger?.command(Pos::of(event))?.output;
        let has_failed = self.failing_tests(event).any(|name| self.query.names_test(name)) && self.query.is_in(output);
        has_failed.then_some(Place { event: Some(event), kind: MatchKind::Failure, text: output })
    }

    fn others_in(&self, event: usize) -> impl Iterator<Item = Place<'a>> {
        let is_listed = move |kind| kind == MatchKind::Output && self.failure_in(event).is_some();
        let texts = self.texts(event).into_iter();
        let matching = texts.filter(move |(kind, text)| self.query.is_in(text) && !is_listed(*kind));
        matching.map(move |(kind, text)| Place { event: Some(event), kind, text })
    }

    fn texts(&self, event: usize) -> Vec<(MatchKind, &'a str)> {
        match &self.session.events[event].kind {
            EventKind::Prompt(text) => vec![(MatchKind::Prompt, text)],
            EventKind::Said(text) | EventKind::Report { text, .. } => vec![(MatchKind::Message, text)],
            EventKind::Command(command) => {
                vec![(MatchKind::Command, &command.text), (MatchKind::Output, &command.output)]
            }
            EventKind::Opaque(opaque) => {
                vec![(MatchKind::Command, opaque.what.name()), (MatchKind::Output, &opaque.output)]
            }
            EventKind::Call(call) => vec![(MatchKind::Command, &call.about)],
            EventKind::Edit(edit) => {
                // A ledger moves what was written from the event to its own list of changes.
                let moved = self.ledger.and_then(|ledger| within(&ledger.changes, span_of(event)).next());
                let written = written_by(moved.map_or(edit, |(_, change)| &change.edit));
                [&edit.path].into_iter().chain(written).map(|text| (MatchKind::Edit, text.as_str())).collect()
            }
            _ => Vec::new(),
        }
    }

    fn failing_tests(&self, event: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let runs = within(self.ledger.map_or(&[][..], |ledger| &ledger.runs), span_of(event)).map(|(_, ran)| &ran.run);
        runs.filter(|run| run.outcome == Outcome::Failed).flat_map(|run| &run.failing_tests).map(String::as_str)
    }

    /// Nothing if the match was inside a secret.
    fn excerpt(&self, place: &Place) -> Option<String> {
        if place.kind < MatchKind::Failure {
            return Some(one_line(place.text, EXCERPT_WIDTH));
        }
        let text = safe(place.text);
        let mut found = self.query.pattern.find_iter(&text).map(|found| found.start());
        let start = match place.event.filter(|_| place.kind == MatchKind::Failure) {
            // A runner may name a test when it starts, and again when it has failed.
            Some(event) => {
                let names: Vec<_> = self.failing_tests(event).collect();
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

fn span_of(event: usize) -> std::ops::Range<Pos> {
    Pos::of(event)..Pos::of(event + 1)
}

fn written_by(edit: &Edit) -> Vec<&String> {
    match &edit.delta {
        Delta::Create(text) | Delta::Write(text) | Delta::Append(text) => vec![text],
        Delta::Replace(swaps) => swaps.iter().map(|swap| &swap.new).collect(),
        _ => Vec::new(),
    }
}
