//! `sayso open`.

use super::{Context, Error, Places};
use crate::base::id::id_text;
use crate::host::dirs::Dirs;
use crate::host::index::shown::{self, Shown};
use crate::ui::messages::t;
use crate::ui::tui::{self, Start};
use itertools::Itertools;
use std::path::PathBuf;
use std::process::ExitCode;

/// How many of the ids that a prefix fits are named.
const IDS_NAMED: usize = 5;

#[derive(clap::Args)]
pub struct OpenArgs {
    /// A session's or a finding's; a unique prefix will do
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    id: String,
    #[command(flatten)]
    places: Places,
}

pub fn run(OpenArgs { id, places }: &OpenArgs) -> Result<ExitCode, Error> {
    let (dirs, mut places) = (Dirs::from_env()?, places.clone());
    places.roots.extend(audited_by_name(&dirs, id));
    let start = find(&Context::new(&places)?, id)?;
    tui::run_at(dirs, &places, Some(start))
}

/// Transcripts that `audit` was given by name, and that hold such an id.
fn audited_by_name(dirs: &Dirs, prefix: &str) -> Vec<PathBuf> {
    let holds_id = |shown: &Shown| {
        shown.session.starts_with(prefix) || shown.findings.iter().any(|key| id_text(key.id).starts_with(prefix))
    };
    let paths = shown::recall(dirs).into_iter().filter(holds_id).map(|shown| shown.path);
    paths.filter(|path| path.is_file()).unique().collect()
}

/// Of the forks that share a finding, the newest is opened.
fn find(context: &Context, prefix: &str) -> Result<Start, Error> {
    let mut candidates: Vec<(String, Start)> = Vec::new();
    for (source, summary) in context.scan(true).sessions {
        let findings = summary.finding_keys().map(|key| (id_text(key.id), Some(key.id)));
        let ids = [(summary.id.clone(), None)].into_iter().chain(findings).filter(|(id, _)| id.starts_with(prefix));
        candidates.extend(ids.map(|(id, finding)| (id, Start { source: source.key(), finding })));
    }
    let ids: Vec<_> = candidates.iter().map(|(id, _)| id.as_str()).unique().collect();
    let chosen = match ids[..] {
        [] => return Err(t!("open-unknown", id = prefix).into()),
        [only] => only,
        _ if ids.contains(&prefix) => prefix,
        _ => {
            let named = ids.iter().take(IDS_NAMED).join(", ");
            return Err(t!("open-ambiguous", id = prefix, count = ids.len(), ids = named).into());
        }
    };
    let start = candidates.iter().find(|(id, _)| id == chosen).map(|(_, start)| start.clone());
    Ok(start.expect("it was chosen among them"))
}
