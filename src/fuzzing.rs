//! The parsers' entry points, for the fuzz targets in `fuzz/` and the tests. None reads a file or runs a command.

use crate::host::files::Files;
use crate::host::source;
use crate::host::worktree::WorkTree;
use crate::judge::options::Options;
use crate::record::ledger::{Ledger, Receipts};
use crate::record::timeline::{Command, Delta, Edit, Event, EventKind, Exit, Session};
use crate::record::{claims, patch, shell};

const DIR: &str = "/shop";
const FILE: &str = "src/app.py";
const CODE: &str = "total = 1\naé\nend\n";

/// A command line, as bash and as PowerShell, with the edits that it makes.
pub fn shell(line: &str) {
    shell::steps(line, DIR, true);
    judge_steps(vec![EventKind::from(Command { text: line.into(), exit: Exit::Code(0), ..Command::default() })]);
}

/// A command on the first line, and its output after it.
pub fn runner_output(input: &str) {
    let (text, output) = input.split_once('\n').unwrap_or((input, ""));
    let ended =
        |code| Command { text: text.into(), output: output.into(), exit: Exit::Code(code), ..Command::default() };
    judge_steps(vec![EventKind::from(ended(1)), EventKind::from(ended(0))]);
}

/// A message, as the person's and as the agent's.
pub fn claims(message: &str) {
    claims::reports(message);
    judge_steps(vec![EventKind::Prompt(message.into()), EventKind::Said(message.into())]);
}

pub fn patch(text: &str) {
    judge_steps(patch::edits(text, DIR).into_iter().map(EventKind::from).collect());
}

/// Tells whether the bytes were taken for a transcript.
pub fn transcript(bytes: &[u8]) -> bool {
    source::load_bytes("session", bytes.to_vec()).ok().flatten().map(judge).is_some()
}

/// Puts the steps between an edit and a claim, so that every check has something to judge.
fn judge_steps(steps: Vec<EventKind>) {
    let edit = EventKind::from(Edit { path: format!("{DIR}/{FILE}"), delta: Delta::Create(CODE.into()), before: None });
    let kinds = [edit].into_iter().chain(steps).chain([EventKind::Said("All 3 tests pass. I pushed it.".into())]);
    let event = |mut kind| {
        if let EventKind::Command(command) = &mut kind {
            command.cwd = DIR.into();
        }
        Event { at: None, record: "".into(), subagent: None, rewound: false, kind }
    };
    judge(Session { cwd: DIR.into(), events: kinds.map(event).collect(), ..Session::default() });
}

fn judge(session: Session) {
    let ledger = Ledger::of(session, &mut Receipts::default(), &[]);
    let mut no_files = Files::none();
    let mut no_tree = WorkTree::new(Default::default(), &mut no_files);
    let audit = crate::judge::audit::audit(ledger, &Options::default(), &mut no_tree);
    crate::ui::report::json::session(&audit, &Default::default());
}
