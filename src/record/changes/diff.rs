//! Line diffs.

use crate::base::text::{line_index, lines};
use imara_diff::{Algorithm, Diff, InternedInput};

/// How far a change among repeated lines may be moved to read well.
const SLIDING_LINES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    Context,
    Removed,
    Added,
}

impl Mark {
    pub fn sign(self) -> char {
        match self {
            Self::Context => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

#[derive(Debug, Clone)]
pub struct Line {
    pub mark: Mark,
    /// In the new file; for a removed line, in the old one. Unknown when only a fragment was recorded.
    pub number: Option<usize>,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Hunk {
    pub lines: Vec<Line>,
}

impl Hunk {
    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.mark == mark)
    }
}

/// How the lines of a diff are numbered.
#[derive(Clone, Copy)]
pub enum Numbering {
    WholeFile,
    /// A fragment, with the number of its first changed line if that is known.
    Fragment(Option<usize>),
}

pub fn hunks(old: &str, new: &str, numbering: Numbering, context: usize) -> Vec<Hunk> {
    let (skipped, old, new) = without_shared_ends(old, new, context + SLIDING_LINES);
    let (old, new): (Vec<_>, Vec<_>) = (lines(old).collect(), lines(new).collect());
    let mut input = InternedInput::default();
    input.reserve(old.len() as u32, new.len() as u32);
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let changes: Vec<_> = diff.hunks().collect();
    let first_line = match (numbering, changes.first()) {
        (Numbering::Fragment(line), Some(first)) => line.and_then(|line| line.checked_sub(first.after.start as usize)),
        _ => Some(1 + skipped),
    };
    let mut hunks: Vec<Hunk> = Vec::with_capacity(changes.len());
    let mut shown_to = 0;
    for (index, change) in changes.iter().enumerate() {
        let (start, end) = (change.after.start as usize, change.after.end as usize);
        let from = start.saturating_sub(context).max(shown_to);
        let opens_hunk = from > shown_to || hunks.is_empty() || context == 0;
        shown_to = (end + context).min(changes.get(index + 1).map_or(new.len(), |next| next.after.start as usize));
        let removed = change.before.start as usize..change.before.end as usize;
        let parts = [
            (Mark::Context, &new, from..start),
            (Mark::Removed, &old, removed),
            (Mark::Added, &new, start..end),
            (Mark::Context, &new, end..shown_to),
        ];
        if opens_hunk {
            hunks.push(Hunk { lines: Vec::with_capacity(parts.iter().map(|(_, _, range)| range.len()).sum()) });
        }
        for (mark, side, range) in parts {
            let line = |at: usize| Line {
                mark,
                number: first_line.map(|first| first.saturating_add(at)),
                text: side[at].to_owned(),
            };
            hunks.last_mut().into_iter().for_each(|hunk| hunk.lines.extend(range.clone().map(line)));
        }
    }
    hunks
}

/// Both texts without the lines that they share at either end, but for `margin`, and how many went from the start.
fn without_shared_ends<'a>(old: &'a str, new: &'a str, margin: usize) -> (usize, &'a str, &'a str) {
    const BLOCK: usize = 64;
    let (before, after) = (old.as_bytes(), new.as_bytes());
    let is_same = |(one, other): &(&[u8], &[u8])| one == other;
    let head = BLOCK * before.chunks_exact(BLOCK).zip(after.chunks_exact(BLOCK)).take_while(is_same).count();
    let tails = before[head..].rchunks_exact(BLOCK).zip(after[head..].rchunks_exact(BLOCK));
    let tail = &before[before.len() - BLOCK * tails.take_while(is_same).count()..];
    let start = memchr::memrchr_iter(b'\n', &before[..head]).nth(margin).map_or(0, |newline| newline + 1);
    let dropped = memchr::memchr_iter(b'\n', tail).nth(margin).map_or(0, |newline| tail.len() - newline - 1);
    (line_index(old, start), &old[start..old.len() - dropped], &new[start..new.len() - dropped])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_deep_in_a_file_keeps_its_number_and_context() {
        let old: String = (1..=500).map(|number| format!("línea {number}\n")).collect();
        let hunks = hunks(&old, &old.replace("a 250\n", "a 250!\n"), Numbering::WholeFile, 1);
        let lines: Vec<_> = hunks[0].lines.iter().map(|line| (line.number.unwrap(), line.text.as_str())).collect();
        assert_eq!(lines, [(249, "línea 249"), (250, "línea 250"), (250, "línea 250!"), (251, "línea 251")]);
    }

    #[test]
    fn a_fragment_is_numbered_from_its_first_changed_line() {
        let hunks = hunks("a\nb\nc", "a\nB\nc", Numbering::Fragment(Some(31)), 1);
        let lines: Vec<_> = hunks[0]
            .lines
            .iter()
            .map(|line| format!("{}{}{}", line.number.unwrap(), line.mark.sign(), line.text))
            .collect();
        assert_eq!(lines, ["30 a", "31-b", "31+B", "32 c"]);
    }
}
