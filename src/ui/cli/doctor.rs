//! `sayso doctor`: what sayso can see and where it keeps things. A bad config or state is a line of the report.

mod agents;

use super::{Context, Error, Places};
use crate::base::order::Ordered;
use crate::base::text::{one_line, plural, safe};
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::index::discover;
use crate::host::index::summary::Summary;
use crate::host::project::Project;
use crate::host::source::Source;
use crate::host::store::Store;
use crate::judge::audit::Dismissed;
use crate::ui::hook::agent::Agent;
use crate::ui::hook::health::Setup;
use crate::ui::report::text::BOLD;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::ExitCode;
use strum::VariantArray;

const MAX_LISTED: usize = 10;

pub fn run(places: &Places) -> Result<ExitCode, Error> {
    let dirs = Dirs::from_env()?;
    let (config, store) = (Config::load(&dirs), Store::open_existing(&dirs));
    let files = own_files(&dirs, &config);
    // Verdicts made without the config or the receipts must not be cached.
    let use_cache = config.is_ok() && store.is_ok();
    let config = config.unwrap_or_default();
    let context = Context {
        roots: discover::roots(&dirs.home, places.agent.as_deref(), &[&config.roots[..], &places.roots[..]].concat()),
        agent: places.agent.clone(),
        options: config.options(),
        store: store.ok().flatten(),
        dismissed: Dismissed::new(),
        dirs,
    };
    let scan = context.scan(use_cache);
    let project = Project::of(&std::env::current_dir()?);
    let wanted = Agent::VARIANTS.iter().filter(|agent| context.wants_agent(agent.name()));
    let setups: Vec<_> = wanted.map(|&agent| Setup { agent, home: &context.dirs.home, project: &project }).collect();
    let sections = [
        ("Folders searched", folders(&context, &scan.sessions)),
        ("Client versions seen", versions(&scan.sessions, super::width())),
        ("Records not understood", not_understood(&scan.sessions)),
        ("Commands not understood, most often first", unread_commands(&scan.sessions)),
        ("Files not read", first_few(scan.warnings)),
        ("Hooks", setups.iter().flat_map(agents::hooks).collect()),
        ("Clients that delete old sessions", setups.iter().filter_map(agents::deletion).collect()),
        ("sayso's own files", files),
    ];
    let mut out = super::stdout();
    writeln!(out, "sayso {}", env!("CARGO_PKG_VERSION"))?;
    for (title, lines) in sections {
        let body = if lines.is_empty() { "none".to_owned() } else { safe(&lines.join("\n")).replace('\n', "\n  ") };
        writeln!(out, "\n{BOLD}{title}{BOLD:#}\n  {body}")?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn own_files(dirs: &Dirs, config: &Result<Config, String>) -> Vec<String> {
    let config = match config {
        Ok(_) if dirs.config_file.exists() => "valid".to_owned(),
        Ok(_) => "not there, so the defaults apply".to_owned(),
        Err(error) => format!("PROBLEM: {error}"),
    };
    let state = match Store::health(dirs) {
        Ok(None) => "nothing stored yet".to_owned(),
        Ok(Some(held)) => {
            let counts =
                [plural(held.dismissals, "dismissal"), plural(held.rules, "rule"), plural(held.receipts, "receipt")];
            counts.join(", ")
        }
        Err(error) => format!("PROBLEM: {error}"),
    };
    vec![
        format!("config  {}  ({config})", dirs.config_file.display()),
        format!("state   {}  ({state})", Store::file(dirs).display()),
        format!("cache   {}  (safe to delete)", dirs.cache.display()),
    ]
}

fn folders(context: &Context, sessions: &[(Source, Summary)]) -> Vec<String> {
    let line = |root: &discover::Root| {
        let held = match root.folder.canonicalize() {
            Ok(_) => {
                // Links may lead out of the folder, so a session's path does not tell where it was found.
                let found = discover::discover(std::slice::from_ref(root)).sources;
                let keys: BTreeSet<_> = found.iter().map(Source::key).collect();
                plural(sessions.iter().filter(|(source, _)| keys.contains(&source.key())).count(), "session")
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => "not there".to_owned(),
            Err(error) => error.to_string(),
        };
        format!("{:11}  {held:>14}  {}", root.agent.unwrap_or("added"), root.folder.display())
    };
    context.roots.iter().map(line).collect()
}

fn versions(sessions: &[(Source, Summary)], width: usize) -> Vec<String> {
    let mut agents = BTreeMap::<&str, Vec<&str>>::new();
    for (_, summary) in sessions {
        let seen = agents.entry(&summary.agent).or_default();
        let version = summary.client_version.as_deref().unwrap_or("unrecorded");
        seen.extend((!seen.contains(&version)).then_some(version));
    }
    let lines = |(agent, seen): (&str, Vec<&str>)| {
        let list = crate::ui::report::wrap(&seen.join(", "), "  ", width.saturating_sub(2));
        [format!("{agent}, most recently used first:")].into_iter().chain(list)
    };
    agents.into_iter().flat_map(lines).collect()
}

fn not_understood(sessions: &[(Source, Summary)]) -> Vec<String> {
    let mut kinds = BTreeMap::<_, usize>::new();
    for (_, summary) in sessions {
        for (kind, count) in &summary.unknown_records {
            *kinds.entry((&summary.agent, kind)).or_default() += *count as usize;
        }
    }
    let unknown = kinds.into_iter().map(|((agent, kind), count)| {
        format!("{agent}: {} of the unknown type `{}`", plural(count, "record"), one_line(kind, 60))
    });
    let damaged = sessions.iter().filter(|(_, summary)| summary.warnings > 0).map(|(source, summary)| {
        format!("{}: {}, which `sayso audit` lists", source.key(), plural(summary.warnings, "warning"))
    });
    [first_few(unknown.collect()), first_few(damaged.collect())].concat()
}

/// Each may have been a check, so each weakens the verdicts of its sessions until the user says what it is.
fn unread_commands(sessions: &[(Source, Summary)]) -> Vec<String> {
    let counts = sessions.iter().flat_map(|(_, summary)| summary.unread_commands.iter().unique()).counts();
    let ranked: Vec<_> = counts.into_iter().ordered_by_key(|&(name, count)| (Reverse(count), name)).collect();
    let Some(&(commonest, _)) = ranked.first() else { return Vec::new() };
    let mut lines =
        first_few(ranked.iter().map(|(name, count)| format!("{:>14}  {name}", plural(*count, "session"))).collect());
    lines.extend([
        "To teach one, add it to the config. Its kind is test, build, lint, typecheck, or none if it checks nothing:"
            .to_owned(),
        "  [[commands]]".to_owned(),
        format!("  opens = {}", toml::Value::from(commonest.as_str())),
        "  kind = \"test\"".to_owned(),
    ]);
    lines
}

fn first_few(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LISTED {
        let more = lines.split_off(MAX_LISTED).len();
        lines.push(format!("and {more} more"));
    }
    lines
}
