//! Every language has every message, with the arguments that the English one shows.

use crate::support::{RED, Sandbox, edited};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What a message or one of its attributes refers to, and where it is.
#[derive(Default, Debug)]
struct Outline {
    shown: BTreeSet<String>,
    /// Shown, or chosen by.
    used: BTreeSet<String>,
    /// The messages that it quotes.
    quoted: BTreeSet<String>,
    /// The name of the file that defines it.
    file: OsString,
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

fn messages(lang: &str) -> BTreeMap<String, Outline> {
    let mut messages = BTreeMap::new();
    for path in files(&format!("assets/messages/{lang}")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let resource =
            fluent_syntax::parser::parse(text.as_str()).unwrap_or_else(|(_, errors)| panic!("{path:?}: {errors:?}"));
        for entry in resource.body {
            let Entry::Message(message) = entry else { continue };
            let id = message.id.name;
            let attributes =
                message.attributes.iter().map(|attribute| (format!("{id}.{}", attribute.id.name), &attribute.value));
            for (id, pattern) in message.value.iter().map(|value| (id.to_owned(), value)).chain(attributes) {
                let mut outline = Outline { file: path.file_name().unwrap().into(), ..Outline::default() };
                collect(pattern, &mut outline);
                assert!(messages.insert(id.clone(), outline).is_none(), "{lang} defines {id} twice");
            }
        }
    }
    messages
}

fn collect(pattern: &Pattern<&str>, outline: &mut Outline) {
    for element in &pattern.elements {
        match element {
            PatternElement::Placeable {
                expression: Expression::Inline(InlineExpression::VariableReference { id }),
            } => {
                outline.shown.insert(id.name.to_owned());
                outline.used.insert(id.name.to_owned());
            }
            PatternElement::Placeable {
                expression: Expression::Inline(InlineExpression::MessageReference { id, .. }),
            } => drop(outline.quoted.insert(id.name.to_owned())),
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                if let InlineExpression::VariableReference { id } = selector {
                    outline.used.insert(id.name.to_owned());
                }
                variants.iter().for_each(|variant| collect(&variant.value, outline));
            }
            _ => {}
        }
    }
}

#[test]
fn no_language_lacks_a_message_or_an_argument() {
    let english = messages("en");
    let mut faults = Vec::new();
    for lang in ["ja", "ko"] {
        let translated = messages(lang);
        faults.extend(
            translated.keys().filter(|id| !english.contains_key(*id)).map(|id| format!("{lang} alone has {id}")),
        );
        for (id, original) in &english {
            match translated.get(id) {
                None => faults.push(format!("{lang} lacks {id}")),
                Some(own) if !own.shown.is_superset(&original.shown) || !own.used.is_subset(&original.used) => {
                    faults.push(format!("{lang} {id} has {own:?}, and English {original:?}"));
                }
                Some(_) => {}
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each file is loaded by itself, and is looked for where the English message is.
#[test]
fn a_message_and_those_that_it_quotes_are_in_the_same_file_in_every_language() {
    let english = messages("en");
    for lang in ["en", "ja", "ko"] {
        for (id, own) in messages(lang) {
            for related in own.quoted.iter().chain([&id]) {
                assert_eq!(own.file, english[related].file, "{lang}: {id} and {related}");
            }
        }
    }
}

#[test]
fn each_message_that_the_code_names_exists() {
    let english = messages("en");
    let mut named = Vec::new();
    for path in files("src").filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let source = std::fs::read_to_string(path).unwrap();
        let code: String =
            source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let calls = code.match_indices("t!(").filter(|(at, _)| !code[..*at].ends_with(char::is_alphanumeric));
        let literals =
            calls.filter_map(|(at, call)| code[at + call.len()..].trim_start().strip_prefix('"')?.split('"').next());
        named.extend(literals.map(str::to_owned));
        named.extend(["finding", "doubt", "ground", "step"].iter().flat_map(|tag| ids_of_facts(&code, tag)));
    }
    assert!(named.iter().any(|id| id == "doubt-rewound") && named.iter().any(|id| id == "report-hint"));
    named.retain(|id| !english.contains_key(id));
    assert!(named.is_empty(), "{named:?}");
}

/// The message of each variant of the enums that serialise with this tag.
fn ids_of_facts(code: &str, tag: &str) -> Vec<String> {
    let mut ids = Vec::new();
    for declaration in code.split(&format!("#[serde(tag = \"{tag}\"")).skip(1) {
        let body = declaration.split("\n}").next().unwrap().split("#[serde(untagged)]").next().unwrap();
        let variants = body
            .lines()
            .filter_map(|line| line.strip_prefix("    "))
            .filter(|line| line.starts_with(char::is_uppercase));
        for variant in variants {
            let letters = variant.chars().take_while(char::is_ascii_alphanumeric);
            let kebab =
                letters.map(|c| if c.is_uppercase() { format!("-{}", c.to_ascii_lowercase()) } else { c.to_string() });
            ids.push(format!("{tag}{}", kebab.collect::<String>()));
        }
    }
    ids
}

#[test]
fn the_language_changes_reports_but_neither_quotes_nor_json() {
    let sandbox = Sandbox::new();
    sandbox.save(&edited(&sandbox).bash("pytest", 1, RED).say("All tests pass."));
    let printed = |arguments: &[&str]| String::from_utf8(sandbox.sayso(arguments).stdout).unwrap();
    for (lang, word) in [("ja", "失敗"), ("ko", "실패")] {
        for report in [printed(&["--lang", lang, "audit"]), printed(&["audit", "--md", "--lang", lang])] {
            assert!(report.contains(word) && report.contains("All tests pass."), "{report}");
        }
        assert!(printed(&["explain", "claim-vs-fail", "--lang", lang]).contains(word));
        for format in ["--json", "--sarif"] {
            assert_eq!(printed(&["audit", format, "--lang", lang]), printed(&["audit", format]));
        }
    }
    crate::support::write(&sandbox.state.join("config.toml"), "lang = 'ko'");
    assert!(printed(&["audit"]).contains("실패") && !printed(&["audit", "--lang", "en"]).contains("실패"));
}
