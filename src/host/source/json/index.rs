//! Checks a JSON text's grammar and notes where each value is, without looking inside strings.

use super::{Damage, Json};
use std::ops::Range;

const MAX_NESTING: usize = 10_000;
/// An outline steps over the records in a document, so that one which is too deep costs only itself.
const MAX_OUTLINE_NESTING: usize = 1_000_000;
/// A node takes ten times the bytes of `0,`, so a record's size alone does not bound memory.
pub const MAX_VALUES: usize = 1_000_000;
pub const MAX_RECORD_BYTES: usize = 100 << 20;

/// A value. Nodes are in the order of the text, so those inside a value follow its own.
#[derive(Clone, Copy)]
pub struct Node {
    /// Where its key is, without the quotes, if it is a field.
    key: [u32; 2],
    start: u32,
    end: u32,
    size: u32,
}

impl Node {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn key_span(&self) -> Range<usize> {
        self.key[0] as usize..self.key[1] as usize
    }

    /// How many nodes the value has, with this one.
    pub fn size(&self) -> usize {
        self.size as usize
    }
}

/// A list or an object that has not been closed yet.
#[derive(Clone, Copy)]
struct Open {
    node: u32,
    closer: u8,
}

/// Parses texts one after another in the same memory.
#[derive(Default)]
pub struct Parser {
    nodes: Vec<Node>,
    open: Vec<Open>,
}

impl Parser {
    pub fn parse<'a>(&'a mut self, record: &'a str) -> Result<Json<'a>, Damage> {
        if record.len() > MAX_RECORD_BYTES {
            return Err(Damage::TooLarge);
        }
        self.index(record, MAX_NESTING, MAX_NESTING)
    }

    /// Indexes only the first `levels` below the top. A value on the last of them seems empty, but has its span.
    pub fn outline<'a>(&'a mut self, document: &'a str, levels: usize) -> Result<Json<'a>, Damage> {
        u32::try_from(document.len()).map_err(|_| Damage::TooLarge)?;
        self.index(document, levels, MAX_OUTLINE_NESTING)
    }

    fn index<'a>(&'a mut self, source: &'a str, levels: usize, max_nesting: usize) -> Result<Json<'a>, Damage> {
        self.nodes.clear();
        self.open.clear();
        let (nodes, open) = (std::mem::take(&mut self.nodes), std::mem::take(&mut self.open));
        let mut scanner = Scanner { bytes: source.as_bytes(), at: 0, key: [0; 2], levels, max_nesting, nodes, open };
        let outcome = scanner.scan();
        (self.nodes, self.open) = (scanner.nodes, scanner.open);
        outcome.map(|()| Json { source, nodes: &self.nodes })
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The latest key.
    key: [u32; 2],
    levels: usize,
    max_nesting: usize,
    nodes: Vec<Node>,
    open: Vec<Open>,
}

impl Scanner<'_> {
    /// Each round reads one value, or the opening of one. There is no recursion, so depth can't overflow the stack.
    #[inline(always)]
    fn scan(&mut self) -> Result<(), Damage> {
        loop {
            let is_value_due = match self.peek() {
                Some(b'"') => {
                    self.take_until(self.closing_quote()? + 1);
                    false
                }
                Some(b'{') => self.begin(b'}')?,
                Some(b'[') => self.begin(b']')?,
                _ => self.number_or_literal().map(|()| false)?,
            };
            if !is_value_due && !self.advance_to_next_value()? {
                return self.peek().map_or(Ok(()), |_| Err(Damage::NotJson));
            }
            if self.open.last().is_some_and(|open| open.closer == b'}') {
                self.key()?;
            }
        }
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.bytes.get(self.at)?;
            if byte > b' ' || !byte.is_ascii_whitespace() {
                return Some(byte);
            }
            std::hint::cold_path();
            self.at += 1;
        }
    }

    /// Moves to `end`, and notes what lies before it as one node.
    #[inline(always)]
    fn take_until(&mut self, end: usize) {
        if self.open.len() <= self.levels {
            self.nodes.push(Node { key: self.key, start: self.at as u32, end: end as u32, size: 1 });
        }
        self.at = end;
    }

    /// Opens a list or an object, and tells whether it holds anything.
    #[inline(always)]
    fn begin(&mut self, closer: u8) -> Result<bool, Damage> {
        if self.open.len() >= self.max_nesting {
            return Err(Damage::TooDeep);
        }
        let node = self.nodes.len() as u32;
        self.take_until(self.at + 1);
        self.open.push(Open { node, closer });
        Ok(self.peek() != Some(closer))
    }

    /// Passes closing brackets and then a comma. False when the outermost value has ended.
    #[inline(always)]
    fn advance_to_next_value(&mut self) -> Result<bool, Damage> {
        if self.nodes.len() > MAX_VALUES {
            return Err(Damage::TooWide);
        }
        while let Some(&open) = self.open.last() {
            let byte = self.peek().ok_or(Damage::NotJson)?;
            self.at += 1;
            if byte == b',' {
                return Ok(true);
            }
            if byte != open.closer {
                return Err(Damage::NotJson);
            }
            self.open.pop();
            let size = self.nodes.len() as u32 - open.node;
            // Below an outline's last level, there is no node to complete.
            if let Some(node) = self.nodes.get_mut(open.node as usize) {
                (node.end, node.size) = (self.at as u32, size);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn key(&mut self) -> Result<(), Damage> {
        if self.peek() != Some(b'"') {
            return Err(Damage::NotJson);
        }
        let end = self.closing_quote()?;
        self.key = [self.at as u32 + 1, end as u32];
        self.at = end + 1;
        if self.peek() != Some(b':') {
            return Err(Damage::NotJson);
        }
        self.at += 1;
        Ok(())
    }

    /// The end of the string that opens here.
    #[inline(always)]
    fn closing_quote(&self) -> Result<usize, Damage> {
        let mut quote = self.at;
        loop {
            quote = find(b'"', self.bytes, quote + 1).ok_or(Damage::NotJson)?;
            if self.bytes[quote - 1] != b'\\' {
                return Ok(quote);
            }
            let backslashes = self.bytes[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count();
            if backslashes % 2 == 0 {
                return Ok(quote);
            }
        }
    }

    #[inline(always)]
    fn number_or_literal(&mut self) -> Result<(), Damage> {
        let rest = &self.bytes[self.at..];
        let is_in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let length = match rest {
            [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            [b'0'..=b'9' | b'-', ..] => rest.iter().take_while(is_in_number).count(),
            _ => return Err(Damage::NotJson),
        };
        self.take_until(self.at + length);
        Ok(())
    }
}

/// The first `wanted` at or after `from`. It is mostly near, where a call to `memchr` costs more than the search.
#[inline(always)]
pub fn find(wanted: u8, bytes: &[u8], mut from: usize) -> Option<usize> {
    const LANES: usize = 16;
    const CHUNKS_TRIED: usize = 6;
    for _ in 0..CHUNKS_TRIED {
        let Some(chunk) = bytes.get(from..from + LANES).and_then(<[u8]>::first_chunk::<LANES>) else { break };
        // This compiles to one vector comparison.
        let mut lanes = [0; LANES];
        for lane in 0..LANES {
            lanes[lane] = if chunk[lane] == wanted { u8::MAX } else { 0 };
        }
        let matches = u128::from_le_bytes(lanes);
        if matches != 0 {
            return Some(from + matches.trailing_zeros() as usize / 8);
        }
        from += LANES;
    }
    Some(from + memchr::memchr(wanted, &bytes[from..])?)
}
