//! Stable sorting that is compiled once.
//!
//! The standard sort is compiled anew for each key and each type, which made a tenth of the build. These sort places
//! instead, through one shared function. Use the standard one for plain numbers and strings.

use std::cmp::Ordering;

pub trait SortInPlace<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key);
}

impl<T> SortInPlace<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|one, other| compare(&self[one], &self[other]));
        swaps.into_iter().for_each(|(one, other)| self.swap(one, other));
    }

    fn order_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

pub trait Ordered: Iterator + Sized {
    fn ordered_by_key<Key: Ord>(self, key: impl Fn(&Self::Item) -> Key) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by_key(key);
        items.into_iter()
    }
}

impl<Items: Iterator> Ordered for Items {}

/// `compare` is given the places of two items.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..length).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    // For each place, where the item that belongs there stands.
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    let mut swaps = Vec::new();
    for first in 0..length {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn it_gives_the_order_of_the_standard_stable_sort(keys in prop::collection::vec(0..8u8, 0..60)) {
            let mut expected: Vec<_> = keys.into_iter().enumerate().collect();
            let ordered: Vec<_> = expected.iter().copied().ordered_by_key(|(_, key)| *key).collect();
            expected.sort_by_key(|(_, key)| *key);
            prop_assert_eq!(ordered, expected);
        }
    }
}
