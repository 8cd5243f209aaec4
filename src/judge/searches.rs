//! Limits how often one long text is searched. Each claim and each edit may search it, which would take the square of a
//! session's length.

use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// To search a shorter text costs no more than judging a claim does.
const LONG_TEXT_BYTES: usize = 16 << 10;
/// A long text is searched until both of these are passed.
const MAX_SEARCHES: usize = 256;
const MAX_BYTES_SEARCHED: usize = 64 << 20;

/// How often each long text has been searched, by where the ledger keeps it.
#[derive(Default)]
pub struct Searches(RefCell<FxHashMap<*const u8, usize>>);

impl Searches {
    /// The text, for one more search. Past the limit it is empty, so use this only where to find nothing can neither
    /// back a claim nor make anything CAUGHT.
    pub fn allow<'t>(&self, text: &'t str) -> &'t str {
        if text.len() < LONG_TEXT_BYTES {
            return text;
        }
        let mut counts = self.0.borrow_mut();
        let count = counts.entry(text.as_ptr()).or_default();
        *count += 1;
        if *count <= MAX_SEARCHES.max(MAX_BYTES_SEARCHED / text.len()) { text } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_long_text_has_a_limit_of_its_own_and_a_short_one_has_none() {
        let texts = [1 << 20, 1 << 20, 32 << 10, 1000].map(|length| "x".repeat(length));
        let searches = Searches::default();
        let allowed = |text: &String| (0..100_000).take_while(|_| !searches.allow(text).is_empty()).count();
        assert_eq!(texts.each_ref().map(allowed), [256, 256, 2048, 100_000]);
    }
}
