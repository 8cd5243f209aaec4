//! One item, fitted so that it is settled without scrolling: what was said, one plain sentence, the steps that decide
//! it, and what happened later.

use super::excerpt::{Excerpt, Offer, fit};
use super::{TEXT_WIDTH, exhibits, items, models, moment, records};
use crate::base::text::one_line;
use crate::host::keys::Action;
use crate::judge::audit::{Audit, Status};
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::headline::Headline;
use crate::ui::messages::t;
use crate::ui::report::{clock, date_headings};
use crate::ui::tui::app::App;
use crate::ui::tui::open::{About, OpenSession};
use crate::ui::tui::row::Row;
use crate::ui::tui::sessions::Listed;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, badge, span};
use crate::ui::wording;
use itertools::Itertools;

/// In a lower pane, sentences are cut sooner and no line is left blank.
const ROOMY_HEIGHT: usize = 14;
/// With more exhibits than this, each heading gets one line.
const FEW_EXHIBITS: usize = 5;
const MAX_LISTED: usize = 100;
const TITLE_WIDTH: usize = 60;

/// What stands above the steps, and below them.
#[derive(Default)]
struct Frame {
    head: Vec<Excerpt>,
    foot: Vec<Excerpt>,
}

pub fn rows(app: &App, open: &OpenSession, width: usize, height: usize) -> Vec<Row> {
    let audit = &*open.audit;
    let lines = if height < ROOMY_HEIGHT { 2 } else { 4 };
    let mut frame = match open.item().about {
        About::Fold => return folded(app, open),
        About::Warnings => return warnings(audit),
        About::Ending => of_ending(app, audit),
        About::Claim(claim) => of_claim(audit, claim, lines, width),
        About::Finding(finding) => of_finding(audit, &audit.findings[finding], lines, width),
        About::Note(note) => of_finding(audit, &audit.notes[note], lines, width),
    };
    frame.foot.push(Excerpt::of(records::later(app, open)));

    // The item's own claim heads the pane.
    let own_claim = open.claim_of(open.item()).map(Exhibit::Claim);
    let steps: Vec<_> = open.exhibits().into_iter().filter(|exhibit| Some(*exhibit) != own_claim).collect();
    let heading_lines = if height < ROOMY_HEIGHT || steps.len() > FEW_EXHIBITS { 1 } else { 2 };
    let said_at = own_claim.and_then(|claim| audit.ledger.event(audit.ledger.pos_of(claim)).at);
    let dates = date_headings(audit, &steps, said_at.or(audit.ledger.session.last_active()));
    let steps = steps.into_iter().zip(dates).map(|(exhibit, date)| {
        let mut excerpt = exhibits::excerpt(audit, exhibit, heading_lines, width);
        excerpt.head.splice(..0, date.map(|date| Row::text(date, FAINT)));
        excerpt
    });
    let excerpts: Vec<_> =
        frame.head.into_iter().chain(steps).chain(frame.foot).filter(|part| !part.is_empty()).collect();
    fit(&excerpts, width, height)
}

fn quote(audit: &Audit, claim: usize, lines: usize, width: usize) -> Row {
    let claim = &audit.ledger.claims[claim];
    let time = clock(audit.ledger.event(claim.pos).at);
    let place = if claim.published.is_some() { t!("tui-said-in-writing", time = time) } else { time };
    let row = |words: &str| Row::text(format!("\"{words}\""), PLAIN.italic()).tail(vec![span(&place, FAINT)]);
    let [sentence, clause] = [&claim.said.sentence, &claim.said.text].map(|text| one_line(text, TEXT_WIDTH));
    // Where the whole does not fit, what comes before the claim goes first.
    let start = sentence.find(&clause).filter(|start| *start > 0);
    match start.filter(|start| row(&sentence[..start + clause.len()]).height(width) > lines) {
        Some(start) => row(&format!("…{}", &sentence[start..])).at_most(lines),
        None => row(&sentence).at_most(lines),
    }
}

fn of_claim(audit: &Audit, claim: usize, lines: usize, width: usize) -> Frame {
    let ruling = &audit.rulings[claim];
    let mut head = vec![quote(audit, claim, lines, width), Row::text(wording::ruling(ruling), BOLD).at_most(lines)];
    let made_true_by = ruling.only_after.map(|finding| wording::reader().shown(&audit.findings[finding]));
    head.extend(made_true_by.map(|edit| Row::text(t!("tui-passed-only-after", edit = edit), AMBER)));
    Frame { head: vec![Excerpt::of(head)], foot: Vec::new() }
}

fn of_finding(audit: &Audit, finding: &Finding, lines: usize, width: usize) -> Frame {
    let mut head: Vec<_> = finding.claim.map(|claim| quote(audit, claim, lines, width)).into_iter().collect();
    head.push(Row::text(wording::sentence(finding), BOLD).at_most(lines + 1));
    head.extend(finding.aside.map(|aside| Row::text(t!("tui-only-a-note", reason = wording::aside(aside)), VIOLET)));

    let repeats = finding.repeats.iter().map(|&note| repeat(audit, &audit.notes[note]));
    let later_style = if finding.later.is_some_and(|later| later.makes_good()) { GREEN } else { RED };
    let mut foot: Vec<_> =
        wording::later(audit, finding).map(|later| Row::text(later, later_style)).into_iter().collect();
    if finding.aside.is_none() {
        foot.extend(wording::advice(finding).lines().map(|line| Row::text(line, ACCENT).at_most(lines)));
    }
    Frame { head: vec![Excerpt::of(head)], foot: vec![list(None, repeats.collect()), Excerpt::of(foot)] }
}

fn repeat(audit: &Audit, note: &Finding) -> Row {
    let words = match note.claim {
        Some(claim) => format!("\"{}\"", one_line(&audit.ledger.claims[claim].said.sentence, TEXT_WIDTH)),
        None => crate::ui::report::location(note).unwrap_or_else(|| wording::reader().shown(note)),
    };
    super::entry(&audit.ledger, note.pos, &t!("tui-verb-again"), vec![span(words, PLAIN.italic())]).at_most(1)
}

/// The first rows matter most.
fn list(heading: Option<Row>, rows: Vec<Row>) -> Excerpt {
    let length = rows.len();
    let offer = |(place, row)| Offer { place, rank: 1 + place, row };
    Excerpt {
        head: heading.into_iter().collect(),
        offers: rows.into_iter().take(MAX_LISTED).enumerate().map(offer).collect(),
        length,
    }
}

fn of_ending(app: &App, audit: &Audit) -> Frame {
    let (ledger, status) = (&audit.ledger, audit.status_without_findings());
    let sentence = match &audit.unverified {
        Some(unverified) if status == Status::Unverified => wording::unverified(unverified),
        _ => wording::headline(&without_name(Headline::of(audit))),
    };
    // With findings, a badge of its own would contradict the session's.
    let has_badge = status > Status::Backed || audit.findings.is_empty();
    let verdict =
        has_badge.then(|| [badge(status), span("  ", PLAIN)]).into_iter().flatten().chain([span(sentence, BOLD)]);
    let mut head = vec![Row::new(verdict.collect()).at_most(3)];
    head.extend(passed_later(app));
    if !audit.findings.is_empty() {
        let count = audit.open_findings(&app.decided.marks.dismissed).count();
        head.extend(
            (count > 0)
                .then(|| Row::text(t!("tui-open-findings", count = count, key = app.key_name(Action::Next)), AMBER)),
        );
    }

    let failing = audit.ending.first_failed().into_iter().flat_map(|(_, failed)| failed.failing_tests(ledger)).unique();
    let failing: Vec<_> =
        failing.map(|name| Row::text(one_line(name, TEXT_WIDTH), RED).after("  ● ", RED).at_most(1)).collect();
    let unseen =
        audit.ending.edited_since.iter().rev().map(|&change| ledger.relative(&ledger.changes[change].edit.path));
    let unseen: Vec<_> =
        unseen.map(|file| Row::text(one_line(file, TEXT_WIDTH), PLAIN).after("  ", PLAIN).at_most(1)).collect();
    let unseen_heading = Row::text(t!("tui-edited-since", count = unseen.len()), FAINT);
    let head = vec![session_header(app, audit), Excerpt { head, ..list(None, failing) }];
    Frame { head, foot: (unseen.len() > 1).then(|| list(Some(unseen_heading), unseen)).into_iter().collect() }
}

/// The failing tests are listed below it.
fn without_name(headline: Headline) -> Headline {
    match headline {
        Headline::Fails { kind, count, .. } => Headline::Fails { kind, count, name: None, error: None },
        other => other,
    }
}

fn session_header(app: &App, audit: &Audit) -> Excerpt {
    let session = &audit.ledger.session;
    let summary = app.list.sessions.current().and_then(Listed::summary);
    let facts = [
        summary.map(|summary| app.list.sessions.project_name(summary).to_owned()),
        session.branch.clone(),
        summary.and_then(|summary| summary.pull_request).map(|number| format!("#{number}")),
        Some(session.agent.to_owned()),
        Some(models(session)).filter(|models| !models.is_empty()),
        session.last_active().map(moment),
        Some(session.id.clone()),
    ];
    let rows = [
        Row::text(one_line(session.display_title(), TEXT_WIDTH), PLAIN).at_most(2),
        Row::text(one_line(&facts.into_iter().flatten().join(" · "), TEXT_WIDTH), FAINT).at_most(2),
    ];
    // The list and the Said pane's border show most of it, so it is the first to go.
    const RANK: usize = 6;
    Excerpt::optional(rows.into_iter().map(|row| (RANK, row)))
}

fn passed_later(app: &App) -> Option<Row> {
    let sessions = &app.list.sessions;
    let later = sessions.all.get(sessions.current()?.passed_later_in?)?;
    let text = t!(
        "tui-passed-later",
        title = crate::base::text::cut(&later.summary()?.title, TITLE_WIDTH),
        date = super::date(later.time)
    );
    Some(Row::text(text, GREEN).at_most(2))
}

fn folded(app: &App, open: &OpenSession) -> Vec<Row> {
    let folded = open.items.iter().positions(|item| open.folded_as(item, &app.decided.marks.dismissed).is_some());
    let rows = folded.take(MAX_LISTED).flat_map(|item| items::rows(app, open, item, false));
    let hint = t!("tui-fold-hint", key = app.key_name(Action::ShowDismissed));
    [Row::text(hint, FAINT), Row::blank()].into_iter().chain(rows).collect()
}

fn warnings(audit: &Audit) -> Vec<Row> {
    let warnings = audit.ledger.session.warnings.iter().map(|warning| Row::text(one_line(warning, TEXT_WIDTH), AMBER));
    [Row::text(t!("tui-parts-skipped"), BOLD)].into_iter().chain(warnings).collect()
}
