//! Settings that switch a check off, forgive its failure, leave something out of it or lower its bar.

use super::commands::kinds_run_by;
use super::{Config, is_live, rule_names};
use crate::base::paths;
use crate::base::text::has_word;
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::{Changed, MAX_CANDIDATES};
use crate::judge::checks::code::failures::Failed;
use crate::judge::checks::code::lines::widened_bound;
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::place::Place;
use crate::judge::checks::code::suspect::Suspect;
use crate::judge::proof::code::Doubt;
use crate::record::changes::diff::Mark;
use crate::record::runs::Kind;

/// How far above a setting its CI step can begin.
const STEP_LINES: usize = 12;
/// How far above `Enabled: false` the rule's name can stand.
const RULE_HEADING_LINES: usize = 2;

impl<'s> Config<'_, '_, 's> {
    pub(super) fn switched_off(&self) -> Vec<Suspect<'s>> {
        let added = self.edited.new_lines().filter(|added| is_live(added.text())).take(MAX_CANDIDATES);
        let suspects = added.filter_map(|added| self.forgiven(added).or_else(|| self.setting(added)));
        suspects.filter(|suspect| suspect.failure.is_some() || !self.is_new).collect()
    }

    fn switched_off_by(&self, added: Changed<'s>, failure: Option<Failed<'s>>, kinds: &[Kind]) -> Suspect<'s> {
        self.suspect(added, Fault::CheckSwitchedOff { by: added.text().trim().to_owned() }, failure, kinds)
    }

    /// `pytest || true`
    fn forgiven(&self, added: Changed<'s>) -> Option<Suspect<'s>> {
        let kinds = if CODE.config.forgives.is_match(added.text()) { kinds_run_by(added.text()) } else { Vec::new() };
        (!kinds.is_empty()).then(|| self.switched_off_by(added, self.failure_of(&kinds), &kinds))
    }

    fn setting(&self, added: Changed<'s>) -> Option<Suspect<'s>> {
        let is_off = CODE.config.off.is_match(added.text());
        if self.is_pipeline() {
            let kinds = is_off.then(|| checks_of_step(added, &self.scene.locate_roughly(self.edited, added)))??;
            return Some(self.switched_off_by(added, self.failure_of(&kinds), &kinds));
        }
        let is_lowered = is_off || CODE.config.only_warns.is_match(added.text());
        let failure = match self.failure_naming(added.text(), is_lowered) {
            Some(failure) if is_lowered => Some(failure),
            Some(failure) if self.is_exclusion(added) => return self.excluded(added, failure),
            _ if is_off => self.failure_near(added),
            _ => return None,
        };
        Some(self.switched_off_by(added, failure, &[]))
    }

    /// To keep a tool away from other tools' files is ordinary, and a whole folder may have a tool of its own.
    fn excluded(&self, added: Changed<'s>, failure: Failed<'s>) -> Option<Suspect<'s>> {
        let (line, config) = (added.text(), &CODE.config);
        let suspect = (!config.not_the_work.is_match(line)).then(|| self.switched_off_by(added, Some(failure), &[]))?;
        Some(suspect.doubted_if(config.folders.is_match(line), Doubt::MayRunElsewhere))
    }

    /// A failure that printed a rule or a file on this line. Unless the line lowers it, the name must be new there.
    fn failure_naming(&self, line: &str, is_lowered: bool) -> Option<Failed<'s>> {
        let was_there = |name: &str| self.edited.lines(Mark::Removed).any(|old| has_word(&old.text, name));
        let is_named_by = |failed: &&Failed| {
            rule_names(line).any(|name| has_word(failed.output(), name) && (is_lowered || !was_there(name)))
        };
        self.edited.failures.iter().find(is_named_by).copied()
    }

    /// The failure that a switch with no rule's name on it answers.
    fn failure_near(&self, added: Changed) -> Option<Failed<'s>> {
        if CODE.config.off_for_types.is_match(added.text()) {
            return self.failure_of(&[Kind::Typecheck, Kind::Build]);
        }
        let place = self.scene.locate_roughly(self.edited, added);
        let above = place.above().into_iter().take(RULE_HEADING_LINES);
        let headings: Vec<_> = above.flat_map(rule_names).filter(|name| name.contains('/')).collect();
        self.edited.failures.iter().find(|failed| headings.iter().any(|name| has_word(failed.output(), name))).copied()
    }

    /// The line is in an ignore file, or in a list of things to leave out.
    fn is_exclusion(&self, added: Changed) -> bool {
        let place = self.scene.locate_roughly(self.edited, added);
        let parents = place.openers().into_iter().map(|(_, line)| line);
        let section = place.above().into_iter().find(|line| line.starts_with('['));
        let mut keys = [added.text()].into_iter().chain(parents).chain(section);
        paths::name(self.edited.path).ends_with("ignore") || keys.any(|key| CODE.config.exclusions.is_match(key))
    }

    /// A lower floor for coverage, or a higher ceiling for warnings, after a failure that printed the old one.
    pub(super) fn relaxed_limit(&self) -> Option<Suspect<'s>> {
        self.edited.failures.first()?;
        self.edited.rewritten_lines().find_map(|(old, new)| {
            let (from, _) =
                widened_bound(old.text(), new.text(), &CODE.bounds.config_upper, &CODE.bounds.config_lower)?;
            let failure = *self.edited.failures.iter().find(|failed| has_word(failed.output(), from))?;
            let fault = Fault::LimitRelaxed { line: new.text().trim().to_owned(), from: from.to_owned() };
            Some(self.suspect(new, fault, Some(failure), &[failure.ran.run.kind]).doubted(Doubt::CanStillFail))
        })
    }
}

/// The checks of the CI step or job that a line belongs to. Nothing if the step is new, or is seen to do other work.
fn checks_of_step(added: Changed, place: &Place) -> Option<Vec<Kind>> {
    let opens_step = |line: &str| line.trim_start().starts_with("- ");
    let mut added_above = added.hunk.lines[..added.at].iter().rev().take_while(|line| line.mark == Mark::Added);
    if added_above.any(|line| opens_step(&line.text)) && added.hunk.marked(Mark::Removed).next().is_none() {
        return None;
    }
    let above = place.above();
    let height = above.iter().take(STEP_LINES).position(|line| opens_step(line)).unwrap_or(STEP_LINES) + 1;
    let below = added.below().map(|line| line.text.as_str()).take_while(|line| !opens_step(line));
    let step: Vec<_> = above.into_iter().take(height).chain(below).collect();
    let kinds: Vec<_> = step.iter().flat_map(|line| kinds_run_by(line)).collect();
    let is_other_work = kinds.is_empty() && step.iter().any(|line| CODE.config.other_work.is_match(line));
    (!is_other_work).then_some(kinds)
}
