//! A command's words, with the name of its program worked out once.

use std::ops::{Deref, Range};

/// The program and its arguments.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Words {
    all: Vec<String>,
    /// Where the program's name is in the first word.
    program: Range<usize>,
}

impl Words {
    pub fn one(word: &str) -> Self {
        vec![word.to_owned()].into()
    }

    /// Empty if there are no words.
    #[inline]
    pub fn program(&self) -> &str {
        self.all.first().map_or("", |first| &first[self.program.clone()])
    }
}

impl From<Vec<String>> for Words {
    fn from(all: Vec<String>) -> Self {
        Self { program: all.first().map_or(0..0, |first| place_of_name(first)), all }
    }
}

impl Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

impl<const COUNT: usize> PartialEq<[&str; COUNT]> for Words {
    fn eq(&self, other: &[&str; COUNT]) -> bool {
        self.all == other
    }
}

/// Borrowed words that start a program.
#[derive(Clone, Copy)]
pub struct Invoked<'a> {
    /// The program's own is the first.
    pub words: &'a [String],
    pub program: &'a str,
    pub(super) sign: u128,
}

impl<'a> Invoked<'a> {
    #[inline]
    fn new(words: &'a [String], program: &'a str) -> Self {
        Self { words, program, sign: sign_of(program) }
    }
}

impl<'a> From<&'a Words> for Invoked<'a> {
    #[inline]
    fn from(words: &'a Words) -> Self {
        Self::new(words, words.program())
    }
}

impl<'a> From<&'a [String]> for Invoked<'a> {
    fn from(words: &'a [String]) -> Self {
        Self::new(words, words.first().map_or("", |first| program_name(first)))
    }
}

impl<'a> From<&'a Vec<String>> for Invoked<'a> {
    fn from(words: &'a Vec<String>) -> Self {
        words.as_slice().into()
    }
}

/// One bit, which few names share.
#[inline]
pub(super) fn sign_of(program: &str) -> u128 {
    const SPREAD: usize = 27;
    let initial = usize::from(program.bytes().next().unwrap_or_default());
    1 << ((initial + SPREAD * program.len()) % u128::BITS as usize)
}

/// `/usr/bin/python3.12` is `python3`, and `jest@29` is `jest`.
pub fn program_name(word: &str) -> &str {
    &word[place_of_name(word)]
}

fn place_of_name(word: &str) -> Range<usize> {
    if !word.bytes().any(|byte| matches!(byte, b'/' | b'\\' | b'@' | b'.')) {
        return 0..word.len();
    }
    let file = crate::base::paths::name(word);
    let start = word.trim_end_matches(['/', '\\']).len().saturating_sub(file.len());
    let name = &file[..memchr::memchr(b'@', file.as_bytes()).unwrap_or(file.len())];
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
    start..start + if name.starts_with("python3.") { "python3".len() } else { name.len() }
}
