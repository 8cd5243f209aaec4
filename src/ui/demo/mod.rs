//! A made-up history: the scripts in `assets/demo/`, acted out as work trees and as each agent's own transcripts.

mod script;
mod transcript;

use crate::base::order::SortInPlace;
use jiff::{SignedDuration, Timestamp};
use script::{Act, Step};
use std::path::{Path, PathBuf};
use std::{fs, io};
use transcript::Transcript;

const PROJECTS: [(&str, &str); 3] = [
    ("shop", include_str!("../../../assets/demo/shop.txt")),
    ("api", include_str!("../../../assets/demo/api.txt")),
    ("logship", include_str!("../../../assets/demo/logship.txt")),
];
const STEP_TIME: SignedDuration = SignedDuration::from_secs(40);

pub struct Played {
    pub transcript: PathBuf,
    pub work_tree: PathBuf,
}

/// The folder under `folder` that holds the transcripts.
pub fn sessions_in(folder: &Path) -> PathBuf {
    folder.join("sessions")
}

/// Writes the history into `folder`, newest session first. Its transcripts say that the projects are in
/// `recorded_home`, and that it all happened in the hours before `now`.
pub fn lay_out(folder: &Path, recorded_home: &str, now: Timestamp) -> io::Result<Vec<Played>> {
    let mut played = Vec::new();
    for (project, text) in PROJECTS {
        let (work_tree, script) = (folder.join(project), script::parse(text));
        for (path, content) in &script.files {
            write(&work_tree.join(path), content)?;
        }
        for session in &script.sessions {
            let end = now - SignedDuration::from_mins(session.minutes_ago);
            let start = end - STEP_TIME * session.steps.len() as i32;
            let mut transcript = Transcript::new(session, crate::base::paths::join(recorded_home, project), start);
            for step in &session.steps {
                transcript.at += STEP_TIME;
                transcript.add(step, &apply(step, &work_tree)?);
            }
            let path = sessions_in(folder).join(format!("{}.jsonl", transcript.id));
            write(&path, &transcript.text)?;
            fs::File::options().write(true).open(&path)?.set_modified(end.try_into().map_err(io::Error::other)?)?;
            played.push((session.minutes_ago, Played { transcript: path, work_tree: work_tree.clone() }));
        }
    }
    played.order_by_key(|(minutes_ago, _)| *minutes_ago);
    Ok(played.into_iter().map(|(_, played)| played).collect())
}

/// Makes an edit in the work tree, and gives the file as it was before.
fn apply(step: &Step, work_tree: &Path) -> io::Result<String> {
    if step.act != Act::Edit {
        return Ok(String::new());
    }
    let path = work_tree.join(step.text);
    let (before, old) = (fs::read_to_string(&path)?, step.lines_but('+'));
    assert_eq!(before.matches(&old).count(), 1, "the demo's edit fits one place in {}", step.text);
    fs::write(path, before.replace(&old, &step.lines_but('-')))?;
    Ok(before)
}

fn write(path: &Path, content: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, content)
}
