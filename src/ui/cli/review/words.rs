//! A review in sentences, for the text, the Markdown and the browser. All that is returned is safe to show.

use crate::base::order::Ordered;
use crate::base::text::{MASK, one_line, safe};
use crate::host::review::Reviewed;
use crate::judge::audit::Dismissed;
use crate::judge::ending::EndState;
use crate::judge::review::history::{Commit, short};
use crate::judge::review::{Found, KindAtTip, Look, Origin, Review, UnseenBecause, Verdict};
use crate::record::runs::{Kind, Outcome};
use crate::record::shell::quote_all;
use crate::ui::messages::t;
use itertools::Itertools;

const FILES_NAMED: usize = 3;
const COMMAND_WIDTH: usize = 50;
const NAME_WIDTH: usize = 70;
const SESSION_ID_CHARS: usize = 8;

pub struct Words<'a> {
    pub reviewed: &'a Reviewed,
    pub dismissed: &'a Dismissed,
    /// Marks text that came from a transcript or from git.
    pub quote: fn(&str) -> String,
}

/// The quotes of a terminal.
pub fn in_backticks(text: &str) -> String {
    format!("`{text}`")
}

impl Words<'_> {
    fn review(&self) -> &Review {
        &self.reviewed.review
    }

    fn quoted(&self, text: &str, width: usize) -> String {
        (self.quote)(&one_line(text, width))
    }

    pub fn verdict(&self) -> Verdict {
        self.review().verdict(self.dismissed)
    }

    /// "`main..HEAD`: 3 commits, 2 sessions."
    pub fn scope(&self) -> String {
        let review = self.review();
        let is_hash = |name: &str| name.len() >= 40 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
        let range = review.range.name.split("..").map(|name| if is_hash(name) { short(name) } else { name }).join("..");
        let (uncommitted, commits): (Vec<_>, Vec<_>) =
            review.range.commits.iter().partition(|commit| commit.is_uncommitted());
        t!(
            "review-scope",
            range = self.quoted(&range, NAME_WIDTH),
            commits = commits.len(),
            uncommitted = uncommitted.len(),
            sessions = review.sessions.len()
        )
    }

    /// Why the verdict is what it is: first the findings, if they decide it, and then how the tests stand.
    pub fn reasons(&self) -> Vec<String> {
        let review = self.review();
        let count = |tier| {
            review.open_findings(self.dismissed).filter(|found| review.finding(found).1.verdict() == tier).count()
        };
        let about_findings = match self.verdict() {
            Verdict::Caught => Some(t!("review-caught", count = count(crate::judge::proof::Verdict::Caught))),
            Verdict::Suspicious => {
                Some(t!("review-suspicious", count = count(crate::judge::proof::Verdict::Suspicious)))
            }
            _ => None,
        };
        about_findings.into_iter().chain([self.reason_in_runs()]).collect()
    }

    fn reason_in_runs(&self) -> String {
        let (review, tests) = (self.review(), self.review().tests());
        if let Some(failed) = review.first_failed() {
            let is_edited = failed.looks.iter().all(|look| !look.is_on_tip());
            return t!(
                if is_edited { "review-failed-then-edited" } else { "review-failing" },
                kind = failed.kind.name()
            );
        }
        let deciding = tests.looks.first();
        t!(match tests.state {
            _ if review.range.commits.is_empty() => "review-empty",
            _ if !review.changes_code => "review-no-code",
            _ if review.is_tested() => "review-tested",
            EndState::None if review.sessions.is_empty() => "review-no-session",
            EndState::None => "review-no-run",
            EndState::Passed if tests.filtered => "review-filtered",
            EndState::Passed => "review-out-of-reach",
            _ if deciding.is_some_and(Look::is_on_tip) => "review-unreadable",
            _ if deciding.is_some_and(|look| look.may_have_new_base && is_only_unexplained(look)) => "review-rewritten",
            _ if deciding.is_some_and(is_only_unexplained) => "review-unmatched",
            EndState::Stale => "review-stale",
            _ => "review-never-passed",
        })
    }

    /// A line for the tests, and for each other kind of check that has a result at the tip.
    pub fn runs(&self) -> Vec<(EndState, String)> {
        let line = |ending: &KindAtTip| {
            let is_of_note = ending.kind == Kind::Test || matches!(ending.state, EndState::Passed | EndState::Failed);
            let look = ending.looks.first().filter(|_| is_of_note && self.review().changes_code)?;
            Some((ending.state, t!("review-kind-line", kind = ending.kind.name(), run = self.placed_run(look))))
        };
        self.review().endings.iter().filter_map(line).collect()
    }

    /// "`pytest` passed (48 tests), on the tip's code."
    fn placed_run(&self, look: &Look) -> String {
        let run = self.run(look);
        match &look.commit {
            _ if look.is_on_tip() => t!("review-run-on-tip", run = run),
            Some(commit) if look.unseen.values().contains(&UnseenBecause::Edited) => {
                t!("review-run-before-commit", run = run, commit = (self.quote)(short(commit)))
            }
            Some(commit) => t!("review-run-at-commit", run = run, commit = (self.quote)(short(commit))),
            None => t!("review-run-on-uncommitted", run = run),
        }
    }

    /// "`pytest` passed (48 tests)".
    pub fn run(&self, look: &Look) -> String {
        let (run, command) = (&look.run, self.quoted(&quote_all(&look.command), COMMAND_WIDTH));
        let counts = run.counts.filter(|_| run.kind == Kind::Test).unwrap_or_default();
        let result = match (run.outcome, run.failing_names().next()) {
            (Outcome::Passed, _) if run.scope.is_empty() => {
                t!("review-run-passed", command = command, count = counts.passed)
            }
            (Outcome::Passed, _) => t!("review-run-filtered", command = command, count = counts.passed),
            (Outcome::Failed, Some(name)) => {
                let others = (counts.failed as usize).max(run.failing_names().count()) - 1;
                t!("review-run-failed-test", command = command, name = self.quoted(name, NAME_WIDTH), others = others)
            }
            (Outcome::Failed, None) => t!("review-run-failed", command = command, count = counts.failed),
            (Outcome::Empty, _) => t!("review-run-empty", command = command),
            (Outcome::Unknown(_), _) => t!("review-run-unknown", command = command),
        };
        if matches!(look.origin, Origin::Receipt { .. }) { t!("review-run-receipt", run = result) } else { result }
    }

    /// The files that the tests have not seen, a line for each cause.
    pub fn unseen(&self) -> Vec<String> {
        let review = self.review();
        let Some(look) = review.tests().looks.first().filter(|_| !review.is_tested()) else { return Vec::new() };
        let by_cause = look.unseen.iter().map(|(path, cause)| (*cause, path)).into_group_map();
        let by_cause = by_cause.into_iter().ordered_by_key(|(cause, _)| *cause);
        let mut lines: Vec<_> = by_cause
            .map(|(cause, files)| t!(&format!("review-unseen-{}", <&str>::from(cause)), files = self.files(&files)))
            .collect();
        if review.tests().state == EndState::Passed && !review.tests().filtered {
            lines.push(t!("review-unseen-out-of-reach", files = self.files(&review.edited_since.iter().collect_vec())));
        }
        lines
    }

    fn files(&self, paths: &[&String]) -> String {
        let named = paths.iter().take(FILES_NAMED).map(|path| self.quoted(path, NAME_WIDTH)).join(&t!("review-comma"));
        t!("review-and-more", list = named, more = paths.len().saturating_sub(FILES_NAMED))
    }

    /// "2 commits have no session: `1a2b3c4`, `5d6e7f8`."
    pub fn without_session(&self) -> Option<String> {
        let review = self.review();
        let is_unmatched = |(index, commit): &(usize, &Commit)| {
            !commit.is_uncommitted() && !commit.is_merge() && review.sessions_behind(*index).next().is_none()
        };
        let commits = review.range.commits.iter().enumerate().rev().filter(is_unmatched);
        let ids: Vec<_> = commits.map(|(_, commit)| commit.short_id().to_owned()).collect();
        (!ids.is_empty())
            .then(|| t!("review-without-session", count = ids.len(), commits = self.files(&ids.iter().collect_vec())))
    }

    /// The sentence that leads to the command which would settle an untested tip, and that command.
    pub fn settle(&self) -> Option<(String, String)> {
        let command = settling_command(self.reviewed)?;
        let tip = (self.quote)(short(&self.review().range.tip));
        Some((
            if self.reviewed.is_checked_out { t!("review-settle") } else { t!("review-settle-at", commit = tip) },
            command,
        ))
    }

    /// The finding's file and line, or else the claim's words.
    pub fn subject(&self, found: &Found) -> Option<String> {
        let (audit, finding) = self.review().finding(found);
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        let claim = finding.claim.map(|claim| self.quoted(&audit.ledger.claims[claim].said.text, NAME_WIDTH));
        claim.or_else(|| Some(self.quoted(&format!("{}{line}", found.file.as_ref()?), NAME_WIDTH)))
    }

    /// The hash, or a word for uncommitted work, and the subject.
    pub fn commit(&self, commit: &Commit) -> (String, String) {
        match commit.is_uncommitted() {
            true => (String::new(), t!("review-uncommitted", count = commit.files.len())),
            false => (commit.short_id().to_owned(), one_line(&commit.subject, NAME_WIDTH)),
        }
    }

    /// The start of each session's id, or why there is none.
    pub fn sessions_behind(&self, commit: usize, quote: fn(&str) -> String) -> String {
        let review = self.review();
        let ids =
            review.sessions_behind(commit).map(|session| quote(&self.session_id(session))).join(&t!("review-comma"));
        match ids.is_empty() {
            true if review.range.commits[commit].is_merge() => t!("review-merge"),
            true => t!("review-by-no-session"),
            false => ids,
        }
    }

    /// Ids that begin with the time, or with a word, need more than a few characters to differ.
    pub fn session_id(&self, session: usize) -> String {
        let id_of =
            |session: &crate::judge::review::Contribution| one_line(&session.audit.ledger.session.id, NAME_WIDTH);
        let id = id_of(&self.review().sessions[session]);
        let start: String = id.chars().take(SESSION_ID_CHARS).collect();
        let is_telling = start.bytes().all(|digit| digit.is_ascii_hexdigit())
            && self.review().sessions.iter().filter(|other| id_of(other).starts_with(&start)).count() == 1;
        if is_telling { start } else { id }
    }
}

fn is_only_unexplained(look: &Look) -> bool {
    look.unseen.values().all(|cause| *cause == UnseenBecause::Unexplained)
}

/// Nothing if the tip is tested, or known to fail.
pub fn settling_command(reviewed: &Reviewed) -> Option<String> {
    const VERIFY: &str = "sayso verify";
    let review = &reviewed.review;
    if review.is_tested() || review.first_failed().is_some_and(|failed| failed.looks.iter().any(Look::is_on_tip)) {
        return None;
    }
    let was_verify_not_enough =
        review.looks.iter().any(|look| look.is_verify() && look.is_on_tip() && look.has_passed());
    if reviewed.can_verify && !was_verify_not_enough {
        return Some(VERIFY.to_owned());
    }
    let whole_suites = review.looks.iter().filter(|look| look.run.kind == Kind::Test && look.run.scope.is_empty());
    let register = whole_suites.rev().find_map(registering_command).unwrap_or_else(|| "sayso init".to_owned());
    Some(format!("{register} && {VERIFY}"))
}

/// A checkpoint's author chose these words, so only a short, plain command of a known tool is passed on.
fn registering_command(look: &Look) -> Option<String> {
    let folder = if look.run.dir.is_empty() { Vec::new() } else { vec!["--cwd", look.run.dir.as_str()] };
    let words = look.command.iter().map(String::as_str);
    let words: Vec<_> = ["sayso", "verify", "add"].into_iter().chain(folder).chain(["--"]).chain(words).collect();
    let line = words.join(" ");
    let is_plain = line == quote_all(&words) && line == safe(&line) && !line.contains(MASK);
    let is_direct = look.command.first().is_some_and(|program| !matches!(program.as_str(), "git" | "sayso" | "time"));
    let is_short = look.command.join(" ").len() <= COMMAND_WIDTH;
    (look.run.is_known_tool && is_plain && is_direct && is_short).then_some(line)
}
