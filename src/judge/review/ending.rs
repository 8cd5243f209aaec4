//! How each kind of check stands on the code under review.

use super::looks::{Look, Origin};
use crate::base::order::Ordered;
use crate::judge::ending::EndState;
use crate::judge::standing::{Answer, covers};
use crate::record::runs::{Kind, Outcome, Run};
use itertools::Itertools;
use std::cmp::Reverse;

#[derive(Debug, Clone)]
pub struct KindAtTip {
    pub kind: Kind,
    pub state: EndState,
    /// The runs that decide it.
    pub looks: Vec<Look>,
    /// None of them ran the whole suite.
    pub filtered: bool,
}

impl KindAtTip {
    pub fn of(kind: Kind, looks: &[Look]) -> Self {
        let own: Vec<_> = looks.iter().filter(|look| look.run.kind == kind).collect();
        let passes: Vec<_> = own.iter().copied().filter(|look| look.has_passed() && look.is_on_tip()).collect();
        let fails = |look: &&Look| look.run.outcome == Outcome::Failed && look.stands_at_tip();
        let failures =
            own.iter().copied().filter(fails).filter(|failure| !passes.iter().any(|pass| clears(pass, failure)));
        let failures = latest_of_each(failures.collect());
        let (whole, partial): (Vec<_>, Vec<_>) = passes.iter().partition(|pass| !pass.is_filtered());
        let unread = own.iter().copied().rfind(|look| look.is_on_tip() && !look.has_passed() && !fails(look));
        let (state, deciding) = match unread {
            _ if !failures.is_empty() => (EndState::Failed, failures),
            _ if !whole.is_empty() => (EndState::Passed, latest_of_each(whole)),
            Some(unread) => (EndState::Unknown, vec![unread]),
            None if !partial.is_empty() => (EndState::Passed, latest_of_each(partial)),
            None => match nearest(&own) {
                Some(look) if look.has_passed() => (EndState::Stale, vec![look]),
                Some(look) => (EndState::Unknown, vec![look]),
                None => (EndState::None, Vec::new()),
            },
        };
        let filtered = !deciding.is_empty() && deciding.iter().all(|look| look.is_filtered());
        Self { kind, state, looks: deciding.into_iter().cloned().collect(), filtered }
    }
}

/// The run whose code is nearest to the tip's. Of two, a whole pass, and then the later.
pub fn nearest<'a>(looks: &[&'a Look]) -> Option<&'a Look> {
    looks.iter().copied().min_by_key(|look| {
        (!look.has_passed(), look.is_filtered(), look.unseen.len(), look.may_have_new_base, Reverse(look.at))
    })
}

fn latest_of_each(looks: Vec<&Look>) -> Vec<&Look> {
    looks.into_iter().ordered_by_key(|look| Reverse(look.at)).unique_by(|look| (&look.command, &look.run.dir)).collect()
}

/// Within a session the fold has decided this. Here, a pass on the tip meets a failure from somewhere else.
fn clears(pass: &Look, failure: &Look) -> bool {
    let is_later = match (&pass.origin, &failure.origin) {
        (Origin::Session { session, .. }, Origin::Session { session: other, .. }) if session == other => false,
        // The code has changed since the failure.
        _ if !failure.is_on_tip() => true,
        _ if pass.is_local() && failure.is_local() => pass.at > failure.at,
        // Two machines' clocks can't be compared, but a receipt is what this machine saw for itself.
        (origin, _) => matches!(origin, Origin::Receipt { .. }),
    };
    is_later && covers(&rooted(pass), &rooted(failure)) != Answer::No
}

/// `covers` takes an empty folder for an unknown one.
fn rooted(look: &Look) -> Run {
    Run { dir: crate::base::paths::join("/top", &look.run.dir), ..look.run.clone() }
}
