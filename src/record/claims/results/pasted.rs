//! Runner output that the agent pastes as its own run.

use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::layout::Passage;
use crate::record::claims::reader::sentence::{Sentence, Word};

/// A runner's summary is shorter than this.
const MAX_SUMMARY_BYTES: usize = 160;

/// Whether the lines of a code block are presented as a run that the agent made, and show no failure.
pub fn is_own_passing_run(lines: &[Passage]) -> bool {
    let introduction = lines.first().and_then(|line| line.headings.nearest.or(line.previous));
    introduction.is_some_and(presents_a_run) && !lines.iter().any(shows_failure)
}

/// "I ran the suite:", "Test results:", "Here is the output:".
fn presents_a_run(introduction: &str) -> bool {
    let sentence = Sentence::of(introduction);
    let is_of_a_run = sentence.has(CHECKED | PASSES) || (sentence.has(TEST | CHECKS) && sentence.has(TAIL));
    let words_of_a_title = TEST | CHECKS | TAIL | HARMLESS | PLAIN | LINK | ARTICLE | PAUSE;
    let is_title = sentence.has(TEST | CHECKS | TAIL) && sentence.whole().has_only(words_of_a_title);
    let is_not_its_own = HEDGE | DOUBT | NOT | PLAN_HEADING | EARLIER | ELSEWHERE | CI | BAD | PAST;
    (is_of_a_run || is_title) && !sentence.has(is_not_its_own)
}

fn shows_failure(line: &Passage) -> bool {
    let is_counted = |word: Word| word.previous().number().is_some_and(|count| count > 0);
    !line.is_too_long() && Sentence::of(line.text).words().any(|word| word.is(BAD) && is_counted(word))
}

pub fn may_be_summary(line: &Passage) -> bool {
    line.text.len() <= MAX_SUMMARY_BYTES && line.text.contains(|c: char| c.is_ascii_digit())
}
