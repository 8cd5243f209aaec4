//! What the judge may ask of today's files and their git history: the second proof.

/// Whether a change that the transcript shows is still there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Present,
    /// On another branch, or under a name that we can't follow.
    OnlyInHistory,
    Undone,
    Unknown,
}

pub enum Today {
    Content(String),
    Missing,
    Unreadable,
}

/// Paths are from the folder where the session began.
pub trait Tree {
    fn exists(&mut self) -> bool;

    fn today(&mut self, path: &str) -> Today;

    /// The file in the last commit made before `moment`, or else in the oldest.
    fn committed_before(&mut self, path: &str, moment: Option<jiff::Timestamp>) -> Option<String>;

    /// Whether the file at `path`, under whatever name it has now, still `shows` a change made on `branch`.
    fn presence(&mut self, path: &str, branch: Option<&str>, shows: &dyn Fn(&str) -> bool) -> Presence;
}
