//! Output that went to a file and was shown by a later step.

use super::role::Role;
use super::shares::Share;
use crate::base::filetype::{self, FileType};
use crate::base::{paths, text};
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::view::View;
use crate::record::shell::{Sink, Step};

/// Hands each step the output of the later steps that show its log, and notes which steps show some other log.
pub fn follow(shares: &mut [Share], output: &str) {
    for share in shares.iter_mut() {
        share.other_log = log_shown_by(share.step);
    }
    for at in 0..shares.len() {
        let (writer, later) = shares[at..].split_first_mut().expect("`at` is in range");
        let is_redirected_check = !matches!(writer.role, Role::Inert) && writer.step.stdout != Sink::Shown;
        let Some(log) = writer.step.log().filter(|_| is_redirected_check) else { continue };
        let mut readers: Vec<_> = later.iter_mut().filter(|reader| shows_file(reader.step, &log)).collect();
        if let (Some(first), Some(last)) = (readers.first(), readers.last()) {
            writer.part = first.part.start..last.part.end.max(first.part.start);
            writer.view = View::of_file(last.step, text::line_count(&output[writer.part.clone()]));
        }
        for reader in &mut readers {
            (reader.other_log, reader.shows_own_log) = (None, true);
        }
    }
}

/// Whether a step prints the file at `path`, or some of it.
pub fn shows_file(step: &Step, path: &str) -> bool {
    let names_it =
        |word: &str| paths::join(&step.dir, word) == path || (!paths::is_absolute(path) && word.ends_with(path));
    PROGRAMS.filters.matches(&step.words) && step.stdout == Sink::Shown && step.operands().any(names_it)
}

/// The file that a step prints, if it is prose or a log and not source.
fn log_shown_by(step: &Step) -> Option<String> {
    let is_log = |word: &&str| {
        let is_scratch = paths::is_temporary(word) && !matches!(filetype::of(word), FileType::Source(_));
        is_scratch || matches!(paths::extension(word), "log" | "txt" | "out" | "output" | "md")
    };
    let prints_file = matches!(step.program(), "cat" | "tail" | "head" | "Get-Content") && step.stdout == Sink::Shown;
    prints_file.then(|| step.operands().find(is_log))?.map(|path| paths::join(&step.dir, path))
}
