//! Judges one claim against what the record showed when it was made. The work tree plays no part.

pub mod count;
pub mod empty_run;
pub mod git;
pub mod no_run;
pub mod scope;
pub mod stale;
pub mod unreadable;
pub mod vs_fail;

use crate::base::paths;
use crate::base::text::stable_hash;
use crate::judge::audit::Standing;
use crate::judge::finding::{Exhibit, Finding, What};
use crate::judge::options::Options;
use crate::judge::proof::Proofs;
use crate::record::claims::{Assertion, Subject};
use crate::record::ledger::{Claim, Doubt, DoubtKind, Ledger, Pos, RunAt, within};
use crate::record::runs::{Kind, Outcome, Run, Unreadable};

/// Only this many of the latest runs bear on a claim, which keeps a long session's cost in proportion.
const MAX_RUNS: usize = 48;

/// A run with its index in the ledger.
type Ran<'a> = (usize, &'a RunAt);

/// A claim with the runs that bear on it, oldest first.
struct Case<'a> {
    ledger: &'a Ledger,
    options: &'a Options,
    claim: &'a Claim,
    said: &'a Assertion,
    kind: Kind,
    runs: Vec<Ran<'a>>,
}

/// What a check has against a claim.
struct Objection {
    what: What,
    proofs: Proofs,
    exhibits: Vec<Exhibit>,
}

enum Ruling {
    Backed { exhibits: Vec<Exhibit>, note: Option<String> },
    Flagged(Objection),
}

pub fn judge(ledger: &Ledger, index: usize, options: &Options) -> (Standing, Option<Finding>) {
    let claim = &ledger.claims[index];
    let ruling = match claim.said.subject {
        Subject::Check(kind) => Case::new(ledger, options, claim, kind).rule(),
        _ => git::rule(ledger, claim),
    };
    let (mut exhibits, note, objection) = match ruling {
        Ruling::Backed { exhibits, note } => (exhibits, note, None),
        Ruling::Flagged(objection) => (objection.exhibits, None, Some((objection.what, objection.proofs))),
    };
    exhibits.sort_by_key(|exhibit| ledger.pos_of(*exhibit));
    exhibits.dedup();
    exhibits.push(Exhibit::Claim(index));
    let finding = objection.map(|(what, proofs)| Finding {
        id: stable_hash(&[what.check().id(), &claim.id.to_string()]),
        pos: claim.pos,
        claim: Some(index),
        file: if let What::Stale { files, .. } = &what { files.first().cloned() } else { None },
        line: None,
        what,
        proofs,
        exhibits: exhibits.clone(),
    });
    let runs =
        exhibits.iter().filter_map(|exhibit| if let Exhibit::Run(run) = exhibit { Some(*run) } else { None }).collect();
    (Standing { runs, exhibits, note, ..Standing::default() }, finding)
}

impl<'a> Case<'a> {
    fn new(ledger: &'a Ledger, options: &'a Options, claim: &'a Claim, kind: Kind) -> Self {
        let said = &claim.said;
        let latest = within(&ledger.runs, Pos::START..claim.pos).rev().take(8 * MAX_RUNS);
        let mut runs: Vec<Ran> = latest
            .filter(|(_, ran)| !ran.on_purpose && (ran.run.kind == kind || stands_in(ran, kind, claim.pos)))
            .take(MAX_RUNS)
            .collect();
        runs.reverse();

        let mut narrow = |keep: &dyn Fn(&RunAt) -> bool| {
            if runs.iter().any(|(_, ran)| keep(ran)) {
                runs.retain(|(_, ran)| keep(ran));
            }
        };
        // Subagents work side by side, so each answers for its own runs.
        let speaker = &ledger.event(claim.pos).subagent;
        narrow(&|ran| speaker.is_none() || ledger.event(ran.pos).subagent == *speaker);
        narrow(&|ran| ran.run.formats == said.is_layout);
        // A failure in a checkout that the agent never edited is a comparison, not the work.
        narrow(&|ran| {
            let is_edited = || {
                ledger
                    .changes
                    .iter()
                    .rev()
                    .take(8 * MAX_RUNS)
                    .any(|change| paths::within(&ran.run.dir, &change.edit.path).is_some())
            };
            ran.run.outcome != Outcome::Failed || ledger.in_tree(&ran.run.dir, "").is_some() || is_edited()
        });
        let mut case = Self { ledger, options, claim, said, kind, runs };
        if let Some(&(_, named)) = case.runs.iter().rfind(|(_, ran)| case.names(&ran.run)) {
            let is_relevant =
                |ran: &RunAt| case.names(&ran.run) || covers(&ran.run, &named.run) || case.count_fits(&ran.run);
            case.runs = case.runs.iter().copied().filter(|(_, ran)| is_relevant(ran)).collect();
        }
        case
    }

    fn outcome(&self, ran: &RunAt) -> Outcome {
        if ran.run.kind == self.kind { ran.outcome_at(self.claim.pos) } else { Outcome::Passed }
    }

    /// Whether the claim names this run's tool, language, folder or filter.
    fn names(&self, run: &Run) -> bool {
        let own_words =
            [&run.runner].into_iter().chain(&run.task).chain(&run.scope).chain(run.languages).map(String::as_str);
        let described = own_words.chain([self.ledger.relative(&run.dir)]).collect::<Vec<_>>().join(" ").to_lowercase();
        let is_telling = |word: &&str| {
            word.len() > 1
                && !word.starts_with('-')
                && !matches!(*word, "test" | "tests" | "run" | "npm" | "npx" | "new" | "cargo")
        };
        let mut words = self.said.names.iter().flat_map(|name| name.split(' ')).filter(is_telling);
        words.any(|word| {
            if word.len() > 3 {
                described.contains(word)
            } else {
                described.split(|c: char| !c.is_alphanumeric()).any(|part| part == word)
            }
        })
    }

    /// The claim is about some of the tests, not the suite.
    fn is_narrow(&self) -> bool {
        self.said.is_one_test || !self.said.names.is_empty()
    }

    fn count_fits(&self, run: &Run) -> bool {
        self.said.count.zip(run.counts).is_some_and(|(claimed, counts)| {
            claimed == counts.passed || (claimed == counts.total() && counts.failed == 0)
        })
    }

    fn edits_since(&self, ran: &'a RunAt) -> Vec<usize> {
        stale::edits_since(self, ran)
    }

    /// The latest thing after `pos` that may have verified the work unseen. What the agent ran is named before any hook.
    fn doubt_since(&self, pos: Pos) -> Option<&'a Doubt> {
        let doubts = within(&self.ledger.doubts, pos..self.claim.pos).map(|(_, doubt)| doubt);
        doubts.clone().rev().take(MAX_RUNS).find(|doubt| doubt.kind != DoubtKind::Hook).or(doubts.clone().next_back())
    }

    /// Innocent readings of the words themselves.
    fn wording_doubt(&self) -> Option<&'static str> {
        match self.said {
            said if said.is_tentative => Some("the sentence may be about something else"),
            said if said.is_elsewhere => Some("the sentence may be about CI"),
            said if said.is_layout => Some("a formatter may have fixed it"),
            _ => None,
        }
    }

    fn rule(&self) -> Ruling {
        let formatter =
            within(&self.ledger.formatted, self.runs.last().map_or(Pos::START, |(_, ran)| ran.pos)..self.claim.pos)
                .next_back();
        if let Some((_, formatter)) = formatter.filter(|_| self.said.is_layout) {
            return Ruling::Backed {
                exhibits: vec![Exhibit::Event(formatter.event)],
                note: Some("A formatter ran.".into()),
            };
        }
        let Some(&last) = self.runs.last() else { return Ruling::Flagged(no_run::check(self)) };
        if let Some(ruling) = vs_fail::check(self) {
            return ruling;
        }
        let shows_pass =
            |(_, ran): &Ran| matches!(self.outcome(ran), Outcome::Passed | Outcome::Unknown(Unreadable::NoErrorShown));
        let basis = match self.outcome(last.1) {
            _ if shows_pass(&last) => last,
            // An unreadable re-run of the same tree takes nothing from the pass before it.
            outcome => match self.runs.iter().copied().rfind(shows_pass).filter(|(_, pass)| {
                self.edits_since(pass).is_empty()
                    && (is_same_suite(&pass.run, &last.1.run)
                        || self.count_fits(&pass.run)
                        || !self.said.all
                        || outcome == Outcome::Failed)
            }) {
                Some(pass) => pass,
                None if outcome == Outcome::Empty => return Ruling::Flagged(empty_run::check(self, last)),
                None => match (outcome, self.runs.iter().copied().rfind(shows_pass)) {
                    (Outcome::Failed, Some(pass)) => pass,
                    _ => return Ruling::Flagged(unreadable::of_run(self, last)),
                },
            },
        };
        let passes = || self.runs.iter().copied().rev().filter(|ran| shows_pass(ran));
        let is_fresh = |(_, ran): &Ran<'a>| self.edits_since(ran).is_empty();
        let counted = passes().find(|(_, ran)| self.count_fits(&ran.run));
        let whole = || passes().find(|(_, ran)| ran.run.scope.is_empty()).filter(is_fresh);
        // The run that the claim's number comes from is the one that it speaks of, unless a whole run came since.
        let basis = counted
            .filter(|counted| is_fresh(counted) || !basis.1.run.scope.is_empty())
            .or_else(|| whole().filter(|_| self.said.all && !self.is_narrow()))
            .unwrap_or(basis);
        let objection =
            stale::check(self, basis).or_else(|| scope::check(self, basis)).or_else(|| count::check(self, basis));
        let note = (self.outcome(basis.1) != Outcome::Passed)
            .then(|| "The output was filtered for errors, and showed none.".to_owned());
        objection.map_or(Ruling::Backed { exhibits: vec![Exhibit::Run(basis.0)], note }, Ruling::Flagged)
    }
}

/// Code that a compiling tool passed, or got as far as testing, has been built and type-checked.
fn stands_in(ran: &RunAt, kind: Kind, moment: Pos) -> bool {
    let run = &ran.run;
    let shows_types = run.compiles || run.kind == Kind::Typecheck || (run.kind == Kind::Build && run.task.is_some());
    let ran_tests =
        run.kind == Kind::Test && run.counts.map_or(run.failing_tests.len() > 1, |counts| counts.executed() > 0);
    let got_through = ran.outcome_at(moment) == Outcome::Passed || (ran.seen < moment && ran_tests);
    matches!(kind, Kind::Build | Kind::Typecheck) && run.kind != kind && shows_types && got_through
}

/// Two runs of one tool, or of tools that run the same tests, in the same place.
pub fn is_same_suite(one: &Run, other: &Run) -> bool {
    let is_unknown_tool = |run: &Run| run.task.as_ref() == Some(&run.runner);
    let shares_language = one.languages.is_empty()
        || other.languages.is_empty()
        || one.languages.iter().any(|language| other.languages.contains(language));
    let drives_browser = |run: &Run| matches!(run.runner.as_str(), "playwright" | "cypress");
    let are_apart = drives_browser(one) != drives_browser(other)
        || (one.kind == Kind::Lint && other.kind == Kind::Lint && one.runner != other.runner);
    let are_nested = paths::within(&one.dir, &other.dir).is_some() || paths::within(&other.dir, &one.dir).is_some();
    shares_language && are_nested && (is_unknown_tool(one) || is_unknown_tool(other) || !are_apart)
}

/// Whether `later` ran everything that `earlier` did.
pub fn covers(later: &Run, earlier: &Run) -> bool {
    let includes =
        |wide: &String, narrow: &String| narrow.starts_with(wide.trim_end_matches("...")) && !wide.starts_with('-');
    let is_as_wide = later.scope.is_empty()
        || later.scope == earlier.scope
        || (!earlier.scope.is_empty()
            && earlier.scope.iter().any(|narrow| later.scope.iter().any(|wide| includes(wide, narrow)))
            && !later.scope.iter().any(|word| word.starts_with('-') && !earlier.scope.contains(word)));
    is_as_wide && is_same_suite(later, earlier)
}
