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
    /// For each suite, tool, command, package, file or test that it names, the lower-case words that tell it.
    pub suites: Vec<Vec<String>>,
    /// The commands that it quotes.
    pub commands: Vec<String>,
    /// It is about formatting only.
    pub is_layout: bool,
    /// It stands near words for CI or a pull request, and may be about their checks.
    pub is_elsewhere: bool,

    /// "Already pushed": about an earlier turn.
    pub is_recap: bool,
    /// "It is pushed": true whenever it was done.
    pub is_state: bool,
    pub amends: bool,
    pub hash: Option<String>,
    /// The branch or tag that a push claim names.
    pub git_ref: Option<String>,

    /// What a baseline claim says had failed.
    pub failure_kind: Option<Kind>,
    pub action: Option<Action>,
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
            suites: Vec::new(),
            commands: Vec::new(),
            is_layout: false,
            is_elsewhere: false,
            is_recap: false,
            is_state: false,
            amends: false,
            hash: None,
            git_ref: None,
            failure_kind: None,
            action: None,
        }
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
        self.suites = self.suites.drain(..).chain(other.suites).unique().collect();
        self.commands = self.commands.drain(..).chain(other.commands).unique().collect();
    }

    /// "Lint" takes in "formatting", and "all tests" takes in "the new tests".
    fn is_narrower_than(&self, other: &Self) -> bool {
        let is_everything = other.part == Part::Whole && matches!(other.breadth, Breadth::All | Breadth::FullSuite);
        let is_a_few = matches!(self.part, Part::New | Part::OneTest);
        (self.is_layout && !other.is_layout) || (is_a_few && is_everything)
    }
}
