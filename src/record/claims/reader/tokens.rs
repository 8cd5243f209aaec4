//! A sentence as classified tokens. Inline code and quotations are one token each, so their words assert nothing.

use super::classes::*;
use super::lexicon::{LEXICON, class_by_ending, is_decoration};
use super::tools;
use super::units::{first_unit, is_unspaced};
use crate::base::assets::regex;
use crate::base::text::places_marked;
use std::ops::Range;

/// A quotation mark with no partner this near opens nothing.
pub const MAX_QUOTATION_BYTES: usize = 400;
/// Longer than any count of tests, with its commas.
const MAX_NUMBER_BYTES: usize = 12;
const USUAL_TOKEN_BYTES: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Token {
    pub classes: Classes,
    pub span: Range<usize>,
    pub number: Option<u32>,
    /// The total of a ratio.
    pub out_of: Option<u32>,
}

impl Token {
    fn new(span: Range<usize>, classes: Classes) -> Self {
        Self { classes, span, ..Self::default() }
    }

    pub fn is(&self, classes: Classes) -> bool {
        self.classes.intersects(classes)
    }
}

pub struct Tokens {
    /// The first and the last are `EDGE`s.
    pub list: Vec<Token>,
    /// A sign was passed over whose meaning we don't know.
    pub has_unknown_sign: bool,
}

pub fn tokens(sentence: &str) -> Tokens {
    let lower = lower_case(sentence);
    let mut scanner = Scanner { sentence, lower: &lower, at: 0, tagged: Vec::new() };
    let list = Vec::with_capacity(sentence.len().div_ceil(USUAL_TOKEN_BYTES) + 2);
    let mut tokens = Tokens { list, has_unknown_sign: false };
    tokens.list.push(Token::new(0..0, EDGE));
    while let Some(token) = scanner.next_token() {
        if token.classes.is_empty() {
            tokens.has_unknown_sign |= !sentence[token.span].chars().all(is_decoration);
        } else {
            append(&mut tokens.list, token);
        }
    }
    tokens.list.push(Token::new(sentence.len()..sentence.len(), EDGE));
    for (span, tags) in scanner.tagged {
        add_tags(&mut tokens.list, span, tags);
    }
    tokens
}

fn lower_case(sentence: &str) -> String {
    let mut lower = sentence.to_ascii_lowercase();
    for (at, capital) in wide_characters(sentence).filter(|(_, c)| !is_unspaced(*c) && !c.is_lowercase()) {
        let small = lower_case_of_same_length(capital);
        if small != capital {
            lower.replace_range(at..at + capital.len_utf8(), small.encode_utf8(&mut [0; char::MAX_LEN_UTF8]));
        }
    }
    lower
}

/// Those outside ASCII, with their places.
fn wide_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    places_marked(text, |block| block.within(0xc0..=0xff)).filter_map(|at| Some((at, text[at..].chars().next()?)))
}

/// So that a place in the lower-case text is the same place in the sentence.
fn lower_case_of_same_length(c: char) -> char {
    c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c)
}

/// Unknown characters of an unspaced script make one word, as far as they run.
fn append(tokens: &mut Vec<Token>, token: Token) {
    let is_unknown = |token: &Token| token.classes == WORD | UNSPACED;
    match tokens.last_mut() {
        Some(last) if is_unknown(last) && is_unknown(&token) && last.span.end == token.span.start => {
            last.span.end = token.span.end;
        }
        _ => tokens.push(token),
    }
}

fn add_tags(tokens: &mut [Token], span: Range<usize>, tags: Classes) {
    let first = tokens.partition_point(|token| token.span.end <= span.start);
    for token in tokens[first..].iter_mut().take_while(|token| token.span.start < span.end) {
        // "Test" in "test suite" is not the word that the tag is for.
        let is_part_of_phrase = token.span.end > span.end && !token.is(UNSPACED);
        if !is_part_of_phrase {
            token.classes |= tags;
        }
    }
}

struct Scanner<'a> {
    sentence: &'a str,
    lower: &'a str,
    at: usize,
    tagged: Vec<(Range<usize>, Classes)>,
}

impl<'a> Scanner<'a> {
    fn next_token(&mut self) -> Option<Token> {
        let first = self.skip_spaces()?;
        let token = match first {
            'a'..='z' => None,
            '0'..='9' => self.number(),
            '-' => self.flag(),
            _ => self.enclosed(first),
        };
        let token = token.unwrap_or_else(|| self.word(first));
        self.at = token.span.end;
        Some(token)
    }

    /// Gives the character that follows them.
    fn skip_spaces(&mut self) -> Option<char> {
        for c in self.rest().chars() {
            if !c.is_whitespace() {
                return Some(c);
            }
            self.at += c.len_utf8();
        }
        None
    }

    fn rest(&self) -> &'a str {
        &self.lower[self.at..]
    }

    fn token(&self, length: usize, classes: Classes) -> Token {
        Token::new(self.at..self.at + length, classes)
    }

    fn follows_space(&self) -> bool {
        self.at == 0 || self.lower[..self.at].ends_with([' ', '('])
    }

    /// Inline code or a quotation.
    fn enclosed(&self, opener: char) -> Option<Token> {
        let closer = match opener {
            '`' | '"' => opener,
            '\'' if self.follows_space() => opener,
            '“' => '”',
            '「' => '」',
            '«' => '»',
            _ => return None,
        };
        let near = &self.rest()[opener.len_utf8()..self.rest().floor_char_boundary(MAX_QUOTATION_BYTES)];
        let mut token = self.token(opener.len_utf8() + near.find(closer)? + closer.len_utf8(), QUOTE);
        if opener == '`' {
            token.classes = CODE | tools::subject_of_code(self.sentence[token.span.clone()].trim_matches('`'));
        }
        Some(token)
    }

    /// `--force`, outside backticks.
    fn flag(&self) -> Option<Token> {
        let name = self.rest().strip_prefix("--").filter(|name| name.starts_with(char::is_alphabetic))?;
        self.follows_space().then(|| self.token("--".len() + first_unit(name).len(), CODE))
    }

    /// `48`, `1,232`, `24/24`, `389+` or `99.5%`.
    fn number(&self) -> Option<Token> {
        let (number, mut rest) = leading_number(self.rest())?;
        let mut token = Token { number: Some(number), ..self.token(0, NUMBER) };
        token.classes.set(NONE, number == 0);
        if let Some((total, after)) = rest.strip_prefix('/').and_then(leading_number) {
            // "5/7 pass" says that two did not.
            token.classes |= RATIO | if total == number { GOOD } else { BAD | STILL };
            (token.out_of, rest) = (Some(total), after);
        }
        let last_digit = self.lower.len() - rest.len() - 1;
        if rest.starts_with('%') || first_unit(&self.lower[last_digit..]).len() > 1 {
            return None;
        }
        if let Some(after) = rest.strip_prefix('+') {
            token.classes |= ROUGHLY;
            rest = after;
        }
        token.span.end = self.lower.len() - rest.len();
        Some(token)
    }

    fn word(&mut self, first: char) -> Token {
        let (rest, unit) = (self.rest(), first_unit(self.rest()));
        let mut longest_with_role = None;
        for phrase in LEXICON.opening_with(unit, rest) {
            if !phrase.tags.is_empty() {
                self.tagged.push((self.at..self.at + phrase.text.len(), phrase.tags));
            }
            if longest_with_role.is_none() && !phrase.roles.is_empty() {
                longest_with_role = Some((phrase.text, phrase.roles));
            }
        }
        let (text, roles) = longest_with_role.unwrap_or_else(|| (unit, self.class_by_shape(first, unit)));
        let mut token = self.token(text.len(), roles);
        if roles.is_empty() {
            return token;
        }
        token.classes |= class_by_ending(text);
        token.classes.set(UNSPACED, is_unspaced(first));
        token.classes.set(MARK, !first.is_alphanumeric());
        token.classes.set(PERCENT, first.is_ascii_digit() && rest[unit.len()..].starts_with('%'));
        token
    }

    fn class_by_shape(&self, first: char, unit: &str) -> Classes {
        match first {
            ',' | '，' => COMMA,
            ';' | '；' => BUT | SO,
            ':' | '：' => DASH | COLON,
            '|' | '—' | '–' | '→' | '=' => DASH,
            '-' if self.follows_space() => DASH,
            '(' | '（' | '[' => OPEN,
            ')' | '）' | ']' => CLOSE,
            _ if !first.is_alphanumeric() => Classes::empty(),
            _ if first.is_ascii_digit() && is_duration(unit) => WORD | DURATION,
            _ if tools::names_a_test(unit) => WORD | ONE_TEST,
            _ => WORD,
        }
    }
}

/// `0.4s`, `812ms`, `1m23s`.
fn is_duration(word: &str) -> bool {
    word.ends_with('s') && regex!(r"^(\d+m)?[\d.]+m?s$").is_match(word)
}

/// The number that opens `text`, which may have commas between its thousands, and the text after it.
fn leading_number(text: &str) -> Option<(u32, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = Some(digits(text)).filter(|&length| length > 0)?;
    while length < MAX_NUMBER_BYTES && text[length..].strip_prefix(',').is_some_and(|group| digits(group) == 3) {
        length += ",000".len();
    }
    let (written, rest) = text.split_at(length);
    let mut digits = written.chars().filter_map(|c| c.to_digit(10));
    Some((digits.try_fold(0u32, |number, digit| number.checked_mul(10)?.checked_add(digit))?, rest))
}
