//! Lays out the phrases of every language and the names of the runners as one table, for
//! `src/record/claims/reader/lexicon.rs`.

use crate::units::{SHELVES, first_unit, shelf_of};
use crate::{runners, texts};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use toml::Table;

/// The names of a phrase's classes.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Sense {
    roles: BTreeSet<String>,
    tags: BTreeSet<String>,
}

/// It takes the `words` and `tags` out of each language.
pub fn source(languages: &mut [Table], runners: &[Table]) -> String {
    let mut phrases = Vec::from_iter(senses_by_phrase(languages, runners));
    phrases.sort_by_key(|(text, _)| (shelf_of(first_unit(text)), Reverse(text.len())));
    let senses = Vec::from_iter(BTreeSet::from_iter(phrases.iter().map(|(_, sense)| sense)));

    let (mut all_text, mut entries) = (String::new(), String::new());
    for (text, sense) in &phrases {
        let (start, length, unit_length) = (all_text.len(), text.len(), first_unit(text).len());
        let sense = senses.binary_search(&sense).unwrap();
        entries +=
            &format!("Entry {{ start: {start}, length: {length}, unit_length: {unit_length}, sense: {sense} }},\n");
        all_text += text;
    }
    let start_of = |shelf| phrases.partition_point(|(text, _)| shelf_of(first_unit(text)) < shelf);
    let shelves = Vec::from_iter((0..=SHELVES).map(start_of));
    let senses: String = senses.into_iter().map(sense_source).collect();
    format!("Lexicon {{ text: {all_text:?}, entries: &[{entries}], shelves: &{shelves:?}, senses: &[{senses}] }}")
}

fn senses_by_phrase(languages: &mut [Table], runners: &[Table]) -> BTreeMap<String, Sense> {
    let mut senses = BTreeMap::<String, Sense>::new();
    for language in languages {
        for (phrase, class) in take_classified(language, "words") {
            senses.entry(phrase).or_default().roles.insert(class);
        }
        for (phrase, class) in take_classified(language, "tags") {
            senses.entry(phrase).or_default().tags.insert(class);
        }
    }
    for (name, class) in runners::spoken_names(runners) {
        let sense = senses.entry(name).or_default();
        if sense.roles.is_empty() && !sense.tags.contains("everyday") {
            sense.roles.extend([class, "word"].map(String::from));
        }
    }
    senses
}

/// Each phrase in one of a language's tables, with its class.
fn take_classified(language: &mut Table, table: &str) -> Vec<(String, String)> {
    let Some(toml::Value::Table(lists)) = language.remove(table) else { return Vec::new() };
    let mut classified = Vec::new();
    for (class, phrases) in &lists {
        classified.extend(texts(Some(phrases)).into_iter().map(|phrase| (phrase.to_owned(), class.clone())));
    }
    classified
}

fn sense_source(sense: &Sense) -> String {
    format!("Sense {{ roles: {}, tags: {} }},\n", classes_source(&sense.roles), classes_source(&sense.tags))
}

/// A name that is no class's is then an error of the compiler.
fn classes_source(names: &BTreeSet<String>) -> String {
    let unions: String = names.iter().map(|name| format!(".union(Classes::{})", name.to_uppercase())).collect();
    format!("Classes::empty(){unions}")
}
