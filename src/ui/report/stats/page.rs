//! The totals as a page of plain lines, the same in the terminal and in the browser.

use super::{Claims, Group, Runs, Stats};
use crate::base::order::Ordered;
use crate::base::text::{cut, one_line, wrap};
use crate::judge::ending::EndState;
use crate::ui::messages::t;
use itertools::Itertools;
use std::cmp::Reverse;
use unicode_width::UnicodeWidthStr;

const GROUP_ROWS: usize = 8;
const LOSS_ROWS: usize = 5;
/// The columns that a table's indent and four numbers take.
const NUMBERS_WIDTH: usize = 44;
const NAME_WIDTHS: std::ops::RangeInclusive<usize> = 14..=24;
const MAX_BAR_WIDTH: usize = 24;
const CHECK_WIDTH: usize = 20;

/// The columns of each table, by the name of their heading, with their widths.
const CLAIM_COLUMNS: [(&str, usize); 4] = [("sessions", 8), ("backed", 8), ("suspicious", 10), ("caught", 6)];
const FINDING_COLUMNS: [(&str, usize); 2] = [("suspicious", 10), ("caught", 6)];
const ENDING_COLUMNS: [(&str, usize); 5] = [("failed", 6), ("unknown", 7), ("stale", 6), ("passed", 6), ("none", 7)];
const ENDING_STATES: [EndState; 5] =
    [EndState::Failed, EndState::Unknown, EndState::Stale, EndState::Passed, EndState::None];

impl Stats {
    /// No line is wider than `width` columns. Headings start in the first column, and all else is indented.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let lines = match self.sessions {
            0 => wrap(&t!("stats-no-sessions"), "", width),
            _ => self.sections(width),
        };
        lines.iter().map(|line| cut(line.trim_end(), width).into_owned()).collect()
    }

    fn sections(&self, width: usize) -> Vec<String> {
        let mut lines = self.headline(width);
        lines.extend(self.how_they_ended());
        if self.claims.total() > 0 {
            lines.extend(table(&t!("stats-by-project"), &self.projects, width));
            lines.extend(table(&t!("stats-by-agent"), &self.agents, width));
            lines.extend(table(&t!("stats-by-week"), &self.weeks, width));
        }
        lines.extend(self.open_findings());
        lines.extend(self.run_results(width));
        lines
    }

    fn headline(&self, width: usize) -> Vec<String> {
        let mut lines =
            vec![t!("stats-made-a-claim", with_claims = self.sessions_with_claims, sessions = self.sessions)];
        let (total, Claims { backed, suspicious, caught }) = (self.claims.total(), self.claims);
        if total > 0 {
            lines.push(format!(
                "  {}",
                t!("stats-claims", total = total, backed = backed, suspicious = suspicious, caught = caught)
            ));
        }
        let mut statuses =
            self.statuses.iter().rev().map(|(status, count)| format!("{count} {}", status.word().to_lowercase()));
        lines.extend(wrap(&t!("stats-statuses", statuses = statuses.join(", ")), "  ", width));
        if self.backed_without_tests > 0 {
            lines.extend(wrap(&t!("stats-without-tests", count = self.backed_without_tests), "  ", width));
        }
        lines
    }

    fn how_they_ended(&self) -> Vec<String> {
        if self.endings.is_empty() {
            return Vec::new();
        }
        let name_width = *NAME_WIDTHS.start();
        let mut lines = vec![String::new(), heading(&t!("stats-how-they-ended"), name_width, &ENDING_COLUMNS)];
        for (kind, states) in &self.endings {
            let counts = ENDING_STATES.map(|state| states.get(&state).copied().unwrap_or(0));
            lines.push(row(&t!("kind-short", kind = kind.name()), name_width, &ENDING_COLUMNS, &counts));
        }
        lines
    }

    fn open_findings(&self) -> Vec<String> {
        if self.findings.is_empty() && self.dismissed == 0 && self.notes == 0 {
            return Vec::new();
        }
        let mut lines = vec![String::new(), heading(&t!("stats-open-findings"), CHECK_WIDTH, &FINDING_COLUMNS)];
        for (check, open) in self.findings.iter().ordered_by_key(|(_, open)| Reverse((open.caught, open.suspicious))) {
            lines.push(row(check.id(), CHECK_WIDTH, &FINDING_COLUMNS, &[open.suspicious, open.caught]));
        }
        for (id, count) in [("stats-dismissed", self.dismissed), ("stats-notes", self.notes)] {
            lines.extend((count > 0).then(|| format!("  {}", t!(id, count = count))));
        }
        lines
    }

    fn run_results(&self, width: usize) -> Vec<String> {
        let Runs { passed, failed, empty, unknown } = self.runs;
        let mut lines = vec![
            String::new(),
            t!("stats-unreadable", unknown = unknown, total = passed + failed + empty + unknown),
            format!("  {}", t!("stats-outcomes", passed = passed, failed = failed, empty = empty)),
        ];
        for loss in self.lost_results.iter().take(LOSS_ROWS) {
            lines.push(format!("  {:5}× {}", loss.runs, loss.command));
            lines.extend(wrap(&t!("stats-fix", fix = t!("stats-fix-for", why = loss.why)), "         ", width));
        }
        lines
    }
}

fn table(title: &str, groups: &[Group], width: usize) -> Vec<String> {
    let spare = width.saturating_sub(NUMBERS_WIDTH);
    let name_width = (spare * 3 / 5).clamp(*NAME_WIDTHS.start(), *NAME_WIDTHS.end());
    let bar_width = spare.saturating_sub(name_width + 2).min(MAX_BAR_WIDTH);
    let shown = &groups[..groups.len().min(GROUP_ROWS)];
    let most = shown.iter().map(|group| group.claims.total()).max().unwrap_or(0);
    let mut lines = vec![String::new(), heading(title, name_width, &CLAIM_COLUMNS)];
    for group in shown {
        let name = if group.name.is_empty() { t!("stats-unknown-project") } else { group.name.clone() };
        let Claims { backed, suspicious, caught } = group.claims;
        let numbers = row(&name, name_width, &CLAIM_COLUMNS, &[group.sessions, backed, suspicious, caught]);
        lines.push(format!("{numbers}  {}", bar(group.claims, most, bar_width)));
    }
    if groups.len() > shown.len() {
        lines.push(format!("  {}", t!("stats-more", count = groups.len() - shown.len())));
    }
    lines
}

fn heading(title: &str, name_width: usize, columns: &[(&str, usize)]) -> String {
    let names = columns.iter().map(|(name, width)| {
        let name = t!("stats-column", name = *name);
        format!("  {}{name}", padding(&name, *width))
    });
    format!("{title}{}{}", padding(title, name_width + 2), names.format(""))
}

fn row(name: &str, name_width: usize, columns: &[(&str, usize)], counts: &[usize]) -> String {
    let name = one_line(name, name_width);
    let cells = columns.iter().zip(counts).map(|((_, width), count)| format!("  {count:width$}"));
    format!("  {name}{}{}", padding(&name, name_width), cells.format(""))
}

/// Formatting pads by characters, and a wide one takes two columns.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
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
        let projects = vec![group("shop"), group("api"), group("決済サービス")];
        let stats = Stats { sessions: 9, sessions_with_claims: 9, claims, projects, ..Stats::default() };
        for width in 0..130 {
            for page in [&stats, &Stats::default()] {
                assert!(page.lines(width).iter().all(|line| line.width() <= width), "{width}");
            }
        }
        let lines = stats.lines(80);
        let rows: Vec<_> = lines.iter().filter(|line| line.ends_with('░')).collect();
        assert!(rows[0].starts_with("  shop ") && rows[2].starts_with("  決済サービス "), "{rows:?}");
        assert_eq!(rows[0].width(), rows[2].width());
    }
}
