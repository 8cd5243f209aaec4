//! `sayso init`.

use super::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct InitArgs {}

pub fn run(_: &InitArgs) -> Result<ExitCode, Error> {
    Err("`sayso init` is not built yet".into())
}
