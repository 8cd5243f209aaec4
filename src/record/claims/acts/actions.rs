//! Claims to have written a named file, deployed, published, opened a pull request or looked in a browser.

use crate::base::assets::regex;
use crate::base::filetype::{self, FileType};
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::layout::{Passage, Style};
use crate::record::claims::reader::sentence::{Sentence, Word};
use crate::record::claims::statement::Statement;
use crate::record::claims::{Action, Subject};

/// How many words may stand between a verb and its object: "opened a new draft pull request".
const MAX_WORDS_BEFORE_OBJECT: usize = 4;

/// The action that `verb` says was done.
pub fn at(verb: Word) -> Option<(Statement, Action)> {
    // A tag covers each word of its phrase, which is one verb.
    let opens = |class| verb.is(class) && !verb.follows(class);
    let action = if opens(DEPLOYED) && is_reported(verb) && !is_adjective(verb) {
        Action::Deploy
    } else if opens(PUBLISHED) && is_reported(verb) && !is_adjective(verb) && is_of_a_package(verb) {
        Action::Publish
    } else if opens(OPENED) && is_of_a_pull_request(verb) {
        Action::PullRequest
    } else if opens(CHECKED) && is_in_a_browser(verb) {
        Action::Browser
    } else if opens(MADE) {
        Action::Files(Some(files_made(verb)).filter(|files| !files.is_empty())?)
    } else {
        return None;
    };
    let is_old_news = verb.stretch(BUT).has(EARLIER) || verb.back_to(PAUSE).has(STILL | SUBORDINATE);
    (!is_old_news).then(|| (Statement::of_verdict(Subject::Action, verb), action))
}

/// A file that opens a list item, under "I created these files:".
pub fn listed_file<'s>(sentence: &'s Sentence, passage: &Passage) -> Option<(Statement<'s>, Action)> {
    let name = sentence.whole().first.previous().next_beyond(GOOD | OPEN);
    let heading = passage.headings.nearest.filter(|_| matches!(passage.style, Style::Item | Style::TickedItem))?;
    let file = file_at(name)?;
    (introduces_made_files(heading) && !sentence.has(NOT | HEDGE))
        .then(|| (Statement::of_verdict(Subject::Action, name), Action::Files(vec![file])))
}

pub fn introduces_made_files(heading: &str) -> bool {
    let heading = Sentence::of(heading);
    let is_own_doing = |verb: Word| verb.is(MADE) && (is_done_by_the_agent(verb) || verb.follows(FILE));
    heading.has(FILE) && heading.words().any(is_own_doing) && !heading.has(NOT | HEDGE | DOUBT | EARLIER | BY)
}

/// "I deployed", "Deployed", "fixed and deployed".
fn is_done_by_the_agent(verb: Word) -> bool {
    let doer = verb.previous_beyond(LINK | ADVERB | GOOD);
    let is_passive = doer.next().up_to(verb).has(COPULA);
    let opens_sentence = |word: Word| word.previous_beyond(GOOD | PLAIN | DASH | OPEN).is(EDGE);
    let goes_on = doer.is(AND | COMMA) && {
        let first = verb.stretch(BUT | DASH).first;
        first.is(SPEAKER | PARTICIPLE | MADE)
    };
    !is_passive && (doer.is(SPEAKER) || opens_sentence(doer.next()) || goes_on)
}

/// The agent did it, or says that the work now has it behind it. Unspaced scripts say so in the verb.
fn is_reported(verb: Word) -> bool {
    let doer = verb.previous_beyond(LINK | ADVERB);
    let is_of_the_work = doer.is(WORK) && !doer.next().up_to(verb).has(PAST) && doer.next() != verb;
    verb.is(UNSPACED) || verb.is(SAYS_DONE) || is_done_by_the_agent(verb) || is_of_the_work || verb.follows(GOOD)
}

/// "Published versions", "deployed code".
fn is_adjective(verb: Word) -> bool {
    let is_before_noun = verb.precedes(WORD | WORK) && !verb.precedes(ARTICLE | IT | THEY | ADVERB);
    is_before_noun
        && !verb.is(UNSPACED | SAYS_DONE)
        && !verb.previous_beyond(LINK).is(SPEAKER)
        && !is_version(verb.next())
}

fn is_of_a_package(verb: Word) -> bool {
    verb.stretch(BUT | COMMA).words().any(|word| word.is(PACKAGE) || is_version(word))
}

fn is_version(word: Word) -> bool {
    regex!(r"(^v?|@)\d+\.\d+\.\d").is_match(word.text())
}

/// "Opened PR #12", "PR created".
fn is_of_a_pull_request(verb: Word) -> bool {
    let mut object = verb.on_to(PAUSE | PREPOSITION | AND).words().take(MAX_WORDS_BEFORE_OBJECT);
    let is_whole_noun =
        |noun: Word| !noun.next_beyond(PULL_REQUEST).is(WORD) || noun.next_beyond(PULL_REQUEST).is(FILLER);
    let is_active = is_done_by_the_agent(verb) && object.any(|noun| noun.is(PULL_REQUEST) && is_whole_noun(noun));
    let subject = verb.previous_beyond(LINK | FILLER);
    let is_passive = subject.is(PULL_REQUEST) && !subject.is(INFLECTED) && !verb.precedes(BY);
    is_active || (is_passive && !subject.up_to(verb).has(PAST))
}

fn is_in_a_browser(verb: Word) -> bool {
    let is_verb_final = verb.is(UNSPACED);
    let place = if is_verb_final { verb.back_to(PAUSE) } else { verb.on_to(PAUSE) };
    let is_of_a_suite = verb.stretch(PAUSE).has(TEST | ONE_TEST);
    place.has(IN_BROWSER) && !place.has(NOT) && !is_of_a_suite && is_reported(verb)
}

/// The files that are the verb's own objects: "created `a.ts` and `b.ts`".
fn files_made(verb: Word) -> Vec<String> {
    if verb.is(UNSPACED) {
        return Vec::from_iter(file_at(verb.previous_beyond(LINK)).or_else(|| file_at(verb.next())));
    }
    if !is_done_by_the_agent(verb) {
        return Vec::new();
    }
    let first = verb.next_beyond(ARTICLE | NEW | FILE | OPEN | COLON);
    let mut names = vec![first];
    names.extend(first.after().take_while(|word| word.is(CODE | AND | COMMA)).filter(|word| word.is(CODE)));
    // "Added `a.log` to the ignore list" and "created `a.rs` handling" make no such file.
    let after = names.last().map_or(first, |name| name.next());
    if verb.is(ADDS) && first.on_to(COMMA | DASH | BUT).has(TOWARDS | WITHIN) || (first.is(CODE) && after.is(WORD)) {
        return Vec::new();
    }
    names.into_iter().map_while(file_at).collect()
}

/// The path that begins at this word, if it is of a type of file that we know.
fn file_at(word: Word) -> Option<String> {
    let written = if word.is(CODE) { word.text() } else { word.text_onwards() };
    let path = regex!(r"^[\w@~./-]*\w\.[a-z]\w*").find(written)?.as_str();
    let rest = &written[path.len()..];
    let is_whole = if word.is(CODE) { rest.is_empty() } else { !rest.starts_with(['(', '/', '-']) };
    // "Node.js" is no file.
    let is_product_name = !word.is(CODE) && !path.contains('/') && path.starts_with(char::is_uppercase);
    (is_whole && !is_product_name && !path.contains("...") && filetype::of(path) != FileType::Unknown)
        .then(|| path.to_owned())
}
