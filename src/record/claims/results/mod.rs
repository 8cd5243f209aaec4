//! Claims that a check passes: a verdict, what it is said of, and nothing that takes it back.

pub mod coverage;
mod description;
mod objects;
pub mod pasted;
mod subjects;

use super::Subject;
use super::reader::classes::*;
use super::reader::sentence::{Span, Word};
use super::statement::Statement;
use crate::record::runs::Kind;
pub use description::{describe, kinds_of, telling_words};

/// How many words may stand between "no" and its problem: "no new lint errors".
const MAX_WORDS_BEFORE_PROBLEM: usize = 2;

/// What `verdict` asserts, if anything. `previous` is the sentence before, to which a pronoun may refer.
pub fn statements_at<'s>(verdict: Word<'s>, previous: Option<&str>) -> Vec<Statement<'s>> {
    let whole_claims = [(SAYS_TYPECHECK, Kind::Typecheck), (SAYS_TEST, Kind::Test), (SAYS_LINT, Kind::Lint)];
    let statements = if !verdict.is(VERDICT) {
        absence_of_problems(verdict)
    } else if let Some((_, kind)) = whole_claims.into_iter().find(|(class, _)| verdict.is(*class)) {
        vec![Statement::of_verdict(Subject::Check(kind), verdict)]
    } else if !verdict.is(PASSES | GOOD | SAYS_BUILD) {
        Vec::new()
    } else if objects::takes_object(verdict) {
        objects::statements(verdict)
    } else if verdict.is(SAYS_BUILD) {
        Vec::from_iter(it_builds(verdict))
    } else {
        subjects::statements(verdict, previous)
    };
    let is_of_an_old_ci_run =
        |statement: &Statement| statement.subject == Subject::Ci && verdict.stretch(PAUSE | AND).has(EARLIER);
    statements.into_iter().map(in_ci_if_said_so).filter(|statement| !is_of_an_old_ci_run(statement)).collect()
}

/// "The project compiles", but not "it compiles to WebAssembly".
fn it_builds(verdict: Word) -> Option<Statement> {
    let next = verdict.next();
    if next.is(PREPOSITION) && !next.is(NONE | WITH) && !next.precedes(NONE) {
        return None;
    }
    let is_habit = verdict.is(HABITUAL) && !next.is(GOOD | LINK | NONE);
    Some(Statement { is_tentative: is_habit, ..Statement::of_verdict(Subject::Check(Kind::Build), verdict) })
}

/// "No clippy warnings", "no failures in the suite", "ruff has no complaints".
fn absence_of_problems(none: Word) -> Vec<Statement> {
    let problem = none.next_beyond(SUBJECT | AND | STILL | NEW);
    let between = none.next().up_to(problem);
    if !problem.is(PROBLEM) || between.len() > MAX_WORDS_BEFORE_PROBLEM {
        return Vec::new();
    }
    let mut statements: Vec<_> = between.words().flat_map(|noun| Statement::of_bare_noun(noun, none)).collect();
    statements.extend(source_of_problems(problem, none));
    if !statements.is_empty() {
        return statements.into_iter().map(|statement| Statement { start: none, ..statement }).collect();
    }
    let predicate = if none.follows(WITH) { none.previous() } else { none };
    match subjects::subject_before(predicate).filter(|subject| subject.is(SUBJECT)) {
        Some(subject) => subjects::conjoined(subject, predicate, none),
        None => Vec::new(),
    }
}

/// "From clippy", "across 300 tests".
fn source_of_problems<'s>(problem: Word<'s>, verdict: Word<'s>) -> Vec<Statement<'s>> {
    let preposition = problem.next();
    let noun = preposition.next_beyond(ARTICLE | ALL | NUMBER);
    // Errors "in the tests" may be a linter's; failures there are the tests' own.
    let is_source = preposition.precedes(LINT | TYPECHECK) || (problem.is(BAD) && noun.is(TEST));
    if !(preposition.is(PREPOSITION) && is_source) {
        return Vec::new();
    }
    Statement::of_noun(noun, preposition.next().up_to(noun), verdict)
}

/// "The CI tests pass", "CI: lint passed" and "tests pass in CI" are about CI, and not about a local run.
fn in_ci_if_said_so(statement: Statement) -> Statement {
    let label = statement.start.previous_beyond(DASH).stretch(PAUSE | AND);
    let is_labelled = statement.start.follows(DASH) && label.has(CI) && !label.has(NOT | BAD);
    let place = statement.verdict.on_to(PAUSE);
    // "The CI jobs and the other checks pass."
    let is_listed_with_ci =
        statement.subject == Subject::Anything && statement.start.back_to(PAUSE | VERDICT | COPULA).has(CI);
    let names_ci = statement.start.previous().through(statement.verdict).has(CI);
    let is_in_ci = names_ci || is_listed_with_ci || is_labelled || ends_in_ci(place);
    let is_local = statement.start.previous().up_to(place.end).has(LOCAL);
    if is_in_ci && !is_local { Statement { subject: Subject::Ci, ..statement } } else { statement }
}

fn ends_in_ci(place: Span) -> bool {
    place.find(CI).is_some_and(|ci| ci.previous_beyond(ARTICLE).is(PREPOSITION) && !place.first.up_to(ci).has(AND))
}
