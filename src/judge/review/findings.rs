//! Which findings are on the range's work.

use super::Contribution;
use super::history::Range;
use crate::base::order::Ordered;
use crate::base::paths;
use crate::judge::audit::Audit;
use crate::judge::finding::Finding;
use crate::record::ledger::within;
use itertools::Itertools;
use std::cmp::Reverse;

/// A finding of one of the review's audits.
#[derive(Debug, Clone)]
pub struct Found {
    /// Nothing for the checks on the diff.
    pub session: Option<usize>,
    pub index: usize,
    /// From the top of the repository.
    pub file: Option<String>,
    /// The commit of the range that it is nearest to.
    pub commit: Option<usize>,
}

/// Each once, the worst first.
pub fn on_the_work(range: &Range, sessions: &[Contribution], diff: &Audit) -> Vec<Found> {
    let mut all = Vec::new();
    for (session, contribution) in sessions.iter().enumerate() {
        for (index, finding) in contribution.audit.findings.iter().enumerate() {
            let file = file_of(contribution, finding);
            let is_about_code = finding.claim.is_none() && finding.file.is_some();
            let is_in_range = range.files.iter().any(|changed| Some(&changed.path) == file.as_ref());
            if is_said_of_the_work(contribution, finding) && (is_in_range || !is_about_code) {
                let commit = contribution.work.commit_at(&contribution.audit.ledger, finding.pos);
                all.push((finding, Found { session: Some(session), index, file, commit }));
            }
        }
    }
    for (index, finding) in diff.findings.iter().enumerate() {
        if !is_judged_in_a_session(finding, diff, range, sessions) {
            let file = finding.file.clone();
            let commit =
                range.commits.iter().rposition(|commit| file.as_ref().is_some_and(|file| commit.touches(file)));
            all.push((finding, Found { session: None, index, file, commit }));
        }
    }
    // A forked session repeats the findings of the one that it came from.
    let once = all.into_iter().unique_by(|(finding, _)| finding.id);
    let worst_first = once.ordered_by_key(|(finding, found)| (Reverse(finding.verdict()), Reverse(found.commit)));
    worst_first.map(|(_, found)| found).collect()
}

/// A finding stands for its repeats, and one of those may be on the work when it is not.
fn is_said_of_the_work(session: &Contribution, finding: &Finding) -> bool {
    let repeats = finding.repeats.iter().map(|note| &session.audit.notes[*note]);
    repeats.chain([finding]).any(|finding| session.work.includes(finding.pos))
}

/// By the edit that it is about, if there is one: a finding's own path starts at its work tree, whichever that is.
fn file_of(session: &Contribution, finding: &Finding) -> Option<String> {
    let (ledger, named) = (&session.audit.ledger, finding.file.as_deref()?);
    let mut edited = within(&ledger.changes, finding.pos..finding.pos.next()).map(|(_, change)| &change.edit.path);
    let path = edited.find(|path| path.ends_with(named)).cloned();
    let path = path.unwrap_or_else(|| paths::join(&ledger.session.cwd, named));
    session.work.path_in_repository(&path).map(str::to_owned)
}

/// A session knows more than the diff does: what failed, and what the person asked for.
fn is_judged_in_a_session(finding: &Finding, diff: &Audit, range: &Range, sessions: &[Contribution]) -> bool {
    let Some(path) = finding.file.as_deref() else { return false };
    let is_replayed = |commit: usize| sessions.iter().any(|session| session.work.replays(commit, path));
    let touching: Vec<_> = range.commits.iter().positions(|commit| commit.touches(path)).collect();
    if !touching.is_empty() && touching.into_iter().all(is_replayed) {
        return true;
    }
    let mut alike = Vec::new();
    for session in sessions {
        let reported = session.audit.findings.iter().chain(&session.audit.notes);
        let same_check = reported.filter(|own| own.check() == finding.check() && session.work.includes(own.pos));
        alike.extend(same_check.filter(|own| file_of(session, own).as_deref() == Some(path)));
    }
    let in_diff = diff.findings.iter().filter(|other| (other.check(), &other.file) == (finding.check(), &finding.file));
    alike.len() >= in_diff.count() || alike.iter().any(|own| own.line == finding.line)
}
