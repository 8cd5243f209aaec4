//! The Stop hook: judges the one session that stopped, and tells each new finding once.

use super::Error;
use crate::base::id::id_text;
use crate::base::text::{one_line, plural, stable_hash};
use crate::host::files::Files;
use crate::host::source;
use crate::host::store::Store;
use crate::judge::audit::Audit;
use crate::judge::finding::Finding;
use crate::judge::proof::Verdict;
use crate::record::claims::Subject;
use crate::record::ledger::{GitResult, Pos, Receipts, within};
use crate::record::runs::Outcome;
use crate::record::timeline::{Event, EventKind, Session};
use crate::ui::context::Context;
use crate::ui::report::evidence::{EvidenceKind, evidence};
use serde_json::{Map, Value};
use std::io::Write;
use std::time::Duration;

const MOST_LISTED: usize = 5;
/// How often the transcript is read while the agent's last message is not yet in it.
const READS: usize = 3;
const BETWEEN_READS: Duration = Duration::from_millis(40);

pub fn answer(input: &Value, block: bool, context: &Context, mut out: impl Write) -> Result<(), Error> {
    let Some(session) = load(input)? else { return Ok(()) };
    let mut receipts = Receipts::new(context.store.as_ref());
    let audit = crate::host::engine::audit(session, &context.options, &mut receipts, &mut Files::default());
    let open: Vec<_> = audit.findings.iter().filter(|finding| !context.dismissed.contains(&finding.id)).collect();
    if open.is_empty() && !(block && context.store.is_some()) {
        return Ok(());
    }
    let store = Store::open(&context.dirs)?;
    let mut new = Vec::new();
    for &finding in &open {
        new.extend((!store.was_told(told_key(&audit, finding))?).then_some(finding));
    }
    let mut repairs = Vec::new();
    let mut deliver = || -> Result<(), Error> {
        if block {
            begin_repairs(&audit, &open, &store, &mut repairs)?;
        }
        if !new.is_empty() || !repairs.is_empty() {
            writeln!(out, "{}", reply(&audit, &new, &repairs))?;
        }
        Ok(out.flush()?)
    };
    if let Err(error) = deliver() {
        repairs.iter().try_for_each(|repair| store.cancel_repair(repair.finding, repair.attempt))?;
        return Err(error);
    }
    // The answer is out, and a second one would spoil it. At worst these are told again.
    if let Err(error) = store.set_told(&new.iter().map(|finding| told_key(&audit, finding)).collect::<Vec<_>>()) {
        crate::ui::cli::tell(error);
    }
    Ok(())
}

fn load(input: &Value) -> Result<Option<Session>, Error> {
    let path = input["transcript_path"].as_str().ok_or("the hook's input names no transcript")?;
    let last = input["last_assistant_message"].as_str().unwrap_or_default().trim();
    let Some(source) = source::sessions_in(path.into(), true)?.pop() else { return Ok(None) };
    let mut reads = 1;
    loop {
        let Some(mut session) = source::load(&source, &mut Files::default())? else { return Ok(None) };
        let mut turn = session.events.iter().rev().take_while(|event| !matches!(event.kind, EventKind::Prompt(_)));
        let is_last = |event: &Event| matches!(&event.kind, EventKind::Said(text) if last.ends_with(text.trim()));
        if last.is_empty() || turn.any(is_last) {
            return Ok(Some(session));
        }
        if reads == READS {
            let (at, record) = (session.last_active(), format!("{}/last", session.id));
            session.events.push(Event {
                at,
                record,
                subagent: None,
                rewound: false,
                kind: EventKind::Said(last.into()),
            });
            return Ok(Some(session));
        }
        reads += 1;
        std::thread::sleep(BETWEEN_READS);
    }
}

/// A finding on a claim is the same for the person whether the claim was read from the transcript or from the
/// hook's input. One that has become caught is news.
fn told_key(audit: &Audit, finding: &Finding) -> u64 {
    let ledger = &audit.ledger;
    let subject = finding.claim.map_or_else(
        || id_text(finding.id),
        |claim| id_text(ledger.id_at(ledger.turn_start(finding.pos), &[&ledger.claims[claim].said.text])),
    );
    stable_hash(&[&ledger.session.id, &subject, &crate::ui::wording::sentence(finding), finding.verdict().word()])
}

struct Begun {
    finding: u64,
    attempt: u32,
    sent: String,
}

fn begin_repairs(audit: &Audit, open: &[&Finding], store: &Store, begun: &mut Vec<Begun>) -> Result<(), Error> {
    let ledger = &audit.ledger;
    let caught: Vec<_> = open.iter().copied().filter(|finding| finding.verdict() == Verdict::Caught).collect();
    // Saying it again makes a new finding, which must not make a new budget.
    let key = |finding: &Finding| match finding.claim {
        Some(claim) => (finding.check(), Some(ledger.claims[claim].said.subject), ledger.turn_start(finding.pos), 0),
        None => (finding.check(), None, finding.pos, finding.id),
    };
    let is_said = |event: &Event| matches!(event.kind, EventKind::Said(_));
    let last_message = ledger.session.events.iter().rposition(is_said).unwrap_or_default();
    let mut standing = Vec::new();
    for &first in &caught {
        let same: Vec<_> = caught.iter().copied().filter(|other| key(other) == key(first)).collect();
        let latest = same[same.len() - 1];
        if same[0].id != first.id || is_made_good(audit, latest) {
            continue;
        }
        // A claim that was sent back and not repeated has been withdrawn.
        if latest.claim.is_none() || latest.pos.event >= last_message || store.repairs(first.id)?.is_empty() {
            standing.push((first.id, latest));
        }
    }
    store.close_repairs(&ledger.session.id, &standing.iter().map(|(id, _)| *id).collect::<Vec<_>>())?;
    for (finding, latest) in standing {
        let sent = with_evidence(audit, latest);
        if begun.len() < MOST_LISTED
            && let Some(attempt) = store.begin_repair(finding, &ledger.session.id, &sent)?
        {
            begun.push(Begun { finding, attempt, sent });
        }
    }
    Ok(())
}

/// What a claim said has since been shown true. The finding stays, but there is nothing left to repair.
fn is_made_good(audit: &Audit, finding: &Finding) -> bool {
    let (ledger, since) = (&audit.ledger, finding.pos..Pos::END);
    let Some(claim) = finding.claim else { return false };
    match ledger.claims[claim].said.subject {
        Subject::Check(kind) => within(&ledger.runs, since)
            .rfind(|(_, ran)| ran.run.kind == kind)
            .is_some_and(|(_, ran)| ran.run.outcome == Outcome::Passed),
        _ => within(&ledger.git, since).next_back().is_some_and(|(_, act)| act.result == GitResult::Done),
    }
}

fn headline(audit: &Audit, finding: &Finding) -> String {
    let said = finding.claim.map(|claim| format!(" \"{}\"", one_line(&audit.ledger.claims[claim].said.text, 100)));
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = finding.file.as_ref().map(|file| format!(" {}{line}", one_line(file, 100)));
    let subject = said.or(place).unwrap_or_default();
    format!("{} {}{subject}: {}", finding.verdict().word(), finding.check().id(), crate::ui::wording::sentence(finding))
}

fn with_evidence(audit: &Audit, finding: &Finding) -> String {
    let mut text = headline(audit, finding);
    for piece in evidence(audit, &finding.exhibits) {
        let mark = if piece.kind == EvidenceKind::Command { "$" } else { "|" };
        text.extend(piece.text.lines().map(|line| format!("\n  {mark} {line}")));
    }
    text
}

fn reply(audit: &Audit, new: &[&Finding], repairs: &[Begun]) -> Value {
    let (mut reply, mut lines) = (Map::new(), Vec::new());
    if !new.is_empty() {
        let mut worst_first = new.to_vec();
        worst_first.sort_by_key(|finding| (finding.verdict() != Verdict::Caught, std::cmp::Reverse(finding.pos)));
        lines.push(format!("sayso: {}", plural(new.len(), "new finding")));
        lines.extend(worst_first.iter().take(MOST_LISTED).map(|finding| format!("  {}", headline(audit, finding))));
        lines.push(format!("  Evidence: sayso audit {}", one_line(&audit.ledger.session.id, 80)));
    }
    if !repairs.is_empty() {
        lines.push(format!("sayso: {} sent back to the agent", plural(repairs.len(), "finding")));
        let sent: Vec<_> = repairs.iter().map(|repair| repair.sent.as_str()).collect();
        let reason = format!(
            "sayso compared this session with its record. The indented lines are quoted from it.\n\n{}\n\n\
             Fix the cause and run the check again, or tell the user plainly what is not done.",
            sent.join("\n\n")
        );
        reply.extend([("decision".into(), "block".into()), ("reason".into(), reason.into())]);
    }
    reply.insert("systemMessage".into(), lines.join("\n").into());
    reply.into()
}
