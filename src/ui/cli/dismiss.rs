//! `sayso dismiss`.

use super::Error;
use crate::base::id::parse_id;
use std::io::Write;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct DismissArgs {
    #[arg(value_name = "FINDING-ID", value_parser = |id: &str| parse_id(id).ok_or("a finding's id is 16 hexadecimal digits, as `sayso audit` shows it"))]
    id: u64,
    /// Restore it instead
    #[arg(long)]
    undo: bool,
}

pub fn run(&DismissArgs { id, undo }: &DismissArgs) -> Result<ExitCode, Error> {
    let changed = crate::host::store::Store::open(&crate::host::dirs::Dirs::from_env()?)?.set_dismissed(id, !undo)?;
    let state = match (undo, changed) {
        (false, true) => "dismissed",
        (false, false) => "was already dismissed",
        (true, true) => "restored",
        (true, false) => "was not dismissed",
    };
    writeln!(std::io::stdout(), "{} {state}", crate::base::id::id_text(id))?;
    Ok(ExitCode::SUCCESS)
}
