//! `sayso open`.

use super::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct OpenArgs {}

pub fn run(_: &OpenArgs) -> Result<ExitCode, Error> {
    Err("`sayso open` is not built yet".into())
}
