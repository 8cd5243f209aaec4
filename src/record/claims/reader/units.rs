//! The unit by which the lexicon is searched: a word, or else one character. The build script shares this file.

/// The lexicon keeps its phrases on so many shelves, by their first units.
pub const SHELVES: usize = 1 << 12;

/// The same on the machine that builds and on the one that runs, which the libraries' quick hashes are not.
#[inline]
pub fn shelf_of(unit: &str) -> usize {
    const MULTIPLIER: u32 = 31;
    let hash = unit.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(MULTIPLIER).wrapping_add(byte.into()));
    hash as usize % SHELVES
}

/// Japanese and Chinese have no spaces, and Korean joins its particles to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[inline]
pub fn is_word_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !is_unspaced(c) && c.is_alphabetic())
}

/// The word, or else the one character, that opens `text`. `a.py` and `re-ran` are one word.
pub fn first_unit(text: &str) -> &str {
    let letters = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    match text.as_bytes().get(letters) {
        None => return text,
        Some(b'-' | b'.' | b'_') if letters > 0 => {}
        Some(&next) if next.is_ascii() && next != b'_' => return &text[..letters.max(1)],
        Some(_) => {}
    }
    let joins = |at: usize, c: char| at > 0 && matches!(c, '-' | '.') && text[at + 1..].starts_with(is_word_letter);
    match text.char_indices().find(|&(at, c)| !is_word_letter(c) && !joins(at, c)) {
        Some((0, c)) => &text[..c.len_utf8()],
        Some((at, _)) => &text[..at],
        None => text,
    }
}
