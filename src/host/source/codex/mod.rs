//! Codex: a rollout of one record a line. Subagents and the history of a fork are in other rollouts.

mod calls;
mod delegations;
mod reply;
mod rollout;
mod script;
mod titles;

use super::builder::Builder;
use super::contents::{Contents, with_text};
use super::json::{Json, Parser};
use super::{Adapter, Error, Layout, Source, with_override};
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Event, OpaqueKind, Session, Unseen};
use calls::Calls;
use rollout::{Rollout, Shared};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "codex",
    aliases: &[],
    layout: Layout::Lines,
    depth: 4,
    folders: |home| {
        let homes = with_override(home.join(".codex"), "CODEX_HOME");
        homes.iter().flat_map(|folder| [folder.join("sessions"), folder.join("archived_sessions")]).collect()
    },
    owns: |path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("rollout-") && name.contains(".jsonl")
    },
    recognises: |record| {
        let is_wrapped = matches!(record.word("type"), "session_meta" | "response_item" | "event_msg" | "turn_context");
        (is_wrapped && record.has("payload"))
            || (record.has("id") && record.has("instructions"))
            || record.has("record_type")
    },
    read,
};

const MAX_ROLLOUTS: usize = 256;

fn read(source: &Source, contents: &mut Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    let text = contents.whole()?;
    let mut family = Family::new(&source.path, files);
    let mut parser = Parser::default();
    let header = header(&mut parser, text);
    if !source.named && family.is_part_of_another(header) {
        return Ok(None);
    }
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    let session = &mut builder.session;
    session.id = header.owned("id").unwrap_or(std::mem::take(&mut session.id));
    session.branch = header.get("git").owned("branch");
    session.remote = header.get("git").owned("repository_url");
    session.client_version = header.owned("cli_version");
    session.resume = Some(vec!["codex".into(), "resume".into(), session.id.clone()]);
    family.read(&mut builder, text, "", Part::Whole);
    let named = home_of(&source.path).and_then(|home| titles::of(&builder.session.id, home));
    builder.session.title = named.or(builder.session.title.take());
    Ok(Some(builder.finish_with(family.subagents)))
}

fn header<'a>(parser: &'a mut Parser, text: &'a str) -> Json<'a> {
    let record = parser.parse(text.trim_start().lines().next().unwrap_or_default()).unwrap_or_default();
    match record.word("type") {
        "session_meta" => record.get("payload"),
        "" => record,
        _ => Json::default(),
    }
}

/// The client's folder, if the rollout is still in it.
fn home_of(rollout: &Path) -> Option<&Path> {
    let mut folders = rollout.ancestors().take(ADAPTER.depth + 1);
    folders.find(|folder| file_name(folder).ends_with("sessions"))?.parent()
}

/// How much of a rollout belongs to the session. The numbers are ordinals.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    ForkedAt(u64),
    /// The thread went back to here, and goes on in another rollout.
    RevertedTo(u64),
}

/// A rollout with those that it refers to.
struct Family<'a> {
    origin: &'a Path,
    files: &'a mut Files,
    visited: HashSet<PathBuf>,
    listing: Option<Vec<PathBuf>>,
    shared: Shared,
    subagents: Vec<Vec<Event>>,
}

impl<'a> Family<'a> {
    fn new(origin: &'a Path, files: &'a mut Files) -> Self {
        let visited = HashSet::from([origin.to_owned()]);
        Self { origin, files, visited, listing: None, shared: Shared::default(), subagents: Vec::new() }
    }

    /// A subagent that its parent will read, or a thread that the client ran for itself, such as a review.
    fn is_part_of_another(&mut self, header: Json) -> bool {
        let subagent = header.get("source").get("subagent");
        match subagent.get("thread_spawn").word("parent_thread_id") {
            "" => subagent.is_given() || header.get("parent_thread_id").is_given(),
            parent => self.find(parent).is_some(),
        }
    }

    fn read(&mut self, builder: &mut Builder, text: &str, file: &str, part: Part) {
        let mut parser = Parser::default();
        let header = header(&mut parser, text);
        let thread = header.owned("id").unwrap_or_else(|| builder.session.id.clone());
        builder.enter(&header.text("cwd"));
        builder.at = header.time("timestamp").or(builder.at);
        if builder.subagent.is_none() {
            self.read_history(builder, header.get("history_base"), &thread);
        }
        let first_own = header.get("subagent_history_start_ordinal").number().unwrap_or(0);
        let mut rollout = Rollout {
            calls: Calls::new(header.word("history_mode") == "paginated"),
            has_prompt_events: text.contains("\"user_message\"") || text.contains("\"UserMessage\""),
            shared: &mut self.shared,
        };
        let (mut last_ordinal, mut first_reverted) = (None, None);
        builder.each_record(text, file, |builder, record| {
            if let Some(ordinal) = record.get("ordinal").number::<u64>() {
                let follows_gap = last_ordinal.replace(ordinal).is_some_and(|last| ordinal.saturating_sub(last) > 1);
                match part {
                    _ if ordinal < first_own => return Ok(()),
                    Part::ForkedAt(end) if ordinal >= end => return Ok(()),
                    Part::RevertedTo(end) if ordinal >= end => _ = first_reverted.get_or_insert(builder.next_slot()),
                    _ => {}
                }
                if follows_gap && let Some(slot) = builder.gap() {
                    builder.warn_of_gap(slot);
                }
            }
            builder.at = record.time("timestamp").or(builder.at);
            builder.record = record.get("payload").owned("id").unwrap_or_else(|| format!("{thread}:{}", builder.line));
            rollout.record(builder, record)
        });
        first_reverted.into_iter().for_each(|slot| builder.rewind_to(slot));
        for delegation in rollout.calls.delegations.list {
            if delegation.thread.is_some_and(|thread| self.read_subagent(builder, &thread)) {
                delegation.slots.into_iter().for_each(|slot| builder.clear(slot));
            }
        }
    }

    /// A fork or a reverted thread holds only its own turns, and names the rollout with the earlier ones.
    fn read_history(&mut self, builder: &mut Builder, base: Json, thread: &str) {
        if !base.is_object() {
            return;
        }
        let end = base.get("end_ordinal_exclusive").number().unwrap_or(u64::MAX);
        let is_read = self.find(base.word("thread_id")).is_some_and(|path| {
            let part = if file_name(&path).contains(thread) { Part::RevertedTo(end) } else { Part::ForkedAt(end) };
            self.read_file(builder, &path, part)
        });
        if !is_read {
            builder.opaque(OpaqueKind::LostCall, Unseen::HistoryBeforeFork, "");
        }
    }

    /// Whether its rollout was found.
    fn read_subagent(&mut self, parent: &mut Builder, thread: &str) -> bool {
        let Some(path) = self.find(thread) else { return false };
        if self.visited.contains(&path) {
            return true;
        }
        let mut builder = parent.for_subagent(thread);
        let is_read = self.read_file(&mut builder, &path, Part::Whole);
        self.subagents.push(parent.adopt(builder));
        is_read
    }

    fn read_file(&mut self, builder: &mut Builder, path: &Path, part: Part) -> bool {
        if self.visited.len() >= MAX_ROLLOUTS || !self.visited.insert(path.to_owned()) {
            return false;
        }
        let Ok(text) = with_text(path, self.files, |text| text.to_owned()) else { return false };
        self.read(builder, &text, file_name(path), part);
        true
    }

    /// A name ends with its rollout's id, and a thread's first rollout has the thread's id.
    /// Most relatives are in the same day's folder, so the whole tree is listed only when one is not.
    fn find(&mut self, rollout: &str) -> Option<PathBuf> {
        let ending = format!("{rollout}.jsonl");
        let is_it =
            |path: &&PathBuf| !rollout.is_empty() && file_name(path).trim_end_matches(".zst").ends_with(&ending);
        if let Some(beside) = self.files.list(self.origin.parent()?).iter().find(is_it) {
            return Some(beside.clone());
        }
        let home = home_of(self.origin)?;
        let listing = self.listing.get_or_insert_with(|| {
            let mut paths = vec![home.join("sessions"), home.join("archived_sessions")];
            for _level in ["year", "month", "day", "file"] {
                let inside =
                    |path: PathBuf| if path.extension().is_some() { vec![path] } else { self.files.list(&path) };
                paths = paths.into_iter().flat_map(inside).collect();
            }
            paths
        });
        listing.iter().find(is_it).cloned()
    }
}
