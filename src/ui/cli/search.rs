//! `sayso search`.

use super::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct SearchArgs {}

pub fn run(_: &SearchArgs) -> Result<ExitCode, Error> {
    Err("`sayso search` is not built yet".into())
}
