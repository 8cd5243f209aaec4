//! What the user has chosen that bears on a verdict.

use super::checks::Check;
use crate::record::runs::Taught;
use std::path::PathBuf;

/// Everything besides files that a verdict depends on.
#[derive(Debug, Clone, Default, Hash)]
pub struct Options {
    /// Where the work tree is now, whatever the transcript recorded.
    pub repo: Option<PathBuf>,
    pub disabled: Vec<Check>,
    /// Muted in the session's repository.
    pub muted: Vec<Check>,
    /// The commands that the user has explained.
    pub taught: Vec<Taught>,
    /// There is a diff and no transcript, so the work tree is not consulted and nothing is caught.
    pub diff_only: bool,
    /// File endings that never make a run stale, each with its project. An empty project is every project.
    pub ignored_for_staleness: Vec<(String, String)>,
}
