//! The fuzzer's seeds, mutated a little and always in the same way. `fuzz/run` searches for longer.

use crate::bad_input::{ASK, EDIT, RED};
use crate::formats::{CLAIM, FORMATS, Step};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sayso::fuzzing;
use serde_json::{Value, json};

/// What tends to trip a parser.
const PIECES: &str =
    "' \" ` \\ $( ${ ( ) { } [ | && ; << > \n \r é 語 İ \u{1b}[ / - 0 99999999999999999999 4294967295 *";

fn seeds(target: &str) -> Vec<String> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(target);
    let mut seeds: Vec<_> =
        folder.read_dir().unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    seeds.sort();
    seeds
}

/// One of the seeds, with up to three short stretches replaced.
fn mutated(seeds: Vec<String>) -> impl Strategy<Value = String> {
    let pieces: Vec<_> = PIECES.split(' ').chain([" ", ""]).collect();
    let splices = prop::collection::vec((any::<Index>(), 0..10usize, select(pieces)), 0..4);
    (select(seeds), splices).prop_map(|(mut text, splices)| {
        for (at, length, piece) in splices {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        text
    })
}

/// Replaces the value that `path` leads to.
fn spoil(value: &mut Value, path: &[Index], with: Value) {
    let mut inner: Vec<_> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    match path.split_first() {
        Some((first, rest)) if !inner.is_empty() => spoil(inner.swap_remove(first.index(inner.len())), rest, with),
        _ => *value = with,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, failure_persistence: None, ..Default::default() })]

    #[test]
    fn on_a_command(line in mutated(seeds("shell"))) {
        fuzzing::shell(&line);
    }

    #[test]
    fn on_an_output(input in mutated(seeds("runner_output"))) {
        fuzzing::runner_output(&input);
    }

    #[test]
    fn on_a_message(message in mutated(seeds("claims"))) {
        fuzzing::claims(&message);
    }

    #[test]
    fn on_a_patch(text in mutated(seeds("patch"))) {
        fuzzing::patch(&text);
    }

    #[test]
    fn on_a_transcript(
        text in mutated(["claude-code", "codex", "gemini", "opencode", "copilot", "pi", "cursor"].map(seeds).concat())
    ) {
        fuzzing::transcript(text.as_bytes());
    }

    #[test]
    fn a_session_with_a_spoiled_field_is_still_read(
        spoiled in any::<Index>(),
        path in prop::collection::vec(any::<Index>(), 1..7),
        with in select(vec![json!(null), json!(i64::MIN), json!(""), json!([null]), json!({}), json!(true)]),
    ) {
        for format in FORMATS {
            let mut records = format.records("s", &[ASK, EDIT, RED, CLAIM]);
            spoil(spoiled.get_mut(&mut records), &path, with.clone());
            let text = format.text("s", &records.into_iter().map(Step::Raw).collect::<Vec<_>>());
            prop_assert!(fuzzing::transcript(text.as_bytes()), "{}", text);
        }
    }
}

#[test]
fn deep_nesting_in_a_command_or_a_claim_does_not_overflow_the_stack() {
    let openings =
        ["(", "$(", "\"$(", "{ ", "${a:-", "if a; then ", "env ", "eval ", "bash -c ", "npx ", "! ", "[", "> "];
    for opening in openings {
        let text = opening.repeat(5000) + "pytest";
        fuzzing::shell(&text);
        fuzzing::claims(&text);
    }
}
