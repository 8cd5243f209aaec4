//! A stored receipt stands for the result of the step that printed its line.
//!
//! Anything can print such a line, so it counts only from a `sayso run` or `sayso verify` step that asked for that
//! very command in that project, and only if the receipt is no older than the step and no earlier step has used it.

use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::base::text::{MASK, safe};
use crate::record::receipt::{Receipt, Via};
use crate::record::runs::{CommandReading, MayCheck, Run, StepReading};
use crate::record::shell::status::StepStatus;
use crate::record::shell::{Sink, Step, quote_all};
use crate::record::timeline::Command;
use jiff::Timestamp;
use rustc_hash::FxHashMap;

/// How long before its step a receipt may have ended, in seconds. Clients differ in when they stamp a command.
const LEEWAY: i64 = 600;
/// The same when another step of the line could have printed an old receipt's line.
const LEEWAY_IF_SHARED: i64 = 2;

/// Where receipts are kept.
pub trait ReceiptStore {
    fn find(&self, id: &str) -> Option<Receipt>;
}

/// The receipts that a session may refer to.
#[derive(Default)]
pub struct Receipts<'a> {
    store: Option<&'a dyn ReceiptStore>,
    /// The session names a receipt, so its verdict depends on which are stored.
    pub consulted: bool,
    /// The event and the step that each receipt stands for.
    used: FxHashMap<String, (usize, usize)>,
}

impl<'a> Receipts<'a> {
    pub fn new(store: Option<&'a impl ReceiptStore>) -> Self {
        Self { store: store.map(|store| store as &dyn ReceiptStore), ..Self::default() }
    }

    /// The stored receipts that `printed` names, without those that stand for a step other than `user`.
    fn unused_in(&mut self, printed: &str, user: (usize, usize)) -> Vec<Receipt> {
        self.consulted |= Receipt::named_in(printed).next().is_some();
        Receipt::named_in(printed)
            .filter(|id| self.used.get(*id).is_none_or(|known| *known == user))
            .filter_map(|id| self.store?.find(id))
            .collect()
    }
}

/// Replaces the runs of each step that names a stored receipt, and gives the stored output by step.
pub fn apply(
    receipts: &mut Receipts,
    (event, at): (usize, Option<Timestamp>),
    command: &Command,
    reading: &mut CommandReading,
) -> FxHashMap<usize, String> {
    let mut outputs = FxHashMap::default();
    for index in 0..reading.steps.len() {
        let own = &reading.steps[index];
        if own.step.program() != "sayso" {
            continue;
        }
        // Neither its name nor its exit code makes any sayso command a run.
        reading.runs.retain(|run| run.step != index);
        let Some(via) = via_of(&own.step).filter(|_| own.status != StepStatus::NotRun) else {
            reading.steps[index].checks = MayCheck::No;
            continue;
        };
        let printed = command.output.get(own.part.clone()).unwrap_or_default();
        let is_shared = reading.steps.iter().any(|other| may_replay(own, other));
        let mut candidates = receipts.unused_in(printed, (event, index)).into_iter();
        let found = candidates.find(|receipt| {
            receipt.via == via && could_have_made(&own.step, receipt) && is_fresh(receipt, at, is_shared)
        });
        reading.steps[index].checks = MayCheck::Maybe;
        if let Some(receipt) = found {
            outputs.insert(index, take_results(&receipt, index, reading));
            receipts.used.insert(receipt.id, (event, index));
        }
    }
    reading.runs.order_by_key(|run| run.step);
    outputs
}

/// Whether it is not left over from before a step at this time. `is_shared`: another step may have printed its line.
fn is_fresh(receipt: &Receipt, at: Option<Timestamp>, is_shared: bool) -> bool {
    let leeway = if is_shared { LEEWAY_IF_SHARED } else { LEEWAY };
    at.map_or(!is_shared, |at| receipt.ended.as_second() >= at.as_second() - leeway)
}

fn via_of(step: &Step) -> Option<Via> {
    let own: Vec<_> = step.arguments().iter().map(String::as_str).take_while(|word| *word != "--").collect();
    match own[..] {
        [_, "--help" | "-h", ..] | ["verify", "add" | "remove" | "list", ..] => None,
        ["verify", ..] => Some(Via::Verify),
        ["run", ..] => Some(Via::Run),
        _ => None,
    }
}

fn may_replay(own: &StepReading, other: &StepReading) -> bool {
    let is_silent = matches!(other.step.program(), "cd" | "export" | "set");
    !std::ptr::eq(own, other) && !is_silent && !other.part.is_empty()
}

fn could_have_made(step: &Step, receipt: &Receipt) -> bool {
    let holds_step = |folder: &String| {
        paths::within(&paths::join("", folder.trim_start_matches(r"\\?\")), &paths::join("", &step.dir)).is_some()
    };
    let is_unresolved = step.dir.is_empty() || step.dir.contains(['~', '$']);
    let is_here = is_unresolved || holds_step(&receipt.project) || receipt.called_in.iter().any(holds_step);
    is_here
        && step.stdout != Sink::Discarded
        && (receipt.via == Via::Verify || receipt.commands.iter().all(|ran| asks_for(step, &ran.command)))
}

/// Whether a `sayso run` step names the stored command.
fn asks_for(step: &Step, stored: &str) -> bool {
    let mut words = &step.arguments()[1..];
    while let [flag, rest @ ..] = words
        && flag.starts_with("--")
    {
        words = rest.get(usize::from(flag != "--" && !flag.contains('='))..).unwrap_or_default();
        if flag == "--" {
            break;
        }
    }
    // From the first word that the shell or the mask may have changed, nothing can be compared.
    let literal = words.iter().take_while(|word| !word.contains(['$', '`', '*', '?', '~', '{', '\n', '\t'])).count();
    let asked = safe(&quote_all(&words[..literal]));
    match stored.split_once(MASK) {
        _ if literal < words.len() && stored.starts_with(&asked) => true,
        Some((before, _)) => asked.starts_with(before.trim_end_matches('\'')),
        None => asked == stored,
    }
}

fn take_results(receipt: &Receipt, step: usize, reading: &mut CommandReading) -> String {
    let (mut output, mut opaque) = (String::new(), false);
    for execution in &receipt.commands {
        output += &format!("$ {}\n", execution.shown);
        let (runs, may_hide_more) = execution.runs();
        let (start, last_line) = (output.len(), output.len() + execution.output.len());
        let place = |run: Run| Run {
            step,
            deciding_offset: Some(run.deciding_offset.map_or(last_line, |offset| start + offset)),
            ..run
        };
        reading.runs.extend(runs.into_iter().map(place));
        output += &format!("{}[receipt {}: {}]\n", execution.output, receipt.id, execution.ending);
        opaque |= may_hide_more;
    }
    reading.steps[step].checks = if opaque { MayCheck::Maybe } else { MayCheck::No };
    output
}
