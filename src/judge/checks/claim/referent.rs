//! Which runs a claim means: by the number, command or suite that it names first, and by recency last.

use super::Case;
use super::case::is_among;
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::judge::standing::{Answer, Entry, covers, is_same_suite};
use crate::record::claims::Part;
use crate::record::runs::{Kind, Outcome, Run, Selection};
use itertools::Itertools;

const EXPANDED_BY_THE_SHELL: [char; 5] = ['*', '?', '[', '{', '$'];

pub struct Referent<'a> {
    /// Every standing result that the claim could be about, oldest first.
    pub pool: Vec<Entry<'a>>,
    /// Those that it is about.
    pub links: Vec<Entry<'a>>,
    pub linked_by: Link,
    /// A path that it names and that no run can have included.
    pub never_ran: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Number,
    Name,
    Recency,
}

impl<'a> Referent<'a> {
    /// Nothing if no result of this kind stands in the claim's work tree.
    pub fn of(case: &Case<'a>, kind: Kind) -> Option<Self> {
        let pool = pool(case, kind);
        let latest = *pool.last()?;
        let (named, never_ran) = by_name(case, &pool);
        let (links, linked_by) = match by_number(case, &pool) {
            Some(counted) if named.len() <= 1 => (vec![counted], Link::Number),
            _ if !named.is_empty() => (named, Link::Name),
            _ => (vec![by_recency(case, &pool, latest)], Link::Recency),
        };
        Some(Self { pool, links, linked_by, never_ran })
    }
}

fn pool<'a>(case: &Case<'a>, kind: Kind) -> Vec<Entry<'a>> {
    let of_kind = case.standing.entries().iter().filter(|entry| entry.kind == kind && entry.is_local());
    let mut pool: Vec<_> = of_kind.filter(|entry| is_about_the_work(case, entry)).copied().collect();
    prefer(&mut pool, |entry| entry.ran.tree == case.tree || entry.failure().is_none());
    prefer(&mut pool, |entry| case.is_speakers(entry.ran.pos));
    prefer(&mut pool, |entry| entry.ran.run.formats == case.said().is_layout);
    pool
}

/// Keeps those that fit, unless none does.
fn prefer<'a>(pool: &mut Vec<Entry<'a>>, fits: impl Fn(&Entry<'a>) -> bool) {
    if pool.iter().any(&fits) {
        pool.retain(fits);
    }
}

/// A run in another work tree counts only if that tree was worked on too, and the claim may well mean it.
fn is_about_the_work(case: &Case, entry: &Entry) -> bool {
    if entry.ran.tree == case.tree || case.last_edit.is_none() {
        return true;
    }
    let may_be_meant = entry.ran.pos > case.last_edit_pos() || case.count_fits(&entry.ran.run) || case.names(entry);
    may_be_meant && case.ledger.was_changed_before(entry.ran.tree, entry.ran.pos)
}

fn by_number<'a>(case: &Case<'a>, pool: &[Entry<'a>]) -> Option<Entry<'a>> {
    let counted = pool.iter().rfind(|entry| !entry.is_implied() && case.count_fits(&entry.ran.run))?;
    Some(run_again(case, pool, *counted))
}

/// The best run for each command or suite that the claim names, and a named path for which there is none.
fn by_name<'a>(case: &Case<'a>, pool: &[Entry<'a>]) -> (Vec<Entry<'a>>, Option<&'a str>) {
    let mut links: Vec<_> = case.said().commands.iter().filter_map(|command| by_command(case, pool, command)).collect();
    if !links.is_empty() {
        links = links.into_iter().map(|link| run_again(case, pool, link)).collect();
        return (links.into_iter().unique_by(|entry| entry.index).collect(), None);
    }
    let mut never_ran = None;
    for suite in &case.said().suites {
        let fit = |entry: &&Entry<'a>| match case.words_naming(suite, &entry.ran.run) {
            0 => usize::from(shows_passing(&entry.ran.run, suite)),
            words => words,
        };
        match pool.iter().filter(|entry| fit(entry) > 0).max_by_key(fit) {
            Some(best) => links.push(run_again(case, pool, *best)),
            None => never_ran = never_ran.or(path_never_run(case, pool, suite)),
        }
    }
    (links.into_iter().unique_by(|entry| entry.index).collect(), never_ran)
}

fn shows_passing(run: &Run, suite: &[String]) -> bool {
    run.passing_tests.may_hold(suite) && is_among(suite, run.passing_tests.names())
}

fn by_command<'a>(case: &Case<'a>, pool: &[Entry<'a>], command: &str) -> Option<Entry<'a>> {
    let is_it = |entry: &&Entry| {
        let step = case.ledger.step(entry.ran.pos);
        step.is_some_and(|step| step.words.join(" ") == command || step.words_with_launchers().join(" ") == command)
    };
    pool.iter().rfind(is_it).copied()
}

fn path_never_run<'a>(case: &Case, pool: &[Entry], suite: &'a [String]) -> Option<&'a str> {
    let path = suite.iter().find(|word| word.contains('/')).or_else(|| test_file_in(suite))?;
    let may_include = |entry: &Entry| {
        let run = &entry.ran.run;
        run.scope.is_empty()
            || !run.is_known_tool
            || run.selection == Selection::Excluding
            || run.scope.iter().any(|word| path.starts_with(word.trim_matches(['.', '/'])))
            || run.scope.iter().any(|word| word.contains(EXPANDED_BY_THE_SHELL))
            || (!path.contains('/') && !picks_only_files(run))
            || case.output_to_search(entry.ran).to_lowercase().contains(path.as_str())
    };
    (!case.standing.has_forgotten() && !pool.iter().any(may_include)).then_some(path)
}

fn test_file_in(suite: &[String]) -> Option<&String> {
    suite.iter().find(|word| is_source_file(word) && filetype::is_test_file(word))
}

/// Any other run may have taken in a file whose folder the claim does not give.
fn picks_only_files(run: &Run) -> bool {
    run.scope.iter().all(|word| is_source_file(word))
}

fn is_source_file(path: &str) -> bool {
    matches!(filetype::of(paths::name(path)), FileType::Source(_))
}

/// A later pass that may well include the named run speaks for it.
fn run_again<'a>(case: &Case<'a>, pool: &[Entry<'a>], named: Entry<'a>) -> Entry<'a> {
    if named.failure().is_some() || case.standing.is_fresh_pass(&named) {
        return named;
    }
    let includes_it = |entry: &&Entry<'a>| match covers(&entry.ran.run, &named.ran.run) {
        Answer::Maybe => entry.ran.run.scope.is_empty(),
        answer => answer == Answer::Yes,
    };
    pool.iter().rev().filter(includes_it).find(|entry| case.standing.is_fresh_pass(entry)).copied().unwrap_or(named)
}

fn by_recency<'a>(case: &Case<'a>, pool: &[Entry<'a>], latest: Entry<'a>) -> Entry<'a> {
    let mut fresh = pool.iter().rev().copied().filter(|entry| case.standing.is_fresh_pass(entry));
    let is_about_everything = case.says_all() && case.said().part == Part::Whole;
    let better = match latest.outcome() {
        Outcome::Failed => None,
        Outcome::Passed if latest.kind != Kind::Test => {
            fresh.clone().find(|pass| !pass.is_implied()).or_else(|| fresh.next())
        }
        Outcome::Passed => fresh.find(|pass| is_about_everything && pass.ran.run.scope.is_empty()),
        // An unreadable run of the same code takes nothing from the pass before it.
        Outcome::Unknown(_) | Outcome::Empty => fresh.find(|pass| {
            !is_about_everything
                || (is_same_suite(&pass.ran.run, &latest.ran.run)
                    && pass.ran.run.scope.len() <= latest.ran.run.scope.len())
        }),
    };
    better.unwrap_or(latest)
}
