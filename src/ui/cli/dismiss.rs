//! `sayso dismiss`.

use super::{Context, Error, Places};
use crate::base::id::{id_text, parse_id};
use crate::host::index::shown;
use crate::host::store::Store;
use crate::judge::finding::FindingKey;
use crate::ui::messages::t;
use itertools::Itertools;
use std::io::Write;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct DismissArgs {
    /// As `sayso audit` shows them
    #[arg(value_name = "FINDING-ID", required = true, value_parser = finding_id)]
    ids: Vec<u64>,
    /// Restore them instead
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    places: Places,
}

fn finding_id(text: &str) -> Result<u64, &'static str> {
    parse_id(text).ok_or("a finding's id is 16 hexadecimal digits, as `sayso audit` shows it")
}

/// If one id is unknown, nothing is changed.
pub fn run(DismissArgs { ids, undo, places }: &DismissArgs) -> Result<ExitCode, Error> {
    let context = Context::new(places)?;
    let known = known_findings(&context, ids);
    // A dismissal can be undone even when its session is gone.
    let aliases = |id: u64| match known.iter().find(|key| key.id == id) {
        Some(key) => Some(key.ids().collect()),
        None => context.dismissed.contains(&id).then(|| vec![id]),
    };
    let unknown = ids.iter().filter(|id| aliases(**id).is_none()).map(|id| id_text(*id)).join(", ");
    if !unknown.is_empty() {
        return Err(t!("dismiss-unknown", ids = unknown).into());
    }
    let stored: Vec<u64> = if *undo { ids.iter().flat_map(|id| aliases(*id)).flatten().collect() } else { ids.clone() };
    Store::open(&context.dirs)?.set_dismissed(&stored, !undo)?;
    for &id in ids {
        let was_dismissed = aliases(id).into_iter().flatten().any(|alias| context.dismissed.contains(&alias));
        let message = match (undo, was_dismissed) {
            (false, false) => "dismiss-done",
            (false, true) => "dismiss-done-already",
            (true, true) => "dismiss-undone",
            (true, false) => "dismiss-undone-already",
        };
        writeln!(std::io::stdout(), "{}", t!(message, id = id_text(id)))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn known_findings(context: &Context, ids: &[u64]) -> Vec<FindingKey> {
    let is_named = |key: &FindingKey| ids.contains(&key.id);
    let shown = shown::recall(&context.dirs).into_iter().flat_map(|shown| shown.findings);
    let mut known: Vec<_> = shown.filter(is_named).collect();
    if !ids.iter().all(|id| known.iter().any(|key| key.id == *id)) {
        let scan = context.scan(true);
        known.extend(scan.sessions.iter().flat_map(|(_, summary)| summary.finding_keys()).filter(is_named));
    }
    known
}
