//! How a list of patterns in a data file is read. The build script shares this file.

use regex_syntax::hir::Hir;
use std::hash::{DefaultHasher, Hash, Hasher};

/// UTF-8 never holds this byte.
pub const PIECE_SEPARATOR: u8 = 0xff;

/// All begin with `^`, so only the first few bytes of each line need be looked at.
pub fn start_lines(sources: &[String]) -> bool {
    sources.iter().all(|source| source.starts_with('^'))
}

/// One pattern that matches what any of them does. Classes are ASCII, which matches far faster than Unicode.
pub fn parse(sources: &[String]) -> Result<Hir, Box<regex_syntax::Error>> {
    let alternatives: Vec<_> = sources.iter().map(|source| format!("(?:{source})")).collect();
    let source = format!("{}(?:{})", if start_lines(sources) { r"\A" } else { "" }, alternatives.join("|"));
    let mut parser = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).multi_line(true).build();
    Ok(parser.parse(&source)?)
}

/// Names a list, alike on the machine that builds and on the one that runs.
pub fn key(sources: &[String]) -> u64 {
    let mut hasher = DefaultHasher::new();
    sources.iter().for_each(|source| source.hash(&mut hasher));
    hasher.finish()
}
