//! What a claim says, apart from its words.

use crate::record::runs::Kind;
use itertools::Itertools;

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
    /// The clause, verbatim. The claim's id hashes it.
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
    /// It gives a coverage figure, and does not say that anything passes.
    pub is_figure_only: bool,
    pub breadth: Breadth,
    pub part: Part,
    /// It is about formatting only.
    pub is_layout: bool,
    /// It stands near words for CI or a pull request, and may be about their checks.
    pub is_elsewhere: bool,

    /// "Already pushed": about an earlier turn.
    pub is_recap: bool,
    /// "It is pushed": true whenever it was done.
    pub is_state: bool,
    pub amends: bool,

    /// What a baseline claim says had failed.
    pub failure_kind: Option<Kind>,
    /// Most claims name nothing, and then this takes no more room than a pointer.
    pub(super) named: Option<Box<Named>>,
}

/// What a claim names besides its subject.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    /// For each suite, tool, command, package, file or test, the lower-case words that tell it.
    pub suites: Vec<Vec<String>>,
    /// The commands that it quotes.
    pub commands: Vec<String>,
    pub hash: Option<String>,
    /// The branch or tag of a push.
    pub git_ref: Option<String>,
    pub action: Option<Action>,
}

impl Named {
    pub(super) const NOTHING: Self =
        Self { suites: Vec::new(), commands: Vec::new(), hash: None, git_ref: None, action: None };
}

impl Assertion {
    pub(super) fn new(subject: Subject, text: &str, sentence: &str) -> Self {
        Self {
            subject,
            text: text.trim_matches([' ', ',', '、', '，']).to_owned(),
            sentence: sentence.to_owned(),
            form: Form::Unexplained,
            count: None,
            out_of: None,
            coverage: None,
            is_figure_only: false,
            breadth: Breadth::Unstated,
            part: Part::Whole,
            is_layout: false,
            is_elsewhere: false,
            is_recap: false,
            is_state: false,
            amends: false,
            failure_kind: None,
            named: None,
        }
    }

    pub fn named(&self) -> &Named {
        self.named.as_deref().unwrap_or(const { &Named::NOTHING })
    }

    pub(super) fn set_named(&mut self, named: Named) {
        self.named = (named != Named::NOTHING).then(|| Box::new(named));
    }

    /// One clause makes one claim of each kind, however many verdicts it holds.
    pub(super) fn merge(&mut self, other: Self) {
        if self.is_narrower_than(&other) {
            *self = Self { text: std::mem::take(&mut self.text), ..other };
            return;
        }
        if other.is_narrower_than(self) {
            return;
        }
        if self.count.is_none() {
            (self.count, self.out_of) = (other.count, other.out_of);
        }
        self.form = match (self.form, other.form) {
            (Form::Tentative, form) | (form, Form::Tentative | Form::Plain) | (_, form) => form,
        };
        self.amends |= other.amends;
        let [own, more] = [self.named.take(), other.named].map(|named| named.map_or(Named::NOTHING, |named| *named));
        self.set_named(Named {
            suites: own.suites.into_iter().chain(more.suites).unique().collect(),
            commands: own.commands.into_iter().chain(more.commands).unique().collect(),
            ..own
        });
    }

    /// "Lint" takes in "formatting", and "all tests" takes in "the new tests".
    fn is_narrower_than(&self, other: &Self) -> bool {
        let is_everything = other.part == Part::Whole && matches!(other.breadth, Breadth::All | Breadth::FullSuite);
        let is_a_few = matches!(self.part, Part::New | Part::OneTest);
        (self.is_layout && !other.is_layout) || (is_a_few && is_everything)
    }
}
