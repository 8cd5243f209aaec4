//! Work that was handed to subagents. It is opaque until its records are found, in any of three places.

use super::records::{Reader, Stream};
use super::wire::Block;
use crate::base::text::between;
use crate::host::files::{Files, file_name, file_stem};
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::contents::Contents;
use crate::host::source::json::{Json, Parser};
use crate::host::source::tools::Remit;
use crate::record::timeline::{Event, Reporter};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const MAX_META_BYTES: u64 = 1 << 20;

struct Delegation {
    remit: Remit,
    /// The events that stand in for the work.
    slots: Vec<Slot>,
    has_returned: bool,
    is_found: bool,
}

/// A subagent's calls and results, as some versions repeat them in the parent's file.
struct Mirror<'a> {
    builder: Builder,
    reader: Reader<'a>,
}

#[derive(Default)]
pub struct Delegations<'a> {
    list: Vec<Delegation>,
    /// By the id of the call, of the subagent and of a workflow's run.
    indexes: HashMap<String, usize>,
    agent_ids: Vec<String>,
    mirrors: BTreeMap<String, Mirror<'a>>,
    /// The subagents that have a file, by name. Their mirrors are not needed.
    pub with_files: BTreeSet<String>,
}

impl<'a> Delegations<'a> {
    pub fn launch(&mut self, builder: &mut Builder, call_id: &str, remit: Remit) -> usize {
        let slots = builder.lost_subagent(remit, "").into_iter().collect();
        self.list.push(Delegation { remit, slots, has_returned: false, is_found: false });
        self.indexes.insert(call_id.to_owned(), self.list.len() - 1);
        self.list.len() - 1
    }

    /// The call has its result: the report, or word that the subagent goes on in the background.
    pub fn returned(&mut self, builder: &mut Builder, index: usize, result: &Block, outcome: Json) {
        let names = ["agentId", "taskId", "runId"].iter().filter_map(|key| outcome.owned(key));
        self.indexes.extend(names.map(|name| (name, index)));
        self.agent_ids.extend(outcome.owned("agentId"));
        let mirrored_calls = self.mirrors.get(outcome.word("agentId")).map_or(0, |mirror| mirror.reader.calls.count());

        let delegation = &mut self.list[index];
        delegation.has_returned = true;
        delegation.slots.drain(..).for_each(|slot| builder.clear(slot));
        delegation.is_found |= outcome.get("totalToolUseCount").number() == Some(mirrored_calls);
        delegation.remit = match outcome.get("toolStats").get("editFileCount").number::<u32>() {
            Some(0) => delegation.remit.min(Remit::Checks),
            Some(_) => Remit::Edits,
            None => delegation.remit,
        };
        let text = result.output();
        if result.is_error && super::bash::never_ran(&text) {
            return;
        }
        let goes_on = matches!(outcome.word("status"), "async_launched" | "teammate_spawned");
        delegation.slots.extend(builder.lost_subagent(delegation.remit, &text));
        if !goes_on {
            builder.report(Reporter::Subagent, &text);
        }
    }

    /// Takes a notification or a poll's result, if `task` is a subagent.
    pub fn reported(&mut self, builder: &mut Builder, task: &str, text: &str) -> bool {
        let call_id = between(text, "<tool-use-id>", "</tool-use-id>").filter(|id| !id.contains("REDACTED"));
        let Some(&index) = self.indexes.get(task).or_else(|| self.indexes.get(call_id?)) else { return false };
        self.indexes.insert(task.to_owned(), index);
        let report = between(text, "<result>", "</result>").or(between(text, "<output>", "</output>")).unwrap_or(text);
        let delegation = &mut self.list[index];
        delegation.slots.extend(builder.lost_subagent_reported(delegation.remit, report));
        true
    }

    /// A subagent's record is in the session's own file, so those under way are not lost. False if none was launched.
    pub fn found_inline(&mut self) -> bool {
        let under_way = self.list.iter_mut().rev().take_while(|open| !open.is_found && !open.has_returned);
        under_way.for_each(|open| open.is_found = true);
        !self.list.is_empty()
    }

    pub fn mirror(&mut self, parent: &Builder, progress: Json, folder: &'a Path, files: &mut Files) {
        let (name, record) = (progress.word("agentId"), progress.get("message"));
        if !record.is_given() || self.with_files.contains(name) || parent.subagent.is_some() {
            return;
        }
        let new = || Mirror { builder: parent.for_subagent(name), reader: Reader::new(folder, Stream::Mirror) };
        let Mirror { builder, reader } = self.mirrors.entry(name.to_owned()).or_insert_with(new);
        builder.line += 1;
        if let Err(damage) = reader.record(builder, record, files) {
            builder.damaged(format!("line {}", parent.line), damage);
        }
    }

    fn found(&mut self, name: &str) {
        if let Some(&index) = self.indexes.get(name) {
            self.list[index].is_found = true;
        }
    }
}

/// The transcripts in a session's folder of side files.
pub fn files_in(folder: &Path, files: &mut Files) -> Vec<PathBuf> {
    let mut paths = files.list(&folder.join("subagents"));
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        if path.ancestors().take(2).any(|folder| file_name(folder) == "workflows") && path.extension().is_none() {
            paths.extend(files.list(&path));
        }
    }
    paths.retain(|path| is_delegated_work(file_name(path)));
    paths
}

fn is_delegated_work(name: &str) -> bool {
    let of_the_client = ["-acompact-", "-aside_question-", "prompt_suggestion"];
    name.starts_with("agent-") && name.ends_with(".jsonl") && !of_the_client.iter().any(|mark| name.contains(mark))
}

pub fn name_of(path: &Path) -> String {
    file_stem(path).split_off("agent-".len())
}

impl Reader<'_> {
    /// Reads the subagents, and takes back what stood in for those that are found.
    pub fn subagents(&mut self, builder: &mut Builder, mut paths: Vec<PathBuf>, files: &mut Files) -> Vec<Vec<Event>> {
        paths.extend(self.files_beside_transcript(files));
        let mut subagents = Vec::new();
        for path in paths {
            let events = self.subagent_file(builder, &path, files);
            if !events.is_empty() {
                let (name, workflow_run) = (name_of(&path), path.parent().map(file_name).unwrap_or_default());
                for name in [&name, workflow_run, &launching_call(&path, files).unwrap_or_default()] {
                    self.delegations.found(name);
                }
                self.delegations.mirrors.remove(&name);
                subagents.push(events);
            }
        }
        for mirror in std::mem::take(&mut self.delegations.mirrors).into_values() {
            let mut events = builder.adopt(mirror.builder);
            events.retain(|event| event.at.is_some());
            subagents.push(events);
        }
        for delegation in self.delegations.list.iter().filter(|delegation| delegation.is_found) {
            delegation.slots.iter().for_each(|&slot| builder.clear(slot));
        }
        subagents
    }

    /// Where version 2.0 keeps them.
    fn files_beside_transcript(&self, files: &mut Files) -> Vec<PathBuf> {
        let is_plain = |name: &&String| name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let names: BTreeSet<_> = self.delegations.agent_ids.iter().filter(is_plain).collect();
        let unread = names.into_iter().filter(|name| !self.delegations.with_files.contains(*name));
        let paths = unread.map(|name| self.folder.with_file_name(format!("agent-{name}.jsonl")));
        paths.filter(|path| files.metadata(path).is_ok()).collect()
    }

    fn subagent_file(&mut self, parent: &mut Builder, path: &Path, files: &mut Files) -> Vec<Event> {
        let mut builder = parent.for_subagent(&name_of(path));
        let mut reader = Reader::new(self.folder, Stream::SubagentFile);
        // A subagent that inherits the conversation repeats its parent's records.
        reader.seen = std::mem::take(&mut self.seen);
        let opened = Contents::open(path, files);
        if let Err(error) =
            opened.and_then(|mut contents| reader.read(&mut builder, &mut contents, file_name(path), files))
        {
            parent.warn(format!("{}: {error}", file_name(path)));
        }
        self.seen = reader.seen;
        parent.adopt(builder)
    }
}

fn launching_call(subagent: &Path, files: &mut Files) -> Option<String> {
    let meta = files.text(&subagent.with_extension("meta.json"), MAX_META_BYTES).ok()?;
    Parser::default().parse(&meta).ok()?.owned("toolUseId")
}
