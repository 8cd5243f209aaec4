//! Edits that a formatter could have made, or that touch only comments.

use crate::base::{paths, text};
use crate::record::timeline::{Delta, Edit, Replacement};

pub fn is_cosmetic(edit: &Edit) -> bool {
    let Delta::Replace(swaps) = &edit.delta else { return false };
    match paths::extension(&edit.path) {
        // Line breaks and indentation carry meaning here.
        "py" | "rb" | "ex" | "exs" => {
            swaps.iter().map(from_first_difference).all(|(old, new)| code_lines(old, "#").eq(code_lines(new, "#")))
        }
        "js" | "jsx" | "mjs" | "ts" | "tsx" | "rs" | "go" | "java" | "kt" | "cs" | "swift" | "php" | "dart" => {
            swaps.iter().map(from_first_difference).all(|(old, new)| squeezed(old).eq(squeezed(new)))
        }
        _ => false,
    }
}

/// The old and the new text, without the lines that they open with alike.
fn from_first_difference(swap: &Replacement) -> (&str, &str) {
    let pairs = text::whole_lines(&swap.old).zip(text::whole_lines(&swap.new));
    let shared: usize = pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum();
    (&swap.old[shared..], &swap.new[shared..])
}

/// A doc comment can hold a test, and a directive is no comment.
fn code_lines<'a>(text: &'a str, comment: &'a str) -> impl Iterator<Item = &'a str> {
    let without_comment = move |line: &'a str| match text::split_once(line, comment) {
        Some((code, rest))
            if has_closed_strings(code)
                && !code.ends_with(|c: char| c != ' ' && c != '\t')
                && !rest.starts_with(['/', '!', '{'])
                && !rest.starts_with("go:")
                && !rest.contains('@') =>
        {
            code
        }
        _ => line,
    };
    text::lines(text).map(without_comment).map(str::trim_end).filter(|line| !line.is_empty())
}

/// With escapes or two kinds of quote, counting can't tell.
fn has_closed_strings(code: &str) -> bool {
    let counts = ['"', '\'', '`'].map(|quote| code.matches(quote).count());
    let quotes: usize = counts.iter().sum();
    quotes == 0 || (quotes.is_multiple_of(2) && counts.contains(&quotes) && !code.contains('\\'))
}

/// The words, marks and strings of some code, without trailing commas.
fn squeezed(text: &str) -> impl Iterator<Item = &str> {
    let mut tokens = code_lines(text, "//").flat_map(tokens).peekable();
    std::iter::from_fn(move || {
        let token = tokens.next()?;
        if token == "," { tokens.next_if(|next| matches!(*next, ")" | "]" | "}")).or(Some(token)) } else { Some(token) }
    })
}

fn tokens(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_ascii_start().trim_start();
        let length = match line.chars().next()? {
            quote @ ('"' | '\'' | '`') => line[1..].find(quote).map_or(line.len(), |inside| inside + 2),
            first if first.is_alphanumeric() => line.find(|c: char| !c.is_alphanumeric()).unwrap_or(line.len()),
            first => first.len_utf8(),
        };
        let token;
        (token, line) = line.split_at(length);
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::timeline::Replacement;

    fn cosmetic(path: &str, old: &str, new: &str) -> bool {
        let swap = Replacement { old: old.into(), new: new.into(), ..Replacement::default() };
        is_cosmetic(&Edit { path: path.into(), delta: Delta::Replace(vec![swap]), before: None })
    }

    #[test]
    fn layout_and_comments_are_cosmetic_and_nothing_else_is() {
        assert!(cosmetic("a.ts", "f(\n  a,\n  b,\n);", "f(a, b); // why"));
        assert!(!cosmetic("a.ts", "f('a b')", "f('a  b')"));
        assert!(!cosmetic("a.go", "f(a)", "// f(a)"));
        assert!(cosmetic("a.go", r#"f("a") // why"#, r#"f("a")"#));
        assert!(!cosmetic("a.go", r#"f("a // b")"#, r#"f("a // c")"#));
        assert!(cosmetic("a.py", "x = 1", "# why\nx = 1"));
        assert!(!cosmetic("a.py", "if a:\n    f()\n    g()", "if a:\n    f()\ng()"));
    }
}
