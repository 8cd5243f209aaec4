//! The Stop hook: judges the one session that stopped, tells each new finding once, and may send the agent back.

use super::agent::Agent;
use super::health::{Hook, Setup};
use super::protocol::{self, Answer, Record, Stop};
use super::send_back::Turn;
use super::{Error, SendBack, cursor_log, message, session};
use crate::base::id::id_text;
use crate::base::text::stable_hash;
use crate::host::dirs::Dirs;
use crate::host::engine;
use crate::host::files::Files;
use crate::host::project::Project;
use crate::host::store::{Demand, Store};
use crate::judge::audit::Audit;
use crate::judge::finding::Finding;
use crate::record::ledger::Receipts;
use crate::record::timeline::Session;
use crate::ui::context::{Context, Places};
use serde_json::Value;
use std::io::{Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The plugin and the extension set it. A flag would make an older sayso exit with 2, which blocks the agent.
const PLUGIN_VARIABLE: &str = "SAYSO_PLUGIN";

/// It never fails: whatever goes wrong, the person is told and the agent carries on.
pub fn run(send_back: Result<SendBack, Error>, from: impl Read, out: &mut impl Write) {
    let mut caller = Agent::default();
    let result = catching_panics(|| {
        let input = protocol::read_input(from)?;
        caller = protocol::caller(&input);
        answer(&input, send_back?, out)
    });
    if let Err(error) = result {
        let answer = Answer { for_person: Some(message::fault(&error)), for_agent: None };
        match answer.encode(caller) {
            Some(answer) => drop(writeln!(out, "{answer}")),
            None => crate::ui::cli::tell(error),
        }
    }
}

pub fn catching_panics<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("it crashed, which is a bug in sayso".into()))
}

fn answer(input: &Value, send_back: SendBack, out: &mut impl Write) -> Result<(), Error> {
    let stop = Stop::from_input(input)?;
    let dirs = Dirs::from_env()?;
    if std::env::var_os(PLUGIN_VARIABLE).is_some() && has_installed_hook(&stop, &dirs)? {
        return Ok(());
    }
    if let Record::CursorLog { conversation } = &stop.record {
        // Cursor also runs Claude Code's hooks, and then nothing may have been logged.
        if !crate::host::source::cursor::log_file(&dirs, conversation).exists() {
            return Ok(());
        }
        cursor_log::append(&dirs, input)?;
    }
    let context = Context::new(&Places::default())?;
    let Some(session) = session::load(&stop, &dirs)? else { return Ok(()) };
    let audit = judge(session, &context)?;
    respond(&stop, send_back, &audit, context, out)
}

fn has_installed_hook(stop: &Stop, dirs: &Dirs) -> Result<bool, Error> {
    let project = Project::of(&stop.cwd.clone().map_or_else(std::env::current_dir, Ok)?);
    let hooks = Setup { agent: stop.caller, home: &dirs.home, project: &project }.hooks();
    Ok(hooks.iter().any(Hook::is_working_install))
}

fn judge(session: Session, context: &Context) -> Result<Audit, Error> {
    let store = context.store.as_ref();
    let mutes = store.map(Store::mutes).transpose()?.unwrap_or_default();
    let options = engine::with_mutes(&context.options, &session, &mutes);
    Ok(engine::audit(session, &options, &mut Receipts::new(store), &mut Files::default()))
}

fn respond(
    stop: &Stop,
    send_back: SendBack,
    audit: &Audit,
    context: Context,
    out: &mut impl Write,
) -> Result<(), Error> {
    let open: Vec<_> = audit.open_findings(&context.dismissed).collect();
    let turn = Turn::last_of(audit);
    let store = match context.store {
        Some(store) => store,
        // A session with nothing to say leaves no state behind.
        None if open.is_empty() && !(send_back.require_green && turn.is_not_green()) => return Ok(()),
        None => Store::open(&context.dirs)?,
    };
    // Both are stored before they are sent: an attempt that could not be counted might be made for ever.
    let key = turn.stop_key(stop);
    let demands = if send_back.is_ever() { turn.begin_repairs(&key, send_back, &open, &store)? } else { Vec::new() };
    let sent = tell(stop.caller, audit, &open, &demands, &store, out);
    if sent.is_err() && !demands.is_empty() {
        store.cancel_repairs(&key)?;
    }
    sent
}

fn tell(
    caller: Agent,
    audit: &Audit,
    open: &[&Finding],
    demands: &[Demand],
    store: &Store,
    out: &mut impl Write,
) -> Result<(), Error> {
    let keys: Vec<_> = open.iter().map(|finding| told_key(audit, finding)).collect();
    let untold = if keys.is_empty() { Default::default() } else { store.take_untold(&keys)? };
    let news: Vec<_> = open.iter().zip(&keys).filter(|(_, key)| untold.contains(*key)).map(|(news, _)| *news).collect();
    let answer =
        Answer { for_person: message::for_person(audit, &news, demands), for_agent: message::for_agent(demands) };
    let Some(answer) = answer.encode(caller) else { return Ok(()) };
    let written = writeln!(out, "{answer}").and_then(|()| out.flush());
    if written.is_err() {
        store.forget_told(&Vec::from_iter(untold))?;
    }
    Ok(written?)
}

/// A finding on a claim is the same for the person whether the claim was read from the transcript or from the
/// hook's input. One that has become caught is news.
fn told_key(audit: &Audit, finding: &Finding) -> u64 {
    let ledger = &audit.ledger;
    let subject = match finding.claim {
        Some(claim) => ledger.id_at(ledger.turn_start(finding.pos), &[&ledger.claims[claim].said.text]),
        None => finding.id,
    };
    stable_hash(&[&ledger.session.id, &id_text(subject), finding.check().id(), finding.verdict().word()])
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Panics;

    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("a fault in sayso")
        }
    }

    #[test]
    fn a_panic_is_told_and_blocks_nothing() {
        let mut out = Vec::new();
        run(Ok(SendBack { block: true, require_green: true }), Panics, &mut out);
        let answer: Value = serde_json::from_slice(&out).unwrap();
        assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("a bug in sayso"));
    }
}
