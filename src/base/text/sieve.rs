//! Tells quickly that four bytes are none of some thousand known ones. It is small enough for the fastest cache.

const PLACE_BITS: u32 = 16;
const WORDS: usize = (1 << PLACE_BITS) / u64::BITS as usize;

pub struct Sieve(Box<[u64; WORDS]>);

impl Sieve {
    pub fn new() -> Self {
        Self(Box::new([0; WORDS]))
    }

    pub fn add(&mut self, bytes: u32) {
        let (word, bit) = place_of(bytes);
        self.0[word] |= 1 << bit;
    }

    /// True for all that were added, and for a few others.
    #[inline(always)]
    pub fn may_hold(&self, bytes: u32) -> bool {
        let (word, bit) = place_of(bytes);
        self.0[word] >> bit & 1 == 1
    }
}

#[inline(always)]
fn place_of(bytes: u32) -> (usize, u32) {
    const GOLDEN_RATIO: u32 = 0x9e37_79b1;
    let place = bytes.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - PLACE_BITS);
    ((place / u64::BITS) as usize, place % u64::BITS)
}
