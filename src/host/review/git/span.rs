//! Which commits a range names.

use super::{Error, Git, combine, line};
use crate::judge::review::history::FileChange;

/// In order of preference. A clone made by CI often has only the remote's branches.
const DEFAULT_BRANCHES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
];

/// A range `A..B`, resolved to hashes.
#[derive(Debug, Clone)]
pub struct Span {
    pub name: String,
    /// `A`.
    pub start: String,
    /// Where `B` parted from `A`. What `A` gained since is not `B`'s doing.
    pub base: String,
    /// `B`.
    pub tip: String,
    /// No `B` was named, so the work goes on in the work tree.
    pub has_work_tree: bool,
}

impl Git {
    /// `A..B`, `A...B`, or `A` alone for everything since, committed or not.
    pub fn span(&self, range: &str) -> Result<Span, Error> {
        let ends = range.split_once("...").or_else(|| range.split_once(".."));
        let (start, tip) = ends.unwrap_or((range, "HEAD"));
        let [start, tip] = [start, tip].map(|end| if end.is_empty() { "HEAD" } else { end });
        let name = format!("{start}..{tip}");
        let (start, tip) = (self.resolve(start)?, self.resolve(tip)?);
        let base = self.output(&["merge-base", &start, &tip]).ok().map(line);
        if base.as_ref() != Some(&start) && (self.is_cut_within(&start, &tip)? || self.is_cut_within(&tip, &start)?) {
            return Err(Error::Shallow(name));
        }
        let base = base.unwrap_or_else(|| start.clone());
        Ok(Span { name, start, base, tip, has_work_tree: ends.is_none() && !self.is_bare })
    }

    /// The range that was asked for, or else everything since the default branch.
    pub fn span_to_review(&self, range: Option<&str>) -> Result<Span, Error> {
        range.map_or_else(|| self.default_span(), |range| self.span(range))
    }

    fn default_span(&self) -> Result<Span, Error> {
        self.head().ok_or(if self.is_bare { Error::Bare } else { Error::NoCommit })?;
        let default = DEFAULT_BRANCHES.into_iter().find(|name| self.find(name).is_some());
        let name = line(self.output(&["rev-parse", "--abbrev-ref", default.ok_or(Error::NoDefaultBranch)?])?);
        self.span(&name)
    }

    pub fn head(&self) -> Option<String> {
        self.find("HEAD").map(|commit| commit.id)
    }

    /// What the span changed in all, given what is `uncommitted`.
    pub fn net_changes(&self, span: &Span, uncommitted: &[FileChange]) -> Result<Vec<FileChange>, Error> {
        let committed = self.diff(&span.base, &span.tip).map_err(|_| self.lacks_objects(&span.name))?;
        Ok(combine(committed, uncommitted))
    }

    pub fn resolve(&self, name: &str) -> Result<String, Error> {
        let found = self.find(name).and_then(|object| self.find(&format!("{}^{{commit}}", object.id)));
        match found {
            Some(commit) => Ok(commit.id),
            None if line(self.output(&["rev-parse", "--is-shallow-repository"])?) == "true" => {
                Err(Error::NotInShallowClone(name.to_owned()))
            }
            None => Err(Error::NoSuchCommit(name.to_owned())),
        }
    }

    /// Whether a shallow clone's history ends among the commits that `tip` has and `start` lacks.
    pub(super) fn is_cut_within(&self, start: &str, tip: &str) -> Result<bool, Error> {
        let first_commits = self.lines(&["rev-list", "--max-parents=0", tip, &format!("^{start}"), "--"])?;
        Ok(first_commits.iter().any(|id| self.bare_commit(id).is_none_or(|commit| !commit.parents.is_empty())))
    }
}
