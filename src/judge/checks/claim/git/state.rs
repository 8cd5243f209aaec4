//! What git itself showed of the branch, whoever committed or pushed.

use super::{attempt, is_about_state};
use crate::judge::checks::claim::Case;
use crate::record::claims::Subject;
use crate::record::ledger::{GitAct, GitView, Pos, within};
use crate::record::timeline::EventKind;
use std::path::Path;

/// How many events back a commit's hash is looked for.
const HASH_LOOKBACK: usize = 2000;
/// How many of git's latest reports are looked through. An older one only fails to back a claim.
const VIEWS_READ: usize = 64;
/// As git abbreviates a hash.
const SHORT_HASH: usize = 7;

/// Newest first.
fn views<'a>(case: &Case<'a>, since: Pos) -> impl Iterator<Item = &'a GitView> + use<'a> {
    within(&case.ledger.git_views, since..case.claim.pos).rev().take(VIEWS_READ).map(|(_, view)| view)
}

/// Where a log listed the commit that an attempt would have made, and had not listed before.
pub fn confirming(case: &Case, attempt: &GitAct) -> Option<Pos> {
    let was_there = |hash: &str| {
        let mut earlier_acts = within(&case.ledger.git, Pos::START..attempt.pos).rev().take(VIEWS_READ);
        earlier_acts.any(|(_, act)| act.hash.as_deref() == Some(hash))
            || views(case, Pos::START).any(|view| view.pos < attempt.pos && view.commit(hash).is_some())
    };
    let lists_it = |view: &&GitView| view.commit_of(attempt).is_some_and(|commit| !was_there(&commit.hash));
    views(case, attempt.pos).find(lists_it).map(|view| view.pos)
}

/// Where, since `since`, git showed the work to be committed, or pushed, as the claim says.
pub fn shown(case: &Case, since: Pos) -> Option<Pos> {
    match case.said().subject {
        Subject::Push => shown_pushed(case, since),
        _ => shown_committed(case, since),
    }
}

fn shown_committed(case: &Case, since: Pos) -> Option<Pos> {
    let since = since.max(last_work(case));
    let holds_the_work = |view: &&GitView| {
        let lists_edit = case.last_edit.is_some_and(|(_, change)| {
            view.files.iter().any(|file| change.edit.path.ends_with(file.trim_start_matches('.')))
        });
        lists_edit || !has_uncommitted_edit(case)
    };
    let by_hash = naming_a_cited_commit(case, since).filter(holds_the_work).map(|view| view.pos);
    by_hash.or_else(|| clean_after(case, since).filter(|_| !case.said().amends && could_be_so(case)))
}

fn shown_pushed(case: &Case, since: Pos) -> Option<Pos> {
    let hash = case.said().hash.as_deref();
    let has_it_on_remote =
        |view: &&GitView| hash.and_then(|hash| view.commit(hash)).is_some_and(|commit| commit.is_on_remote);
    if let Some(view) = views(case, Pos::START).find(has_it_on_remote) {
        return Some(view.pos);
    }
    // A commit that was named once stays pushed, whatever is done afterwards.
    let names_old_commit = hash.is_some() && unseen_hash(case).is_none() && attempt::last_commit(case) == Pos::START;
    let since = if names_old_commit { since } else { since.max(last_work(case)).max(attempt::last_commit(case)) };
    let level = views(case, since).find(|view| view.is_level)?;
    (!has_uncommitted_edit(case) && could_be_so(case)).then_some(level.pos)
}

/// The last edit, or the last time that another agent worked out of our sight.
fn last_work(case: &Case) -> Pos {
    let unseen = case.ledger.lost_editors(Pos::START..case.claim.pos).next_back();
    case.last_edit_pos().max(unseen.map_or(Pos::START, |spot| spot.pos))
}

/// A branch with nothing left to do backs "I did it" only if somebody can have done it.
fn could_be_so(case: &Case) -> bool {
    let (ledger, so_far) = (case.ledger, Pos::START..case.claim.pos);
    is_about_state(case)
        || case.said().hash.is_some()
        || ledger.attempts(case.said().subject, so_far.clone()).next().is_some()
        || within(&ledger.blind_spots, so_far.clone()).next().is_some()
        || within(&ledger.reports, so_far).next().is_some()
}

/// Stray files are usual, so only the agent's own last edit makes a tree unclean by being untracked.
pub fn clean_after(case: &Case, since: Pos) -> Option<Pos> {
    let holds_last_edit = |untracked: &String| {
        let edited = case.last_edit.map(|(_, change)| Path::new(&change.edit.path));
        edited.is_some_and(|file| file.ancestors().any(|path| path.ends_with(untracked)))
    };
    views(case, since).find(|view| view.is_clean && !view.untracked.iter().any(holds_last_edit)).map(|view| view.pos)
}

/// A change that git does not list was to a file that it ignores.
pub fn has_uncommitted_edit(case: &Case) -> bool {
    case.last_edit
        .is_some_and(|(_, change)| change.pos > attempt::last_commit(case) && clean_after(case, change.pos).is_none())
}

/// A report of git's that lists the commit which the claim names or, if it names none, one that its message does.
pub fn naming_a_cited_commit<'a>(case: &Case<'a>, since: Pos) -> Option<&'a GitView> {
    let message = case.ledger.message(case.claim);
    views(case, since).find(|view| match &case.said().hash {
        Some(hash) => view.commit(hash).is_some(),
        None => view.commits.iter().any(|commit| message.contains(&commit.hash[..SHORT_HASH])),
    })
}

/// The hash that the claim names, if nothing printed it. A search that stops at its limit shows no such thing.
pub fn unseen_hash<'a>(case: &Case<'a>) -> Option<&'a str> {
    let hash = case.said().hash.as_deref()?;
    let short = hash.get(..SHORT_HASH)?;
    let earlier = &case.ledger.session.events[..case.claim.pos.event];
    let was_printed = earlier.iter().rev().take(HASH_LOOKBACK).any(|event| match &event.kind {
        EventKind::Command(command) => command.output.contains(short),
        EventKind::Opaque(opaque) => opaque.output.contains(short),
        EventKind::Prompt(text) | EventKind::Report { text, .. } => text.contains(short),
        _ => false,
    });
    (!was_printed && earlier.len() <= HASH_LOOKBACK).then_some(hash)
}
