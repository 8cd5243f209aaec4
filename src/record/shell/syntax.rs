//! The part of shell grammar that agents use. Anything else fails to parse, and the whole line is opaque.

use super::words::{Scanner, Word};

const MAX_DEPTH: usize = 24;

/// How a command is tied to the one before it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

#[derive(Debug, Default)]
pub struct Node {
    pub join: Join,
    pub body: Body,
    pub redirects: Vec<Redirect>,
    pub background: bool,
    pub negated: bool,
    /// Where it stands in the line, without its redirections.
    pub span: std::ops::Range<usize>,
}

#[derive(Debug)]
pub enum Body {
    Words(Vec<Word>),
    Group {
        nodes: Vec<Node>,
        subshell: bool,
    },
    /// `if`, `for` or `while`: the parts ran an unknown number of times.
    Branch {
        nodes: Vec<Node>,
        repeats: bool,
    },
}

impl Default for Body {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Redirect {
    Output {
        stdout: bool,
        stderr: bool,
        append: bool,
        target: String,
    },
    MergeStderr,
    /// An index into `Parsed::inputs`.
    Input(usize),
    Other,
}

pub struct Parsed {
    pub nodes: Vec<Node>,
    /// Heredocs and here-strings.
    pub inputs: Vec<String>,
}

pub fn parse(line: &str, powershell: bool) -> Option<Parsed> {
    let mut scanner = Scanner::new(line, powershell);
    let nodes = list(&mut scanner, "", 0)?;
    Some(Parsed { nodes, inputs: scanner.inputs })
}

/// Commands up to `closer`, which is consumed. An empty closer is the end of the line.
pub(super) fn list(scanner: &mut Scanner, closer: &str, depth: usize) -> Option<Vec<Node>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut nodes: Vec<Node> = Vec::new();
    let mut join = Join::Then;
    loop {
        scanner.skip_blank_lines();
        if scanner.at_end() {
            return (closer.is_empty() && join == Join::Then).then_some(nodes);
        }
        if !closer.is_empty() && scanner.eat_keyword(closer) {
            return Some(nodes);
        }
        if matches!(closer, "fi" | "done")
            && ["then", "elif", "else", "do"].iter().any(|keyword| scanner.eat_keyword(keyword))
        {
            continue;
        }
        nodes.push(Node { join, ..command(scanner, depth)? });
        scanner.skip_spaces();
        join = if scanner.eat("&&") {
            Join::And
        } else if scanner.eat("||") {
            Join::Or
        } else if scanner.eat("|&") {
            nodes.last_mut()?.redirects.push(Redirect::MergeStderr);
            Join::Pipe
        } else if scanner.eat("|") {
            Join::Pipe
        } else if scanner.eat("&") {
            let start = nodes.iter().rposition(|node| node.join == Join::Then)?;
            nodes[start..].iter_mut().for_each(|node| node.background = true);
            Join::Then
        } else {
            scanner.eat(";");
            Join::Then
        };
    }
}

fn command(scanner: &mut Scanner, depth: usize) -> Option<Node> {
    let mut node = Node { negated: scanner.eat_keyword("!"), ..Node::default() };
    scanner.skip_spaces();
    if scanner.rest().starts_with("time (") || (scanner.powershell && scanner.rest().starts_with("& ")) {
        scanner.eat_keyword("time");
        scanner.eat("&");
        scanner.skip_spaces();
    }
    let start = scanner.at;
    node.span = start..start;
    if scanner.eat("(") {
        node.body = Body::Group { nodes: list(scanner, ")", depth + 1)?, subshell: true };
    } else if scanner.eat_keyword("{") {
        node.body = Body::Group { nodes: list(scanner, "}", depth + 1)?, subshell: false };
    } else if scanner.eat_keyword("if") {
        node.body = Body::Branch { nodes: list(scanner, "fi", depth + 1)?, repeats: false };
    } else if scanner.eat_keyword("while") || scanner.eat_keyword("until") {
        node.body = Body::Branch { nodes: list(scanner, "done", depth + 1)?, repeats: true };
    } else if scanner.eat_keyword("for") {
        (depth < MAX_DEPTH).then(|| command(scanner, depth + 1))??;
        scanner.eat(";");
        node.body = Body::Branch { nodes: list(scanner, "done", depth + 1)?, repeats: true };
    } else if ["case", "function", "select", "fi", "done", "}", "then", "do"]
        .iter()
        .any(|keyword| scanner.eat_keyword(keyword))
    {
        return None;
    }
    let in_test = scanner.rest().starts_with("[[ ");
    loop {
        scanner.skip_spaces();
        if in_test && node.span.is_empty() {
            scanner.at += scanner.rest().find("]]")? + 2;
            (node.body, node.span.end) =
                (Body::Words(vec![Word { text: "test".into(), ..Word::default() }]), scanner.at);
        } else if let Some(redirect) = scanner.redirect(depth) {
            node.redirects.push(redirect?);
        } else if scanner.at_command_end() {
            return (scanner.at > start).then_some(node);
        } else if let Body::Words(words) = &mut node.body {
            words.push(scanner.word(depth)?);
            node.span.end = scanner.at;
        } else {
            return None;
        }
    }
}
