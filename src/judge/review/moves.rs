//! Where a session's work tree went to other code, and where git showed which commit it was at.

use super::place::Place;
use crate::base::assets::regex;
use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::record::ledger::{Ledger, Placed, Pos, within};
use crate::record::runs::git_verb;
use crate::record::shell::{self, Step};
use crate::record::timeline::{EventKind, Exit};
use std::ops::Range;

const NEW_BRANCH_FLAGS: [&str; 4] = ["-b", "-B", "-c", "-C"];
/// With other flags, `git log` may start elsewhere than at HEAD.
const PLAIN_LOG_FLAGS: [&str; 7] =
    ["--oneline", "--stat", "--decorate", "--no-decorate", "--graph", "--name-only", "-n"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Stash,
    Unstash,
    /// To the branch of this name, if git gave one.
    Switch(Option<String>),
    /// The person changed the branch between turns. It may be only a new name for the same code.
    PersonSwitched,
    /// A merge, a rebase, a hard reset or the like.
    Rewrite,
}

#[derive(Debug, Clone)]
pub struct Move {
    pub pos: Pos,
    pub kind: Kind,
}

impl Placed for Move {
    fn pos(&self) -> Pos {
        self.pos
    }
}

#[derive(Debug, Default)]
pub struct Moves {
    /// In the session's order.
    pub all: Vec<Move>,
    /// Each hash that git gave for HEAD.
    pub heads: Vec<(Pos, String)>,
}

impl Moves {
    pub fn of(ledger: &Ledger, place: &Place) -> Self {
        let mut moves = Self::default();
        for (event, record) in ledger.session.events.iter().enumerate() {
            let EventKind::Command(command) = &record.kind else { continue };
            if command.exit == Exit::NotRun || !(command.text.contains("git") || command.text.contains("checkout")) {
                continue;
            }
            let steps = shell::steps(&command.text, &command.cwd, command.powershell).unwrap_or_default();
            for (index, step) in steps.iter().enumerate().filter(|(_, step)| place.holds(ledger, &folder(step))) {
                let pos = Pos { event, step: index };
                let edits_files = within(&ledger.changes, pos..pos.next()).next().is_some();
                moves.all.extend(kind(step, &command.output, edits_files).map(|kind| Move { pos, kind }));
                let shown = head_shown(step, &command.output).filter(|_| is_sole_source_of_hashes(index, &steps));
                moves.heads.extend(shown.map(|hash| (pos, hash.to_owned())));
            }
        }
        moves.all.extend(switches_by_person(ledger));
        moves.all.order_by_key(|moved| moved.pos);
        moves
    }

    /// Whether the tree held the same code at both ends of `span`, as far as git's own moves go.
    pub fn stayed(&self, span: Range<Pos>) -> bool {
        let mut stashed = 0_i32;
        for (_, moved) in within(&self.all, span) {
            match moved.kind {
                Kind::Stash => stashed += 1,
                Kind::Unstash => stashed -= 1,
                Kind::PersonSwitched => {}
                // Looking at another branch is done under a stash.
                Kind::Switch(_) if stashed > 0 => {}
                Kind::Switch(_) | Kind::Rewrite => return false,
            }
        }
        stashed == 0
    }

    /// Where the tree next left the code that it held at `pos`.
    pub fn next_departure(&self, pos: Pos) -> Pos {
        let departs = |moved: &&Move| !matches!(moved.kind, Kind::Stash | Kind::Unstash);
        let mut later = within(&self.all, pos.next()..Pos::END).map(|(_, moved)| moved);
        later.find(departs).map_or(Pos::END, |moved| moved.pos)
    }
}

fn folder(step: &Step) -> String {
    match step.arguments() {
        [flag, folder, ..] if flag == "-C" => paths::join(&step.dir, folder),
        _ => step.dir.clone(),
    }
}

fn kind(step: &Step, output: &str, edits_files: bool) -> Option<Kind> {
    if step.program() == "gh" && step.has("pr") && step.has("checkout") {
        return Some(Kind::Switch(None));
    }
    let (verb, rest) = Some(git_verb(step)).filter(|_| step.program() == "git")?;
    let operands: Vec<_> = rest.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    match (verb, operands.first().copied()) {
        ("stash", Some("pop" | "apply")) if output.contains("No stash entries") => None,
        ("stash", Some("pop" | "apply")) => Some(Kind::Unstash),
        ("stash", Some("list" | "show" | "drop" | "clear")) => None,
        ("stash", _) => (!output.contains("No local changes to save")).then_some(Kind::Stash),
        ("checkout" | "switch", target) => {
            let names_this_code = operands.len() == 1 && NEW_BRANCH_FLAGS.iter().any(|flag| step.has(flag));
            let switched = regex!(r"Switched to (?:a new )?branch '([^']+)'").captures(output);
            let stayed = switched.is_none() && (edits_files || regex!("Already on '|error: |fatal: ").is_match(output));
            let branch = target.map(str::to_owned).or_else(|| Some(switched?[1].to_owned()));
            (!names_this_code && !stayed && !step.has("--")).then_some(Kind::Switch(branch))
        }
        ("pull" | "merge" | "rebase", _) => {
            let had_no_effect =
                regex!(r"(?m)^(?:Already up.to.date|Current branch \S+ is up to date)").is_match(output);
            (!had_no_effect).then_some(Kind::Rewrite)
        }
        ("reset", _) => step.has("--hard").then_some(Kind::Rewrite),
        ("apply", _) => (!step.has("--check") && !step.has("--cached")).then_some(Kind::Rewrite),
        ("revert" | "cherry-pick" | "am" | "bisect", _) => Some(Kind::Rewrite),
        _ => None,
    }
}

fn head_shown<'a>(step: &Step, output: &'a str) -> Option<&'a str> {
    let (verb, rest) = Some(git_verb(step)).filter(|_| step.program() == "git")?;
    let is_count = |word: &str| word.trim_start_matches(['-', 'n']).parse::<u32>().is_ok();
    let is_plain = |word: &String| PLAIN_LOG_FLAGS.contains(&word.as_str()) || word == "HEAD" || is_count(word);
    let keeps_first_line = step.filters.iter().all(|words| matches!(words[0].as_str(), "head" | "cat"));
    let found = match verb {
        "log" if rest.iter().all(is_plain) && keeps_first_line => {
            regex!(r"(?m)^(?:\* )?(?:commit )?([0-9a-f]{7,64})(?: |$)").captures(output)
        }
        "rev-parse" if rest.iter().all(|word| word == "HEAD" || word == "--short") => {
            regex!(r"(?m)^([0-9a-f]{7,64})$").captures(output)
        }
        // With no branch named, it is the current one that is pushed.
        "push" if step.operands().skip(2).all(|word| word == "HEAD") && !step.has("--all") => {
            regex!(r"(?m)^ [ +] *[0-9a-f]{7,64}\.{2,3}([0-9a-f]{7,64}) ").captures(output)
        }
        "reset" | "checkout" | "switch" => regex!(r"(?m)^HEAD is now at ([0-9a-f]{7,64}) ").captures(output),
        _ => None,
    };
    Some(found?.get(1)?.as_str())
}

/// The steps of a call share one output, so a hash in it may be another step's.
fn is_sole_source_of_hashes(index: usize, steps: &[Step]) -> bool {
    let lists_hashes = |step: &Step| matches!(git_verb(step).0, "log" | "show" | "rev-parse" | "reflog" | "merge-base");
    let verb = git_verb(&steps[index]).0;
    let is_rival = |step: &Step| git_verb(step).0 == verb || (lists_hashes(step) && lists_hashes(&steps[index]));
    !steps[..index].iter().any(is_rival)
}

fn switches_by_person(ledger: &Ledger) -> impl Iterator<Item = Move> {
    ledger.session.branch_changes.iter().filter_map(|moment| {
        let first_after = ledger.session.events.iter().position(|event| event.at.is_some_and(|at| at >= *moment))?;
        let pos = Pos::of(first_after);
        matches!(ledger.event(pos).kind, EventKind::Prompt(_)).then_some(Move { pos, kind: Kind::PersonSwitched })
    })
}
