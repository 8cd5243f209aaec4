//! The body of a PEM or PGP private key.
//!
//! Only base64 is masked, never a stretch of text, so a header that a traceback quotes hides nothing after it.

use std::ops::Range;

const OPENING: &str = "-----BEGIN ";
const CLOSING: &str = "-----END ";
/// Every line of a key but the last is longer than this.
const FULL_LINE: usize = 40;
/// After this many bytes with no full line, the key is over. It leaves room for the headers of an encrypted key.
const LONGEST_GAP: usize = 200;
const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub struct PrivateKeys {
    /// Inside a key: the bytes since its header or its last full line.
    gap: Option<usize>,
}

impl PrivateKeys {
    /// `text` is whole lines, and goes on from the last call's.
    pub fn find(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut secrets = Vec::new();
        let mut read_to = self.read_body(text, 0, &mut secrets);
        while let Some(body) = next_body(text, read_to) {
            self.gap = Some(0);
            read_to = self.read_body(text, body, &mut secrets);
        }
        secrets
    }

    /// Gives the place where the key, or the text, ends.
    fn read_body(&mut self, text: &str, mut at: usize, secrets: &mut Vec<Range<usize>>) -> usize {
        while let Some(gap) = self.gap
            && at < text.len()
        {
            let rest = &text[at..];
            if gap > LONGEST_GAP || rest.starts_with(CLOSING) || rest.starts_with(OPENING) {
                self.gap = None;
                break;
            }
            let run = rest.len() - rest.trim_start_matches(is_base64).len();
            if run >= FULL_LINE || (run > 1 && is_last_line(&text[..at], &rest[run..])) {
                secrets.push(at..at + run);
            }
            let skipped = if run > 0 { run } else { separator_length(rest) };
            self.gap = Some(if run >= FULL_LINE { 0 } else { gap + skipped });
            at += skipped;
        }
        at
    }
}

/// Where the text after the next private key's header begins.
fn next_body(text: &str, from: usize) -> Option<usize> {
    // Hardly any text has one, and to learn that needs no set-up.
    let from = from + crate::base::text::find(&text[from..], OPENING)?;
    text[from..].match_indices(OPENING).find_map(|(at, _)| {
        let label_start = from + at + OPENING.len();
        let (label, _) =
            text[label_start..text.floor_char_boundary(label_start + LONGEST_LABEL)].split_once("-----")?;
        label.contains("PRIVATE KEY").then_some(label_start + label.len() + "-----".len())
    })
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

/// The `n` of an escaped line break is no base64.
fn separator_length(text: &str) -> usize {
    if text.starts_with("\\n") { 2 } else { text.ceil_char_boundary(1) }
}

/// Whether a short run of base64 has a line to itself, or comes just before the closing line.
fn is_last_line(before: &str, after: &str) -> bool {
    let lead = before.trim_end_matches(|c: char| c != '\n' && !c.is_alphabetic());
    let is_alone = (lead.is_empty() || lead.ends_with('\n')) && after.starts_with(['\n', '\r']);
    is_alone || after.trim_start_matches("\\n").trim_start().starts_with(CLOSING)
}

#[cfg(test)]
mod tests {
    use super::super::mask;
    use super::*;

    #[test]
    fn the_body_is_masked_behind_any_prefix() {
        let (full, label) = ("Ab3+".repeat(16), "RSA PRIVATE KEY-----");
        for gap in ["\n", "\r\n", "\\n", " ", "\n    ", "\n  12→"] {
            let key = format!("{OPENING}{label}{gap}{full}{gap}{full}{gap}Zz9={gap}{CLOSING}{label}\n{full}");
            assert_eq!(mask(&key), format!("{OPENING}{label}{gap}***{gap}***{gap}***{gap}{CLOSING}{label}\n{full}"));
        }
    }

    #[test]
    fn a_quoted_header_and_a_certificate_hide_nothing() {
        let quoted = format!("E  assert '{OPENING}PRIVATE KEY-----' in text\n1 failed, 3 passed\n");
        let certificate = format!("{OPENING}CERTIFICATE-----\n{}\n", "Ab3+".repeat(16));
        for text in [quoted, certificate] {
            assert_eq!(mask(&text), text);
        }
    }
}
