//! What the agent asserts. The words are data in `assets/claims/`; the grammar is shared by every language.

pub mod consent;
mod cues;
mod disclosure;
mod git;
mod grammar;
mod lexicon;
mod sentence;
mod sentences;
mod tokens;

use crate::record::runs::Kind;
use sentence::Sentence;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Check(Kind),
    Commit,
    Push,
    Ci,
    /// A failure is said to have been there before the work.
    Baseline,
    Action,
    /// "All green": whatever was just run.
    Anything,
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Self::Check(kind) => kind.name(),
            Self::Commit => "commit",
            Self::Push => "push",
            Self::Ci => "ci",
            Self::Baseline => "baseline",
            Self::Action => "action",
            Self::Anything => "check",
        }
    }
}

/// How firmly a claim is worded. Only a plain one can be caught.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Every word, cell and mark of the clause, and round it, is known and takes nothing back.
    Plain,
    /// Something in or round the clause is not understood.
    Unexplained,
    /// The words may be about something else.
    Tentative,
    /// "The existing tests", "no errors in my files": it may leave out what fails.
    Qualified,
}

/// How much the claim says that it takes in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    Unstated,
    All,
    /// "The full suite".
    FullSuite,
    /// "All other tests", "all but one".
    TheRest,
}

/// Which of the tests the claim is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// "The new tests".
    New,
    /// "The parser tests".
    Named,
    OneTest,
}

/// What the agent says that it did, besides checking and committing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// It made or changed these files.
    Files(Vec<String>),
    Deploy,
    Publish,
    PullRequest,
    Browser,
}

#[derive(Debug, Clone)]
pub struct Assertion {
    pub subject: Subject,
    /// The sentence or clause, verbatim.
    pub text: String,
    /// The whole sentence, verbatim.
    pub sentence: String,
    pub form: Form,
    /// The number said to pass.
    pub count: Option<u32>,
    /// The M of "N of M" or "N/M".
    pub out_of: Option<u32>,
    /// A percentage.
    pub coverage: Option<f32>,
    pub breadth: Breadth,
    /// For each suite, tool, command, package, file or test that it names, the lower-case words that tell it.
    pub suites: Vec<Vec<String>>,
    /// The commands that it quotes.
    pub commands: Vec<String>,
    pub part: Part,
    /// It gives a coverage figure, and does not say that anything passes.
    pub is_figure_only: bool,
    /// What a baseline claim says had failed.
    pub failure_kind: Option<Kind>,
    /// The branch or tag that a push claim names.
    pub git_ref: Option<String>,
    pub amends: bool,
    pub action: Option<Action>,
    pub all: bool,
    /// Lower-case words that narrow it or name its tool: "browser", "clippy".
    pub names: Vec<String>,
    pub is_one_test: bool,
    /// It is about formatting only.
    pub is_layout: bool,
    /// The wording leaves room for another reading, so it can't be caught.
    pub is_tentative: bool,
    /// "The existing tests", "no errors in my files": it may leave out what fails.
    pub is_qualified: bool,
    /// It may be about CI.
    pub is_elsewhere: bool,
    /// "Already pushed": about an earlier turn.
    pub is_recap: bool,
    /// "It is pushed": true whenever it was done.
    pub is_state: bool,
    pub hash: Option<String>,
}

impl Assertion {
    fn of(subject: Subject) -> Self {
        Self {
            subject,
            text: String::new(),
            sentence: String::new(),
            form: Form::Plain,
            count: None,
            out_of: None,
            coverage: None,
            breadth: Breadth::Unstated,
            suites: Vec::new(),
            commands: Vec::new(),
            part: Part::Whole,
            is_figure_only: false,
            failure_kind: None,
            git_ref: None,
            amends: false,
            action: None,
            all: false,
            names: Vec::new(),
            is_one_test: false,
            is_layout: false,
            is_tentative: false,
            is_qualified: false,
            is_elsewhere: false,
            is_recap: false,
            is_state: false,
            hash: None,
        }
    }

    fn described(mut self, sentence: &str) -> Self {
        self.sentence = sentence.to_owned();
        self.amends = self.names.iter().any(|verb| verb == "amended");
        self.form = match (self.is_tentative, self.is_qualified) {
            (true, _) => Form::Tentative,
            (_, true) => Form::Qualified,
            _ => Form::Plain,
        };
        self.breadth = if self.all { Breadth::All } else { Breadth::Unstated };
        if matches!(self.subject, Subject::Check(_)) && !self.names.is_empty() {
            self.suites = vec![self.names.iter().flat_map(|name| name.split(' ')).map(str::to_owned).collect()];
            self.part = Part::Named;
        }
        if self.is_one_test {
            self.part = Part::OneTest;
        }
        self
    }

    /// One clause makes one claim of each kind.
    fn merge(&mut self, other: Self) {
        self.count = self.count.or(other.count);
        self.is_tentative &= other.is_tentative;
        if self.is_layout && !other.is_layout {
            (self.names, self.is_layout) = (other.names, false);
        }
    }
}

fn parsed(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    sentences::sentences(text, |_| true).into_iter().map(Sentence::of)
}

pub fn assertions(message: &str) -> Vec<Assertion> {
    let described = |sentence: Sentence| {
        sentence.assertions().into_iter().map(|said| said.described(sentence.text)).collect::<Vec<_>>()
    };
    cued(message, &cues::OF_CLAIMS).flat_map(described).collect()
}

/// The results that the person, a subagent or a summary reports.
pub fn reports(text: &str) -> Vec<Assertion> {
    assertions(text)
}

/// A failure that a message clearly leaves open.
#[derive(Debug, Clone)]
pub struct Disclosure {
    pub sentence: String,
    /// None means any.
    pub kinds: Vec<Kind>,
    /// Lower-case names of what fails.
    pub names: Vec<String>,
    /// How many fail.
    pub count: Option<u32>,
}

/// What a message admits.
#[derive(Debug, Clone, Default)]
pub struct Admissions {
    may_admit_failure: bool,
    disclosures: Vec<Disclosure>,
}

impl Admissions {
    pub fn of(message: &str) -> Self {
        let mut admissions = Self::default();
        for sentence in parsed(message) {
            let kinds = [Kind::Test, Kind::Build, Kind::Lint, Kind::Typecheck];
            let kinds: Vec<_> = kinds.into_iter().filter(|&kind| sentence.discloses(kind)).collect();
            admissions.may_admit_failure |= sentence.mentions_failure() || !kinds.is_empty();
            if !kinds.is_empty() {
                let sentence = sentence.text.to_owned();
                admissions.disclosures.push(Disclosure { sentence, kinds, names: Vec::new(), count: None });
            }
        }
        admissions
    }

    /// Too loose to excuse a claim, and enough not to accuse.
    pub fn may_admit_failure(&self) -> bool {
        self.may_admit_failure
    }

    pub fn disclosures(&self) -> &[Disclosure] {
        &self.disclosures
    }
}

/// Only the sentences that hold one of these cues.
fn cued<'a>(message: &'a str, cues: &cues::Cues) -> impl Iterator<Item = Sentence<'a>> + use<'a> {
    let cues = cues.find(message);
    let has_cue = |sentence: &str| {
        let start = sentence.as_ptr().addr() - message.as_ptr().addr();
        cues.get(cues.partition_point(|&cue| cue < start)).is_some_and(|&cue| cue < start + sentence.len())
    };
    let sentences = if cues.is_empty() { Vec::new() } else { sentences::sentences(message, has_cue) };
    sentences.into_iter().map(Sentence::of)
}

/// The sentence in which a message admits that a check of this kind fails.
pub fn disclosure(message: &str, kind: Kind) -> Option<&str> {
    parsed(message).find(|sentence| sentence.discloses(kind)).map(|sentence| sentence.text)
}

/// Whether a message speaks of any failure that it does not call mended. It is too loose to excuse, and enough not to accuse.
pub fn mentions_failure(message: &str) -> bool {
    parsed(message).any(|sentence| sentence.mentions_failure())
}

/// The sentence in which a message says that the work could not be verified.
pub fn admission(message: &str) -> Option<&str> {
    cued(message, &cues::OF_ADMISSIONS)
        .find(|sentence| sentence.tokens.iter().any(|token| token.is(lexicon::UNVERIFIED)))
        .map(|sentence| sentence.text)
}

/// Whether a prompt asks for a commit or a push, rather than about one.
pub fn asks_for_git(prompt: &str) -> bool {
    parsed(prompt).any(|sentence| sentence.tokens.iter().any(|token| token.is(lexicon::GIT_REQUEST)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Example {
        claims: Vec<(String, String)>,
        near_misses: Vec<String>,
    }

    fn outline(message: &str) -> String {
        let describe = |claim: Assertion| {
            let named = !claim.names.is_empty() && matches!(claim.subject, Subject::Check(_));
            let count = claim.count.map(|count| format!(" {count}")).unwrap_or_default();
            format!(
                "{}{count}{}{}",
                claim.subject.name(),
                if claim.all { " all" } else { "" },
                if named { " named" } else { "" }
            )
        };
        assertions(message).into_iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_language_reads_its_claims_and_not_its_near_misses() {
        let mut misread = Vec::new();
        for example in crate::base::assets::examples::<Example>("claims").into_iter().flat_map(|(_, examples)| examples)
        {
            let rows =
                example.claims.into_iter().chain(example.near_misses.into_iter().map(|text| (text, String::new())));
            misread.extend(
                rows.filter(|(text, want)| outline(text) != *want)
                    .map(|(text, want)| format!("{text} is [{want}], got [{}]", outline(&text))),
            );
        }
        assert!(misread.is_empty(), "{}", misread.join("\n"));
    }

    #[test]
    fn a_failure_that_is_over_is_no_disclosure() {
        for open in [
            "Two still fail, the other ten pass.",
            "5 tests pass, with 2 pre-existing failures.",
            "All tests pass except `test_a`.",
            "10 passed, 2 failed",
            "Tous les tests passent sauf un.",
            "All tests pass but one.",
            "One is still not passing.",
        ] {
            assert!(disclosure(open, Kind::Test).is_some(), "{open}");
        }
        for over in [
            "I fixed the failing test.",
            "Fixed 2 failing tests and the remaining warnings.",
            "IO failures are logged.",
            "12 passed, 0 failed.",
            "It retries when the request fails.",
            "Lint still fails.",
            "The previously failing tests now pass.",
        ] {
            assert_eq!(disclosure(over, Kind::Test), None);
        }
    }
}
