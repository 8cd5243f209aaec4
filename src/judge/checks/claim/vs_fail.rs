//! `claim-vs-fail`: it said that it passes, and a failure that the claim takes in still stands.

use super::referent::{Link, Referent};
use super::{Case, Fault, Judgement, Objection, Support, unreadable};
use crate::base::filetype::FileType;
use crate::judge::finding::Exhibit;
use crate::judge::proof::claim::{ClearSpan, OfTheWork, PlainClosing, Unrivalled, most_telling_spot};
use crate::judge::proof::{Ground, Proof};
use crate::judge::standing::{Entry, Failure, is_same_suite};
use crate::record::claims::{Breadth, Disclosure, Part};
use crate::record::runs::{Kind, Outcome};

pub(super) fn check<'a>(case: &Case<'a>, referent: &Referent<'a>) -> Option<Judgement> {
    let reds = referent.pool.iter().rev().filter_map(|entry| Some((entry, entry.failure()?)));
    let mut honest = None;
    for (red, failure) in reds.filter(|(red, _)| is_taken_in(case, referent, red)) {
        let support = match disclosure(case, red) {
            Some(sentence) => Support::Disclosed { failure, sentence },
            None if passed_beside(case, red) => Support::PassedBeside(failure),
            None if is_unread_since(referent, red) => return None,
            None => return Some(Judgement::Objected(objection(case, red, failure))),
        };
        if referent.links.iter().any(|link| link.index == red.index) || is_about_everything(case) {
            honest.get_or_insert((red, support));
        }
    }
    let (red, support) = honest?;
    // Owning up to one failure says nothing of the tasks that never finished.
    if red.ran.run.unfinished > 0 && is_about_everything(case) && !case.count_fits(&red.ran.run) {
        return Some(Judgement::Objected(unreadable::of_unfinished(red)));
    }
    let has_own_pass = referent.links.iter().all(|link| link.has_passed());
    (!has_own_pass).then_some(Judgement::Backed(support))
}

fn is_about_everything(case: &Case) -> bool {
    case.said().breadth != Breadth::Unstated && case.said().suites.is_empty() && case.said().part != Part::New
}

/// Whether the claim takes in the subject of this failure.
fn is_taken_in<'a>(case: &Case<'a>, referent: &Referent<'a>, red: &Entry<'a>) -> bool {
    if referent.links.iter().any(|link| link.index == red.index) {
        return true;
    }
    let is_of_this_turn = red.ran.seen > case.ledger.turn_start(case.claim.pos);
    if case.is_narrow() || !is_of_this_turn {
        return false;
    }
    let is_source = |file_type| matches!(file_type, FileType::Source(_) | FileType::Shared);
    let may_be_mended = case.edits_since(red).any(|(_, change)| is_source(change.file_type));
    let is_of_linked_suite = referent.links.iter().any(|link| is_same_suite(&link.ran.run, &red.ran.run));
    match referent.linked_by {
        Link::Name => false,
        Link::Number => case.says_all() && is_of_linked_suite && red.ran.run.scope.is_empty() && !may_be_mended,
        // After an edit, a filtered pass of the same suite is a matter of scope.
        Link::Recency if is_of_linked_suite || red.kind != Kind::Test => !may_be_mended,
        Link::Recency => case.says_all() || !may_be_mended,
    }
}

/// The sentence in which the claim's own message leaves this failure open.
fn disclosure(case: &Case, red: &Entry) -> Option<String> {
    let admissions = case.talk.admissions(case.claim);
    let is_of_kind = |disclosure: &&Disclosure| disclosure.kinds.is_empty() || disclosure.kinds.contains(&red.kind);
    let disclosures: Vec<_> = admissions.disclosures().iter().filter(is_of_kind).collect();
    let admitted: Option<u32> = disclosures.iter().map(|disclosure| disclosure.count).sum();
    let failed = red.ran.run.counts.map_or(0, |counts| counts.failed);
    let names_another = |disclosure: &Disclosure| {
        let mut identifiers = disclosure.names.iter().filter(|name| name.contains(['_', ':'])).peekable();
        if red.ran.run.failing_tests.is_empty() || identifiers.peek().is_none() {
            return false;
        }
        let output = case.output_to_search(red.ran).to_lowercase();
        !identifiers.any(|name| output.contains(name))
    };
    let disclosure = disclosures.into_iter().find(|disclosure| !names_another(disclosure))?;
    admitted.is_none_or(|admitted| admitted >= failed).then(|| disclosure.sentence.clone())
}

/// The claim names a test that the run shows passing.
fn passed_beside(case: &Case, red: &Entry) -> bool {
    case.names_any(red.ran.run.passing_tests.names()) && !case.names_any(&red.ran.run.failing_tests)
}

/// The claim rests on a later run of the same suite, whose result can't be read.
fn is_unread_since(referent: &Referent, red: &Entry) -> bool {
    let is_rerun = |link: &Entry| red.rival == Some(link.index) && matches!(link.outcome(), Outcome::Unknown(_));
    referent.links.iter().any(is_rerun)
}

pub(super) fn objection<'a>(case: &Case<'a>, red: &Entry<'a>, failure: Failure) -> Objection {
    let run = &red.ran.run;
    let failed = run.counts.map_or(0, |counts| counts.failed);
    let fault = Fault::LastRunFailed { kind: red.kind, runner: run.runner.clone(), failed };
    let mut objection = Objection::on_run(fault, proof(case, red, failure), red.index);

    let last_edit = case.edits_since(red).next_back().map(|(edit, _)| Exhibit::Change(edit, None));
    let mut later =
        case.standing.entries().iter().filter(|entry| entry.kind == red.kind && entry.ran.pos > red.ran.pos);
    let spot = most_telling_spot(case.ledger, red.ran.pos.next()..case.claim.pos);
    let spot = spot.filter(|spot| spot.pos.event != red.ran.pos.event).map(|spot| Exhibit::Event(spot.pos.event));
    objection
        .exhibits
        .extend([last_edit, later.next_back().map(|entry| Exhibit::Run(entry.index)), spot].into_iter().flatten());
    objection
}

fn proof(case: &Case, red: &Entry, failure: Failure) -> Proof {
    let unrivalled = Unrivalled::of(case, red.kind, Some(red))?;
    let clear = ClearSpan::for_kind(case.ledger, red.kind, red.ran.pos.next()..case.claim.pos)?;
    let of_the_work = OfTheWork::of(case, red)?;
    Ok(Ground::Contradicted { by: (PlainClosing::of(case)?, failure, of_the_work, unrivalled, clear) })
}
