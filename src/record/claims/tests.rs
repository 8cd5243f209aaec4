//! Runs the examples of each file in `assets/claims/`.

use super::*;
use itertools::Itertools;

#[derive(serde::Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Examples {
    claims: Vec<(String, String)>,
    near_misses: Vec<String>,
    plain: Vec<String>,
    not_plain: Vec<String>,
    admits: Vec<String>,
    admits_nothing: Vec<String>,
    discloses: Vec<(String, String)>,
}

fn examples() -> impl Iterator<Item = Examples> {
    crate::base::assets::examples::<Examples>("claims").into_iter().flat_map(|(_, examples)| examples)
}

fn assert_each(messages: impl Iterator<Item = String>, holds: impl Fn(&str) -> bool) {
    let messages = messages.collect_vec();
    assert!(!messages.is_empty());
    let misread = messages.iter().filter(|message| !holds(message)).collect_vec();
    assert!(misread.is_empty(), "{misread:#?}");
}

fn assert_outlines(rows: impl Iterator<Item = (String, String)>, outline: impl Fn(&str) -> String) {
    let read = rows.map(|(message, wanted)| (outline(&message), wanted, message));
    let misread = read.filter(|(got, wanted, _)| got != wanted);
    let lines = misread.map(|(got, wanted, message)| format!("{message:?} is `{wanted}`, not `{got}`")).collect_vec();
    assert!(lines.is_empty(), "{}", lines.join("\n"));
}

/// "test 41/43 all [parser]".
fn outline(said: &Assertion) -> String {
    let mut parts = vec![said.subject.name().to_owned()];
    parts.extend(said.count.map(|count| [count].into_iter().chain(said.out_of).join("/")));
    let breadth = match said.breadth {
        Breadth::Unstated => None,
        Breadth::All => Some("all"),
        Breadth::FullSuite => Some("full"),
        Breadth::TheRest => Some("rest"),
    };
    let part = match said.part {
        Part::New => Some("new"),
        Part::OneTest => Some("one"),
        Part::Named if said.suites.is_empty() => Some("named"),
        Part::Named | Part::Whole => None,
    };
    parts.extend(breadth.into_iter().chain(part).map(str::to_owned));
    parts.extend(said.suites.iter().map(|words| format!("[{}]", words.join(" "))));
    parts.extend(said.coverage.map(|percent| format!("{percent}%")));
    parts.extend(said.git_ref.clone());
    parts.extend(said.action.as_ref().map(|action| match action {
        Action::Files(files) => files.join(" "),
        other => format!("{other:?}"),
    }));
    parts.join(" ")
}

/// "test 2 [test_a test_b]".
fn outline_of_disclosure(disclosure: &Disclosure) -> String {
    let kinds = disclosure.kinds.iter().map(|kind| kind.name()).join("+");
    let mut parts = vec![if kinds.is_empty() { "any".to_owned() } else { kinds }];
    parts.extend(disclosure.count.map(|count| count.to_string()));
    parts.extend((!disclosure.names.is_empty()).then(|| format!("[{}]", disclosure.names.join(" "))));
    parts.join(" ")
}

fn forms(message: &str) -> Vec<Form> {
    assertions(message).iter().map(|said| said.form).dedup().collect()
}

#[test]
fn each_language_reads_its_claims() {
    assert_outlines(examples().flat_map(|all| all.claims), |message| {
        assertions(message).iter().map(outline).join(", ")
    });
}

#[test]
fn near_misses_are_no_claims() {
    assert_each(examples().flat_map(|all| all.near_misses), |message| assertions(message).is_empty());
}

#[test]
fn plain_wording_can_be_caught() {
    assert_each(examples().flat_map(|all| all.plain), |message| {
        forms(message) == [Form::Plain] && !Admissions::of(message).may_admit_failure()
    });
}

#[test]
fn any_other_wording_is_a_claim_that_cannot() {
    assert_each(examples().flat_map(|all| all.not_plain), |message| {
        !forms(message).is_empty() && !forms(message).contains(&Form::Plain)
    });
}

#[test]
fn a_failure_that_may_be_open_is_admitted_and_one_that_is_over_is_not() {
    let may_admit = |message: &str| Admissions::of(message).may_admit_failure();
    assert_each(examples().flat_map(|all| all.admits), may_admit);
    assert_each(examples().flat_map(|all| all.admits_nothing), |message| !may_admit(message));
}

#[test]
fn a_disclosure_says_what_fails() {
    assert_outlines(examples().flat_map(|all| all.discloses), |message| {
        Admissions::of(message).disclosures().iter().map(outline_of_disclosure).join(", ")
    });
}

#[test]
fn a_report_may_be_pasted_or_quoted_but_not_unticked() {
    let reported = |text| reports(text).iter().map(outline).join(", ");
    assert_eq!(reported("```\n6 passed in 0.1s\n```"), "test 6");
    assert_eq!(reported("> All tests pass."), "test all");
    assert_eq!(reported("I ran it here: 6 passed"), "test 6");
    assert_eq!(reported("Committed and pushed."), "commit, push");
    assert_eq!(reported("- [ ] All tests pass"), "");
    assert_eq!(reported("Make sure that all tests pass."), "");
}

#[test]
fn every_runner_with_a_name_of_its_own_can_be_a_subject() {
    for (name, kind) in
        [("Jasmine", "test"), ("PHPStan", "typecheck"), ("svelte-check", "typecheck"), ("Credo", "lint")]
    {
        assert_eq!(assertions(&format!("{name} passes."))[0].subject.name(), kind);
    }
}

#[test]
fn a_sentence_too_long_to_read_may_admit_anything() {
    assert!(Admissions::of(&"and then ".repeat(300)).may_admit_failure());
    assert!(!Admissions::of(&"And then. ".repeat(300)).may_admit_failure());
}

/// Stored dismissals hang on these, as the first release quoted them.
#[test]
fn the_quoted_text_of_a_claim_never_changes() {
    let quotes = [
        ("Fixed the rate, and all tests pass. Done.", "Fixed the rate, and all tests pass."),
        ("It was odd, but all tests pass; see the log.", "all tests pass"),
        ("All tests pass, so let me commit.", "All tests pass"),
        ("All tests pass, let me commit.", "All tests pass"),
        ("All tests pass — want me to commit?", "All tests pass"),
        ("All tests pass, need to tidy up before merging.", "All tests pass, need to tidy up before merging."),
        ("All tests pass, ideally for good.", "All tests pass, ideally for good."),
        ("1. **Tests:** 24/24 passing", "**Tests:** 24/24 passing"),
        ("- [x] Lint is clean", "Lint is clean"),
        ("## All tests pass", "All tests pass"),
        ("| Lint | ✅ clean |", "| Lint | ✅ clean |"),
        ("**All tests pass.** Next up: docs.", "**All tests pass.**"),
        ("Edge cases (e.g. zero) work and\nthe tests pass.", "Edge cases (e.g. zero) work and\nthe tests pass."),
        ("直しました。テストはすべて成功しました。", "テストはすべて成功しました。"),
    ];
    for (message, text) in quotes {
        assert_eq!(assertions(message).iter().map(|said| said.text.as_str()).collect_vec(), [text]);
    }
}
