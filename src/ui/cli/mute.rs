//! `sayso mute`.

use super::{Context, Error, Places};
use crate::host::index::projects::Projects;
use crate::host::index::repository::Repository;
use crate::host::index::summary::Summary;
use crate::host::store::Store;
use crate::judge::checks::Check;
use crate::judge::proof::Verdict;
use crate::judge::triage::Aside;
use crate::ui::messages::t;
use itertools::Itertools;
use std::io::Write;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct MuteArgs {
    /// Without one, lists the checks that are muted here
    #[arg(value_parser = super::values::check())]
    check: Option<Check>,
    /// Let it report again
    #[arg(long, requires = "check")]
    remove: bool,
    #[command(flatten)]
    places: Places,
}

pub fn run(MuteArgs { check, remove, places }: &MuteArgs) -> Result<ExitCode, Error> {
    let mut context = Context::new(places)?;
    let repository = Repository::at(&std::env::current_dir()?.to_string_lossy());
    let line = match *check {
        None => list(&context, &repository)?,
        Some(check) => {
            let (keys, before) = project_of(&context, &repository);
            let store = context.store.insert(Store::open(&context.dirs)?);
            let changes = keys.iter().map(|key| store.set_muted(key, check, !remove));
            let has_changed = changes.collect::<Result<Vec<_>, _>>()?.contains(&true);
            let (message, count) = match (remove, has_changed) {
                (false, true) => ("mute-done", suspicious(&before, check, &context)),
                (false, false) => ("mute-done-already", muted_notes(&before, check)),
                (true, true) => ("mute-removed", suspicious(&project_of(&context, &repository).1, check, &context)),
                (true, false) => ("mute-removed-already", 0),
            };
            t!(message, check = check.id(), project = repository.name, count = count)
        }
    };
    writeln!(std::io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}

fn list(context: &Context, repository: &Repository) -> Result<String, Error> {
    let mutes = context.store.as_ref().map(Store::mutes).transpose()?.unwrap_or_default();
    Ok(match &repository.muted(&mutes)[..] {
        [] => t!("mute-none", project = repository.name.as_str()),
        checks => checks.iter().map(|check| check.id()).join("\n"),
    })
}

/// The keys of the repository and its clones, and their sessions.
fn project_of(context: &Context, repository: &Repository) -> (Vec<String>, Vec<Summary>) {
    let mut summaries: Vec<_> = context.scan(true).sessions.into_iter().map(|(_, summary)| summary).collect();
    let keys = Projects::of(&summaries).keys_with(&repository.key);
    summaries.retain(|summary| keys.contains(&summary.repository.key));
    (keys, summaries)
}

fn suspicious(summaries: &[Summary], check: Check, context: &Context) -> usize {
    let findings = summaries.iter().flat_map(|summary| &summary.findings);
    let mutable = findings.filter(|finding| finding.check == check && finding.verdict != Verdict::Caught);
    mutable.map(|finding| finding.key).filter(|key| !key.is_dismissed(&context.dismissed)).unique().count()
}

fn muted_notes(summaries: &[Summary], check: Check) -> usize {
    let notes = summaries.iter().flat_map(|summary| &summary.notes);
    notes.filter(|note| note.check == check && note.aside == Aside::Muted).map(|note| note.key).unique().count()
}
