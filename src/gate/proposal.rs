//! The command to offer for a claim. A proposal is not a permission.

use super::{Gate, Spec, intake};
use crate::finding::Exhibit;
use crate::ledger::{Pos, within};
use crate::runs::role::{self, Role};
use crate::shell::{self, Step};
use crate::text::{MASK, is_secret_name};
use crate::verdict::Audit;
use std::path::Path;

impl Gate {
    /// The runner's own step from the claim's command, without its pipes and redirections.
    /// Nothing if it holds a secret, or could not run here as it ran then.
    pub fn propose(&self, audit: &Audit, claim: usize) -> Option<Spec> {
        places(audit, claim).into_iter().find_map(|pos| self.propose_step(audit, pos))
    }

    /// The same for the step at `pos`.
    pub fn propose_step(&self, audit: &Audit, pos: Pos) -> Option<Spec> {
        let command = audit.ledger.command(pos)?;
        let step = shell::steps(&command.text, &command.cwd, command.powershell)?.into_iter().nth(pos.step)?;
        if !matches!(role::of(&step), Role::Runner(_) | Role::Task(_)) || !stands_alone(&step, &command.text) {
            return None;
        }
        let mut words = [&step.launchers[..], &step.words].concat();
        if step.program() == "sayso" {
            words = step.arguments().strip_prefix(&["run".to_owned(), "--".to_owned()])?.to_vec();
        }
        // The shell's own keywords are no programs.
        words.drain(..words.iter().take_while(|word| matches!(word.as_str(), "time" | "exec" | "command")).count());
        let dir = Path::new(&step.dir);
        let spec = Spec { words, dir: Some(self.inside(dir)?), env: step.env.into_iter().collect(), kind: None };
        let has_secret = spec.shown().contains(MASK) || spec.env.keys().any(|name| is_secret_name(name));
        (!has_secret && intake::needs_shell(&spec.words, dir).is_none()).then_some(spec)
    }
}

/// The step that the claim rests on: its last run, or else the scripts that its finding points at.
fn places(audit: &Audit, claim: usize) -> Vec<Pos> {
    let (ledger, standing) = (&audit.ledger, &audit.standings[claim]);
    let exhibits = standing.finding.map_or(&standing.exhibits, |finding| &audit.findings[finding].exhibits);
    let shown_runs =
        exhibits.iter().filter_map(|exhibit| if let Exhibit::Run(run) = exhibit { Some(run) } else { None });
    if let Some(&run) = standing.runs.iter().max().or(shown_runs.max()) {
        return vec![ledger.runs[run].pos];
    }
    let events = exhibits.iter().rev().map(|&exhibit| ledger.pos_of(exhibit).event);
    let doubts = events.flat_map(|event| within(&ledger.doubts, Pos::of(event)..Pos::of(event + 1)).rev());
    doubts.map(|(_, doubt)| doubt.pos).collect()
}

/// Whether the step's words say all that it did in `line`.
fn stands_alone(step: &Step, line: &str) -> bool {
    let is_quoted = |word: &str| {
        let value = word.split_once('=').map_or(word, |(_, value)| value);
        [word, value].iter().any(|text| line.contains(&format!("'{text}'")) || line.contains(&format!("\"{text}\"")))
    };
    let is_expanded = |word: &String| (word.contains(['*', '?', '{']) || word.starts_with('~')) && !is_quoted(word);
    // A step inside `docker exec … sh -c` has lost its container, and `cargo +nightly` its toolchain.
    let has_lost_words = line.contains("cargo +")
        || ["docker", "docker-compose", "podman", "kubectl", "ssh"]
            .iter()
            .any(|remote| line.split_whitespace().any(|word| word == *remote) && step.launchers.is_empty());
    let takes_input = step.stdin.is_some() || step.join == shell::Join::Pipe;
    !(step.expands || takes_input || has_lost_words)
        && !step.words.iter().any(is_expanded)
        && !step.env.iter().any(|(_, value)| value.contains(['$', '`', '~']))
}
