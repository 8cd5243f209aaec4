//! Works out how each step ended, from the line's one exit code and the signs in its output.

use super::programs::{Invoked, PROGRAMS};
use super::{Join, Step};
use crate::record::timeline::Exit;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepStatus {
    Succeeded,
    Failed,
    /// It ran, and its exit code is not known.
    Hidden,
    /// An earlier step may have stopped the line before it.
    Unreached,
    NotRun,
    Killed,
    Pending,
}

/// What the output shows of one step.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    #[default]
    None,
    Ran,
    Passed,
    Failed,
    /// An error that a neighbouring step may have printed.
    Error,
    /// It always prints something, and that is missing.
    Absent,
    /// It printed the exit code of the pipeline before it.
    PrintedCode(i32),
    /// It printed the exit code of that pipeline's first command.
    PrintedFirstCode(i32),
}

struct Pipeline {
    steps: Range<usize>,
    join: Join,
    /// The step whose code is the pipeline's, unless a filter's is.
    owner: Option<usize>,
    ran: Option<bool>,
    succeeded: Option<bool>,
    /// Whether the list had succeeded once this pipeline was past.
    so_far: Option<bool>,
}

/// How each step ended. `signs` has one entry for each step.
pub fn infer(steps: &[Step], signs: &[Sign], exit: Exit) -> Vec<StepStatus> {
    if exit == Exit::NotRun {
        return vec![StepStatus::NotRun; steps.len()];
    }
    let stop = match exit {
        Exit::Pending => Some(StepStatus::Pending),
        Exit::Killed => Some(StepStatus::Killed),
        Exit::Code(code) if is_kill(code) => Some(StepStatus::Killed),
        _ => None,
    };
    let mut line = Line { steps, signs, pipelines: pipelines(steps, signs), code: None };
    if stop.is_none() {
        line.take_exit(exit);
    }
    let printed_codes = line.take_printed_codes();
    line.reason_backwards();
    line.reason_forwards();

    let mut statuses = line.statuses();
    let last_seen =
        signs.iter().rposition(|sign| !matches!(sign, Sign::None | Sign::Absent | Sign::Error)).unwrap_or(0);
    for (at, status) in statuses.iter_mut().enumerate().filter(|(_, status)| **status != StepStatus::NotRun) {
        if steps[at].background {
            *status = StepStatus::Pending;
        } else if let Some(stop) = stop.filter(|_| at >= last_seen) {
            *status = stop;
        }
    }
    for (at, code) in printed_codes {
        statuses[at] = match code {
            _ if steps[at].background => StepStatus::Pending,
            0 => StepStatus::Succeeded,
            _ if is_kill(code) => StepStatus::Killed,
            _ => StepStatus::Failed,
        };
    }
    statuses
}

/// `timeout`'s code, and those of a process that was interrupted, killed or lost its pipe.
fn is_kill(code: i32) -> bool {
    matches!(code, 124 | 130 | 137 | 141 | 143 | 144 | ..0)
}

fn pipelines(steps: &[Step], signs: &[Sign]) -> Vec<Pipeline> {
    let mut pipelines: Vec<Pipeline> = Vec::new();
    for (at, step) in steps.iter().enumerate().filter(|(_, step)| !step.conditional) {
        if step.join != Join::Pipe || pipelines.is_empty() {
            let join = if pipelines.is_empty() { Join::Then } else { step.join };
            pipelines.push(Pipeline { steps: at..at, join, owner: None, ran: None, succeeded: None, so_far: None });
        }
        let Some(pipeline) = pipelines.last_mut() else { continue };
        pipeline.steps.end = at + 1;
        pipeline.owner = (!step.exit_hidden).then_some(at);
        match signs[at] {
            Sign::None | Sign::Error => {}
            Sign::Absent if pipeline.join == Join::Then => {}
            sign => pipeline.ran = Some(sign != Sign::Absent),
        }
    }
    pipelines
}

struct Line<'a> {
    steps: &'a [Step],
    signs: &'a [Sign],
    pipelines: Vec<Pipeline>,
    code: Option<i32>,
}

impl Line<'_> {
    fn take_exit(&mut self, exit: Exit) {
        let Some(last) = self.pipelines.last_mut() else { return };
        match exit {
            Exit::Code(code) => (last.so_far, self.code) = (Some(code == 0), Some(code)),
            Exit::Error => last.so_far = Some(false),
            _ => {}
        }
        if exit == Exit::Code(0) {
            self.rule_out_bailing();
        }
    }

    /// Takes in what each `echo $?` showed. Gives the codes that are known to be one step's own, with that step.
    fn take_printed_codes(&mut self) -> Vec<(usize, i32)> {
        let mut own_codes = Vec::new();
        for at in 1..self.pipelines.len() {
            let sign = self.signs[self.pipelines[at].steps.start];
            let before = &mut self.pipelines[at - 1];
            match sign {
                Sign::PrintedCode(code) if is_kill(code) => own_codes.push((before.steps.start, code)),
                Sign::PrintedCode(code) => before.so_far = Some(code == 0),
                Sign::PrintedFirstCode(code) => own_codes.push((before.steps.start, code)),
                _ => {}
            }
        }
        own_codes
    }

    fn statuses(&self) -> Vec<StepStatus> {
        let mut statuses = vec![StepStatus::Unreached; self.steps.len()];
        for pipeline in &self.pipelines {
            for at in pipeline.steps.clone() {
                statuses[at] = match (pipeline.ran, pipeline.succeeded.filter(|_| pipeline.owner == Some(at))) {
                    (Some(false), _) => StepStatus::NotRun,
                    (_, Some(true)) => StepStatus::Succeeded,
                    (_, Some(false)) => StepStatus::Failed,
                    (Some(true), None) => StepStatus::Hidden,
                    (None, None) => StepStatus::Unreached,
                };
            }
        }
        for (at, step) in self.steps.iter().enumerate() {
            if step.continues_alternative && statuses[..at].last() == Some(&StepStatus::NotRun) {
                statuses[at] = StepStatus::NotRun;
            } else if step.conditional && !matches!(self.signs[at], Sign::None | Sign::Absent) {
                statuses[at] = StepStatus::Hidden;
            }
        }
        statuses
    }

    fn sign(&self, pipeline: usize) -> Sign {
        self.pipelines[pipeline].owner.map_or(Sign::None, |owner| self.signs[owner])
    }

    /// `a || exit 1` and `a || { …; exit $rc; }` would have ended the line with another code than 0.
    fn rule_out_bailing(&mut self) {
        let bails = |step: &Step| step.program() == "exit" && !step.has("0") && !step.arguments().is_empty();
        for pipeline in self.pipelines.iter_mut().filter(|pipeline| pipeline.join == Join::Or) {
            let first = pipeline.steps.start;
            let rest_of_group = self.steps[first + 1..].iter().take_while(|step| step.conditional);
            // A branch ends in a `test`, and may not have come to its `exit`.
            let last = rest_of_group.last().unwrap_or(&self.steps[first]);
            if bails(last) && !last.exit_hidden && pipeline.ran.is_none() {
                pipeline.ran = Some(false);
            }
        }
    }

    fn reason_backwards(&mut self) {
        for at in (0..self.pipelines.len()).rev() {
            if let (Some(false), Join::And) = (self.pipelines[at].so_far, self.pipelines[at].join) {
                self.find_culprit(at);
            }
            let pipeline = &mut self.pipelines[at];
            match (pipeline.so_far, pipeline.join) {
                (Some(true), Join::Or) | (Some(false), Join::And) | (None, _) => {}
                (so_far, _) => (pipeline.ran, pipeline.succeeded) = (Some(true), so_far),
            }
            let before = match (pipeline.join, pipeline.ran) {
                (Join::And, ran) => ran,
                (Join::Or, ran) => ran.map(|ran| !ran),
                _ => None,
            };
            if before.is_some() && self.pipelines[at - 1].so_far.is_none() {
                self.pipelines[at - 1].so_far = before;
            }
        }
    }

    /// One pipeline in the `&&` chain that ends at `last` failed.
    fn find_culprit(&mut self, last: usize) {
        let is_start = |at: &usize| self.pipelines[*at].join != Join::And || self.pipelines[*at].ran == Some(true);
        let chain = (0..=last).rev().find(is_start).unwrap_or(0)..=last;
        let reached: Vec<_> = chain.take_while(|&at| self.pipelines[at].ran != Some(false)).collect();
        let shown = reached.iter().find(|&&at| matches!(self.sign(at), Sign::Failed | Sign::Error));
        let mut suspects: Vec<_> = reached.iter().copied().filter(|&at| self.can_fail_quietly(at)).collect();
        if suspects.len() > 1 {
            suspects.retain(|&at| self.sign(at) != Sign::Passed);
        }
        match (shown, &suspects[..]) {
            (Some(&culprit), _) | (None, &[culprit]) => {
                (self.pipelines[culprit].ran, self.pipelines[culprit].succeeded) = (Some(true), Some(false));
                self.pipelines[culprit].so_far = Some(false);
                self.pipelines[culprit + 1..=last].iter_mut().for_each(|later| later.ran = Some(false));
            }
            (None, [first, ..]) => self.pipelines[*first].ran = Some(true),
            (None, []) => {}
        }
    }

    /// Whether a pipeline could have failed with no error of its own in the output.
    fn can_fail_quietly(&self, at: usize) -> bool {
        let pipeline = &self.pipelines[at];
        let step = &self.steps[pipeline.steps.end - 1];
        let words = match (pipeline.owner, step.filters.last()) {
            (None, Some(filter)) => Invoked::from(filter),
            _ => Invoked::from(&step.words),
        };
        if PROGRAMS.searches.matches(words) {
            return matches!(self.code, None | Some(1 | 2));
        }
        !PROGRAMS.never_fail_quietly.matches(words)
    }

    fn reason_forwards(&mut self) {
        let mut so_far = Some(true);
        for at in 0..self.pipelines.len() {
            let (sign, quiet) = (self.sign(at), self.can_fail_quietly(at));
            let pipeline = &mut self.pipelines[at];
            pipeline.ran = pipeline.ran.or(match pipeline.join {
                Join::And => so_far,
                Join::Or => so_far.map(|succeeded| !succeeded),
                _ => Some(true),
            });
            // Enough to say what ran next, though no exit code was seen.
            let likely = pipeline.succeeded.or(match sign {
                Sign::Failed | Sign::Error => Some(false),
                Sign::Passed => Some(true),
                _ => (!quiet).then_some(true),
            });
            if sign == Sign::Failed && self.steps[pipeline.steps.start].program() == "cd" {
                pipeline.succeeded = Some(false);
            }
            so_far = pipeline.so_far.or(match pipeline.ran {
                Some(true) => likely,
                Some(false) => so_far,
                None => likely.filter(|&succeeded| succeeded == (pipeline.join == Join::Or)),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::StepStatus::*;
    use super::*;

    fn statuses(line: &str, signs: &[Sign], code: i32) -> Vec<StepStatus> {
        infer(&crate::record::shell::steps(line, "/", false).unwrap(), signs, Exit::Code(code))
    }

    #[test]
    fn an_exit_code_belongs_only_to_the_steps_that_the_grammar_gives_it_to() {
        assert_eq!(statuses("a && b", &[Sign::None; 2], 0), [Succeeded, Succeeded]);
        assert_eq!(statuses("a; b", &[Sign::None; 2], 0), [Hidden, Succeeded]);
        assert_eq!(statuses("a | tail", &[Sign::None], 0), [Hidden]);
        assert_eq!(statuses("a || true", &[Sign::None; 2], 0), [Hidden, Unreached]);
    }

    #[test]
    fn a_step_that_would_have_ended_the_line_with_an_error_succeeded() {
        assert_eq!(statuses("a || exit 1; b", &[Sign::None; 3], 0), [Succeeded, NotRun, Succeeded]);
        assert_eq!(statuses("a || { rc=$?; echo no; exit $rc; }", &[Sign::None; 3], 0)[0], Succeeded);
        assert_eq!(statuses("a || echo $(date)", &[Sign::None; 3], 0)[0], Hidden);
        assert_eq!(statuses("a || exit 0", &[Sign::None; 2], 0)[0], Hidden);
        assert_eq!(statuses("a || { if b; then exit 1; fi; }", &[Sign::None; 4], 0)[0], Hidden);
    }

    #[test]
    fn a_failed_chain_blames_no_step_without_a_sign() {
        assert_eq!(statuses("a && b", &[Sign::None; 2], 1), [Hidden, Unreached]);
        assert_eq!(statuses("a && b", &[Sign::Failed, Sign::None], 1), [Failed, NotRun]);
        assert_eq!(statuses("a && b", &[Sign::Passed, Sign::None], 1), [Succeeded, Failed]);
        assert_eq!(statuses("git add . && git commit", &[Sign::None; 2], 1), [Succeeded, Failed]);
    }

    #[test]
    fn an_echo_is_a_witness() {
        assert_eq!(statuses("a && echo y || echo n", &[Sign::None, Sign::Absent, Sign::Ran], 0)[0], Failed);
        assert_eq!(statuses("a; echo $?", &[Sign::None, Sign::PrintedCode(124)], 0)[0], Killed);
    }
}
