//! `assets/actions.toml`: which commands attempt an act, and which can't have done it.

use crate::base::assets::{Patterns, asset};
use crate::record::shell::Step;
use crate::record::shell::programs::Commands;
use serde::Deserialize;
use std::sync::LazyLock;

pub static ACTIONS: LazyLock<Actions> = LazyLock::new(|| asset!("actions"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actions {
    harmless: Commands,
    generated: Vec<String>,
    pub sends: Vec<String>,
    pub failed: Patterns,
    pub done_already: Patterns,
    pub deploy: Deed,
    pub publish: Deed,
    pub pull_request: Deed,
    pub browser: Deed,
}

impl Actions {
    pub fn is_generated(&self, name: &str) -> bool {
        self.generated.iter().any(|part| name.contains(part))
    }
}

/// How one act shows in a record.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deed {
    attempts: Patterns,
    traces: Vec<String>,
    harmless: Commands,
}

impl Deed {
    pub fn of_file(name: &str) -> Self {
        Self { traces: vec![name.to_owned()], ..Self::default() }
    }

    pub fn is_attempted_by(&self, step: &Step) -> bool {
        self.attempts.is_match(&step.words.join(" "))
    }

    pub fn is_beyond(&self, step: &Step) -> bool {
        let only_prints = step.log().is_none() && step.filters.iter().all(|filter| ACTIONS.harmless.matches(filter));
        only_prints && (ACTIONS.harmless.matches(&step.words) || self.harmless.matches(&step.words))
    }

    pub fn has_trace_in(&self, text: &str) -> bool {
        self.traces.iter().any(|trace| text.contains(trace))
    }
}
