//! Coverage figures: "94% branch coverage", "Coverage: 94%".

use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::sentence::{Sentence, Word};

/// The figure that a sentence gives for coverage now. A threshold, or a sentence with several figures, gives none.
pub fn figure<'s>(sentence: &'s Sentence) -> Option<(Word<'s>, f32)> {
    let mut percentages = sentence.words().filter(|word| word.is(PERCENT));
    let figure = percentages.next().filter(|_| percentages.next().is_none())?;
    let is_of_coverage = figure.next_beyond(PLAIN | HARMLESS).is(COVERAGE) || follows_its_name(figure);
    let is_rough = figure.follows(ROUGHLY) || figure.gap_before().contains(['<', '>', '≥', '≤', '+', '-']);
    if !is_of_coverage || is_rough || figure.stretch(BUT).has(PLAN_HEADING | PAST) {
        return None;
    }
    Some((figure, figure.text().trim_end_matches('%').parse().ok()?))
}

/// "Coverage is now at 94%".
fn follows_its_name(figure: Word) -> bool {
    let name = figure.previous_beyond(LINK | DASH | PREPOSITION | ARTICLE | GOOD);
    name.is(COVERAGE) && !figure.precedes(WORD | ARTICLE)
}
