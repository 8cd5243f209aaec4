//! Work that a thread handed to subagents. It is opaque until their rollouts are found.

use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::Json;
use crate::host::source::tools::Remit;
use crate::record::timeline::Reporter;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::HashMap;
use std::hash::BuildHasher;

pub struct Delegation {
    remit: Remit,
    pub thread: Option<String>,
    /// The events that stand in for the work.
    pub slots: Vec<Slot>,
}

#[derive(Default)]
pub struct Delegations {
    pub list: Vec<Delegation>,
    /// By the id of the call, the id of the thread and the name of the task.
    indexes: HashMap<String, usize>,
    /// A report comes twice: as the result of a wait, and as a notification.
    reports: FxHashSet<u64>,
}

impl Delegations {
    pub fn spawn(&mut self, builder: &mut Builder, call_id: &str, arguments: Json) {
        let remit = Remit::of(arguments.word("agent_type"));
        self.indexes.insert(call_id.to_owned(), self.list.len());
        self.list.push(Delegation {
            remit,
            thread: None,
            slots: builder.lost_subagent(remit, "").into_iter().collect(),
        });
    }

    pub fn name_thread(&mut self, call_id: &str, thread: &str) {
        if let Some(&index) = self.indexes.get(call_id).filter(|_| !thread.is_empty()) {
            self.list[index].thread.get_or_insert_with(|| thread.to_owned());
            self.indexes.insert(thread.to_owned(), index);
        }
    }

    /// The result of a spawn names the subagent, or says in prose why there is none.
    pub fn spawned(&mut self, builder: &mut Builder, call_id: &str, reply: Json, text: &str) {
        self.name_thread(call_id, reply.word("agent_id"));
        let Some(&index) = self.indexes.get(call_id) else { return };
        self.indexes.extend(reply.owned("task_name").map(|name| (name, index)));
        if text.contains("spawn failed") {
            self.list[index].slots.drain(..).for_each(|slot| builder.clear(slot));
        }
    }

    /// A subagent works on while its parent does, so its report stands in for the work as well.
    pub fn reported(&mut self, builder: &mut Builder, name: &str, report: &str) {
        if report.is_empty() || !self.reports.insert(FxBuildHasher.hash_one((name, report))) {
            return;
        }
        match self.indexes.get(name).map(|&index| &mut self.list[index]) {
            Some(delegation) => delegation.slots.extend(builder.lost_subagent_reported(delegation.remit, report)),
            None => builder.report(Reporter::Subagent, report),
        }
    }
}
