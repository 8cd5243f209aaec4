//! Literal text that every match of a list of patterns holds. Most output holds none of it, and then the list need be
//! neither compiled nor run.

use aho_corasick::packed;

/// What `build.rs` found out about one list.
struct Analysed {
    /// A `syntax::key`.
    key: u64,
    /// Joined by `syntax::PIECE_SEPARATOR`, since the loader would have to adjust a pointer to each.
    pieces: &'static [u8],
    stays_on_its_line: bool,
}

/// In the order of their keys.
static ANALYSED: &[Analysed] = include!(concat!(env!("OUT_DIR"), "/required.rs"));

#[derive(Debug)]
pub struct RequiredText {
    finder: packed::Searcher,
    /// No match has a line break in it, so a match is on the line of its piece.
    pub stays_on_its_line: bool,
}

impl RequiredText {
    /// Nothing if some match needs no literal text, or if the pieces are too many to look for at once.
    pub fn of(sources: &[String]) -> Option<Self> {
        let place = ANALYSED.binary_search_by_key(&super::syntax::key(sources), |list| list.key).ok()?;
        let Analysed { pieces, stays_on_its_line, .. } = ANALYSED[place];
        let pieces = pieces.split(|byte| *byte == super::syntax::PIECE_SEPARATOR);
        Some(Self { finder: packed::Builder::new().extend(pieces).build()?, stays_on_its_line })
    }

    /// Where the first piece at or after `from` starts.
    pub fn find(&self, bytes: &[u8], from: usize) -> Option<usize> {
        Some(from + self.finder.find(&bytes[from..])?.start())
    }
}
