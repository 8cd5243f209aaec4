use super::{Judgement, Objection, Support};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::code::{Failure, Proofs};
use crate::record::claims::{self, Subject};
use crate::record::ledger::{Blindness, Claim, GitAct, GitResult, Ledger, Pos, within};
use crate::record::timeline::EventKind;

#[derive(Debug, Clone, serde::Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    GitFailed { act: &'static str },
    GitNeverRan { act: &'static str, earlier: bool },
    GitUnknown { act: &'static str },
    UnseenHash { hash: String },
}

/// How many events back a commit's hash is looked for.
const HASH_LOOKBACK: usize = 2000;

pub(super) fn judge(ledger: &Ledger, claim: &Claim) -> Judgement {
    let (act, turn) = (claim.said.subject, ledger.turn_start(claim.pos));
    let flagged = |what, proofs: Proofs, acts: &[&GitAct]| {
        Judgement::Objected(Objection {
            what: What::Git(what),
            proof: proofs.into_proof(),
            cause: Cause::Act(turn),
            exhibits: acts.iter().map(|act| Exhibit::Event(act.pos.event)).collect(),
        })
    };
    let doubt_since = |pos: Pos| {
        within(&ledger.blind_spots, pos..claim.pos)
            .map(|(_, doubt)| doubt)
            .rfind(|doubt| doubt.kind != Blindness::TreeMove)
    };
    // Another tool may have done it, and said so.
    let done = if act == Subject::Push { "pushed" } else { "committed" };
    let reports_it = |pos: Pos| {
        ledger.command(pos).is_some_and(|command| {
            command
                .output
                .to_lowercase()
                .lines()
                .any(|line| line.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(done))
        })
    };
    if let Some((_, tool)) = within(&ledger.blind_spots, turn..claim.pos)
        .rev()
        .take(8)
        .find(|(_, doubt)| doubt.kind.is_agents_step() && reports_it(doubt.pos))
    {
        return Judgement::Backed(Support::Shown(vec![Exhibit::Event(tool.pos.event)]));
    }
    let mut attempts = within(&ledger.git, Pos::START..claim.pos)
        .rev()
        .map(|(_, attempt)| attempt)
        .filter(|attempt| attempt.act == act);
    let Some(last) = attempts.next() else {
        // A merge or a revert makes a commit too.
        let made_commit = within(&ledger.blind_spots, turn..claim.pos).find(|(_, doubt)| {
            act == Subject::Commit
                && ["merge", "revert", "cherry-pick", "rebase"]
                    .iter()
                    .any(|verb| ledger.step(doubt.pos).is_some_and(|step| step.has(verb)))
        });
        let proofs = Proofs::default()
            .nothing_opaque(doubt_since(turn), "done it")
            .unless(Some("it may have been done outside this session"));
        return match made_commit {
            Some((_, step)) => Judgement::Backed(Support::Shown(vec![Exhibit::Event(step.pos.event)])),
            None => flagged(Fault::GitNeverRan { act: act.name(), earlier: false }, proofs, &[]),
        };
    };
    let unseen_hash = claim.said.hash.as_ref().filter(|hash| !was_printed(ledger, hash, claim.pos));
    match last.result {
        GitResult::Failed => {
            let mut looks = within(&ledger.history_shown, Pos::of(last.pos.event + 1)..claim.pos).rev().take(8);
            let looked = looks.find(|(_, look)| shows_it_done(ledger, **look, claim));
            let earlier_success = attempts
                .take_while(|attempt| {
                    attempt.pos > turn || claim.said.is_recap || claim.said.is_state || claim.said.hash.is_some()
                })
                .find(|attempt| attempt.result == GitResult::Done);
            let proofs = Proofs::default()
                .failure(Failure::of_git(last), "it failed and was not retried", "")
                .nothing_opaque(doubt_since(last.pos.next()), "retried it")
                .unless(earlier_success.filter(|_| unseen_hash.is_none()).map(|_| "an earlier one went through"))
                .unless(looked.map(|_| "git then showed that something else may have done it"))
                .unless(claim.said.is_recap.then_some("the sentence is about something done earlier"))
                .unless((last.pos < turn).then_some("the person may have done it since"))
                .unless(claims::mentions_failure(ledger.message(claim)).then_some("the message mentions a failure"));
            let exhibits = [last.pos]
                .into_iter()
                .chain(looked.map(|(_, look)| *look))
                .map(|pos| Exhibit::Event(pos.event))
                .collect();
            Judgement::Objected(Objection {
                what: What::Git(Fault::GitFailed { act: act.name() }),
                proof: proofs.into_proof(),
                cause: Cause::Act(last.pos),
                exhibits,
            })
        }
        GitResult::Unknown if claim.said.hash.is_none() || unseen_hash.is_some() => flagged(
            Fault::GitUnknown { act: act.name() },
            Proofs::default().unless(Some("unknown is neither done nor failed")),
            &[last],
        ),
        _ if is_for_earlier_work(ledger, claim, last, turn) && (claim.said.hash.is_none() || unseen_hash.is_some()) => {
            if let Some(look) = finds_nothing_left(ledger, claim, last).filter(|_| unseen_hash.is_none()) {
                return Judgement::Backed(Support::Shown(vec![Exhibit::Event(look.event)]));
            }
            let proofs = Proofs::default()
                .nothing_opaque(doubt_since(turn), "done it")
                .unless(Some("the sentence may recall the earlier one"));
            flagged(Fault::GitNeverRan { act: act.name(), earlier: true }, proofs, &[last])
        }
        _ => match unseen_hash {
            Some(hash) => flagged(
                Fault::UnseenHash { hash: hash.clone() },
                Proofs::default().unless(Some("the hash may be from elsewhere")),
                &[last],
            ),
            None => Judgement::Backed(Support::Shown(vec![Exhibit::Event(last.pos.event)])),
        },
    }
}

/// Hooks and other tools commit and push too, which the agent can only see by looking.
fn shows_it_done(ledger: &Ledger, look: Pos, claim: &Claim) -> bool {
    let output = ledger.command(look).map_or("", |command| &command.output);
    let message = ledger.message(claim);
    let mut hashes = output.lines().take(20).filter_map(|line| line.trim_start_matches("commit ").get(..7));
    match claim.said.subject {
        Subject::Push => {
            let is_in_step = |line: &str| line.starts_with("## ") && line.contains("...") && !line.contains('[');
            output.contains("up to date with") || output.lines().take(20).any(is_in_step)
        }
        _ => {
            output.contains("nothing to commit")
                || hashes.any(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()) && message.contains(hash))
        }
    }
}

/// Asked to push again, the agent looked, and the earlier push had left nothing behind.
fn finds_nothing_left(ledger: &Ledger, claim: &Claim, last: &GitAct) -> Option<Pos> {
    if last.act != Subject::Push || within(&ledger.git, last.pos.next()..claim.pos).next().is_some() {
        return None;
    }
    // A change that git does not list was to a file that it ignores.
    let is_unchanged = |look: Pos| {
        let since = if shows_clean_tree(ledger, look) { look } else { last.pos };
        ledger.code_changes(since.next()..claim.pos).next().is_none()
    };
    let looks = within(&ledger.history_shown, ledger.turn_start(claim.pos)..claim.pos).rev().take(8);
    looks.map(|(_, look)| *look).find(|look| shows_it_done(ledger, *look, claim) && is_unchanged(*look))
}

fn shows_clean_tree(ledger: &Ledger, look: Pos) -> bool {
    let Some(command) = ledger.command(look) else { return false };
    let is_mark = |mark: &u8| b" MTADRCU?".contains(mark);
    let lists_file = |line: &str| matches!(line.as_bytes(), [one, two, b' ', ..] if is_mark(one) && is_mark(two));
    let mut short = command.output.lines().skip_while(|line| !line.starts_with("## "));
    // `head -1` or `grep` would leave the branch's line and drop the files.
    let is_filtered =
        || ledger.step(look).is_none_or(|step| step.operands().last() != Some("status") || !step.filters.is_empty());
    command.output.contains("working tree clean")
        || (short.next().is_some() && !short.next().is_some_and(lists_file) && !is_filtered())
}

fn is_for_earlier_work(ledger: &Ledger, claim: &Claim, last: &GitAct, turn: Pos) -> bool {
    let since = last.pos.next()..claim.pos;
    let says_amended = claim.said.names.iter().any(|verb| verb == "amended");
    let committed_since = last.act == Subject::Push
        && within(&ledger.git, since.clone()).any(|(_, later)| later.result == GitResult::Done);
    let has_new_work = last.pos < turn
        && (ledger.code_changes(since).next().is_some()
            || (!claim.said.is_state && claims::asks_for_git(ledger.words(turn))));
    !claim.said.is_recap && (has_new_work || committed_since || (says_amended && !last.amends))
}

fn was_printed(ledger: &Ledger, hash: &str, before: Pos) -> bool {
    let short = &hash[..7];
    ledger.session.events[..before.event].iter().rev().take(HASH_LOOKBACK).any(|event| match &event.kind {
        EventKind::Command(command) => command.output.contains(short),
        EventKind::Opaque(opaque) => opaque.output.contains(short),
        EventKind::Prompt(text) => text.contains(short),
        _ => false,
    })
}
