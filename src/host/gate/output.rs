//! A command's output on its way in: whole lines are cleaned and masked, and only then cut.

use super::Spec;
use crate::base::text::{MASK, clean, is_secret_name, mask};

/// How much of the output a receipt keeps.
const TAIL_BYTES: usize = 64 << 10;
/// Of a longer line, only the end is kept.
const LINE_BYTES: usize = 1 << 20;
/// Longer than any credential, so that dropping this much drops what is left of one that was cut in two.
const SECRET_BYTES: usize = 16 << 10;
/// A shorter value, such as `1` or `true`, is a switch, and masking it would spoil the output.
const SHORTEST_SECRET: usize = 6;

/// The values of the secret-looking variables that a command can see, longest first.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(spec: &Spec) -> Self {
        let inherited = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        let mut values = Vec::new();
        for (_, value) in inherited.chain(spec.env.clone()).filter(|(name, _)| is_secret_name(name)) {
            values.extend(value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET).map(str::to_owned));
        }
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn hide_values(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, value| text.replace(value, MASK))
    }

    pub fn hide(&self, text: &str) -> String {
        mask(&self.hide_values(&clean(text))).into_owned()
    }
}

pub struct Collector<'a> {
    secrets: Secrets,
    live: &'a mut dyn FnMut(&str),
    unfinished: Vec<u8>,
    line_was_cut: bool,
    /// A private key spans lines, which can arrive one by one.
    in_private_key: bool,
    tail: String,
    is_cut: bool,
}

impl<'a> Collector<'a> {
    pub fn new(spec: &Spec, live: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            secrets: Secrets::of(spec),
            live,
            unfinished: Vec::new(),
            line_was_cut: false,
            in_private_key: false,
            tail: String::new(),
            is_cut: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |newline| newline + 1));
        if !lines.is_empty() {
            self.unfinished.extend(lines);
            self.pass_on();
        }
        self.unfinished.extend(rest);
        if self.unfinished.len() > 2 * LINE_BYTES {
            self.unfinished.drain(..LINE_BYTES);
            self.line_was_cut = true;
        }
    }

    fn pass_on(&mut self) {
        const KEY_OPENING: &str = "-----BEGIN PRIVATE KEY-----";
        let bytes = std::mem::take(&mut self.unfinished);
        let opening = if self.in_private_key { KEY_OPENING } else { "" };
        let raw = format!("{opening}{}", String::from_utf8_lossy(&bytes));
        self.in_private_key = raw.rsplit_once("-----BEGIN ").is_some_and(|(_, rest)| {
            rest.lines().next().is_some_and(|line| line.contains("PRIVATE KEY-----")) && !rest.contains("-----END ")
        });
        let masked = self.secrets.hide(&raw);
        let mut text = masked.strip_prefix(opening).unwrap_or(&masked);
        if std::mem::take(&mut self.line_was_cut) {
            text = &text[text.ceil_char_boundary(SECRET_BYTES)..];
            self.is_cut = true;
        }
        (self.live)(text);
        self.tail.push_str(text);
        if self.tail.len() > TAIL_BYTES {
            let start = self.tail.ceil_char_boundary(self.tail.len() - TAIL_BYTES);
            let next_line = self.tail[start..].trim_end().find('\n').map_or(0, |newline| newline + 1);
            self.tail.drain(..start + next_line);
            self.is_cut = true;
        }
    }

    /// The tail, and whether anything before it was dropped.
    pub fn finish(mut self) -> (String, bool) {
        if !self.unfinished.is_empty() {
            self.push(b"\n");
        }
        (self.tail, self.is_cut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_however_the_output_is_split() {
        let spec = Spec { env: [("MY_TOKEN".into(), "opensesame".into())].into(), ..Spec::default() };
        let output =
            "a opensesame b\n-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nQEFAAS\n-----END RSA PRIVATE KEY-----\nend";
        for size in 1..output.len() {
            let mut seen = String::new();
            let mut live = |text: &str| seen.push_str(text);
            let mut collector = Collector::new(&spec, &mut live);
            output.as_bytes().chunks(size).for_each(|chunk| collector.push(chunk));
            let (tail, _) = collector.finish();
            assert_eq!(seen, tail);
            assert!(tail.starts_with("a *** b\n") && tail.ends_with("\nend\n"), "{tail}");
            assert!(!tail.contains("MIIE") && !tail.contains("QEFA"), "{tail}");
        }
    }
}
