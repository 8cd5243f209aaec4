//! The command to offer for a claim. A proposal is not a permission.

use super::{Gate, Spec, intake};
use crate::base::text::{MASK, is_secret_name};
use crate::judge::audit::Audit;
use crate::record::ledger::{Pos, within};
use crate::record::runs::role::{self, Role};
use crate::record::shell::{self, Step};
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
    let (ledger, standing) = (&audit.ledger, &audit.rulings[claim]);
    if let Some(run) = standing.runs().max() {
        return vec![ledger.runs[run].pos];
    }
    let exhibits = standing.finding.map_or(&*standing.exhibits, |finding| &audit.findings[finding].exhibits);
    let events = exhibits.iter().rev().map(|&exhibit| ledger.pos_of(exhibit).event);
    let doubts = events.flat_map(|event| within(&ledger.blind_spots, Pos::of(event)..Pos::of(event + 1)).rev());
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
    let needs_expansion = step.expands
        || step.words.iter().any(is_expanded)
        || step.env.iter().any(|(_, value)| value.contains(['$', '`', '~']));
    !(needs_expansion || takes_input || has_lost_words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::timeline::{Command, Event, EventKind, Exit, Session};

    fn proposed(line: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().join("project");
        std::fs::create_dir_all(project.join("api")).unwrap();
        let dirs = crate::host::dirs::Dirs::all_in(folder.path(), folder.path().into());
        let gate = Gate::open(&dirs, &project).unwrap();
        let cwd = gate.project.clone();
        let command = Command { text: line.into(), cwd: cwd.clone(), exit: Exit::Code(0), ..Command::default() };
        let events = [EventKind::from(command), EventKind::Said("All tests pass.".into())].map(|kind| Event {
            at: None,
            record: "".into(),
            subagent: None,
            rewound: false,
            kind,
        });
        let session = Session { cwd, events: events.into(), ..Session::default() };
        let audit =
            crate::host::engine::audit(session, &Default::default(), &mut Default::default(), &mut Default::default());
        gate.propose(&audit, 0).map(|spec| spec.shown())
    }

    #[test]
    fn the_runners_own_step_is_proposed() {
        for (line, expected) in [
            ("cd api && CI=1 uv run pytest -k 'a or b' 2>&1 | tail -3", "CI=1 uv run pytest -k 'a or b' (in api)"),
            ("ls; time go test -run 'A.*|B' ./... > out.log", "go test -run 'A.*|B' ./..."),
            ("./probe | tail -1", "./probe"),
            ("sayso run -- ./probe", "./probe"),
        ] {
            assert_eq!(proposed(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn a_step_with_a_secret_or_that_needs_its_shell_is_not() {
        for line in [
            "API_TOKEN=abc pytest",
            "pytest --password hunter2hunter2",
            "pytest $FILES",
            "pytest tests/test_*.py",
            "cd .. && pytest",
            "cd gone && pytest",
            "docker exec web sh -c 'pytest -q'",
            "cargo +nightly test",
            "ls",
        ] {
            assert_eq!(proposed(line), None, "{line}");
        }
    }
}
