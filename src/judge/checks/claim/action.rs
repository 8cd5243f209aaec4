//! `claim-action`: it said that it did something, and the attempt failed or nothing could have done it.

use super::{Case, Judgement};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {}

pub(super) fn judge(_: &Case) -> Option<Judgement> {
    None
}
