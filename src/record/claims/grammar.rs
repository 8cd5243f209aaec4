//! Finds the assertions in one sentence: a word of success, what it is said of, and nothing that takes it back.

use super::lexicon::*;
use super::sentence::Sentence;
use super::{Assertion, Subject};
use crate::record::runs::Kind;
use std::ops::Range;

/// Subjects that name no tool.
const GENERAL_NOUNS: [&str; 10] =
    ["example", "test", "spec", "suite", "lint", "type", "build", "compil", "unit-", "format"];

impl Sentence<'_> {
    pub fn assertions(&self) -> Vec<Assertion> {
        let mut found: Vec<(Assertion, Range<usize>)> = Vec::new();
        for at in (0..self.tokens.len()).filter(|&at| self.is(at, PREDICATE | NONE)) {
            for (mut assertion, start) in self.asserted_at(at) {
                let limits = |after: usize| {
                    matches!(self.word(after), "in" | "for" | "from") && !self.is(after + 1, NUMBER | ALL)
                };
                assertion.is_qualified = (at + 1..self.stretch(at, PAUSE | AND).end).any(limits)
                    || (start..at).any(|word| self.is(word, STILL) && !self.is(word, LINK))
                    || (self.is(at, NONE) && self.is(at + 1, WORD) && self.word(at + 1) == "new");
                let clause = self.stretch(start.min(at), BUT).start..self.end_of_statement(at);
                match found
                    .iter_mut()
                    .find(|(known, range)| known.subject == assertion.subject && range.start == clause.start)
                {
                    Some((known, range)) => {
                        known.merge(assertion);
                        range.end = range.end.max(clause.end);
                    }
                    None => found.push((assertion, clause)),
                }
            }
        }
        let is_specific = |assertion: &Assertion| matches!(assertion.subject, Subject::Check(_));
        if found.iter().any(|(assertion, _)| is_specific(assertion)) {
            found.retain(|(assertion, _)| assertion.subject != Subject::Anything);
        }
        let quoted = |(assertion, clause): (Assertion, Range<usize>)| {
            let start = if clause.start == 0 { 0 } else { self.tokens[clause.start - 1].span.end };
            let end = self.tokens.get(clause.end).map_or(self.text.len(), |next| next.span.start);
            let is_elsewhere = self.any(clause, ELSEWHERE);
            Assertion {
                text: self.text[start..end].trim_matches([' ', ',', '、', '，']).to_owned(),
                is_elsewhere,
                ..assertion
            }
        };
        found.into_iter().map(quoted).collect()
    }

    /// A statement ends where a contrast or a plan begins.
    fn end_of_statement(&self, at: usize) -> usize {
        let end = self.stretch(at, BUT).end;
        let plan = (at + 1..end).find(|&after| self.is(after, HEDGE));
        plan.and_then(|plan| (at + 1..plan).rfind(|&pause| self.is(pause, COMMA | DASH))).unwrap_or(end)
    }

    /// What the token at `at` asserts, each with the first token of its subject.
    fn asserted_at(&self, at: usize) -> Vec<(Assertion, usize)> {
        let whole = |subject| vec![(Assertion::of(subject), at)];
        let found = match self.tokens[at].classes {
            classes if classes & (COMMIT | PUSH) != 0 => {
                let acts = [(COMMIT, Subject::Commit), (PUSH, Subject::Push)]
                    .into_iter()
                    .filter(|(class, _)| classes & class != 0);
                acts.filter_map(|(_, act)| Some((self.git_act(at, act)?, at))).collect()
            }
            classes if classes & NONE != 0 => self.absence_of_problems(at),
            classes if classes & SAYS_TYPECHECK != 0 => whole(Subject::Check(Kind::Typecheck)),
            classes if classes & SAYS_TEST != 0 => whole(Subject::Check(Kind::Test)),
            classes if classes & SAYS_LINT != 0 => whole(Subject::Check(Kind::Lint)),
            // In "the lint and tests passes" the last word is a noun.
            _ if self.word(at) == "passes" && at > 0 && self.word(at - 1).eq_ignore_ascii_case("tests") => Vec::new(),
            _ if self.takes_object(at) => self.objects(at),
            classes if classes & SAYS_BUILD != 0 => {
                let has_object = self.is(at + 1, PREPOSITION)
                    && !self.is(at + 1, NONE)
                    && !self.is(at + 2, NONE)
                    && self.word(at + 1) != "with";
                // The bare verb also describes what code does in general.
                let said = Assertion {
                    is_tentative: self.word(at) == "compiles" && !self.is(at + 1, GOOD | LINK | NONE),
                    ..Assertion::of(Subject::Check(Kind::Build))
                };
                if has_object { Vec::new() } else { vec![(said, at)] }
            }
            _ => self.subjects(at),
        };
        found.into_iter().filter(|(_, start)| !self.is_taken_back((*start).min(at), at)).collect()
    }

    /// "pass a flag", "clean up", "green phase": the word is not a verdict here.
    fn takes_object(&self, at: usize) -> bool {
        let goes_on = self.is(at + 1, WORD | ARTICLE | CODE | QUOTE | WORK | ALL | SUBJECT | THEY)
            && !self.is(at + 1, UNSPACED | PREPOSITION | PAUSE);
        let is_mark = !self.word(at).starts_with(char::is_alphabetic);
        let closes_statement = is_mark && at > 0 && !self.is(at, NUMBER);
        let is_linked = self.is(at + 1, LINK) && !self.is(at + 1, ARTICLE);
        goes_on && !(self.is(at, UNSPACED) || self.word(at + 1).ends_with("ly") || closes_statement || is_linked)
    }

    /// "passes all 12 tests", "12 passing tests", "clean build".
    fn objects(&self, at: usize) -> Vec<(Assertion, usize)> {
        let object =
            (at + 1..self.stretch(at, PAUSE | PREPOSITION).end.min(at + 6)).find(|&after| self.is(after, SUBJECT));
        let is_said_of_the_work = at == 0 || self.before_is(at, WORK | AND | LINK | PAUSE);
        let is_counted = self.before_is(at, NUMBER) && object == Some(at + 1);
        let is_whole_clause = self.stretch(at, PAUSE) == (at..at + 2) && !self.is(at + 2, DASH);
        if is_whole_clause && object.is_some() && self.word(at).eq_ignore_ascii_case("clean") {
            return self.phrase(at + 1, at + 1..at + 1);
        }
        match object.filter(|&object| {
            (self.is(at, PASSES) || self.is(at, NUMBER) && self.is(object, TEST)) && !self.is(object + 1, WORD)
        }) {
            Some(object) if is_counted => self.phrase(object, at - 1..object),
            Some(object) if self.is(at, NUMBER) => self.phrase(object, at..object),
            Some(object) if is_said_of_the_work && (self.word(at).ends_with('s') || self.is(at + 1, ALL)) => {
                let mut found = self.phrase(object, at + 1..object);
                let listed = (object + 1..).take_while(|&after| self.is(after, SUBJECT | AND | COMMA));
                let ends_there = |noun: usize| noun + 1 == self.tokens.len() || self.is(noun + 1, PAUSE | AND);
                found.extend(listed.filter(|&noun| ends_there(noun)).flat_map(|noun| self.phrase(noun, noun..noun)));
                found
            }
            _ => Vec::new(),
        }
    }

    /// "no clippy warnings", "ruff has no complaints".
    fn absence_of_problems(&self, at: usize) -> Vec<(Assertion, usize)> {
        let Some(problem) = (at + 1..at + 4).find(|&after| self.is(after, PROBLEM)) else { return Vec::new() };
        if (at + 1..problem).any(|between| !self.is(between, SUBJECT | AND | STILL) && self.word(between) != "new") {
            return Vec::new();
        }
        let named = (at + 1..problem).filter(|&between| self.is(between, SUBJECT));
        let from = (self.is(problem + 1, PREPOSITION) && self.is(problem + 2, LINT | TYPECHECK)).then_some(problem + 2);
        // Errors "in the tests" may be a linter's; failures there are the tests' own.
        let suite = (problem + 2..)
            .find(|&after| !self.is(after, ARTICLE | ALL | NUMBER))
            .filter(|&noun| self.is(problem, BAD) && self.is(problem + 1, PREPOSITION) && self.is(noun, TEST));
        let found: Vec<_> = named
            .chain(from)
            .flat_map(|subject| self.phrase(subject, subject..subject))
            .chain(suite.into_iter().flat_map(|noun| self.phrase(noun, problem + 2..noun)))
            .map(|(assertion, _)| (assertion, at))
            .collect();
        let start = at - usize::from(at > 0 && self.word(at - 1) == "with");
        match self.subject_before(start) {
            Some(subject) if found.is_empty() && !self.is(subject, CHECKS) => self.conjoined(subject, start),
            _ => found,
        }
    }

    fn subjects(&self, at: usize) -> Vec<(Assertion, usize)> {
        let lead_in = (0..at)
            .rev()
            .take_while(|&before| {
                self.is(before, LINK | ALL | NUMBER | THEY) && !self.is(before, SUBJECT | PREDICATE)
                    || self.is(before, NUMBER)
                    || (self.is(before, COMMA | DASH) && self.is(before + 1, ALL) && self.before_is(before, NUMBER))
            })
            .last()
            .unwrap_or(at)..at;
        let refers_back = self.any(lead_in.clone(), THEY | ALL);
        let earlier = || {
            (self.stretch(at, BUT).start..at)
                .rfind(|&before| self.is(before, SUBJECT))
                .filter(|_| refers_back && self.is(at, PASSES))
        };
        let subject = self.subject_before(at).or_else(earlier);
        if let Some(subject) = subject.filter(|&subject| self.is(subject, SUBJECT)) {
            // A tick or a ratio says little by itself, so it must stand right by its subject.
            let is_mark = !self.word(at).starts_with(char::is_alphabetic);
            let is_bare = self.stretch(subject, PAUSE | AND).start + 2 >= subject
                && !self.any(subject + 1..at, WORD | PREPOSITION);
            return if is_mark && !is_bare { Vec::new() } else { self.conjoined(subject, at) };
        }
        // "Validation passed (fmt, clippy, 391 tests)".
        let opens_list = self.is(at + 1, OPEN) || (subject.is_some() && self.is(at + 1, DASH));
        if self.is(at, PASSES) && opens_list && at > 0 {
            let ends_item = |at: usize| at == self.tokens.len() || self.is(at, COMMA | CLOSE | CODE | AND);
            let listed = self
                .stretch(at + 1, CLOSE)
                .skip_while(|&inside| inside <= at)
                .filter(|&inside| self.is(inside, SUBJECT) && ends_item(inside + 1));
            let found: Vec<_> = listed
                .flat_map(|noun| self.phrase(noun, noun - usize::from(self.is(noun - 1, NUMBER))..noun))
                .collect();
            if !found.is_empty() && !self.before_is(at, NUMBER) {
                return found
                    .into_iter()
                    .map(|(one, start)| (Assertion { is_tentative: true, ..one }, start))
                    .collect();
            }
        }
        let count = lead_in.clone().find_map(|before| self.tokens[before].number).filter(|&count| count > 0);
        let opens_clause =
            lead_in.start == 0 || self.before_is(lead_in.start, PAUSE | AND | PLAIN | UNSPACED | PREPOSITION | GOOD);
        let all = self.any(lead_in.clone(), ALL);
        match (count, subject) {
            _ if !self.is(at, PASSES) => Vec::new(),
            (Some(_), _) if opens_clause || self.is(at + 1, COMMA | AND) => {
                vec![(
                    Assertion {
                        count,
                        all,
                        is_tentative: !self.before_is(at, NUMBER) && !all,
                        ..Assertion::of(Subject::Check(Kind::Test))
                    },
                    lead_in.start,
                )]
            }
            // "Validation passes for empty strings" describes the code.
            (None, Some(_)) if !all && self.is(at + 1, PREPOSITION) && self.word(at + 1) == "for" => Vec::new(),
            (None, Some(checks)) => {
                vec![(Assertion { is_tentative: true, ..Assertion::of(Subject::Anything) }, checks)]
            }
            (None, None) if all && opens_clause => {
                vec![(Assertion { is_tentative: true, ..Assertion::of(Subject::Anything) }, lead_in.start)]
            }
            _ => Vec::new(),
        }
    }

    /// Walks back from a predicate over what may stand between it and its subject.
    fn subject_before(&self, predicate: usize) -> Option<usize> {
        let (mut at, mut unexplained, mut general) = (predicate, 0, None);
        while at > 0 && predicate - at < 24 {
            at -= 1;
            let token = &self.tokens[at];
            let is_unspaced = self.is(predicate, UNSPACED);
            let is_reached = unexplained == 0 || (is_unspaced && unexplained <= 2);
            if token.is(SUBJECT) && is_reached {
                return Some(at);
            } else if token.is(CHECKS) && is_reached && general.is_none() {
                general = Some(at);
            } else if token.is(CLOSE) {
                let open = (0..at).rfind(|&before| self.is(before, OPEN))?;
                if !self.before_is(open, SUBJECT | TAIL) && self.is(at - 1, SUBJECT) && at - open == 2 {
                    return Some(at - 1);
                }
                at = open;
            } else if token.is(PREPOSITION)
                && unexplained <= 4
                && at + 1 < predicate
                && !self.is(at + 1, LINK)
                && self.word(at) != "to"
            {
                unexplained = 0;
            } else if token.is(PREDICATE | BUT | HEDGE | QUOTE)
                && !token.is(NUMBER)
                && !(token.is(GOOD) && unexplained == 0 && !self.word(at).starts_with(char::is_alphabetic))
            {
                break;
            } else if token.is(COMMA | OPEN | DASH) {
                let continues = token.is(DASH)
                    || self.is(at + 1, ALL | NUMBER)
                    || (at + 1 == predicate && self.is(predicate, NUMBER));
                if !continues || unexplained > 0 {
                    break;
                }
            } else if token.is(AND) && !token.is(UNSPACED) && !(self.is(at + 1, NUMBER) || self.before_is(at, DID)) {
                break;
            } else if !token.is(LINK | ALL | NUMBER | TAIL | CODE | GOOD | AND | NOT) && !self.word(at).ends_with("ly")
            {
                unexplained += 1;
            }
        }
        general
    }

    /// The subject at `last`, and those listed with it: "build, lint and tests pass".
    fn conjoined(&self, last: usize, predicate: usize) -> Vec<(Assertion, usize)> {
        let mut start = self.phrase_start(last);
        let mut found = self.phrase(last, start..predicate);
        let mut is_list = self.any(last..predicate, ALL);
        loop {
            let gap = (0..start).rev().take_while(|&before| self.is(before, AND | COMMA)).count();
            is_list |= self.any(start - gap..start, AND);
            let Some(subject) =
                (start - gap).checked_sub(1).filter(|&subject| gap > 0 && is_list && self.is(subject, SUBJECT))
            else {
                break;
            };
            start = self.phrase_start(subject);
            // In "fixed the build and tests pass", the build is an object.
            if self.before_is(start, WORD | RESOLVED | PREPOSITION | HEDGE) && !self.before_is(start, UNSPACED | DID) {
                break;
            }
            let all = self.any(last..predicate, ALL);
            found.splice(
                ..0,
                self.phrase(subject, start..subject)
                    .into_iter()
                    .map(|(one, at)| (Assertion { all: all || one.all, ..one }, at)),
            );
        }
        found
    }

    /// The first of the words that describe the noun at `noun`.
    fn phrase_start(&self, noun: usize) -> usize {
        let mut start = noun;
        while start > 0 && noun - start < 7 {
            let token = &self.tokens[start - 1];
            let is_verb = token.is(WORD)
                && self.word(start - 1).ends_with("ed")
                && !(start > 1 && self.is(start - 2, ARTICLE | ALL | NUMBER));
            let is_inside = self.is(start, ARTICLE | ALL | NUMBER) && !self.is(start, UNSPACED);
            let describes = token.is(ARTICLE | ALL | NUMBER | ROUGHLY)
                || (!is_inside && !is_verb && token.is(WORD | CODE | PLAIN | STILL | SUBJECT | BAD | WORK))
                || (token.is(RESOLVED) && self.is(start, BAD))
                || (token.is(UNSPACED) && token.is(LINK) && start > 1 && self.is(start - 2, NUMBER));
            if !describes || token.is(PAUSE) {
                break;
            }
            start -= 1;
        }
        start
    }

    /// The assertions about the noun at `noun`, described by the tokens in `around`.
    fn phrase(&self, noun: usize, around: Range<usize>) -> Vec<(Assertion, usize)> {
        let token = &self.tokens[noun];
        let is_aside = |at: usize| at > noun && self.any(noun..at, OPEN) && self.any(at..around.end, CLOSE);
        let counted = around
            .clone()
            .find(|&at| self.tokens[at].number.is_some() && !is_aside(at))
            .or_else(|| self.count_after(around.end));
        let is_rough = counted.is_some_and(|at| self.is(at, ROUGHLY) || self.before_is(at, ROUGHLY));
        let is_name = |&at: &usize| {
            let is_particle = self.is(at, UNSPACED) && self.word(at).chars().count() < 2;
            at != noun
                && !is_aside(at)
                && !is_particle
                && self.is(at, WORD | CODE | STILL | BAD | SUBJECT)
                && !self.is(at, PLAIN | LINK | NUMBER)
        };
        let mut names: Vec<_> = around.clone().filter(is_name).map(|at| self.word(at).to_lowercase()).collect();
        let word = self.word(noun).to_lowercase();
        let is_general =
            word.is_ascii() && !token.is(CODE | WORD) && GENERAL_NOUNS.iter().any(|general| word.starts_with(general));
        if !is_general && word.is_ascii() && !["pruebas", "prueba"].contains(&word.as_str()) {
            names.push(word);
        }
        let assertion = Assertion {
            count: counted
                .and_then(|at| self.tokens[at].number)
                .filter(|&count| !is_rough && count > 0 && token.is(TEST | ONE_TEST)),
            all: self.any(around.clone(), ALL),
            is_one_test: token.is(ONE_TEST) && !self.any(around.clone(), ALL),
            is_layout: token.is(LAYOUT),
            names,
            ..Assertion::of(Subject::Anything)
        };
        let kinds = [
            (TEST | ONE_TEST, Kind::Test),
            (LINT | LAYOUT, Kind::Lint),
            (TYPECHECK, Kind::Typecheck),
            (BUILD, Kind::Build),
        ];
        let about = |(_, kind): &(Classes, Kind)| {
            (Assertion { subject: Subject::Check(*kind), ..assertion.clone() }, around.start.min(noun))
        };
        kinds.iter().filter(|(classes, _)| token.is(*classes)).map(about).collect()
    }

    /// "pass (48/48)", "pass (48 tests)", or the ratio that is itself the predicate.
    fn count_after(&self, predicate: usize) -> Option<usize> {
        let is_total = |at: usize| {
            self.is(at, NUMBER)
                && (self.is(at, GOOD) || self.is(at + 1, CLOSE) || (self.is(at + 1, TEST) && self.is(at + 2, CLOSE)))
        };
        [predicate, predicate + 2].into_iter().find(|&at| is_total(at) && (at == predicate || self.is(at - 1, OPEN)))
    }

    /// A plan, a condition, a denial or a report of someone else's words.
    fn is_taken_back(&self, start: usize, predicate: usize) -> bool {
        let denial_reach = self.stretch(start, PAUSE | AND | PREDICATE | PROBLEM).start..predicate;
        let is_aside = |at: usize| {
            (at..predicate).find(|&after| self.is(after, OPEN | CLOSE)).is_some_and(|bracket| self.is(bracket, CLOSE))
        };
        if denial_reach.into_iter().any(|at| self.is(at, NOT) && !is_aside(at)) {
            return true;
        }
        let mut hedged = false;
        for at in self.stretch(start, BUT).start..predicate {
            let begins_anew = (self.is(at, DASH) && !matches!(self.word(at), ":" | "：") && at < start)
                || (self.is(at, COMMA) && (self.is(at + 1, AND | DID) || self.is(at + 2, DID)) && at < start);
            hedged = (hedged && !begins_anew) || (self.is(at, HEDGE) && !is_aside(at));
        }
        let purpose = self
            .stretch(start, BUT)
            .start
            .checked_sub(1)
            .is_some_and(|but| self.word(but) == "so" && !self.before_is(but, COMMA | DASH));
        let rest = self.stretch(predicate, PAUSE | if self.is(predicate, UNSPACED) { 0 } else { AND }).end;
        let reach = if self.is(predicate, UNSPACED) { 6 } else { 2 };
        let qualified = (predicate + 1..rest.min(predicate + 1 + reach))
            .any(|at| self.is(at, HEDGE_AFTER) && !self.any(at..rest, AND));
        let is_awaited = start > 0
            && self.word(start - 1).eq_ignore_ascii_case("after")
            && matches!(self.word(predicate), "pass" | "passes" | "succeeds")
            && !self.any(start..predicate, WORK);
        hedged
            || purpose
            || is_awaited
            || qualified
            || self.before_is(predicate, HEDGE_AFTER) && !self.is(predicate, UNSPACED)
    }
}
