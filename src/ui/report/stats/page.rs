//! The totals as a page of plain lines, the same in the terminal and in the browser.

use super::{Claims, Group, Stats};
use crate::base::paths;
use crate::base::text::{cut, one_line, plural};
use crate::ui::report::wrap;
use unicode_width::UnicodeWidthStr;

const GROUP_ROWS: usize = 8;
const LOSS_ROWS: usize = 5;
/// The columns that a table's indent and four numbers take.
const NUMBERS_WIDTH: usize = 42;

impl Stats {
    /// No line is wider than `width` columns. Headings start in the first column, and all else is indented.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let lines = match self.sessions {
            0 => wrap("No sessions were found. `sayso doctor` lists the folders searched.", "", width),
            _ => self.sections(width),
        };
        lines.iter().map(|line| cut(line.trim_end(), width).into_owned()).collect()
    }

    fn sections(&self, width: usize) -> Vec<String> {
        let mut lines = self.headline(width);
        let tables = [("By project", &self.projects), ("By agent", &self.agents), ("By week", &self.weeks)];
        for (title, groups) in tables.into_iter().filter(|_| self.claims.total() > 0) {
            lines.extend(table(title, groups, width));
        }
        lines.extend(self.open_findings());
        lines.extend(self.run_results(width));
        lines
    }

    fn headline(&self, width: usize) -> Vec<String> {
        let Claims { backed, suspicious, caught } = self.claims;
        let base = format!("{} of {} made a claim", self.sessions_with_claims, plural(self.sessions, "session"));
        let mut lines = vec![base];
        let total = self.claims.total();
        if total > 0 {
            lines.push(format!(
                "  {}: █ {backed} backed  ▒ {suspicious} suspicious  ░ {caught} caught",
                plural(total, "claim")
            ));
        }
        let statuses =
            self.statuses.iter().rev().map(|(status, count)| format!("{count} {}", status.word().to_lowercase()));
        lines.extend(wrap(&format!("sessions: {}", statuses.collect::<Vec<_>>().join(", ")), "  ", width));
        lines
    }

    fn open_findings(&self) -> Vec<String> {
        if self.findings.is_empty() && self.dismissed == 0 {
            return Vec::new();
        }
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|(_, count)| std::cmp::Reverse((count.caught, count.suspicious)));
        let mut lines = vec![String::new(), format!("{:22}  suspicious  caught", "Open findings")];
        let row = |(check, count): (&crate::judge::checks::Check, &super::Findings)| {
            format!("  {:20}  {:10}  {:6}", check.id(), count.suspicious, count.caught)
        };
        lines.extend(findings.into_iter().map(row));
        lines.extend((self.dismissed > 0).then(|| format!("  and {} dismissed", self.dismissed)));
        lines
    }

    fn run_results(&self, width: usize) -> Vec<String> {
        let super::Runs { passed, failed, empty, unknown } = self.runs;
        let total = plural(passed + failed + empty + unknown, "run");
        let mut lines = vec![String::new(), format!("{unknown} of {total} left no readable result")];
        lines.push(format!("  {passed} passed, {failed} failed, {empty} ran no tests"));
        for loss in self.lost_results.iter().take(LOSS_ROWS) {
            lines.push(format!("  {:5}× {}", loss.runs, loss.command));
            lines.extend(wrap(&format!("fix: {}", loss.fix), "         ", width));
        }
        lines
    }
}

fn table(title: &str, groups: &[Group], width: usize) -> Vec<String> {
    let spare = width.saturating_sub(NUMBERS_WIDTH);
    let name_width = (spare * 3 / 5).clamp(11, 24);
    let bar_width = spare.saturating_sub(name_width + 2).min(24);
    let shown = &groups[..groups.len().min(GROUP_ROWS)];
    let most = shown.iter().map(|group| group.claims.total()).max().unwrap_or(0);
    let mut lines = vec![String::new(), format!("{title:name_width$}    sessions  backed  suspicious  caught")];
    for group in shown {
        let name = one_line(&label(group, shown), name_width);
        let pad = " ".repeat(name_width.saturating_sub(name.width()));
        let (sessions, Claims { backed, suspicious, caught }) = (group.sessions, group.claims);
        let bar = bar(group.claims, most, bar_width);
        lines.push(format!("  {name}{pad}  {sessions:8}  {backed:6}  {suspicious:10}  {caught:6}  {bar}"));
    }
    lines.extend((groups.len() > shown.len()).then(|| format!("  and {} more", groups.len() - shown.len())));
    lines
}

/// A project goes by its folder's name, with the parent's where two would look the same.
fn label(group: &Group, among: &[Group]) -> String {
    let name = paths::name(&group.name);
    let has_twin = among.iter().filter(|other| paths::name(&other.name) == name).count() > 1;
    match group.name.rsplit_once('/') {
        _ if group.name.is_empty() => "(unknown)".into(),
        Some((parent, _)) if has_twin || name.is_empty() => format!("{}/{name}", paths::name(parent)),
        _ => name.into(),
    }
}

/// Each part is rounded up, so that one caught claim among thousands still shows.
fn bar(claims: Claims, most: usize, width: usize) -> String {
    let cells = |count: usize| (count * width.saturating_sub(2)).div_ceil(most.max(1));
    ["█".repeat(cells(claims.backed)), "▒".repeat(cells(claims.suspicious)), "░".repeat(cells(claims.caught))].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_caught_claim_shows_and_the_bar_still_fits() {
        assert_eq!(bar(Claims { backed: 998, suspicious: 1, caught: 1 }, 1000, 10), "████████▒░");
        assert_eq!(bar(Claims::default(), 0, 10), "");
    }

    #[test]
    fn the_page_fits_any_width_and_wide_names_keep_the_columns() {
        let claims = Claims { backed: 30, suspicious: 2, caught: 1 };
        let group = |name: &str| Group { name: name.into(), sessions: 3, claims };
        let projects = vec![group("/a/shop"), group("/b/shop"), group("/a/決済サービス")];
        let stats = Stats { sessions: 9, sessions_with_claims: 9, claims, projects, ..Stats::default() };
        for width in 0..130 {
            for page in [&stats, &Stats::default()] {
                assert!(page.lines(width).iter().all(|line| line.width() <= width), "{width}");
            }
        }
        let lines = stats.lines(80);
        let rows: Vec<_> = lines.iter().filter(|line| line.ends_with('░')).collect();
        assert!(rows[0].starts_with("  a/shop ") && rows[2].starts_with("  決済サービス "), "{rows:?}");
        assert_eq!(rows[0].width(), rows[2].width());
    }
}
