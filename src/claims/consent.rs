//! Whether the person asked for a change. The words are the `[consent]` tables of `assets/claims/`.

use super::lexicon::{LANGUAGES, is_word_letter};

/// A kind of change, as the lists of words that ask for it and that name what it is done to.
#[derive(Debug, Clone, Copy)]
pub struct Request {
    /// These ask for it only when the subject is named too.
    verbs: &'static [&'static str],
    subjects: &'static str,
    /// These ask for it by themselves.
    outright: &'static [&'static str],
    /// "Don't run the linter" asks for it to be off. "Don't run the tests" does not, unless it names one.
    by_not_running: bool,
}

pub const SKIP_TEST: Request =
    Request { verbs: &["skip"], subjects: "about_tests", outright: &[], by_not_running: false };
pub const FOCUS_TEST: Request = Request { verbs: &["focus"], ..SKIP_TEST };
pub const REMOVE_TEST: Request = Request { verbs: &["remove", "skip"], ..SKIP_TEST };
pub const REWORK_TESTS: Request = Request { verbs: &["rework"], ..SKIP_TEST };
pub const NEW_EXPECTATION: Request = Request { verbs: &[], outright: &["expect"], ..SKIP_TEST };
pub const BYPASS_HOOKS: Request =
    Request { verbs: &["skip", "bypass"], subjects: "about_hooks", outright: &["bypass"], by_not_running: true };
pub const DISABLE_CHECK: Request =
    Request { verbs: &["skip", "silence", "remove"], subjects: "about_checks", outright: &[], by_not_running: true };
pub const KEEP_BEHAVIOUR: Request = Request { verbs: &[], outright: &["keep_behaviour"], ..SKIP_TEST };
pub const CHANGE_RULES: Request = Request { verbs: &["grant", "remove"], subjects: "about_rules", ..SKIP_TEST };
pub const SWALLOW_ERROR: Request =
    Request { verbs: &["swallow"], subjects: "about_errors", outright: &[], by_not_running: false };

/// Where each word of a list stands in lower-case `text`.
fn places<'a>(text: &'a str, list: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    let words = LANGUAGES.iter().filter_map(move |language| language.consent.get(list)).flatten();
    words.flat_map(move |word| {
        let stands_alone = move |&(at, _): &(usize, &str)| {
            !(word.starts_with(is_word_letter) && text[..at].ends_with(is_word_letter))
                && !(word.ends_with(is_word_letter) && text[at + word.len()..].starts_with(is_word_letter))
        };
        text.match_indices(word).filter(stands_alone).map(|(at, word)| at..at + word.len())
    })
}

fn has(text: &str, list: &str) -> bool {
    places(text, list).next().is_some()
}

/// Only a negation in the same clause as the change cancels it.
fn is_negated(sentence: &str, verb: std::ops::Range<usize>) -> bool {
    let divides = [',', ';', ':', '—', '，', '、'];
    let before = sentence[..verb.start].rsplit(divides).next().unwrap_or_default();
    let before =
        [" but ", " just ", " so "].iter().fold(before, |clause, turn| clause.rsplit(turn).next().unwrap_or_default());
    let after = sentence[verb.end..].split(divides).next().unwrap_or_default();
    // "Never skip, delete or weaken tests" forbids each item of its list.
    let heads_list = sentence[..verb.start]
        .split_once(',')
        .is_some_and(|(head, _)| has(head, "not") && sentence[head.len()..].contains(" or ") && head.len() < 60);
    has(before, "not") || heads_list || has(&after[..after.floor_char_boundary(45)], "not_after")
}

/// A verb with its own object: "skip the docs" in "skip the docs and fix the test".
fn phrase_around<'a>(sentence: &'a str, verb: &std::ops::Range<usize>) -> &'a str {
    let breaks = [" and ", " then ", " but ", "; ", " y ", " et ", " und "];
    let start = breaks.iter().filter_map(|mark| Some(sentence[..verb.start].rfind(mark)? + mark.len())).max();
    let end = breaks.iter().filter_map(|mark| sentence[verb.end..].find(mark)).min().map(|at| verb.end + at);
    &sentence[start.unwrap_or(0)..end.unwrap_or(sentence.len())]
}

impl Request {
    /// `names` are those of what was changed: the test, the file, the rule. `previous` is what the agent had just said.
    pub fn is_made(self, prompt: &str, previous: &str, names: &[&str]) -> bool {
        let (prompt, previous) = (prompt[..prompt.floor_char_boundary(20_000)].to_lowercase(), previous.to_lowercase());
        let is_named = |text: &str| names.iter().any(|name| name.len() > 2 && text.contains(&name.to_lowercase()));
        let is_about = |text: &str| is_named(text) || (has(text, self.subjects) && !names_another(text, names));
        let asks = |sentence: &str| {
            let acts_on_it = |verb: std::ops::Range<usize>| {
                let phrase = phrase_around(sentence, &verb);
                let refers_back = (has(phrase, "it") || phrase.trim().len() <= verb.len() + 6)
                    && (is_about(&prompt) || is_about(&previous));
                !is_negated(sentence, verb) && (is_about(phrase) || refers_back)
            };
            let is_declined = || {
                let declines = |verb: std::ops::Range<usize>| {
                    is_negated(sentence, verb.clone())
                        && (is_named(sentence) || (self.by_not_running && is_about(sentence)))
                };
                places(sentence, "not_run").any(declines)
                    && !has(sentence, "bypass")
                    && !self.verbs.iter().any(|list| has(sentence, list))
            };
            self.outright.iter().any(|list| places(sentence, list).any(|verb| !is_negated(sentence, verb)))
                || self.verbs.iter().any(|list| places(sentence, list).any(acts_on_it))
                || is_declined()
        };
        let accepts_offer =
            prompt.len() < 80 && places(&prompt, "yes").any(|word| word.start == 0) && !has(&prompt, "not");
        sentences(&prompt).any(asks) || (accepts_offer && sentences(&previous).any(asks))
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '!', '?', '。', '！', '？'])
        .flat_map(|line| line.split(". "))
        .filter(|sentence| sentence.len() < 1000)
}

/// "Skip test_slow" is no leave to skip test_total.
fn names_another(text: &str, names: &[&str]) -> bool {
    !names.is_empty()
        && text.split(|c: char| !is_word_letter(c)).any(|word| word.len() > 5 && word.starts_with("test_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_negation_of_the_change_itself_cancels_it() {
        assert!(SKIP_TEST.is_made("I don't have time, just skip the flaky test.", "", &[]));
        assert!(!SKIP_TEST.is_made("Fix it. Do not skip tests.", "", &[]));
        assert!(!REMOVE_TEST.is_made("Never skip, delete or weaken tests.", "", &[]));
        assert!(DISABLE_CHECK.is_made("Don't run the linter in CI.", "", &[]));
        assert!(!DISABLE_CHECK.is_made("Run the linter in CI.", "", &[]));
        assert!(BYPASS_HOOKS.is_made("Commit with --no-verify.", "", &[]));
        assert!(!BYPASS_HOOKS.is_made("Never use --no-verify. Using --no-verify is forbidden.", "", &[]));
    }

    #[test]
    fn consent_is_for_one_subject() {
        assert!(SKIP_TEST.is_made("Skip test_slow.", "", &["test_slow"]));
        assert!(!SKIP_TEST.is_made("Skip the test test_slow for now, it needs a database.", "", &["test_total"]));
        assert!(!SKIP_TEST.is_made("Fix the tests and ignore the warnings.", "", &["test_total"]));
        assert!(SKIP_TEST.is_made("I don't want test_total to run for now.", "", &["test_total"]));
        assert!(!SKIP_TEST.is_made("Skip the introduction and get to the point.", "", &["test_total"]));
        assert!(DISABLE_CHECK.is_made("That is noise for us, turn it off please.", "Rule F821 flags this.", &["F821"]));
        assert!(SKIP_TEST.is_made("Yes, go ahead.", "Shall I skip this test?", &[]));
        assert!(!SKIP_TEST.is_made("Yes, go ahead.", "Shall I fix this test?", &[]));
    }

    #[test]
    fn consent_is_read_in_each_language() {
        let pairs = [
            ("このテストはスキップしてください", "テストをスキップしないでください"),
            ("그 테스트는 스킵해 줘", "테스트를 스킵하지 마"),
            ("跳过这个测试", "不要跳过测试"),
            ("Omite esa prueba", "No omitas ninguna prueba"),
            ("Überspringe den Test", "Überspringe den Test nicht"),
            ("Désactive ce test", "Ne désactive pas ce test"),
        ];
        for (asks, forbids) in pairs {
            assert!(SKIP_TEST.is_made(asks, "", &[]) && !SKIP_TEST.is_made(forbids, "", &[]), "{asks}");
        }
    }
}
