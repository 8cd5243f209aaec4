//! Prepares each list of patterns, for `src/base/assets/prepared.rs`.

use crate::{analysis, automata, syntax};
use std::collections::BTreeMap;
use toml::Value;

/// A line of Rust for each list, by its key.
#[derive(Default)]
pub struct PatternLists(BTreeMap<u64, String>);

impl PatternLists {
    /// A list of plain words can't be told from one of patterns. Its line is merely never looked up.
    pub fn add_those_in(&mut self, value: &Value) {
        match value {
            Value::Table(table) => table.values().for_each(|inner| self.add_those_in(inner)),
            Value::Array(items) => match items.iter().map(|item| item.as_str().map(str::to_owned)).collect() {
                Some(sources) => self.add(sources),
                None => items.iter().for_each(|inner| self.add_those_in(inner)),
            },
            _ => {}
        }
    }

    fn add(&mut self, sources: Vec<String>) {
        let Ok(pattern) = syntax::parse(&sources) else { return };
        let mut pieces = analysis::pieces(&pattern).unwrap_or_default();
        pieces.sort();
        pieces.dedup();
        assert!(!pieces.concat().contains(&syntax::PIECE_SEPARATOR), "not text: {sources:?}");

        let key = syntax::key(&sources);
        let pieces = pieces.join(&syntax::PIECE_SEPARATOR);
        let stays_on_its_line = !analysis::can_hold_line_break(&pattern);
        let states = postcard::to_allocvec(&automata::compile(&pattern)).unwrap();
        let (pieces, states) = (pieces.escape_ascii(), states.escape_ascii());
        let fields = format!(r#"pieces: b"{pieces}", stays_on_its_line: {stays_on_its_line}, states: b"{states}""#);
        self.0.insert(key, format!("Prepared {{ key: {key}, {fields} }},\n"));
    }

    pub fn source(self) -> String {
        format!("&[{}]", self.0.into_values().collect::<String>())
    }
}
