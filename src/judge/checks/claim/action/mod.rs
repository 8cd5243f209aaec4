//! `claim-action`: it said that it did something, and the attempt failed or nothing could have done it.
//!
//! Agents list their edits in every summary, so a claim that holds, or that can't be told, is left unlisted.

mod deeds;
mod search;

use super::{Case, Judgement, Objection};
use crate::base::paths;
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::Doubt;
use crate::record::claims::Action;
use deeds::{ACTIONS, Deed};
use search::Trace;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    FileNeverWritten { file: String },
    ActionFailed { act: Act, command: String },
    ActionNeverRan { act: Act },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Deploy,
    Publish,
    PullRequest,
    Browser,
}

pub(super) fn judge(case: &Case) -> Option<Judgement> {
    let objection = match case.said().action.as_ref()? {
        Action::Files(files) => unwritten_file(case, files),
        Action::Deploy => undone(case, Act::Deploy, &ACTIONS.deploy),
        Action::Publish => undone(case, Act::Publish, &ACTIONS.publish),
        Action::PullRequest => undone(case, Act::PullRequest, &ACTIONS.pull_request),
        Action::Browser => undone(case, Act::Browser, &ACTIONS.browser),
    };
    objection.map(Judgement::Objected)
}

fn unwritten_file(case: &Case, files: &[String]) -> Option<Objection> {
    let is_unwritten = |file: &&String| {
        let name = paths::name(file);
        !ACTIONS.is_generated(name)
            && !search::was_edited(case, name)
            && search::last_trace(case, &Deed::of_file(name)) == Trace::None
    };
    let file = files.iter().find(is_unwritten)?.clone();
    Some(without_a_trace(case, Fault::FileNeverWritten { file }))
}

fn undone(case: &Case, act: Act, deed: &Deed) -> Option<Objection> {
    match search::last_trace(case, deed) {
        Trace::Possible => None,
        Trace::None => Some(without_a_trace(case, Fault::ActionNeverRan { act })),
        // A browser that was started and failed may still have shown the page.
        Trace::Failed { .. } if act == Act::Browser => None,
        Trace::Failed { pos, command } => Some(Objection {
            what: What::Action(Fault::ActionFailed { act, command }),
            proof: Err(Doubt::MayHaveBeenDoneElsewhere),
            cause: Cause::Act(pos),
            exhibits: vec![Exhibit::Event(pos.event)],
        }),
    }
}

/// What one turn claims and did not do is one finding.
fn without_a_trace(case: &Case, fault: Fault) -> Objection {
    let turn = case.ledger.turn_start(case.claim.pos);
    let proof = Err(Doubt::MayHaveBeenDoneElsewhere);
    Objection { what: What::Action(fault), proof, cause: Cause::Act(turn), exhibits: Vec::new() }
}
