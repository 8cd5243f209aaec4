//! Checks a JSON text's grammar and notes where each value is, without looking inside strings.

use super::{Damage, Json};
use crate::base::text::places_of;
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
    outer: Within,
}

/// What holds a value, by the byte that closes it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Within {
    Nothing,
    List = b']',
    Object = b'}',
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
        self.scan(source, levels, max_nesting)?;
        Ok(Json { source, nodes: &self.nodes })
    }

    /// Each round reads one value, or the opening of one. There is no recursion, so depth can't overflow the stack.
    #[inline(always)]
    fn scan(&mut self, source: &str, levels: usize, max_nesting: usize) -> Result<(), Damage> {
        let mut reader = Reader { bytes: source.as_bytes(), at: 0, quotes: places_of(source, [b'"']) };
        let (mut within, mut key) = (Within::Nothing, [0; 2]);
        loop {
            if within == Within::Object {
                key = reader.key()?;
            }
            let first = reader.peek()?;
            let start = reader.at as u32;
            let opened = match first {
                b'"' => reader.string().map(|()| None)?,
                b'{' => Some(Within::Object),
                b'[' => Some(Within::List),
                _ => reader.number_or_literal().map(|()| None)?,
            };
            let node = self.nodes.len();
            if node >= MAX_VALUES {
                return Err(Damage::TooWide);
            }
            if self.open.len() <= levels {
                self.nodes.push(Node { key, start, end: reader.at as u32, size: 1 });
            }
            if let Some(opened) = opened {
                if self.open.len() >= max_nesting {
                    return Err(Damage::TooDeep);
                }
                self.open.push(Open { node: node as u32, outer: within });
                within = opened;
                reader.at += 1;
                if reader.peek()? != within as u8 {
                    continue;
                }
            }
            loop {
                if within == Within::Nothing {
                    return if reader.peek().is_ok() { Err(Damage::NotJson) } else { Ok(()) };
                }
                if reader.eat(b',') {
                    break;
                }
                reader.expect(within as u8)?;
                within = self.close(reader.at);
            }
        }
    }

    /// Completes the innermost list or object, and gives what holds it.
    #[inline(always)]
    fn close(&mut self, end: usize) -> Within {
        let Some(Open { node, outer }) = self.open.pop() else { return Within::Nothing };
        let size = self.nodes.len() as u32 - node;
        // Below an outline's last level, there is no node to complete.
        if let Some(node) = self.nodes.get_mut(node as usize) {
            (node.end, node.size) = (end as u32, size);
        }
        outer
    }
}

struct Reader<'a, Quotes> {
    bytes: &'a [u8],
    at: usize,
    /// Where each `"` from `at` on stands.
    quotes: Quotes,
}

impl<Quotes: Iterator<Item = usize>> Reader<'_, Quotes> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8, Damage> {
        loop {
            let byte = *self.bytes.get(self.at).ok_or(Damage::NotJson)?;
            if byte > b' ' || !byte.is_ascii_whitespace() {
                return Ok(byte);
            }
            std::hint::cold_path();
            self.at += 1;
        }
    }

    #[inline(always)]
    fn is_at(&mut self, wanted: u8) -> bool {
        self.bytes.get(self.at) == Some(&wanted) || self.peek() == Ok(wanted)
    }

    #[inline(always)]
    fn eat(&mut self, wanted: u8) -> bool {
        if !self.is_at(wanted) {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Result<(), Damage> {
        if self.eat(wanted) { Ok(()) } else { Err(Damage::NotJson) }
    }

    /// Passes a key and its colon, and gives the key's span without the quotes.
    #[inline(always)]
    fn key(&mut self) -> Result<[u32; 2], Damage> {
        self.expect(b'"')?;
        let start = self.at as u32;
        self.string()?;
        let end = self.at as u32 - 1;
        self.expect(b':')?;
        Ok([start, end])
    }

    /// Passes the string that the next quote opens.
    #[inline(always)]
    fn string(&mut self) -> Result<(), Damage> {
        self.quotes.next();
        loop {
            let quote = self.quotes.next().ok_or(Damage::NotJson)?;
            if !is_escaped(self.bytes, quote) {
                self.at = quote + 1;
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn number_or_literal(&mut self) -> Result<(), Damage> {
        let rest = &self.bytes[self.at..];
        let is_in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        self.at += match rest {
            [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            [b'0'..=b'9' | b'-', ..] => rest.iter().take_while(is_in_number).count(),
            _ => return Err(Damage::NotJson),
        };
        Ok(())
    }
}

/// An odd number of backslashes stands before the byte at `at`.
#[inline(always)]
fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[at - 1] == b'\\' && bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
