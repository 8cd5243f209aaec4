//! Finds where certain bytes stand, 64 at a time.
//!
//! `memchr` sets out anew for each match. Where matches are a few bytes apart, as quotes, line ends and the starts of
//! words are, that costs more than the search.

use std::ops::RangeInclusive;
use wide::u8x16;

const BLOCK_BYTES: usize = Marks::BITS as usize;
const VECTOR_BYTES: usize = 16;

/// A bit for each byte of a block, the lowest for the first.
pub type Marks = u64;

/// Neighbouring bytes, which are compared all at once.
#[derive(Clone, Copy)]
pub struct Block<'a>(&'a [u8; BLOCK_BYTES]);

impl Block<'_> {
    #[inline(always)]
    pub fn any_of<const COUNT: usize>(self, wanted: [u8; COUNT]) -> Marks {
        self.mark(|bytes| wanted.iter().fold(u8x16::ZERO, |found, &byte| found | bytes.simd_eq(u8x16::splat(byte))))
    }

    #[inline(always)]
    pub fn within(self, range: RangeInclusive<u8>) -> Marks {
        let (lowest, highest) = (u8x16::splat(*range.start()), u8x16::splat(*range.end()));
        self.mark(|bytes| bytes.max(lowest).min(highest).simd_eq(bytes))
    }

    /// ASCII letters, digits and underscores.
    #[inline(always)]
    pub fn word_letters(self) -> Marks {
        self.within(b'a'..=b'z') | self.within(b'A'..=b'Z') | self.within(b'0'..=b'9') | self.any_of([b'_'])
    }

    /// The bytes of a character after its first.
    #[inline(always)]
    pub fn continuations(self) -> Marks {
        self.within(0x80..=0xbf)
    }

    #[inline(always)]
    fn mark(self, compare: impl Fn(u8x16) -> u8x16) -> Marks {
        let mut marks = 0;
        for (index, bytes) in self.0.as_chunks::<VECTOR_BYTES>().0.iter().enumerate() {
            marks |= Marks::from(compare(u8x16::from_array(*bytes)).to_bitmask()) << (index * VECTOR_BYTES);
        }
        marks
    }
}

/// The offset of each of these bytes, in order.
#[inline]
pub fn places_of<const COUNT: usize>(text: &str, wanted: [u8; COUNT]) -> impl Iterator<Item = usize> + Clone {
    places_marked(text, move |block| block.any_of(wanted))
}

/// The offset of each byte that `mark` picks. It is shown the blocks in order.
#[inline]
pub fn places_marked(text: &str, mark: impl FnMut(Block) -> Marks + Clone) -> impl Iterator<Item = usize> + Clone {
    Places { unread: text.as_bytes(), block_start: 0usize.wrapping_sub(BLOCK_BYTES), marks: 0, mark }
}

#[derive(Clone)]
struct Places<'a, Mark> {
    unread: &'a [u8],
    block_start: usize,
    /// Those of the current block that have not been handed out.
    marks: Marks,
    mark: Mark,
}

impl<Mark: FnMut(Block) -> Marks> Iterator for Places<'_, Mark> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.marks == 0 {
            self.marks = match self.unread.split_first_chunk() {
                Some((block, rest)) => {
                    self.unread = rest;
                    (self.mark)(Block(block))
                }
                None if self.unread.is_empty() => return None,
                None => {
                    let (end, mut padded) = (std::mem::take(&mut self.unread), [0; BLOCK_BYTES]);
                    padded[..end.len()].copy_from_slice(end);
                    (self.mark)(Block(&padded)) & !(Marks::MAX << end.len())
                }
            };
            self.block_start = self.block_start.wrapping_add(BLOCK_BYTES);
        }
        let place = self.block_start + self.marks.trailing_zeros() as usize;
        self.marks &= self.marks - 1;
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn places_are_found_in_a_text_of_any_length_and_never_past_its_end() {
        let whole = "a\"b\0 é\n".repeat(30);
        for text in (0..=whole.len()).filter_map(|length| whole.get(..length)) {
            assert!(places_of(text, *b"\"\0").eq(text.bytes().positions(|byte| byte == b'"' || byte == 0)));
            let wide = places_marked(text, |block| block.within(0x80..=0xff));
            assert!(wide.eq(text.bytes().positions(|byte| !byte.is_ascii())));
        }
    }
}
