//! Commits, with what each changed.

use super::{Error, Git, Span};
use crate::judge::review::history::Commit;
use itertools::Itertools;

const MAX_COMMITS: usize = 5000;
const MAX_COMMIT_BYTES: u64 = 4 << 20;
const MAX_REFLOG_ENTRIES: &str = "--max-count=200";
const TRAILER: &str = "Entire-Checkpoint:";

impl Git {
    /// The commits of a span, parents first.
    pub fn commits(&self, span: &Span) -> Result<Vec<Commit>, Error> {
        let (limit, start) = (format!("--max-count={}", MAX_COMMITS + 1), format!("^{}", span.start));
        let ids = self.lines(&["rev-list", "--topo-order", "--reverse", &limit, &span.tip, &start, "--"])?;
        if ids.len() > MAX_COMMITS {
            return Err(Error::TooLong(span.name.clone(), MAX_COMMITS));
        }
        if self.is_cut_within(&span.start, &span.tip)? {
            return Err(Error::Shallow(span.name.clone()));
        }
        let commits = ids.iter().map(|id| self.bare_commit(id)).collect::<Option<_>>();
        commits.and_then(|commits| self.with_files(commits)).ok_or_else(|| self.lacks_objects(&span.name))
    }

    pub fn commit(&self, hash: &str) -> Option<Commit> {
        self.with_files(vec![self.bare_commit(hash)?])?.pop()
    }

    /// The commits that HEAD has lately been at and that `tip` does not hold, oldest first.
    pub fn left_behind(&self, tip: &str) -> Vec<Commit> {
        let visited = self.lines(&["rev-list", "--walk-reflogs", MAX_REFLOG_ENTRIES, "HEAD", "--"]).unwrap_or_default();
        let visited: Vec<_> = visited.iter().rev().map(String::as_str).unique().collect();
        if visited.is_empty() {
            return Vec::new();
        }
        let apart = self.lines(&[&["rev-list"], &visited[..], &["--not", tip, "--"]].concat()).unwrap_or_default();
        let left = visited.into_iter().filter(|id| apart.iter().any(|other| other == id));
        self.with_files(left.filter_map(|id| self.bare_commit(id)).collect()).unwrap_or_default()
    }

    /// A commit without its files.
    pub(super) fn bare_commit(&self, hash: &str) -> Option<Commit> {
        let id = self.find(&format!("{hash}^{{commit}}"))?.id;
        let bytes = self.bytes(&id, MAX_COMMIT_BYTES)?;
        Some(parse(id, &String::from_utf8_lossy(&bytes)))
    }

    fn with_files(&self, mut commits: Vec<Commit>) -> Option<Vec<Commit>> {
        if !commits.is_empty() {
            let ids: Vec<_> = commits.iter().map(|commit| commit.id.as_str()).collect();
            let mut changes = self.own_changes(&ids).ok()?;
            for commit in &mut commits {
                commit.files = changes.remove(&commit.id).unwrap_or_default();
            }
        }
        Some(commits)
    }
}

fn parse(id: String, object: &str) -> Commit {
    let (headers, message) = object.split_once("\n\n").unwrap_or((object, ""));
    let values = |name: &'static str| headers.lines().filter_map(move |line| line.strip_prefix(name));
    // A signature ends with the time and the zone.
    let time = |name| values(name).next().and_then(|who| who.rsplit(' ').nth(1)?.parse().ok()).unwrap_or_default();
    // A squash indents the messages that it joins, so a trailer may stand anywhere.
    let checkpoints = message.lines().filter_map(|line| line.trim().strip_prefix(TRAILER));
    Commit {
        id,
        parents: values("parent ").map(str::to_owned).collect(),
        subject: message.lines().next().unwrap_or_default().trim().to_owned(),
        checkpoints: checkpoints.map(|id| id.trim().to_owned()).unique().collect(),
        authored: time("author "),
        committed: time("committer "),
        files: Vec::new(),
    }
}
