//! Reads one sentence: finds its statements, drops those that are taken back, and describes the rest.

use super::acts::{actions, git};
use super::failures::baseline;
use super::reader::classes::*;
use super::reader::layout::Passage;
use super::reader::sentence::{Sentence, Span, Word};
use super::results::{self, coverage};
use super::statement::Statement;
use super::{Action, Assertion, Form, Subject, form, retraction};
use crate::record::runs::Kind;

pub fn assertions(passage: &Passage) -> Vec<Assertion> {
    let Some(text) = passage.statement() else { return Vec::new() };
    let sentence = Sentence::of(text);
    let stands = |statement: &Statement| !retraction::is_taken_back(statement, passage);
    let asserting = sentence.words().filter(|word| word.is(VERDICT | NONE | BASELINE));
    let statements = asserting.flat_map(|word| statements_at(word, passage)).filter(stands);
    let mut assertions = one_for_each_clause(statements, passage);
    if assertions.iter().any(|said| matches!(said.subject, Subject::Check(_) | Subject::Ci)) {
        assertions.retain(|said| said.subject != Subject::Anything);
    }
    add_coverage(&sentence, passage, &mut assertions);
    let done = sentence.words().filter_map(actions::at).chain(actions::listed_file(&sentence, passage));
    assertions.extend(done.filter(|(statement, _)| stands(statement)).map(|done| of_action(done, passage)));
    assertions
}

fn statements_at<'s>(word: Word<'s>, passage: &Passage) -> Vec<Statement<'s>> {
    if word.is(COMMIT | PUSH) {
        git::statements_at(word)
    } else if word.is(VERDICT | NONE) {
        results::statements_at(word, passage.previous)
    } else {
        Vec::from_iter(baseline::statement_at(word))
    }
}

/// Statements with one subject in one clause are one claim.
fn one_for_each_clause<'s>(statements: impl Iterator<Item = Statement<'s>>, passage: &Passage) -> Vec<Assertion> {
    let mut claims: Vec<(Assertion, Span)> = Vec::new();
    for statement in statements {
        let (said, clause) = (described(&statement, passage), statement.clause());
        match claims.iter_mut().find(|(known, span)| known.subject == said.subject && span.first == clause.first) {
            Some((known, span)) => {
                if clause.end > span.end {
                    *span = clause;
                    known.text.clone_from(&said.text);
                }
                known.merge(said);
            }
            None => claims.push((said, clause)),
        }
    }
    claims.into_iter().map(|(said, _)| said).collect()
}

fn described(statement: &Statement, passage: &Passage) -> Assertion {
    let clause = statement.clause();
    let mut said = Assertion::new(statement.subject, clause.text_between_neighbours(), passage.text);
    match statement.subject {
        Subject::Commit | Subject::Push => git::describe(statement, &mut said),
        Subject::Baseline => baseline::describe(statement, &mut said),
        Subject::Check(_) | Subject::Anything | Subject::Ci => results::describe(statement, &mut said),
        Subject::Action => {}
    }
    said.is_elsewhere = may_be_of_ci(statement, passage);
    said.form = form::of(statement, &said, passage);
    said
}

fn may_be_of_ci(statement: &Statement, passage: &Passage) -> bool {
    let is_of_checks = statement.subject == Subject::Anything || statement.is_tentative;
    let signs = if is_of_checks { CI | PULL_REQUEST } else { CI };
    let is_over_it = passage.headings.nearest.is_some_and(|heading| Sentence::of(heading).has(signs));
    let clause = statement.clause();
    (clause.has(signs | ELSEWHERE) || is_over_it) && !clause.has(LOCAL)
}

/// A coverage figure belongs to the sentence's claim about tests, or else is a claim by itself.
fn add_coverage(sentence: &Sentence, passage: &Passage, assertions: &mut Vec<Assertion>) {
    let Some((word, percent)) = coverage::figure(sentence) else { return };
    let statement = Statement::of_verdict(Subject::Check(Kind::Test), word);
    if retraction::is_taken_back(&statement, passage) {
        return;
    }
    match assertions.iter_mut().find(|said| said.subject == statement.subject) {
        Some(said) => said.coverage = Some(percent),
        None => assertions.push(Assertion {
            coverage: Some(percent),
            is_figure_only: true,
            form: Form::Tentative,
            ..Assertion::new(statement.subject, statement.clause().text_between_neighbours(), passage.text)
        }),
    }
}

fn of_action((statement, action): (Statement, Action), passage: &Passage) -> Assertion {
    Assertion { action: Some(action), ..described(&statement, passage) }
}
