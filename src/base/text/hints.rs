//! Tells which of some hundred exact texts an output holds.
//!
//! Every output is searched, so this looks at every other place only. Wherever a hint stands, one of any two
//! neighbouring samples of it begins at an even offset.

use super::sieve::Sieve;
use rustc_hash::FxHashMap;

const SAMPLE_BYTES: usize = 4;
const STRIDE: usize = 2;
/// This much of a hint holds a sample for each offset within a stride.
const SAMPLED_BYTES: usize = SAMPLE_BYTES + STRIDE - 1;
/// So many samples are tested before one branch is taken.
const SAMPLES_AT_ONCE: usize = 8;

type Sample = [u8; SAMPLE_BYTES];

pub struct HintFinder {
    hints: Vec<&'static str>,
    samples: Sieve,
    origins: FxHashMap<Sample, Vec<Origin>>,
    /// The hints that are too short to sample. Each is searched for by itself.
    short: Vec<usize>,
}

/// Where a sample was taken.
struct Origin {
    hint: usize,
    offset: usize,
}

impl HintFinder {
    pub fn new(hints: Vec<&'static str>) -> Self {
        let mut finder = Self { hints, samples: Sieve::new(), origins: FxHashMap::default(), short: Vec::new() };
        (0..finder.hints.len()).for_each(|hint| finder.learn(hint));
        finder
    }

    fn learn(&mut self, hint: usize) {
        let bytes = self.hints[hint].as_bytes();
        let Some((start, _)) = bytes.windows(SAMPLED_BYTES).enumerate().max_by_key(|(_, part)| rarity(part)) else {
            return self.short.push(hint);
        };
        for (offset, sample) in bytes.array_windows().enumerate().skip(start).take(STRIDE) {
            self.samples.add(u32::from_le_bytes(*sample));
            self.origins.entry(*sample).or_default().push(Origin { hint, offset });
        }
    }

    /// The hints that `text` holds, each once, by their places in the list that the finder was given.
    pub fn found_in(&self, text: &str) -> Vec<usize> {
        const STEP: usize = SAMPLES_AT_ONCE * STRIDE;
        let mut found: Vec<_> = self.short.iter().copied().filter(|&hint| text.contains(self.hints[hint])).collect();
        let bytes = text.as_bytes();
        for start in (0..bytes.len()).step_by(STEP) {
            let stretch = bytes[start..].first_chunk::<{ STEP + SAMPLE_BYTES - STRIDE }>();
            if stretch.is_none_or(|stretch| self.may_hold_any(stretch)) {
                (start..start + STEP).step_by(STRIDE).for_each(|place| self.add_those_at(bytes, place, &mut found));
            }
        }
        found
    }

    #[inline(always)]
    fn may_hold_any(&self, stretch: &[u8]) -> bool {
        let mut is_any_known = false;
        for number in 0..SAMPLES_AT_ONCE {
            is_any_known |= self.known_sample(stretch, number * STRIDE).is_some();
        }
        is_any_known
    }

    #[inline(always)]
    fn known_sample<'a>(&self, bytes: &'a [u8], place: usize) -> Option<&'a Sample> {
        bytes.get(place..)?.first_chunk().filter(|sample| self.samples.may_hold(u32::from_le_bytes(**sample)))
    }

    #[inline(always)]
    fn add_those_at(&self, bytes: &[u8], place: usize, found: &mut Vec<usize>) {
        let Some(origins) = self.known_sample(bytes, place).and_then(|sample| self.origins.get(sample)) else { return };
        for &Origin { hint, offset } in origins {
            let is_here = place >= offset && bytes[place - offset..].starts_with(self.hints[hint].as_bytes());
            if is_here && !found.contains(&hint) {
                found.push(hint);
            }
        }
    }
}

/// Plain words are in any output.
fn rarity(part: &[u8]) -> usize {
    part.iter().filter(|byte| !byte.is_ascii_lowercase() && **byte != b' ').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_found_at_any_place_and_only_as_it_is_written() {
        let hints = ["OK (", "FAIL\t", " tests passed", "ℹ pass "];
        let finder = HintFinder::new(hints.to_vec());
        for (index, hint) in hints.into_iter().enumerate() {
            for (before, after) in itertools::iproduct!(0..40, [0, 1, 40]) {
                let around = |middle: &str| format!("{}{middle}{}", "x".repeat(before), "y".repeat(after));
                assert_eq!(finder.found_in(&around(&hint.repeat(2))), [index]);
                assert_eq!(finder.found_in(&around(hint)), [index]);
                assert!(finder.found_in(&around(&hint[..hint.len() - 1])).is_empty());
            }
        }
        assert!(finder.found_in("fail\t ok ( Tests passed").is_empty());
    }
}
