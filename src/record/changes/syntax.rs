//! Syntax trees of whole files, for telling code from comments and strings and for finding where a test ends.

use std::ops::Range;
use tree_sitter::{Language, Parser, Point, Tree};

/// Parsing costs more than all the rest, so a larger file is read by its lines alone.
const MAX_PARSED_BYTES: usize = 512 << 10;
/// Each step to a parent costs a walk from the root, so deeper nesting than this is not followed.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grammar {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Rust,
    Go,
    Ruby,
}

impl Grammar {
    pub fn of(path: &str) -> Option<Self> {
        Some(match crate::base::paths::extension(path) {
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "py" | "pyi" => Self::Python,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "rb" => Self::Ruby,
            _ => return None,
        })
    }

    pub fn language(self) -> Language {
        match self {
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Ruby => tree_sitter_ruby::LANGUAGE,
        }
        .into()
    }
}

pub struct Syntax(Tree);

impl Syntax {
    pub fn parse(path: &str, text: &str) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&Grammar::of(path).filter(|_| text.len() <= MAX_PARSED_BYTES)?.language()).ok()?;
        parser.parse(text, None).map(Self)
    }

    /// The kinds and rows of the nodes around a place, innermost first. Rows count from 0.
    fn around(&self, row: usize, column: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
        let leaf = self.0.root_node().descendant_for_point_range(Point::new(row, column), Point::new(row, column + 1));
        std::iter::successors(leaf, tree_sitter::Node::parent)
            .take(MAX_DEPTH)
            .map(|node| (node.kind(), node.start_position().row..node.end_position().row + 1))
    }

    pub fn is_in_string(&self, row: usize, column: usize) -> bool {
        self.around(row, column).any(|(kind, _)| kind.contains("string") || kind == "heredoc_body")
    }

    pub fn is_code(&self, row: usize, column: usize) -> bool {
        !self.is_in_string(row, column) && !self.around(row, column).any(|(kind, _)| kind.contains("comment"))
    }

    /// The row after the function, class or call whose name is at this place.
    pub fn end_of_definition(&self, row: usize, column: usize) -> Option<usize> {
        let defines = |kind: &str| {
            kind.starts_with("call")
                || kind.starts_with("method")
                || ["function_", "class_"].iter().any(|start| kind.starts_with(start))
        };
        self.around(row, column).find(|(kind, _)| defines(kind)).map(|(_, rows)| rows.end)
    }
}
