//! Limits how often claims search one long text, since that would take the square of a session's length.

use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// To search a shorter text costs no more than judging the claim does.
const LONG_TEXT_BYTES: usize = 16 << 10;
const MAX_SEARCHES: usize = 256;

/// How often each long text has been searched, by where the ledger keeps it.
#[derive(Default)]
pub struct Searches(RefCell<FxHashMap<*const u8, usize>>);

impl Searches {
    /// The text, for one more search. Past the limit it is empty, so use this only where a find speaks for the claim
    /// and where none can't make it CAUGHT.
    pub fn allow<'t>(&self, text: &'t str) -> &'t str {
        if text.len() < LONG_TEXT_BYTES {
            return text;
        }
        let mut counts = self.0.borrow_mut();
        let count = counts.entry(text.as_ptr()).or_default();
        *count += 1;
        if *count <= MAX_SEARCHES { text } else { "" }
    }
}
