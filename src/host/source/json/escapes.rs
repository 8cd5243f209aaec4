//! Decodes the escapes in a JSON string. One that means nothing becomes U+FFFD.

use crate::base::text::places_of;
use std::borrow::Cow;

pub fn decode(spelled: &str) -> Cow<'_, str> {
    let (mut text, mut copied_to) = (String::new(), 0);
    for backslash in places_of(spelled, [b'\\']) {
        if backslash < copied_to {
            continue;
        }
        if copied_to == 0 {
            text.reserve_exact(spelled.len());
        }
        text.push_str(&spelled[copied_to..backslash]);
        // Nearly all are line ends and quotes.
        copied_to = match spelled.as_bytes().get(backslash + 1) {
            Some(b'n') => {
                text.push('\n');
                backslash + 2
            }
            Some(b'"') => backslash + 1,
            _ => {
                let (character, length) = escape(&spelled[backslash..]);
                text.push(character);
                backslash + length
            }
        };
    }
    if copied_to == 0 { Cow::Borrowed(spelled) } else { Cow::Owned(text + &spelled[copied_to..]) }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> (char, usize) {
    const UNKNOWN: (char, usize) = (char::REPLACEMENT_CHARACTER, 1);
    match text.as_bytes().get(1) {
        Some(b'n') => ('\n', 2),
        Some(b't') => ('\t', 2),
        Some(b'r') => ('\r', 2),
        Some(b'b') => ('\u{8}', 2),
        Some(b'f') => ('\u{c}', 2),
        Some(&byte @ (b'"' | b'\\' | b'/')) => (byte.into(), 2),
        Some(b'u') => unicode_escape(text).unwrap_or(UNKNOWN),
        _ => UNKNOWN,
    }
}

/// Clients cut output in the middle of a surrogate pair, so half of one is no error.
fn unicode_escape(text: &str) -> Option<(char, usize)> {
    const LENGTH: usize = r"\u0000".len();
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + LENGTH)?.strip_prefix(r"\u")?, 16).ok();
    let units = [0, LENGTH].into_iter().map_while(unit);
    let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, character.len_utf16() * LENGTH))
}

/// For text that goes to serde_json, which refuses half of a surrogate pair.
pub fn replace_lone_surrogates(bytes: &mut [u8]) {
    const LONGEST_ESCAPE: usize = r"\ud83d\ude00".len();
    let mut from = 0;
    while let Some(at) = memchr::memchr(b'\\', &bytes[from..]).map(|found| from + found) {
        let (character, length) = escape(&String::from_utf8_lossy(&bytes[at..bytes.len().min(at + LONGEST_ESCAPE)]));
        if character == char::REPLACEMENT_CHARACTER && length == br"\ufffd".len() {
            bytes[at..at + length].copy_from_slice(br"\ufffd");
        }
        from = at + length;
    }
}
