//! A command's output on its way in. It is judged whole and unmasked, and only masked lines are shown or kept.

use super::secrets::Secrets;
use crate::base::text::{Masker, clean, line_index, whole_lines};
use crate::record::runs::{Outcome, Run};
use std::collections::BTreeSet;

/// How much of the output's end a receipt keeps.
const TAIL_BYTES: usize = 64 << 10;
/// When this much has gathered, it is read and reduced to what decided. Memory stays a small multiple of it.
const WINDOW_BYTES: usize = 4 << 20;
/// Of a longer line, only the end is kept.
const LINE_BYTES: usize = 1 << 20;
/// Longer than any credential, so that dropping this much drops what is left of one that was cut in two.
const SECRET_BYTES: usize = 16 << 10;

/// What is kept from before the tail: the lines round the one that decided each run.
const MOST_RUNS_KEPT: usize = 20;
const LINES_BEFORE_DECISION: usize = 12;
const LINES_AFTER_DECISION: usize = 6;
const EXCERPT_LINE_BYTES: usize = 500;
const GAP: &str = "[… lines left out …]\n";

/// Output so far, in two forms with the same lines.
#[derive(Default)]
pub struct Printed {
    /// Cleaned, and not masked.
    pub raw: String,
    pub safe: String,
    pub is_cut: bool,
}

impl Printed {
    /// Keeps the tail, and what decided `runs`, which were read from `raw`.
    pub fn reduce(&mut self, runs: &[Run]) {
        if self.safe.len().max(self.raw.len() / 2) <= TAIL_BYTES {
            return;
        }
        let tail_line = first_line_of_tail(&self.safe).max(first_line_of_tail(&self.raw));
        let excerpts = self.deciding_lines(runs, tail_line);
        self.raw = shortened(&self.raw, &excerpts, tail_line);
        self.safe = shortened(&self.safe, &excerpts, tail_line);
        self.is_cut = true;
    }

    fn deciding_lines(&self, runs: &[Run], tail_line: usize) -> BTreeSet<usize> {
        let (failed, others): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.outcome == Outcome::Failed);
        let offsets = failed.into_iter().chain(others).filter_map(|run| run.deciding_offset).take(MOST_RUNS_KEPT);
        offsets
            .map(|offset| line_index(&self.raw, offset))
            .flat_map(|line| line.saturating_sub(LINES_BEFORE_DECISION)..=line + LINES_AFTER_DECISION)
            .filter(|&line| line < tail_line)
            .collect()
    }
}

/// The tail is whole lines, and at least the last one.
fn first_line_of_tail(text: &str) -> usize {
    let Some(start) = text.len().checked_sub(TAIL_BYTES) else { return 0 };
    (line_index(text, start) + 1).min(line_index(text, text.len() - 1))
}

fn shortened(text: &str, excerpts: &BTreeSet<usize>, tail_line: usize) -> String {
    let mut kept = String::new();
    for (index, line) in whole_lines(text).enumerate() {
        if index >= tail_line {
            kept += &line[line.ceil_char_boundary(line.len().saturating_sub(TAIL_BYTES))..];
        } else if excerpts.contains(&index) {
            kept.extend([line[..line.floor_char_boundary(EXCERPT_LINE_BYTES)].trim_end_matches('\n'), "\n"]);
        } else if index > 0 && excerpts.contains(&(index - 1)) {
            kept += GAP;
        }
    }
    kept
}

pub struct Collector<'a> {
    secrets: Secrets,
    masker: Masker,
    /// Gets whole lines of safe text.
    live: &'a mut dyn FnMut(&str),
    /// Gives the runs that some output shows.
    read: &'a dyn Fn(&Printed) -> Vec<Run>,
    unfinished: Vec<u8>,
    line_was_cut: bool,
    printed: Printed,
}

impl<'a> Collector<'a> {
    pub fn new(secrets: Secrets, live: &'a mut dyn FnMut(&str), read: &'a dyn Fn(&Printed) -> Vec<Run>) -> Self {
        let (masker, printed) = (Masker::default(), Printed::default());
        Self { secrets, masker, live, read, unfinished: Vec::new(), line_was_cut: false, printed }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |newline| newline + 1));
        if !lines.is_empty() {
            self.unfinished.extend(lines);
            self.take_lines();
        }
        self.unfinished.extend(rest);
        if self.unfinished.len() > 2 * LINE_BYTES {
            self.unfinished.drain(..LINE_BYTES);
            self.line_was_cut = true;
        }
    }

    fn take_lines(&mut self) {
        let bytes = std::mem::take(&mut self.unfinished);
        let was_cut = std::mem::take(&mut self.line_was_cut);
        let text = String::from_utf8_lossy(&bytes[if was_cut { SECRET_BYTES } else { 0 }..]);
        let raw = clean(&text);
        let hidden = self.secrets.hide_values(&raw);
        let safe = self.masker.mask(&hidden);
        (self.live)(&safe);
        self.printed.raw += &raw;
        self.printed.safe += &safe;
        self.printed.is_cut |= was_cut;
        if self.printed.raw.len() > WINDOW_BYTES {
            let runs = (self.read)(&self.printed);
            self.printed.reduce(&runs);
        }
    }

    pub fn finish(mut self) -> Printed {
        if !self.unfinished.is_empty() {
            self.push(b"\n");
        }
        self.printed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::gate::Spec;

    #[test]
    fn secrets_are_masked_however_the_output_is_split() {
        let spec = Spec { env: [("MY_TOKEN".into(), "opensesame".into())].into(), ..Spec::default() };
        let label = "RSA PRIVATE KEY-----";
        let output = format!("a opensesame b\n-----BEGIN {label}\nMIIEow\nQEFAAS\n-----END {label}\nend");
        for size in 1..output.len() {
            let mut seen = String::new();
            let mut live = |text: &str| seen.push_str(text);
            let mut collector = Collector::new(Secrets::of(&spec), &mut live, &|_| Vec::new());
            output.as_bytes().chunks(size).for_each(|chunk| collector.push(chunk));
            let printed = collector.finish();
            assert_eq!(printed.raw, format!("{output}\n"));
            assert_eq!(printed.safe, format!("a *** b\n-----BEGIN {label}\n***\n***\n-----END {label}\nend\n"));
            assert_eq!(seen, printed.safe);
        }
    }

    #[test]
    fn memory_is_bounded_whatever_the_lines_are_like() {
        for chunk in ["a line\n".repeat(9000), "x".repeat(63_000)] {
            let mut live = |_: &str| {};
            let mut collector = Collector::new(Secrets::of(&Spec::default()), &mut live, &|_| Vec::new());
            for _ in 0..100 {
                collector.push(chunk.as_bytes());
                assert!(collector.printed.raw.len() <= WINDOW_BYTES && collector.unfinished.len() <= 2 * LINE_BYTES);
            }
            assert!(collector.finish().is_cut);
        }
    }
}
