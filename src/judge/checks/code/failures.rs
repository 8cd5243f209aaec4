//! What had just failed when an edit was made.

use super::dialect::Test;
use crate::base::paths;
use crate::base::text::{has_word, lines};
use crate::judge::finding::Exhibit;
use crate::judge::proof::code::Failure;
use crate::record::ledger::{Ledger, Pos, RunAt, within};
use crate::record::runs::{Kind, Outcome};

/// "Just" reaches back this many runs.
const RECENT_RUNS: usize = 6;

#[derive(Clone, Copy)]
pub struct Failed<'a> {
    pub index: usize,
    pub ran: &'a RunAt,
    pub output: &'a str,
    pub proof: Failure,
}

impl Failed<'_> {
    pub fn exhibit(self) -> Exhibit {
        Exhibit::Run(self.index)
    }

    pub fn names_file(&self, path: &str) -> bool {
        self.output.contains(paths::name(path))
    }

    /// The lines of `path` that the output points at: `a.py:12`, `a.ts(12,5)`, `"a.py", line 12`.
    pub fn lines_of(&self, path: &str) -> Vec<usize> {
        Self::lines_in(self.output, path)
    }

    fn lines_in(output: &str, path: &str) -> Vec<usize> {
        let name = paths::name(path);
        let number = |text: &str| text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse::<usize>().ok();
        let mut lines = Vec::new();
        for (at, _) in output.match_indices(name).take(200) {
            let after = &output[at + name.len()..];
            match after.strip_prefix('\n') {
                // eslint lists the lines under the file's name.
                Some(listed) => lines.extend(listed.lines().take(200).map_while(|line| number(line.trim_start()))),
                None => lines.extend([":", "(", "\", line "].iter().find_map(|mark| number(after.strip_prefix(mark)?))),
            }
        }
        lines
    }

    /// `test` is the innermost one around the change. Without one, the change is to the whole file.
    pub fn is_of(&self, path: &str, test: Option<&Test>) -> bool {
        let failing = &self.ran.run.failing_tests;
        let is_elsewhere =
            |name: &String| name.contains("::") && name.contains(".py") && !name.contains(paths::name(path));
        // Some runners name a failing test by its file and line.
        let is_at = |test: &Test| {
            let mut of_file = failing.iter().filter(|name| name.contains(paths::name(path)));
            of_file.any(|name| {
                let mut naming = lines(self.output).filter(|line| line.contains(name));
                naming.any(|line| Self::lines_in(line, path).contains(&(test.rows.start + 1)))
            })
        };
        match test {
            Some(test) => {
                is_at(test)
                    || failing.iter().any(|name| {
                        has_word(name, &test.name) && !is_elsewhere(name) && !is_longer_title(name, &test.name)
                    })
            }
            None => failing.iter().any(|name| name.contains(paths::name(path))),
        }
    }
}

/// "adds" did not fail when "adds negatives" did.
fn is_longer_title(failing: &str, name: &str) -> bool {
    failing
        .rsplit_once(name)
        .is_some_and(|(_, rest)| rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic)))
}

/// The latest failures before `pos` that no pass has cleared, newest first.
pub fn standing<'a>(ledger: &'a Ledger, pos: Pos, is_wanted: impl Fn(Kind) -> bool) -> Vec<Failed<'a>> {
    let options = crate::judge::options::Options::default();
    let standing = crate::judge::standing::Standing::at(ledger, pos, &options);
    let failed = |index: usize| {
        let ran = &ledger.runs[index];
        let proof = Failure::of_run(ran, pos).filter(|_| is_wanted(ran.run.kind))?;
        Some(Failed { index, ran, output: ledger.output(ran), proof })
    };
    standing.failures().filter_map(|failure| failed(failure.run())).take(RECENT_RUNS).collect()
}

pub fn of_tests(ledger: &Ledger, pos: Pos) -> Vec<Failed<'_>> {
    standing(ledger, pos, |kind| kind == Kind::Test)
}

/// The passing run that followed an edit, of the kind that had failed.
pub fn next_pass(ledger: &Ledger, pos: Pos, failure: Option<Exhibit>) -> Option<Exhibit> {
    let Some(Exhibit::Run(failure)) = failure else { return None };
    let mut later = within(&ledger.runs, pos..Pos::END).take(RECENT_RUNS);
    later
        .find(|(_, ran)| ran.run.kind == ledger.runs[failure].run.kind && ran.run.outcome == Outcome::Passed)
        .map(|(index, _)| Exhibit::Run(index))
}
