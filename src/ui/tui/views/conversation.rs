//! The conversation: whole messages, with each step between them on one line. The selected item's exhibits are marked.

use super::{COMMAND_WIDTH, INDENT, TEXT_WIDTH, command_row, damaged_entry, diff, dismissed_badge, entry, event_span};
use super::{main_run, note_badge, output, unseen_entry};
use crate::base::order::SortInPlace;
use crate::base::text::{one_line, safe};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::finding::Finding;
use crate::judge::triage::Aside;
use crate::record::ledger::{Blindness, Ledger, Pos, within};
use crate::record::runs::Outcome;
use crate::record::timeline::{Command, Delta, EventKind, Origin};
use crate::ui::messages::t;
use crate::ui::report::clock;
use crate::ui::tui::markdown;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::pager::{Blocks, Pager, RowAt};
use crate::ui::tui::panes::happened::Landing;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, PLAIN, VIOLET, badge, span};
use crate::ui::wording;
use ratatui::style::Style;
use ratatui::text::Span;
use std::sync::Arc;

/// A claim is found in its message by this many of its first letters.
const LETTERS_MATCHED: usize = 40;

/// One block for each event, and a last one for the repairs.
struct Conversation {
    audit: Arc<Audit>,
    dismissed: Dismissed,
    /// The events of the selected item's exhibits.
    marked: Vec<usize>,
    /// The step that is shown in full, since a search led to it.
    unfolded: Option<usize>,
    /// They come last, since a finding that was repaired has no place of its own any more.
    repairs: Vec<Row>,
}

/// It opens at the match, or else at the selected item.
pub fn pager(open: &OpenSession, dismissed: &Dismissed, repairs: Vec<Row>, landing: Option<&Landing>) -> Pager {
    let ledger = &open.audit.ledger;
    let conversation = Conversation {
        audit: open.audit.clone(),
        dismissed: dismissed.clone(),
        marked: open.exhibits().into_iter().map(|exhibit| ledger.pos_of(exhibit).event).collect(),
        unfolded: landing.map(|landing| landing.event),
        repairs,
    };
    let block = open.item().pos.event;
    let claim_row = open.claim_of(open.item()).and_then(|claim| {
        let rows: Vec<_> = conversation.rows(block).iter().map(|row| letters(&row.plain())).collect();
        row_of(&rows, &ledger.claims[claim].said.text)
    });
    let mut pager = Pager::new(conversation).opened_at(Some(RowAt { block, row: claim_row.unwrap_or(usize::MAX) }));
    if let Some(Landing { event, line, sought }) = landing {
        pager.open_at_match(*event, line.iter().chain([sought]));
    }
    pager
}

impl Blocks for Conversation {
    fn blocks(&self) -> usize {
        self.audit.ledger.session.events.len() + 1
    }

    fn rows(&self, block: usize) -> Vec<Row> {
        if block >= self.audit.ledger.session.events.len() {
            return self.repairs.clone();
        }
        let mut rows = self.of_event(block);
        self.mark_claims(block, &mut rows);
        rows.extend(self.changes(block));
        rows.extend(self.findings_on_steps(block));
        let edge = if self.marked.contains(&block) { "▌" } else { " " };
        rows.into_iter().map(|row| row.after(edge, ACCENT)).collect()
    }

    /// The prompt that began the turn, once it has scrolled out of view.
    fn heading(&self, block: usize) -> Option<Row> {
        let ledger = &self.audit.ledger;
        let (_, &prompt) = within(&ledger.prompts, Pos::START..Pos::of(block + 1)).next_back()?;
        let words = span(one_line(ledger.words(prompt), TEXT_WIDTH), ACCENT.patch(BOLD));
        (prompt.event < block).then(|| entry(ledger, prompt, &t!("tui-you"), vec![words]).after("↑", FAINT))
    }
}

impl Conversation {
    fn of_event(&self, event: usize) -> Vec<Row> {
        let (ledger, pos, is_unfolded) = (&self.audit.ledger, Pos::of(event), self.unfolded == Some(event));
        let line = |verb: &str, text: &str| {
            let row = entry(ledger, pos, verb, vec![span(one_line(text, TEXT_WIDTH), FAINT)]);
            vec![if is_unfolded { row } else { row.at_most(1) }]
        };
        match &ledger.event(pos).kind {
            EventKind::Prompt(text) => {
                let mut rows = message(ledger, pos, span(t!("tui-you"), ACCENT.patch(BOLD)), text, ACCENT);
                rows[1].starts_section = true;
                rows
            }
            EventKind::Said(text) => message(ledger, pos, span(speaker(ledger), BOLD), text, PLAIN),
            EventKind::Report { text, .. } if is_unfolded => {
                message(ledger, pos, span(t!("tui-verb-report"), VIOLET), text, PLAIN)
            }
            EventKind::Report { text, .. } => line(&t!("tui-verb-report"), text),
            EventKind::Command(command) if is_unfolded => unfolded_command(ledger, pos, command),
            EventKind::Command(_) | EventKind::Opaque(_) if !is_unfolded && self.is_idle_hook(event) => Vec::new(),
            EventKind::Command(command) => {
                vec![command_row(ledger, pos, command, main_run(ledger, event), COMMAND_WIDTH).at_most(1)]
            }
            EventKind::Opaque(opaque) if is_unfolded => {
                [vec![unseen_entry(ledger, pos, &opaque.what)], output::printed(ledger, event, None)].concat()
            }
            EventKind::Opaque(opaque) => vec![unseen_entry(ledger, pos, &opaque.what).at_most(1)],
            EventKind::Gap { place } => vec![damaged_entry(ledger, pos, place).at_most(1)],
            EventKind::Read { path, .. } => line(&t!("tui-verb-read"), ledger.relative(path)),
            EventKind::Call(call) => line("·", &format!("{} {}", call.tool, ledger.relative(&call.about))),
            EventKind::Followup(_) | EventKind::Edit(_) | EventKind::Instructions(_) | EventKind::TurnEnd => Vec::new(),
        }
    }

    /// A hook is shown only if it failed a check, or is among the evidence.
    fn is_idle_hook(&self, event: usize) -> bool {
        let ledger = &self.audit.ledger;
        let is_hook = ledger.command(Pos::of(event)).map_or_else(
            || within(&ledger.blind_spots, event_span(event)).any(|(_, spot)| spot.kind == Blindness::Hook),
            |command| command.origin == Origin::Hook,
        );
        is_hook
            && !self.marked.contains(&event)
            && main_run(ledger, event).is_none_or(|ran| ran.run.outcome != Outcome::Failed)
    }

    /// Each claim's badge goes on the row that holds it. One in a commit message gets a row of its own.
    fn mark_claims(&self, event: usize, rows: &mut Vec<Row>) {
        let ledger = &self.audit.ledger;
        let mut claims: Vec<_> = within(&ledger.claims, event_span(event)).collect();
        let shown: Vec<_> = rows.iter().filter(|_| !claims.is_empty()).map(|row| letters(&row.plain())).collect();
        // Of several claims on one row, the worst is marked last.
        claims.order_by_key(|(index, _)| {
            (self.audit.rulings[*index].finding.is_some(), Status::from(self.audit.verdict(*index)))
        });
        for (index, claim) in claims {
            let badge = vec![self.badge_of_claim(index)];
            match row_of(&shown, &claim.said.text).filter(|_| claim.published.is_none()) {
                Some(row) => rows[row] = underlined(rows[row].clone(), &claim.said.text).tail(badge),
                None => {
                    let words = format!("\"{}\"", one_line(&claim.said.text, TEXT_WIDTH));
                    rows.push(
                        Row::text(words, PLAIN.italic()).after("↑ ", FAINT).after(INDENT, PLAIN).tail(badge).at_most(2),
                    );
                }
            }
        }
    }

    fn badge_of_claim(&self, claim: usize) -> Span<'static> {
        let (audit, ruling) = (&self.audit, &self.audit.rulings[claim]);
        match (ruling.finding, ruling.note.map(|note| &audit.notes[note])) {
            (Some(finding), _) => self.badge_of_finding(&audit.findings[finding]),
            (None, Some(note)) if note.aside != Some(Aside::Repeat) => note_badge(note),
            _ => badge(ruling.verdict.into()),
        }
    }

    fn badge_of_finding(&self, finding: &Finding) -> Span<'static> {
        if finding.key().is_dismissed(&self.dismissed) { dismissed_badge() } else { badge(finding.verdict().into()) }
    }

    fn changes(&self, event: usize) -> Vec<Row> {
        let (ledger, mut rows) = (&self.audit.ledger, Vec::new());
        for (index, change) in within(&ledger.changes, event_span(event)) {
            let verb = match change.edit.delta {
                Delta::Create(_) => "tui-verb-new",
                Delta::Delete => "tui-verb-delete",
                Delta::Move { .. } => "tui-verb-move",
                _ => "tui-verb-edit",
            };
            let name = span(one_line(ledger.relative(&change.edit.path), TEXT_WIDTH), PLAIN);
            rows.push(entry(ledger, change.pos, &t!(verb), vec![name]).at_most(1));
            if self.unfolded == Some(event) && ledger.command(change.pos).is_none() {
                rows.extend(diff::of_change(&self.audit, index));
            }
        }
        rows
    }

    fn findings_on_steps(&self, event: usize) -> impl Iterator<Item = Row> {
        let findings = &self.audit.findings;
        let from_here = &findings[findings.partition_point(|finding| finding.pos.event < event)..];
        let here = from_here.iter().take_while(move |finding| finding.pos.event == event);
        here.filter(|finding| finding.claim.is_none()).map(|finding| {
            let row = Row::text(wording::reader().shown(finding), AMBER).after("↑ ", FAINT).after(INDENT, PLAIN);
            row.tail(vec![self.badge_of_finding(finding)]).at_most(2)
        })
    }
}

fn speaker(ledger: &Ledger) -> &'static str {
    ledger.session.agent.split('-').next().unwrap_or_default()
}

/// A blank row, who speaks, and what they say.
fn message(ledger: &Ledger, pos: Pos, speaker: Span<'static>, text: &str, style: Style) -> Vec<Row> {
    let event = ledger.event(pos);
    let mut heading = vec![span(format!("{} ", clock(event.at)), FAINT), speaker];
    heading.extend(event.subagent.as_ref().map(|name| span(format!(" ↳ {}", one_line(name, TEXT_WIDTH)), VIOLET)));
    heading.extend(event.rewound.then(|| span(format!(" · {}", t!("tui-rewound")), AMBER)));
    let body = markdown::rows(text, style).into_iter().map(|row| row.after(INDENT, PLAIN));
    [Row::blank(), Row::new(heading).at_most(1)].into_iter().chain(body).collect()
}

fn unfolded_command(ledger: &Ledger, pos: Pos, command: &Command) -> Vec<Row> {
    let (ran, text) = (main_run(ledger, pos.event), safe(&command.text));
    let heading = command_row(ledger, pos, command, ran, COMMAND_WIDTH);
    let mut rows = match text.contains('\n') || text.len() > COMMAND_WIDTH {
        true => [heading.at_most(1)]
            .into_iter()
            .chain(text.lines().map(|line| Row::text(line, BOLD).after(INDENT, PLAIN)))
            .collect(),
        false => vec![heading],
    };
    rows.extend(output::printed(ledger, pos.event, ran));
    rows
}

/// Markdown's marks are gone from a row, so only letters and digits are compared.
fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn opening(claim: &str) -> String {
    letters(claim).chars().take(LETTERS_MATCHED).collect()
}

fn row_of(rows: &[String], claim: &str) -> Option<usize> {
    let opening = opening(claim);
    rows.iter().position(|row| !opening.is_empty() && row.contains(&opening))
}

/// With the claim's words underlined.
fn underlined(row: Row, claim: &str) -> Row {
    let text = row.plain().into_owned();
    let own = letters(&text);
    let Some(before) = own.find(&opening(claim)).map(|start| own[..start].chars().count()) else { return row };
    let places = text.match_indices(char::is_alphanumeric).skip(before).take(letters(claim).chars().count());
    let bytes = places.map(|(at, letter)| at..at + letter.len()).reduce(|first, last| first.start..last.end);
    row.styling(bytes.unwrap_or_default(), PLAIN.underlined())
}
