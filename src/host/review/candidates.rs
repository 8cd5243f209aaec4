//! The few sessions that may be behind a range, of all that are known.

use super::Settings;
use super::git::{Error, Git};
use crate::base::order::{Ordered, SortInPlace};
use crate::host::checkpoints::{self, Checkpoints, Copy};
use crate::host::engine;
use crate::host::files::Files;
use crate::host::index::scan::{self, in_parallel};
use crate::host::index::summary::Summary;
use crate::host::source::{self, Source};
use crate::judge::review::Trail;
use crate::judge::review::history::Range;
use crate::record::ledger::{Ledger, Receipts};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Besides those that a trailer names. Each is held in memory.
const MAX_CANDIDATES: usize = 200;

pub struct Candidate {
    pub ledger: Ledger,
    pub is_local: bool,
    /// Those of the range's checkpoints that hold the session.
    pub checkpoints: Vec<String>,
}

#[derive(Default)]
struct Lead {
    /// The fullest copy first. The first that can be read is used.
    copies: Vec<Source>,
    checkpoints: Vec<String>,
}

/// `known` is every session that was found, with its summary.
pub fn open(
    git: &Git,
    range: &Range,
    trail: &Trail,
    known: &[(Source, Summary)],
    settings: Settings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Candidate>, Error> {
    let mut leads = named_by_trailers(git, range, warnings)?;
    let likely = known.iter().filter_map(|(source, summary)| {
        let likeness = trail.likeness(&summary.footprint);
        let is_named = leads.contains_key(&summary.id);
        (is_named || likeness.is_some()).then_some((Reverse((is_named, likeness)), source, &summary.id))
    });
    let likely: Vec<_> = likely.ordered_by_key(|(rank, _, _)| *rank).collect();
    let limit = leads.len() + MAX_CANDIDATES;
    if likely.len() > limit {
        warnings.push(format!("{} sessions resemble this work; only the likeliest {limit} were read", likely.len()));
    }
    for (_, source, id) in likely.into_iter().take(limit).rev() {
        leads.entry(id.clone()).or_default().copies.insert(0, source.clone());
    }

    let leads: Vec<_> = leads.into_values().collect();
    let mut candidates: Vec<Candidate> = Vec::new();
    for (candidate, problems) in in_parallel(&leads, |lead| lead.read(settings)) {
        warnings.extend(problems);
        candidates.extend(candidate);
    }
    Ok(each_once(candidates))
}

/// By session id.
fn named_by_trailers(git: &Git, range: &Range, warnings: &mut Vec<String>) -> Result<BTreeMap<String, Lead>, Error> {
    let named: Vec<_> = range.commits.iter().flat_map(|commit| &commit.checkpoints).unique().collect();
    let mut leads = BTreeMap::<String, Lead>::new();
    if named.is_empty() {
        return Ok(leads);
    }
    let (checkpoints, mut copies) = (Checkpoints::of(git)?, Vec::<Copy>::new());
    for id in named {
        match checkpoints.named(id) {
            Ok(found) => copies.extend(found),
            Err(problem) => warnings.push(problem.warning(id)),
        }
    }
    for copy in copies.into_iter().ordered_by_key(|copy| Reverse(copy.bytes)) {
        let lead = leads.entry(copy.session.clone()).or_default();
        lead.copies.push(copy.source(git.top()));
        lead.checkpoints.push(copy.checkpoint);
    }
    Ok(leads)
}

impl Lead {
    /// The session, and a warning for each copy that could not be read.
    fn read(&self, Settings { options, store }: Settings) -> (Option<Candidate>, Vec<String>) {
        let mut warnings = Vec::new();
        for source in self.copies.iter().unique_by(|source| source.key()) {
            let is_local = !checkpoints::is_checkpoint(source);
            let read = || {
                let session = source::load(source, &mut Files::default()).map_err(|error| error.to_string())?;
                Ok(session.map(|session| Ledger::of(session, &mut Receipts::new(store), &options.taught)))
            };
            match engine::guarded(read).flatten() {
                Ok(Some(ledger)) => {
                    return (Some(Candidate { ledger, is_local, checkpoints: self.checkpoints.clone() }), warnings);
                }
                Ok(None) => {}
                Err(cause) => {
                    warnings.push(checkpoints::warning(source, &cause).unwrap_or(scan::warning(source, &cause)))
                }
            }
        }
        (None, warnings)
    }
}

/// A checkpoint's metadata may name its session otherwise than the transcript does. Oldest first.
fn each_once(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.order_by_key(|candidate| Reverse((candidate.ledger.session.last_active(), candidate.is_local)));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        match kept.iter_mut().find(|fuller| fuller.ledger.session.id == candidate.ledger.session.id) {
            Some(fuller) => fuller.checkpoints.extend(candidate.checkpoints),
            None => kept.push(candidate),
        }
    }
    kept.reverse();
    kept
}
