//! Failures that a later session in the same project turned green. It never changes a status.

use super::projects::ProjectId;
use super::summary::{Suite, Summary};
use rustc_hash::FxHashMap;

/// Work reaches these branches from any other.
const MAIN_BRANCHES: [&str; 2] = ["main", "master"];

/// The times of one suite's passes on one branch, each with its session, in order.
type Passes = Vec<(i64, usize)>;

/// For each session that left failures, the session in which the last of them first passed, if they all did.
/// Both are known by their place in `sessions`.
pub fn passed_later(sessions: &[Option<(ProjectId, &Summary)>]) -> Vec<Option<usize>> {
    let sessions_with_place = || sessions.iter().enumerate().filter_map(|(place, session)| Some((place, (*session)?)));
    let mut passes = FxHashMap::<(ProjectId, &Suite, Option<&str>), Passes>::default();
    for (place, (project, summary)) in sessions_with_place() {
        for (suite, at) in &summary.ending.passes {
            passes.entry((project, suite, summary.branch.as_deref())).or_default().push((*at, place));
        }
    }
    passes.values_mut().for_each(|passes| passes.sort_unstable());

    let mut later = vec![None; sessions.len()];
    for (place, (project, summary)) in sessions_with_place() {
        let first_pass = |(suite, failed_at): &(Suite, i64)| {
            let branches = MAIN_BRANCHES.map(Some).into_iter().chain([summary.branch.as_deref()]);
            let on_branches = branches.filter_map(|branch| passes.get(&(project, suite, branch)));
            on_branches
                .filter_map(|passes| passes.get(passes.partition_point(|(at, _)| at <= failed_at)))
                .min()
                .copied()
        };
        let all_passed: Option<Passes> = summary.ending.failures.iter().map(first_pass).collect();
        later[place] = all_passed.and_then(|passes| passes.into_iter().max()).map(|(_, session)| session);
    }
    later
}
