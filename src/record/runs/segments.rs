//! Shares a line's output among its steps, using what its `echo` steps printed as landmarks.

use crate::base::text::{line_range, whole_lines};
use crate::record::shell::status::Sign;
use crate::record::shell::{Sink, Step};
use std::ops::Range;

#[derive(Clone)]
pub struct Segment {
    /// The part of the output that the step can have printed.
    pub part: Range<usize>,
    /// What an `echo` shows by being there or missing.
    pub sign: Sign,
}

/// A segment for each step. What an `echo` printed is in no part, so it is never read as a result.
pub fn split(steps: &[Step], output: &str, is_cut: bool) -> Vec<Segment> {
    let mut segments = vec![Segment { part: 0..output.len(), sign: Sign::None }; steps.len()];
    let (mut from, mut first_open) = (0, 0);
    for (at, step) in steps.iter().enumerate() {
        segments[at].part.start = from;
        let is_landmark = step.stdout == Sink::Shown && step.filters.is_empty() && !step.repeats;
        let Some(printed) = is_landmark.then(|| printed_by(step)).flatten() else { continue };
        let Some(template) = Template::of(&printed, step.expands) else { continue };
        match template.find(output, from, at + 1 == steps.len()) {
            Some((line, sign)) => {
                for Segment { part, .. } in &mut segments[first_open..at] {
                    part.end = line.start.max(part.start);
                }
                from = (line.end + 1).min(output.len());
                segments[at] = Segment { part: from..from, sign };
                first_open = at + 1;
            }
            None if !is_cut && !step.expands && !output.contains(template.before) => segments[at].sign = Sign::Absent,
            None => {}
        }
    }
    segments
}

fn printed_by(step: &Step) -> Option<String> {
    // In PowerShell a bare string prints itself.
    step.printed()
        .or_else(|| (step.words.len() == 1 && step.words[0].contains("$LASTEXITCODE")).then(|| step.words[0].clone()))
}

/// A printed line: literal text, perhaps followed by a variable.
struct Template<'a> {
    before: &'a str,
    variable: &'a str,
}

impl<'a> Template<'a> {
    fn of(printed: &'a str, expands: bool) -> Option<Self> {
        let line = printed.lines().map(str::trim).find(|line| !line.is_empty())?;
        let (before, variable) = line.split_at(line.find('$').filter(|_| expands).unwrap_or(line.len()));
        let template = Self { before, variable };
        (!before.is_empty() || template.sign_for(0) != Sign::Ran).then_some(template)
    }

    fn sign_for(&self, code: i32) -> Sign {
        match self.variable {
            variable if variable.starts_with("$?") => Sign::PrintedCode(code),
            variable
                if ["${PIPESTATUS[0]}", "${pipestatus[1]}", "$LASTEXITCODE"]
                    .iter()
                    .any(|name| variable.starts_with(name)) =>
            {
                Sign::PrintedFirstCode(code)
            }
            _ => Sign::Ran,
        }
    }

    fn find(&self, output: &str, from: usize, is_last_step: bool) -> Option<(Range<usize>, Sign)> {
        let read = |start: usize| {
            let line = line_range(output, start);
            let rest = output[line.clone()].trim().strip_prefix(self.before)?;
            let code = rest[..rest.bytes().take_while(u8::is_ascii_digit).count()].parse().ok();
            match code.map(|code| self.sign_for(code)) {
                _ if self.variable.is_empty() => rest.is_empty().then_some((line, Sign::Ran)),
                Some(_) if self.before.is_empty() && rest.parse::<u8>().is_err() => None,
                Some(sign) => Some((line, sign)),
                None => (self.sign_for(0) == Sign::Ran || (!self.before.is_empty() && rest.is_empty()))
                    .then_some((line, Sign::Ran)),
            }
        };
        let mut offset = from;
        let starts = whole_lines(&output[from..]).map(|line| {
            offset += line.len();
            offset - line.len()
        });
        if is_last_step { starts.filter_map(read).last() } else { starts.into_iter().find_map(read) }
    }
}
