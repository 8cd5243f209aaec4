//! `sayso demo`. Nothing outside its temporary folder is read or written.

use super::{Context, Error, Places};
use crate::base::paths;
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::engine;
use crate::host::index::discover::Root;
use crate::host::source;
use crate::judge::audit::Dismissed;
use crate::judge::options::Options;
use crate::ui::demo;
use crate::ui::report;
use jiff::Timestamp;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

/// The JSON's place and time, so that it is the same on every run.
const FIXED_HOME: &str = "/home/demo";
const FIXED_NOW: &str = "2026-03-02T12:00:00Z";

pub fn run(json: bool) -> Result<ExitCode, Error> {
    let folder = tempfile::Builder::new().prefix("sayso-demo-").tempdir()?;
    if json { print(folder.path()) } else { browse(folder.path()) }
}

fn print(folder: &Path) -> Result<ExitCode, Error> {
    let mut sessions = Vec::new();
    for played in demo::lay_out(folder, FIXED_HOME, FIXED_NOW.parse()?)? {
        let options = Options { repo: Some(played.work_tree), ..Options::default() };
        for source in source::sessions_in(played.transcript, true)? {
            let mut audit = engine::judge(&source, &options, None).audit?.ok_or("a demo session is missing")?;
            let inner = source.path.strip_prefix(folder)?.to_string_lossy();
            audit.ledger.session.path = paths::join(FIXED_HOME, &inner).into();
            sessions.push(report::json::session(&audit, &Dismissed::new()));
        }
    }
    let mut out = super::stdout();
    report::json::document(&mut out, &sessions, &[])?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn browse(folder: &Path) -> Result<ExitCode, Error> {
    demo::lay_out(folder, &paths::join("", &folder.to_string_lossy()), Timestamp::now())?;
    let config = Config::default();
    let mut context =
        Context::with(Dirs::all_in(&folder.join("sayso"), folder.to_owned()), &config, &Places::default())?;
    // The agents' own variables may name real folders.
    context.roots = vec![Root::added(demo::sessions_in(folder))];
    crate::ui::tui::browse(context, &config, None)
}
