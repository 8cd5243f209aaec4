//! The review of the current branch: its commits on the left, and the evidence for each on the right.

use super::row::{Row, padded};
use super::theme::{self, ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, span};
use crate::base::text::one_line;
use crate::host::review::git::Git;
use crate::host::review::{Reviewed, review};
use crate::judge::audit::{Dismissed, Status};
use crate::judge::ending::EndState;
use crate::judge::review::{Found, Origin, Verdict};
use crate::ui::cli::review::words::{Words, in_backticks};
use crate::ui::context::Context;
use crate::ui::messages::t;
use crate::ui::wording;
use ratatui::style::Style;
use std::path::{Path, PathBuf};

const MAX_COMMIT_COLUMNS: usize = 56;
const TITLE_COLUMNS: usize = 100;
const DIVIDER: &str = " │ ";

pub struct Branch {
    folder: PathBuf,
    reviewed: Reviewed,
}

/// What a row opens.
#[derive(Debug, Clone)]
pub struct Link {
    pub session: String,
    pub finding: Option<u64>,
}

type LinkedRow = (Row, Option<Link>);

/// Reads git and the sessions, so it belongs on a worker thread.
pub fn load(folder: &Path, context: &Context) -> Result<Branch, String> {
    if !folder.exists() {
        return Err(t!("tui-file-gone", file = one_line(&folder.to_string_lossy(), usize::MAX)));
    }
    let read = || -> Result<Branch, crate::host::review::Error> {
        let git = Git::open(folder)?;
        let span = git.span_to_review(None)?;
        let reviewed = review(&git, &span, &context.scan(true).sessions, &context.options, context.store.as_ref())?;
        Ok(Branch { folder: git.top().to_owned(), reviewed })
    };
    read().map_err(|error| crate::base::text::safe(&error.to_string()))
}

impl Branch {
    /// The top of the work tree.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn rows(&self, dismissed: &Dismissed, width: usize) -> Vec<LinkedRow> {
        let words = Words { reviewed: &self.reviewed, dismissed, quote: in_backticks };
        let mut rows: Vec<_> = self.summary(&words).into_iter().map(|row| (row, None)).collect();
        let left_width = (width * 2 / 5).min(MAX_COMMIT_COLUMNS);
        for (index, commit) in self.reviewed.review.range.commits.iter().enumerate().rev() {
            let (id, subject) = words.commit(commit);
            let (name, sessions) =
                (format!("{id:7} {subject}"), format!("{:7} {}", "", words.sessions_behind(index, str::to_owned)));
            let mut left = [(name, BOLD), (sessions, FAINT)].into_iter();
            let mut evidence = self.evidence(&words, index);
            evidence.resize(evidence.len().max(left.len()), (Row::blank(), None));
            for (row, link) in evidence {
                let (text, style) = left.next().unwrap_or((String::new(), PLAIN));
                rows.push((row.after(DIVIDER, FAINT).after(padded(&text, left_width), style), link));
            }
        }
        let unplaced = self.reviewed.review.open_findings(dismissed).filter(|found| found.commit.is_none());
        rows.extend(unplaced.flat_map(|found| self.finding(&words, found)));
        rows
    }

    fn summary(&self, words: &Words) -> Vec<Row> {
        let verdict = words.verdict();
        let (sign, style) = theme::of_status(status(verdict));
        let mut rows =
            vec![Row::new(vec![span(format!("{sign} {}  ", verdict.word()), style), span(words.scope(), PLAIN)])];
        rows.extend(words.reasons().into_iter().chain(words.without_session()).map(|reason| Row::text(reason, PLAIN)));
        rows.extend(words.runs().into_iter().map(|(state, line)| Row::text(line, of_state(state)).after("  ", PLAIN)));
        rows.extend(words.unseen().into_iter().map(|line| Row::text(line, PLAIN).after("  ", PLAIN)));
        let warnings = self.reviewed.warnings.iter();
        rows.extend(warnings.map(|warning| Row::text(t!("review-not-read", warning = warning.as_str()), AMBER)));
        match words.settle() {
            Some(_) if self.reviewed.can_verify => rows.push(Row::text(t!("review-press-to-verify"), ACCENT)),
            Some((lead, command)) => rows.push(Row::text(format!("{lead} {command}"), ACCENT)),
            None => {}
        }
        rows.push(Row::blank());
        rows
    }

    /// A commit's sessions, the runs that saw its code, and the findings on it.
    fn evidence(&self, words: &Words, commit: usize) -> Vec<LinkedRow> {
        let review = &self.reviewed.review;
        let mut rows = Vec::new();
        for session in review.sessions_behind(commit) {
            let recorded = &review.sessions[session].audit.ledger.session;
            let title = span(one_line(recorded.display_title(), TITLE_COLUMNS), PLAIN);
            let row = Row::new(vec![title]).tail(vec![span(recorded.agent, FAINT)]).at_most(1);
            rows.push((row, Some(self.link(session, None))));
        }
        for look in review.looks.iter().filter(|look| review.commit_of(look) == Some(commit)) {
            let link = match look.origin {
                Origin::Session { session, .. } => Some(self.link(session, None)),
                Origin::Receipt { .. } => None,
            };
            rows.push((Row::text(words.run(look), theme::of_outcome(look.run.outcome)).at_most(1), link));
        }
        let findings = review.open_findings(words.dismissed).filter(|found| found.commit == Some(commit));
        rows.extend(findings.flat_map(|found| self.finding(words, found)));
        rows
    }

    fn finding(&self, words: &Words, found: &Found) -> [LinkedRow; 2] {
        let finding = self.reviewed.review.finding(found).1;
        let subject = span(format!("  {}", words.subject(found).unwrap_or_default()), PLAIN);
        let heading = Row::new(vec![theme::badge(finding.verdict().into()), subject]).at_most(1);
        let link = found.session.map(|session| self.link(session, Some(finding.id)));
        [(heading, link), (Row::text(wording::sentence(finding), PLAIN), None)]
    }

    fn link(&self, session: usize, finding: Option<u64>) -> Link {
        Link { session: self.reviewed.review.sessions[session].audit.ledger.session.id.clone(), finding }
    }
}

fn status(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Verified => Status::Backed,
        Verdict::Unverified => Status::Unverified,
        Verdict::Suspicious => Status::Suspicious,
        Verdict::Failing => Status::Failing,
        Verdict::Caught => Status::Caught,
    }
}

fn of_state(state: EndState) -> Style {
    match state {
        EndState::Passed => GREEN,
        EndState::Failed => RED,
        EndState::Stale | EndState::Unknown | EndState::None => VIOLET,
    }
}
