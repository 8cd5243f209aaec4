//! Which commands a rule covers.
//!
//! A word that names a file stands for that file, not for its spelling: `./t.sh` in another folder is another program.

use super::Spec;
use crate::host::files::can_run;
use crate::record::runs::Kind;
use crate::record::runs::role::{self, Role};
use crate::record::shell;
use std::path::{Path, PathBuf};

impl Spec {
    /// Leaving a rule's variable out can change a command as much as adding one, so they must be equal.
    pub(super) fn allows(&self, command: &Self, top: &Path) -> bool {
        let is_same_word = |at: usize| match self.file_named(at, top) {
            Some(file) => command.place_of(at, top) == Some(file),
            // The rule's own file is not there, and this is a namesake in another folder.
            None if command.file_named(at, top).is_some() => false,
            None => self.words[at] == command.words[at],
        };
        self.words.len() <= command.words.len()
            && (0..self.words.len()).all(is_same_word)
            && self.env == command.env
            && (self.dir.is_none() || self.dir == command.dir)
    }

    /// Either spelling or file is enough here. A rule against `rm` also holds against `/bin/rm`.
    pub(super) fn denies(&self, command: &Self, top: &Path) -> bool {
        let is_same_word = |at: usize| {
            let (denied, word) = (&self.words[at], &command.words[at]);
            denied.trim_start_matches("./") == word.trim_start_matches("./")
                || (at == 0 && denied == crate::base::paths::name(word))
                || self.file_named(at, top).is_some_and(|file| command.place_of(at, top) == Some(file))
        };
        self.words.len() <= command.words.len() && (0..self.words.len()).all(is_same_word)
    }

    /// The kind that this rule gives a command that it allows. The command's further words may make it something
    /// else: a rule for `cargo` can't make a test run of `cargo fmt`.
    pub(super) fn kind_for(&self, command: &Self) -> Option<Kind> {
        let (own, commands) = (self.known_kinds(), command.known_kinds());
        self.kind
            .filter(|kind| commands == own || commands.is_some_and(|kinds| kinds.is_empty() || kinds.contains(kind)))
    }

    /// The kinds of check that its words suggest. Nothing if it is known to be no check.
    fn known_kinds(&self) -> Option<Vec<Kind>> {
        let steps = shell::steps(&shell::quote_all(&self.words), "", false).unwrap_or_default();
        match steps.last().map(role::of) {
            Some(Role::Inert | Role::Formatter) => None,
            Some(Role::Runner(tool)) => Some(vec![tool.runner.kind]),
            Some(Role::Task(task)) => Some(task.kinds),
            _ => Some(Vec::new()),
        }
    }

    /// A rule without a folder names its files from the top of the project, wherever it was typed.
    pub(super) fn name_files_from_top(&mut self, typed_in: &str, top: &Path) {
        let typed = Self { dir: Some(typed_in.to_owned()), ..self.clone() };
        for (at, word) in self.words.iter_mut().enumerate() {
            if !typed_in.is_empty() && Path::new(word).is_relative() && typed.file_named(at, top).is_some() {
                let spelled = typed.spelled_path(at, top).unwrap_or_default();
                *word = format!("./{}", crate::base::paths::join(typed_in, &spelled.to_string_lossy()));
            }
        }
    }

    /// The file that a word names: a program with a path, or an argument such as the script in `sh t.sh`.
    fn file_named(&self, at: usize, top: &Path) -> Option<PathBuf> {
        let is_file_name = self.words[at].contains(['.', '/']);
        self.place_of(at, top).filter(|place| at == 0 || (is_file_name && place.is_file()))
    }

    /// Where a word leads. A link in its last part is not followed, since a program may act on its own name.
    fn place_of(&self, at: usize, top: &Path) -> Option<PathBuf> {
        let path = self.folder(top).join(self.spelled_path(at, top)?);
        let folder = path.parent()?;
        Some(folder.canonicalize().unwrap_or_else(|_| folder.to_owned()).join(path.file_name()?))
    }

    pub(super) fn folder(&self, top: &Path) -> PathBuf {
        top.join(self.dir.as_deref().unwrap_or_default())
    }

    /// A word as a path from the command's folder. A program's bare name is one only if `PATH` leads to it by a
    /// relative folder, such as `.` or `node_modules/.bin`.
    fn spelled_path(&self, at: usize, top: &Path) -> Option<PathBuf> {
        let word = &self.words[at];
        if at > 0 || word.contains(['/', '\\']) {
            return Some(word.into());
        }
        let folders = self.env.get("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"))?;
        let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(word));
        candidates.find(|candidate| can_run(&self.folder(top).join(candidate))).filter(|found| found.is_relative())
    }
}
