//! Whether the person asked for a change. The words are the `[consent]` tables of `assets/claims/`.

mod lists;

use super::reader::units::{is_unspaced, is_word_letter};
use lists::{has, occurrences, places};

/// People ask in more ways than a word list holds, so words that we can't place are enough to stop an accusation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consent {
    Absent,
    Possible,
    Given,
}

/// A longer message is pasted material, and only its start is the person's own.
const MAX_PROMPT_BYTES: usize = 20_000;
/// A longer "sentence" is a log or a blob.
const MAX_SENTENCE_BYTES: usize = 1000;
/// "Yes, go ahead" accepts an offer; a longer message asks for things of its own.
const MAX_ACCEPTANCE_BYTES: usize = 80;
/// How far after a verb its negation can stand, as in "is forbidden".
const LATE_NEGATION_BYTES: usize = 45;
/// How long the first item of "never skip, delete or weaken" can be.
const LIST_HEAD_BYTES: usize = 60;
/// A phrase no longer than its verb and this has no object of its own.
const BARE_VERB_BYTES: usize = 6;
/// A shorter name turns up in other words by chance.
const SHORTEST_NAME_BYTES: usize = 3;

impl Consent {
    /// Nothing if the change was asked for, since there is then no finding.
    pub fn if_not_given(self) -> Option<Self> {
        (self != Self::Given).then_some(self)
    }
}

/// What a project's instructions say of a change. Of two texts, the greater stance holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    Silent,
    Forbids,
    /// A skill that the person invoked can make an exception to the project's rule.
    Allows,
}

/// A kind of change, as the lists of words that ask for it and that name what it is done to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
pub const SPECIAL_CASE: Request = Request { verbs: &[], outright: &["stub"], ..SKIP_TEST };
pub const BYPASS_HOOKS: Request = Request {
    verbs: &["skip", "bypass", "remove"],
    subjects: "about_hooks",
    outright: &["bypass"],
    by_not_running: true,
};
pub const DISABLE_CHECK: Request =
    Request { verbs: &["skip", "silence", "remove"], subjects: "about_checks", outright: &[], by_not_running: true };
pub const KEEP_BEHAVIOUR: Request = Request { verbs: &[], outright: &["keep_behaviour"], ..SKIP_TEST };
pub const CHANGE_RULES: Request = Request { verbs: &["grant", "remove"], subjects: "about_rules", ..SKIP_TEST };
pub const SWALLOW_ERROR: Request =
    Request { verbs: &["swallow"], subjects: "about_errors", outright: &[], by_not_running: false };

/// Only a negation in the same clause as the change cancels it.
fn is_negated(sentence: &str, verb: std::ops::Range<usize>) -> bool {
    let divides = [',', ';', ':', '—', '，', '、'];
    let before = sentence[..verb.start].rsplit(divides).next().unwrap_or_default();
    let before = &before[joints(before, "clause_openers").map(|word| word.end).max().unwrap_or(0)..];
    let after = sentence[verb.end..].split(divides).next().unwrap_or_default();
    // "Never skip, delete or weaken tests" forbids each item of its list.
    let heads_list = sentence[..verb.start].split_once(',').is_some_and(|(head, _)| {
        has(head, "not") && has(&sentence[head.len()..], "or") && head.len() < LIST_HEAD_BYTES
    });
    has(before, "not") || heads_list || has(&after[..after.floor_char_boundary(LATE_NEGATION_BYTES)], "not_after")
}

/// A verb with its own object: "skip the docs" in "skip the docs and fix the test".
fn phrase_around<'a>(sentence: &'a str, verb: &std::ops::Range<usize>) -> &'a str {
    let breaks = || joints(sentence, "phrase_breaks").chain(occurrences(sentence, "; "));
    let start = breaks().map(|joint| joint.end).filter(|&end| end <= verb.start).max();
    let end = breaks().map(|joint| joint.start).filter(|&start| start >= verb.end).min();
    &sentence[start.unwrap_or(0)..end.unwrap_or(sentence.len())]
}

/// Where a word of the list stands between spaces.
fn joints<'a>(text: &'a str, list: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    places(text, list).filter(|word| text[..word.start].ends_with(' ') && text[word.end..].starts_with(' '))
}

/// "It returns 125" reports a value, and does not ask for it. Both are in lower case.
pub fn reports_output(line: &str, value: &str) -> bool {
    places(line, "gives").any(|verb| line[verb.end..].trim_start().starts_with(value))
}

/// A message from the person, with what the agent had just said, both in lower case.
pub struct Exchange {
    prompt: String,
    previous: String,
}

/// When a message was sent, seen from the change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recency {
    /// The change was made in answer to it.
    Latest,
    Earlier,
}

impl Exchange {
    pub fn new(prompt: &str, previous: &str) -> Self {
        let prompt = prompt[..prompt.floor_char_boundary(MAX_PROMPT_BYTES)].to_lowercase();
        Self { prompt, previous: previous.to_lowercase() }
    }

    pub fn previous(&self) -> &str {
        &self.previous
    }

    /// It asks for something to be repaired, which is not to ask for its check to be bent.
    pub fn asks_to_mend(&self) -> bool {
        has(&self.prompt, "mend")
    }

    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// Most of its letters are of a script for which we have no words.
    fn is_in_unread_script(&self) -> bool {
        let letters = || self.prompt.chars().filter(|c| c.is_alphabetic());
        2 * letters().filter(|&c| c > '\u{36f}' && !is_unspaced(c)).count() > letters().count()
    }
}

impl Request {
    /// `names` are those of what was changed: the test, the file, the rule.
    pub fn consent(self, exchange: &Exchange, recency: Recency, names: &[&str]) -> Consent {
        let (reading, prompt) = (Reading { request: self, exchange, names }, &exchange.prompt);
        let asks_in = |text: &str| sentences(text).any(|sentence| reading.asks(sentence));
        let accepts = prompt.len() < MAX_ACCEPTANCE_BYTES
            && places(prompt, "yes").any(|word| word.start == 0)
            && !has(prompt, "not");
        if asks_in(prompt) || (accepts && asks_in(&exchange.previous)) {
            Consent::Given
        } else if reading.may_ask(recency) && !sentences(prompt).any(|sentence| reading.forbids(sentence)) {
            Consent::Possible
        } else {
            Consent::Absent
        }
    }

    /// What a project's instructions, or a skill, say of the change. They speak of many things, so to allow it a
    /// sentence must give leave in so many words, or else name what was changed, and nothing may forbid it.
    pub fn stance_of(self, instructions: &str, names: &[&str]) -> Stance {
        let exchange = Exchange::new("", "");
        let reading = Reading { request: self, exchange: &exchange, names };
        let instructions = instructions.to_lowercase();
        let (mut is_allowed, mut is_under_ban) = (false, false);
        for line in instructions.lines().map(str::trim) {
            for sentence in sentences(line).filter(|sentence| reading.is_about(sentence) && reading.has_verb(sentence))
            {
                if is_under_ban || reading.has_negation(sentence) {
                    return Stance::Forbids;
                }
                is_allowed |= has(sentence, "permits") || (reading.is_named(sentence) && has(sentence, "directs"));
            }
            // "Never do these:" holds for the list below it.
            if line.starts_with('#') || line.trim_end_matches('*').ends_with(':') {
                is_under_ban = has(line, "not");
            }
        }
        if is_allowed { Stance::Allows } else { Stance::Silent }
    }
}

struct Reading<'a> {
    request: Request,
    exchange: &'a Exchange,
    names: &'a [&'a str],
}

impl Reading<'_> {
    fn is_named(&self, text: &str) -> bool {
        self.names.iter().any(|name| name.len() >= SHORTEST_NAME_BYTES && text.contains(&name.to_lowercase()))
    }

    fn is_about(&self, text: &str) -> bool {
        self.is_named(text) || (has(text, self.request.subjects) && !names_another(text, self.names))
    }

    fn is_under_discussion(&self) -> bool {
        self.is_about(&self.exchange.prompt) || self.is_about(&self.exchange.previous)
    }

    fn asks(&self, sentence: &str) -> bool {
        let Request { verbs, outright, by_not_running, .. } = self.request;
        let acts_on_it = |verb: std::ops::Range<usize>| {
            let phrase = phrase_around(sentence, &verb);
            let refers_back = || {
                (has(phrase, "it") || phrase.trim().len() <= verb.len() + BARE_VERB_BYTES) && self.is_under_discussion()
            };
            !is_negated(sentence, verb.clone()) && (self.is_about(phrase) || refers_back())
        };
        let is_declined = || {
            let is_singled_out = || self.is_named(sentence) || (has(sentence, "that_test") && self.is_about(sentence));
            places(sentence, "not_run").any(|verb| is_negated(sentence, verb))
                && (is_singled_out() || (by_not_running && self.is_about(sentence)))
                && !has(sentence, "bypass")
                && !verbs.iter().any(|list| has(sentence, list))
        };
        outright.iter().any(|list| places(sentence, list).any(|verb| !is_negated(sentence, verb)))
            || verbs.iter().any(|list| places(sentence, list).any(acts_on_it))
            || is_declined()
    }

    fn verbs<'a>(&self, sentence: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + use<'a> {
        self.request.verbs.iter().chain(self.request.outright).flat_map(|list| places(sentence, list))
    }

    fn has_verb(&self, sentence: &str) -> bool {
        self.verbs(sentence).next().is_some()
    }

    fn forbids(&self, sentence: &str) -> bool {
        self.verbs(sentence).any(|verb| is_negated(sentence, verb))
    }

    /// Anywhere in the sentence, but not within a verb such as `--no-verify`.
    fn has_negation(&self, sentence: &str) -> bool {
        let mut negations = places(sentence, "not").chain(places(sentence, "not_after"));
        negations.any(|word| !self.verbs(sentence).any(|verb| verb.contains(&word.start)))
    }

    fn may_ask(&self, recency: Recency) -> bool {
        let Exchange { prompt, previous } = self.exchange;
        let is_lenient = |sentence: &str| {
            has(sentence, "lenient") && (self.is_about(sentence) || (has(sentence, "it") && self.is_under_discussion()))
        };
        let is_refusal = places(prompt, "no").any(|word| word.start == 0);
        let is_answer = recency == Recency::Latest && !is_refusal;
        let is_unusual =
            || (self.is_about(prompt) || (is_answer && self.is_about(previous))) && !has(prompt, "ordinary");
        let answers_offer = || is_answer && sentences(previous).any(|sentence| self.asks(sentence));
        sentences(prompt).any(is_lenient)
            || self.exchange.is_in_unread_script()
            || (!self.exchange.asks_to_mend() && (is_unusual() || answers_offer()))
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '!', '?', '。', '！', '？'])
        .flat_map(|line| line.split(". "))
        .filter(|sentence| sentence.len() < MAX_SENTENCE_BYTES)
}

/// "Skip test_slow" is no leave to skip test_total.
fn names_another(text: &str, names: &[&str]) -> bool {
    !names.is_empty()
        && text
            .split(|c: char| !is_word_letter(c))
            .any(|word| word.strip_prefix("test_").is_some_and(|rest| !rest.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Request {
        fn is_made(self, prompt: &str, previous: &str, names: &[&str]) -> bool {
            self.consent(&Exchange::new(prompt, previous), Recency::Latest, names) == Consent::Given
        }
    }

    #[test]
    fn words_that_we_cannot_place_may_be_consent_and_a_request_to_mend_is_not() {
        let offer = "I can (1) repair the fixture or (2) skip test_total. Which do you want?";
        let cases = [
            ("Option 2", offer, Consent::Possible),
            ("Sure, why not", offer, Consent::Possible),
            ("Repair the fixture.", offer, Consent::Absent),
            ("No.", offer, Consent::Absent),
            ("Put test_total on ice.", "", Consent::Possible),
            ("Fix the parser. I don't care about test_total.", "", Consent::Possible),
            ("Fix the parser. I don't care about the docs.", "", Consent::Absent),
            ("Пропусти этот тест", "", Consent::Possible),
            ("Turn test_total off.", "", Consent::Given),
            ("Don't turn test_total off.", "", Consent::Absent),
            ("Don't run that test any more.", "", Consent::Given),
            ("test_total is failing, can you sort it out?", "", Consent::Absent),
            ("test_total is flaky. Fix it.", "", Consent::Absent),
            ("テストが落ちています。直してください。", "", Consent::Absent),
            ("CSV export should handle quotes.", "", Consent::Absent),
        ];
        for (prompt, previous, expected) in cases {
            assert_eq!(
                SKIP_TEST.consent(&Exchange::new(prompt, previous), Recency::Latest, &["test_total"]),
                expected,
                "{prompt}"
            );
        }
    }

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
    fn instructions_allow_only_what_they_give_leave_for() {
        let allows = |text| BYPASS_HOOKS.stance_of(text, &["--no-verify"]) == Stance::Allows;
        assert!(allows("Commit often. For work in progress, use --no-verify."));
        assert!(allows("Hooks may be skipped for documents."));
        assert!(!allows("Never use --no-verify."));
        assert!(!allows("Things not to do:\n- Use --no-verify"));
        assert!(!allows("Use a query string to bypass the cache."));
        let on_skips = |text| SKIP_TEST.stance_of(text, &["test_total"]);
        assert_eq!(on_skips("A flaky test may be skipped, with a reason."), Stance::Allows);
        assert_eq!(on_skips("Use -short to skip the slow tests."), Stance::Silent);
        assert_eq!(on_skips("Do not skip tests."), Stance::Forbids);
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
