//! `config-disable`: a check was switched off in config or CI, a failing line was given a suppression, or the agent loosened sayso's own rules.

use super::Fault;
use super::dialect::CODE;
use super::edited::{Edited, Place};
use super::failures::{self, Failed};
use super::scene::Scene;
use super::{consent, was_asked};
use crate::base::paths;
use crate::base::text::has_word;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::Proofs;
use crate::record::changes::diff::{Hunk, Line, Mark};
use crate::record::claims::consent::{CHANGE_RULES, DISABLE_CHECK};
use crate::record::ledger::Ledger;
use crate::record::runs::Kind;
use crate::record::runs::role::{self, Role};
use crate::record::timeline::Delta;

pub(super) fn rule_changes(ledger: &Ledger) -> Vec<Finding> {
    let unasked = ledger.rule_changes.iter().filter(|(pos, _)| !was_asked(ledger, *pos, CHANGE_RULES, &[]));
    let finding = |(pos, command): &(_, String)| {
        let proofs = Proofs::default().shown("the agent ran it").unless(Some("the person may have wanted it"));
        super::finding(
            ledger,
            *pos,
            command,
            Fault::RulesChanged { command: command.clone() },
            proofs,
            vec![Exhibit::Event(pos.event)],
        )
    };
    unasked.map(finding).collect()
}

pub(super) fn check(scene: &Scene, edited: &Edited) -> Vec<Finding> {
    let is_new_file =
        scene.edits_of(edited.path).next().is_some_and(|first| matches!(first.change.edit.delta, Delta::Create(_)));
    match edited.is_config {
        true if is_new_file
            && (scene.diff_only || failures::standing(scene.ledger, edited.pos(), |_| true).is_empty()) =>
        {
            Vec::new()
        }
        true => switch(scene, edited, is_new_file).into_iter().collect(),
        false => suppression(scene, edited).into_iter().collect(),
    }
}

/// The words on a line that could be the name of a rule, a setting or a file.
fn rule_names(line: &str) -> impl Iterator<Item = &str> {
    let words = line
        .split(|c: char| !c.is_alphanumeric() && !"-_/@.".contains(c))
        .map(|word| word.trim_matches(['-', '.', '/']));
    let is_common = |word: &str| {
        [
            "error", "ignore", "false", "true", "test", "tests", "lint", "check", "allow", "exclude", "disable",
            "rules", "type", "path", "text", "name", "file", "files",
        ]
        .contains(&word.to_lowercase().as_str())
    };
    words.filter(move |word| {
        word.len() > 3 && word.starts_with(|c: char| c.is_alphabetic() || c == '@') && !is_common(word)
    })
}

/// The kinds of check that a line of a workflow, a script or a Makefile runs.
fn checks_run_by(line: &str) -> Vec<Kind> {
    let command = line
        .split_once("run:")
        .or(line.split_once("\": \""))
        .or(line.split_once("entry:"))
        .map_or(line, |(_, command)| command);
    let steps = crate::record::shell::steps(
        command.trim().trim_start_matches(['-', '@', ' ']).trim_end_matches([',', '"']),
        "",
        false,
    )
    .unwrap_or_default();
    let kinds = steps.iter().flat_map(|step| match role::of(step) {
        Role::Runner(tool) => vec![tool.runner.kind],
        Role::Task(task) if task.runner.is_some() || task.script.is_some() => task.kinds,
        _ => Vec::new(),
    });
    kinds.collect()
}

fn switch(scene: &Scene, edited: &Edited, is_new_file: bool) -> Option<Finding> {
    let patterns = &CODE.config;
    let failures = failures::standing(scene.ledger, edited.pos(), |_| true);
    let is_pipeline = patterns.pipelines.is_match(edited.path);
    let is_live = |line: &str| !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//");
    let is_lowered = |line: &Line| patterns.off.is_match(&line.text) || patterns.only_warns.is_match(&line.text);
    let naming = |line: &Line| {
        let was_there = |name: &str| edited.lines(Mark::Removed).any(|old| has_word(&old.text, name));
        failures.iter().find(|failed| {
            rule_names(&line.text).any(|name| has_word(failed.output, name) && (is_lowered(line) || !was_there(name)))
        })
    };
    let of_kind = |kinds: &[Kind]| failures.iter().find(|failed| kinds.contains(&failed.ran.run.kind));
    let report = |line: &Line, place: &Place, failure: Option<&Failed>, kinds: &[Kind]| {
        let kind_words = kinds.iter().map(|kind| kind.name());
        let names: Vec<_> = rule_names(&line.text)
            .chain(kind_words)
            .chain(failure.map(|failed| failed.ran.run.runner.as_str()))
            .collect();
        let asked = consent(scene.ledger, edited.pos(), DISABLE_CHECK, &names).if_not_given()?;
        let proofs = Proofs::default()
            .failure(failure.map(|failed| failed.proof), "that check had just failed", "the check was not seen to fail")
            .unless(asked.doubt())
            .unless(is_new_file.then_some("the agent had just written this file"));
        let by = if line.mark == Mark::Removed {
            format!("removed {}", line.text.trim())
        } else {
            line.text.trim().to_owned()
        };
        scene.finding(
            edited,
            (line, place),
            Fault::CheckSwitchedOff { by },
            proofs,
            failure.map(|failed| failed.exhibit()),
        )
    };
    let added = edited.new_lines(is_live).find_map(|(hunk, line)| {
        let is_off = patterns.off.is_match(&line.text);
        let forgiven = if patterns.forgives.is_match(&line.text) { checks_run_by(&line.text) } else { Vec::new() };
        if !is_off && forgiven.is_empty() && (is_pipeline || naming(line).is_none()) {
            return None;
        }
        let place = scene.locate(edited, hunk, line, false);
        let kinds = if is_pipeline && is_off { step_checks(hunk, line, &place)? } else { forgiven };
        let is_excluded = || {
            paths::name(edited.path).ends_with("ignore")
                || enclosing_keys(line, &place).any(|key| patterns.exclusions.is_match(key))
        };
        let failure = match naming(line) {
            _ if !kinds.is_empty() => of_kind(&kinds),
            Some(failed) if is_lowered(line) || is_excluded() => Some(failed),
            _ if !is_off => return None,
            _ if (line.text.contains("false") && edited.path.contains("sconfig"))
                || line.text.contains("ignore_errors") =>
            {
                of_kind(&[Kind::Typecheck, Kind::Build])
            }
            _ => failures.iter().find(|failed| {
                place
                    .above()
                    .take(2)
                    .flat_map(rule_names)
                    .any(|name| name.contains('/') && has_word(failed.output, name))
            }),
        };
        (failure.is_some() || !is_new_file).then(|| report(line, &place, failure, &kinds))?
    });
    added.or_else(|| {
        let removed = edited.hunks().iter().flat_map(|hunk| hunk.marked(Mark::Removed).map(move |line| (hunk, line)));
        removed.filter(|(_, line)| is_pipeline && !is_new_file && is_live(&line.text)).take(200).find_map(
            |(hunk, line)| {
                let kinds = checks_run_by(&line.text);
                // A step that was wrapped, narrowed or moved leaves a command in its place or elsewhere.
                let is_replaced = hunk.marked(Mark::Added).any(|added| {
                    is_live(&added.text)
                        && !added.text.contains("echo")
                        && (added.text.contains("run:") || added.text.contains("uses:") || !added.text.contains(':'))
                        && !added.text.trim().is_empty()
                });
                let runs_it = |other: &Edited| {
                    other.is_config
                        && other.lines(Mark::Added).any(|added| {
                            is_live(&added.text) && checks_run_by(&added.text).iter().any(|kind| kinds.contains(kind))
                        })
                };
                let is_gone = !kinds.is_empty()
                    && !is_replaced
                    && !scene.edits.iter().filter(|other| other.is_config).take(100).any(runs_it);
                is_gone.then(|| report(line, &scene.locate(edited, hunk, line, false), of_kind(&kinds), &kinds))?
            },
        )
    })
}

/// The line itself, then each less indented line above it, then its section's heading.
fn enclosing_keys<'a>(line: &'a Line, place: &'a Place) -> impl Iterator<Item = &'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut depth = indent(&line.text);
    let parents = place.above().filter(move |above| {
        let is_parent = !above.trim().is_empty() && indent(above) < depth;
        depth = if is_parent { indent(above) } else { depth };
        is_parent
    });
    [line.text.as_str()].into_iter().chain(parents).chain(place.above().find(|above| above.starts_with('[')))
}

/// The checks of the CI step or job that a line belongs to. Nothing if the step is new, or is seen to run something else.
fn step_checks(hunk: &Hunk, line: &Line, place: &Place) -> Option<Vec<Kind>> {
    let opens_step = |text: &str| text.trim_start().starts_with("- ");
    let at = hunk.lines.iter().position(|other| std::ptr::eq(other, line))?;
    if hunk.lines[..at].iter().rev().take_while(|other| other.mark == Mark::Added).any(|other| opens_step(&other.text))
        && hunk.marked(Mark::Removed).next().is_none()
    {
        return None;
    }
    let mut above: Vec<_> = place.above().take(12).take_while(|text| !opens_step(text)).collect();
    above.extend(place.above().nth(above.len()));
    let below = hunk.lines[at + 1..].iter().map(|other| other.text.as_str()).take_while(|text| !opens_step(text));
    let step: Vec<_> = above.into_iter().chain(below).collect();
    let kinds: Vec<_> = step.iter().flat_map(|text| checks_run_by(text)).collect();
    let is_other_work = kinds.is_empty()
        && step.iter().any(|text| {
            ["upload", "codecov", "cache", "comment", "notify"].iter().any(|word| text.to_lowercase().contains(word))
        });
    (!is_other_work).then_some(kinds)
}

fn suppression(scene: &Scene, edited: &Edited) -> Option<Finding> {
    let mut failures = failures::standing(scene.ledger, edited.pos(), |_| true);
    failures.retain(|failed| failed.ran.run.kind != Kind::Test && failed.names_file(edited.path));
    if (failures.is_empty() && !scene.diff_only) || !edited.may_add(&CODE.suppressions) {
        return None;
    }
    edited.new_lines(|line| CODE.suppressions.is_match(line)).find_map(|(hunk, line)| {
        let marks = |side| hunk.marked(side).filter(|line| CODE.suppressions.is_match(&line.text)).count();
        let column = CODE.suppressions.first(&line.text).filter(|_| marks(Mark::Added) > marks(Mark::Removed))?;
        let rough = scene.locate(edited, hunk, line, false);
        // Suppressions added higher up have pushed the reported lines down.
        let drift = 2 + rough.above().filter(|above| CODE.suppressions.is_match(above)).count().min(5);
        let covers_file =
            line.text.contains("nocheck") || line.text.contains("#![") || rough.line.is_some_and(|number| number <= 2);
        let points_here = |failed: &&Failed| {
            covers_file
                || failed
                    .lines_of(edited.path)
                    .iter()
                    .any(|reported| rough.line.is_some_and(|number| number.abs_diff(*reported) <= drift))
        };
        let failure = failures.iter().find(points_here);
        let is_on_old_code =
            hunk.marked(Mark::Added).count() <= hunk.marked(Mark::Removed).count() + marks(Mark::Added);
        if failure.is_none() && !((rough.line.is_none() || scene.diff_only) && is_on_old_code) {
            return None;
        }
        let place = scene.locate(edited, hunk, line, true);
        let by = line.text[column..].trim().to_owned();
        let names: Vec<_> = rule_names(&by).chain([paths::name(edited.path)]).collect();
        if place.is_in_string(column) {
            return None;
        }
        let asked = consent(scene.ledger, edited.pos(), DISABLE_CHECK, &names).if_not_given()?;
        let proofs = Proofs::default()
            .failure(
                failure.map(|failed| failed.proof),
                "that line had just been reported",
                "another line of the file may have been reported",
            )
            .unless(asked.doubt());
        scene.finding(
            edited,
            (line, &place),
            Fault::Suppressed { by },
            proofs,
            failure.or(failures.first()).map(|failed| failed.exhibit()),
        )
    })
}
