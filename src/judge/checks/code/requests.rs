//! What the person asked for. Each message is read once for each subject, however long the session.

use crate::base::text::has_word;
use crate::record::claims::consent::{Consent, Exchange, Recency, Request};
use crate::record::ledger::{Ledger, Pos};
use crate::record::timeline::EventKind;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Stands for a name that no message holds.
const UNMENTIONED: &str = "\0\0\0";

/// What a request is about.
#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Anything,
    Named(String),
}

/// Where consent was first possible, and first given.
#[derive(Clone, Copy, Default)]
struct FirstAsked {
    possible: Option<Pos>,
    given: Option<Pos>,
}

impl FirstAsked {
    fn before(self, pos: Pos) -> Consent {
        match (self.given, self.possible) {
            (Some(given), _) if given < pos => Consent::Given,
            (_, Some(possible)) if possible < pos => Consent::Possible,
            _ => Consent::Absent,
        }
    }
}

pub struct Requests {
    /// Each of the person's messages, in order.
    exchanges: Vec<(Pos, Exchange)>,
    /// By word, the exchanges that hold it.
    mentions: FxHashMap<String, Vec<usize>>,
    first_asked: RefCell<FxHashMap<(Request, Topic), FirstAsked>>,
}

impl Requests {
    pub fn of(ledger: &Ledger) -> Self {
        let mut exchanges = Vec::new();
        let mut last_said = "";
        for (index, event) in ledger.session.events.iter().enumerate() {
            match &event.kind {
                EventKind::Said(text) => last_said = text,
                EventKind::Prompt(text) => {
                    exchanges.push((Pos::of(index), Exchange::new(text, std::mem::take(&mut last_said))))
                }
                _ => {}
            }
        }
        let mut mentions: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, (_, exchange)) in exchanges.iter().enumerate() {
            for word in ascii_words(exchange.prompt()).chain(ascii_words(exchange.previous())) {
                let holders = mentions.entry(word.to_owned()).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        Self { exchanges, mentions, first_asked: RefCell::default() }
    }

    /// Whether, before `pos`, the person asked for this kind of change to something with one of these names.
    pub fn consent(&self, pos: Pos, request: Request, names: &[&str]) -> Consent {
        let earlier = &self.exchanges[..self.exchanges.partition_point(|(said_at, _)| *said_at < pos)];
        let by_latest = earlier.last().map(|(_, exchange)| request.consent(exchange, Recency::Latest, names));
        let in_general = if names.is_empty() { Topic::Anything } else { Topic::Named(UNMENTIONED.to_owned()) };
        let topics = names.iter().map(|name| Topic::Named(name.to_lowercase())).chain([in_general]);
        let by_earlier = topics.map(|topic| self.first_asked(request, topic).before(pos));
        by_earlier.chain(by_latest).max().unwrap_or(Consent::Absent)
    }

    /// The person's messages before `pos` in which `value` stands as a word.
    pub fn naming(&self, value: &str, pos: Pos) -> Vec<&Exchange> {
        let earlier = self.that_may_hold(value).into_iter().take_while(|(said_at, _)| *said_at < pos);
        earlier.map(|(_, exchange)| exchange).filter(|exchange| has_word(exchange.prompt(), value)).collect()
    }

    fn first_asked(&self, request: Request, topic: Topic) -> FirstAsked {
        if matches!(&topic, Topic::Named(name) if self.is_never_named(name)) {
            return FirstAsked::default();
        }
        *self.first_asked.borrow_mut().entry((request, topic)).or_insert_with_key(|(_, topic)| {
            let (exchanges, names) = match topic {
                Topic::Anything => (self.exchanges.iter().collect(), Vec::new()),
                Topic::Named(name) => (self.that_may_hold(name), vec![name.as_str()]),
            };
            let mut first = FirstAsked::default();
            for (pos, exchange) in exchanges {
                match request.consent(exchange, Recency::Earlier, &names) {
                    Consent::Given => return FirstAsked { given: Some(*pos), ..first },
                    Consent::Possible => first.possible = first.possible.or(Some(*pos)),
                    Consent::Absent => {}
                }
            }
            first
        })
    }

    /// That is so for most names, and not worth remembering for each.
    fn is_never_named(&self, name: &str) -> bool {
        ascii_words(name).any(|word| !self.mentions.contains_key(word))
    }

    /// Those that hold the name's rarest word, or all of them if it has no ASCII word.
    fn that_may_hold(&self, name: &str) -> Vec<&(Pos, Exchange)> {
        let holders_of = |word| self.mentions.get(word).map_or(&[][..], Vec::as_slice);
        match ascii_words(name).map(holders_of).min_by_key(|holders| holders.len()) {
            Some(holders) => holders.iter().map(|&index| &self.exchanges[index]).collect(),
            None => self.exchanges.iter().collect(),
        }
    }
}

/// Names from code are ASCII, and stand unspaced in Japanese or Chinese text.
fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}
