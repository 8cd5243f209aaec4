//! "Committed" and "pushed", which have other meanings too.

use crate::base::assets::regex;
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::lexicon::LEXICON;
use crate::record::claims::reader::sentence::{Sentence, Span, Word};
use crate::record::claims::statement::Statement;
use crate::record::claims::{Assertion, Subject};

/// How far after the verb its object is looked for.
const MAX_OBJECT_WORDS: usize = 4;

pub fn statements_at(verb: Word) -> Vec<Statement> {
    let is_ambiguous = verb.is(NOT_ONLY_GIT);
    if is_ambiguous && !is_said_of_git(verb) {
        return Vec::new();
    }
    let is_tentative = is_ambiguous && may_be_of_something_else(verb);
    let acts = [(COMMIT, Subject::Commit), (PUSH, Subject::Push)].into_iter().filter(|(class, _)| verb.is(*class));
    acts.map(|(_, act)| Statement { is_tentative, ..Statement::of_verdict(act, verb) }).collect()
}

pub fn describe(statement: &Statement, said: &mut Assertion) {
    let verb = statement.verdict;
    said.hash = hash(verb.sentence());
    said.amends = verb.is(AMENDS);
    said.is_recap = auxiliaries(verb).has(STILL | RESOLVED);
    said.is_state = is_state(verb);
    said.git_ref = if statement.subject == Subject::Push { pushed_ref(verb) } else { None };
}

/// "Has already been", before the verb.
fn auxiliaries(verb: Word) -> Span {
    verb.before().take_while(|word| word.is(LINK | ALL) && !word.is(WORK)).last().unwrap_or(verb).up_to(verb)
}

/// The word before the verb and its auxiliaries.
fn doer(verb: Word) -> Word {
    auxiliaries(verb).first.previous()
}

fn is_said_of_git(verb: Word) -> bool {
    let is_of_the_work =
        doer(verb).is(EDGE | WORK | AND | DASH | COMMA | GOOD | BUT) && !verb.gap_before().contains('/');
    is_of_the_work
        && !is_adjective(verb)
        && !is_taken_as_known(verb)
        && !is_history(verb)
        && !is_figurative(verb)
        && has_fitting_object(verb)
}

fn is_adjective(verb: Word) -> bool {
    // "A tag pushed by a bot".
    if verb.precedes(BY) {
        return auxiliaries(verb).is_empty();
    }
    !doer(verb).is(SPEAKER) && (is_inside_noun_phrase(verb) || opens_noun_phrase(verb))
}

/// "It has two pushed commits", "for both committed and unstaged changes".
fn is_inside_noun_phrase(verb: Word) -> bool {
    let determiner = verb.previous();
    if verb.precedes(AND) {
        return determiner.is(IT) && determiner.follows(AND | PREPOSITION) && verb.next().precedes(WORD);
    }
    let is_before_noun = verb.precedes(WORD | CODE | WORK) && !verb.precedes(THEY | IT | ARTICLE);
    let is_determined = determiner.is(LINK | ALL | WORK) && !determiner.is(COPULA | ADVERB | DID);
    is_before_noun && is_determined && determiner.follows(PREPOSITION | LINK)
}

/// "Committed lock files go stale."
fn opens_noun_phrase(verb: Word) -> bool {
    verb.is(COMMIT) && verb.precedes(WORD | CODE) && !verb.follows(WORK | AND) && hash(verb.sentence()).is_none()
}

/// "Since it was pushed", "the branch we pushed".
fn is_taken_as_known(verb: Word) -> bool {
    let doer = doer(verb);
    let is_relative = doer.is(SPEAKER | IT | ARTICLE) && doer.follows(WORK | WORD) && !doer.follows(ADVERB | HARMLESS);
    verb.back_to(BUT | DASH).has(SUBORDINATE) || is_relative
}

/// "It was committed in an earlier session".
fn is_history(verb: Word) -> bool {
    auxiliaries(verb).has(PAST) && verb.stretch(BUT | DASH).has(EARLIER)
}

/// "Committed to this design", "pushed the branch to the point where".
fn is_figurative(verb: Word) -> bool {
    let Some(towards) = verb.on_to(PAUSE | AND).find(TOWARDS) else { return false };
    let goal = towards.on_to(PAUSE | AND | PREPOSITION | HEDGE);
    let names_a_place = goal.has(GIT_NOUN | CODE | PULL_REQUEST) || goal.text_between_neighbours().contains('/');
    // In "committed the fix to the parser" the goal is the fix's.
    let is_of_a_change = verb.next().up_to(towards).words().any(|word| word.is(WORK) && !word.is(REF_KIND | ARTICLE));
    goal.first.is(ARTICLE | INDEFINITE) && !names_a_place && !is_of_a_change && hash(verb.sentence()).is_none()
}

fn has_fitting_object(verb: Word) -> bool {
    let object = verb.on_to(PAUSE | AND);
    if object.is_empty() || hash(verb.sentence()).is_some() {
        return true;
    }
    if verb.is(AMENDS) {
        return object.words().take(MAX_OBJECT_WORDS).any(|word| word.is(GIT_NOUN | IT));
    }
    let is_determiner = |word: Word| word.is(ARTICLE) && word.precedes(WORD);
    let fits = |word: Word| word.is(WORK | CODE | ALL | LINK | NUMBER | GIT_NOUN) && !is_determiner(word);
    let needs_object = verb.is(PUSH) || verb.precedes(TOWARDS);
    !needs_object || object.words().take(MAX_OBJECT_WORDS).any(fits)
}

/// "The tracker updates were pushed": nothing in the sentence is git's.
fn may_be_of_something_else(verb: Word) -> bool {
    let sentence = verb.sentence();
    let is_named_otherwise = |noun: Word| noun.is(WORK) && noun.is(GENERIC) && noun.follows(WORD);
    let object = verb.on_to(PAUSE | AND | PREPOSITION).find_last(WORK);
    let is_of_git = sentence.has(COMMIT | PULL_REQUEST) || hash(sentence).is_some();
    verb.is(PUSH) && !is_of_git && (is_named_otherwise(doer(verb)) || object.is_some_and(is_named_otherwise))
}

/// "It is pushed", "Committed: 1a2b3c4", "3 commits, all pushed, tree clean".
fn is_state(verb: Word) -> bool {
    let tells_of_acts = verb.back_to(BUT | DASH).has(PARTICIPLE | SPEAKER | MADE);
    let is_bare = verb.follows(COMMA | ALL | OPEN | WORK) && verb.precedes(EDGE | COMMA | CLOSE) && !tells_of_acts;
    let has_copula = verb.back_to(PAUSE).words().any(|word| word.is(COPULA) && !word.is(PAST));
    has_copula || verb.precedes(DASH) || is_bare
}

fn hash(sentence: &Sentence) -> Option<String> {
    let is_hash =
        |word: &&str| regex!("^[0-9a-fA-F]{7,40}$").is_match(word) && word.contains(|c: char| c.is_ascii_digit());
    sentence.words().map(Word::text).find(is_hash).map(str::to_owned)
}

/// The name in "pushed to main", "pushed to `origin/fix`" or "pushed tag v1.2".
fn pushed_ref(verb: Word) -> Option<String> {
    let phrase = verb.on_to(PAUSE);
    let destination = phrase.find(TOWARDS).filter(|towards| !verb.up_to(*towards).has(AND));
    [destination, Some(verb)].into_iter().flatten().find_map(ref_after)
}

fn ref_after(word: Word) -> Option<String> {
    let name = word.after().find(|word| !word.is(ARTICLE | REF_KIND))?;
    let written = if name.is(CODE) { name.text() } else { name.text_onwards().split_whitespace().next()? };
    let written = written.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_shaped_so = regex!(r"^[\w.-]+(/[\w.-]+)+$|^v\d[\w.-]*$").is_match(written);
    let is_quoted_name = name.is(CODE) && regex!(r"^[\w./-]+$").is_match(written);
    let is_hash = hash(word.sentence()).is_some_and(|hash| hash == written);
    let is_remote = LEXICON.classes_of(&written.to_lowercase()).contains(REMOTE) || name.precedes(REMOTE);
    ((is_shaped_so || is_quoted_name || name.is(BRANCH_NAME)) && !is_hash && !is_remote && !written.contains(".."))
        .then(|| written.to_owned())
}
