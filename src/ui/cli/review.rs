//! `sayso review`.

use super::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct ReviewArgs {}

pub fn run(_: &ReviewArgs) -> Result<ExitCode, Error> {
    Err("`sayso review` is not built yet".into())
}
