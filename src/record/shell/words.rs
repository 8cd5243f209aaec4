//! Words, quotes, substitutions, redirections and heredocs.

use super::syntax::{self, Body, Node, Redirect};
use crate::base::text::{self, places_of};

#[derive(Debug, Default)]
pub struct Word {
    /// With quotes removed. Variables stay as written.
    pub text: String,
    /// It holds a variable or a substitution that the shell would expand.
    pub expands: bool,
    pub substitutions: Vec<Node>,
}

pub struct Scanner<'a> {
    line: &'a str,
    pub at: usize,
    pub powershell: bool,
    pub inputs: Vec<String>,
    /// Heredocs whose text begins at the next line: the input's index and the delimiter.
    awaited: Vec<(usize, String)>,
}

impl<'a> Scanner<'a> {
    pub fn new(line: &'a str, powershell: bool) -> Self {
        Self { line, at: 0, powershell, inputs: Vec::new(), awaited: Vec::new() }
    }

    pub fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn unread_bytes(&self) -> &'a [u8] {
        &self.line.as_bytes()[self.at..]
    }

    fn next_byte(&self) -> Option<u8> {
        self.line.as_bytes().get(self.at).copied()
    }

    pub fn at_end(&self) -> bool {
        self.at == self.line.len()
    }

    pub fn at_command_end(&self) -> bool {
        matches!(self.next_byte(), None | Some(b'\n' | b';' | b'&' | b'|' | b')'))
    }

    #[inline(always)]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.unread_bytes().starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    #[inline(always)]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.next_byte() == keyword.bytes().next() && self.eat_whole_word(keyword)
    }

    fn eat_whole_word(&mut self, keyword: &str) -> bool {
        let ends = |after: &str| {
            keyword == ")" || after.is_empty() || after.starts_with([' ', '\t', '\r', '\n', ';', '&', '|', ')', '>'])
        };
        self.rest().strip_prefix(keyword).is_some_and(ends) && self.eat(keyword)
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    /// The text up to `closer`, which is consumed.
    fn until(&mut self, closer: &str) -> Option<&'a str> {
        let text = &self.rest()[..memchr::memmem::find(self.rest().as_bytes(), closer.as_bytes())?];
        self.at += text.len() + closer.len();
        Some(text)
    }

    pub fn skip_spaces(&mut self) {
        let escape = if self.powershell { b'`' } else { b'\\' };
        loop {
            match self.unread_bytes() {
                [b' ' | b'\t' | b'\r', ..] => self.at += 1,
                [first, b'\n', ..] if *first == escape => self.at += 2,
                _ => break,
            }
        }
        if self.next_byte() == Some(b'#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    pub fn skip_blank_lines(&mut self) {
        self.skip_spaces();
        while self.eat("\n") {
            for (input, delimiter) in std::mem::take(&mut self.awaited) {
                let lines = text::whole_lines(self.rest());
                let length: usize = lines.take_while(|line| text::trim(line) != delimiter).map(str::len).sum();
                self.inputs[input] = self.rest()[..length].to_owned();
                self.at += length;
                self.at += self.rest().find('\n').map_or(self.rest().len(), |newline| newline + 1);
            }
            self.skip_spaces();
        }
    }

    /// Nothing if no redirection stands here; `Some(None)` if one does and is malformed.
    pub fn redirect(&mut self, depth: usize) -> Option<Option<Redirect>> {
        if !matches!(self.unread_bytes(), [b'<' | b'>', ..] | [_, b'<' | b'>', ..]) {
            return None;
        }
        let start = self.at;
        let stream = self.rest().chars().next().filter(|c| matches!(c, '0'..='9' | '&' | '*'));
        self.at += usize::from(stream.is_some());
        let operator = ["<<<", "<<-", "<<", ">>", ">&", "<&", ">|", ">", "<"]
            .into_iter()
            .find(|operator| self.rest().starts_with(operator));
        let Some(operator) = operator.filter(|_| !self.rest()[1..].starts_with('(')) else {
            self.at = start;
            return None;
        };
        self.at += operator.len();
        self.skip_spaces();
        Some(self.word(depth).map(|Word { text: target, .. }| match operator {
            "<<<" | "<<" | "<<-" => {
                if operator != "<<<" {
                    self.awaited.push((self.inputs.len(), target.clone()));
                }
                self.inputs.push(target + "\n");
                Redirect::Input(self.inputs.len() - 1)
            }
            ">&" if stream == Some('2') && target == "1" => Redirect::MergeStderr,
            ">&" | "<&" | "<" => Redirect::Other,
            _ => {
                let (stdout, stderr) =
                    (matches!(stream, None | Some('1' | '&' | '*')), matches!(stream, Some('2' | '&' | '*')));
                Redirect::Output { stdout, stderr, append: operator == ">>", target }
            }
        }))
    }

    pub fn word(&mut self, depth: usize) -> Option<Word> {
        let (start, mut word) = (self.at, Word::default());
        let escape = if self.powershell { '`' } else { '\\' };
        let mut in_quotes = false;
        loop {
            match self.literal_text(in_quotes) {
                literal if word.text.is_empty() => word.text = literal.to_owned(),
                literal => word.text.push_str(literal),
            }
            if !in_quotes && (self.eat("<(") || self.eat(">(")) {
                self.substitution(&mut word, depth)?;
            }
            if !in_quotes
                && (self.at_command_end() || matches!(self.next_byte(), Some(b' ' | b'\t' | b'\r' | b'<' | b'>')))
            {
                return (self.at > start).then_some(word);
            }
            match self.next()? {
                '"' => in_quotes = !in_quotes,
                '\'' if !in_quotes => word.text.push_str(self.until("'")?),
                '@' if self.powershell && !in_quotes && self.eat("'") => {
                    word.text.push_str(self.until("\n'@")?.trim_start())
                }
                '@' if self.powershell && !in_quotes && self.eat("\"") => {
                    word.text.push_str(self.until("\n\"@")?.trim_start())
                }
                c if c == escape => match self.next()? {
                    '\n' => {}
                    next if in_quotes && !matches!(next, '"' | '$' | '`' | '\\') => word.text.extend([c, next]),
                    next => word.text.push(next),
                },
                '`' => {
                    word.text.extend(["`", self.until("`")?, "`"]);
                    word.expands = true;
                }
                '$' => self.dollar(&mut word, in_quotes, depth)?,
                '(' if !in_quotes && word.text.ends_with('=') => word.text.push_str(self.until(")")?),
                '(' if !in_quotes => return None,
                c => word.text.push(c),
            }
        }
    }

    /// Consumes the text up to the next byte that may mean something to the shell.
    fn literal_text(&mut self, in_quotes: bool) -> &'a str {
        let rest = self.rest();
        let end = if in_quotes {
            places_of(rest, *b"\"$`\\").next()
        } else {
            rest.bytes().position(|byte| IS_SPECIAL[usize::from(byte)])
        };
        let literal = &rest[..end.unwrap_or(rest.len())];
        self.at += literal.len();
        literal
    }

    fn dollar(&mut self, word: &mut Word, in_quotes: bool, depth: usize) -> Option<()> {
        if self.eat("((") {
            word.text.extend(["$((", self.until("))")?, "))"]);
        } else if self.eat("(") {
            return self.substitution(word, depth);
        } else if self.eat("{") {
            word.text.extend(["${", self.until("}")?, "}"]);
        } else if !in_quotes && self.eat("'") {
            word.text.push_str(&self.until("'")?.replace("\\n", "\n").replace("\\t", "\t"));
            return Some(());
        } else {
            word.text.push('$');
        }
        word.expands = true;
        Some(())
    }

    fn substitution(&mut self, word: &mut Word, depth: usize) -> Option<()> {
        let nodes = syntax::list(self, ")", depth + 1)?;
        // `$(cat <<EOF … EOF)` is how agents write a commit message.
        if let [Node { body: Body::Words(words), redirects, .. }] = &nodes[..]
            && let ([only], [Redirect::Input(input)]) = (&words[..], &redirects[..])
            && only.text == "cat"
        {
            word.text.push_str(self.inputs[*input].trim_end());
        } else {
            word.text.push_str("$(…)");
            word.substitutions.extend(nodes);
        }
        word.expands = true;
        Some(())
    }
}

/// By byte, whether it means something outside quotes.
const IS_SPECIAL: [bool; 256] = {
    let (mut table, mut special) = ([false; 256], b"\"$`\\ \t\r\n;&|()<>'@".as_slice());
    while let [byte, rest @ ..] = special {
        table[*byte as usize] = true;
        special = rest;
    }
    table
};
