//! `sayso mute`.

use super::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct MuteArgs {}

pub fn run(_: &MuteArgs) -> Result<ExitCode, Error> {
    Err("`sayso mute` is not built yet".into())
}
