//! Rules out the texts in which the grammar could find no claim, by the words that each kind of claim needs.

use super::reader::classes::*;
use super::reader::cues::Cues;
use super::reader::layout::{Passage, Style};
use crate::base::text::places_of;
use std::sync::LazyLock;

/// One of these is enough for a claim.
const SUFFICIENT: Classes = VERDICT.union(RATIO).union(BASELINE).union(DEPLOYED).union(PUBLISHED).union(IN_BROWSER);

static CUES: LazyLock<Cues> =
    LazyLock::new(|| Cues::of(SUFFICIENT | PROBLEM | NONE | COVERAGE | MADE | OPENED | PULL_REQUEST));

pub fn may_assert(text: &str) -> bool {
    let found = CUES.classes_in(text, SUFFICIENT);
    found.intersects(SUFFICIENT)
        || (found.contains(PROBLEM) && (found.contains(NONE) || text.contains('0')))
        || (found.contains(COVERAGE) && text.contains('%'))
        || (found.contains(MADE) && may_name_a_file(text))
        || found.contains(OPENED | PULL_REQUEST)
}

/// An item under "I created these files:" has no verb of its own.
pub fn may_list_a_file(passage: &Passage) -> bool {
    matches!(passage.style, Style::Item | Style::TickedItem)
        && may_name_a_file(passage.text)
        && passage.headings.nearest.is_some_and(|heading| CUES.classes_in(heading, MADE).contains(MADE))
}

fn may_name_a_file(text: &str) -> bool {
    places_of(text, [b'.']).any(|dot| text.as_bytes().get(dot + 1).is_some_and(u8::is_ascii_lowercase))
}
