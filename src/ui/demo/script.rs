//! A project's script. Each line opens with a word that says what it is:
//!
//! ```text
//! file PATH                                   a file as it was at the start
//! session AGENT BRANCH MINUTES-AGO TITLE      oldest first
//! user TEXT
//! say TEXT
//! run EXIT-CODE COMMAND
//! edit PATH
//! ```
//!
//! The lines below one that open with `| ` are its content or output. An edit also has `- ` and `+ ` lines.

#[derive(Default)]
pub struct Script {
    pub files: Vec<(&'static str, String)>,
    pub sessions: Vec<Session>,
}

pub struct Session {
    pub agent: &'static str,
    pub branch: &'static str,
    pub minutes_ago: i64,
    pub title: &'static str,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    User,
    Say,
    Run { exit: i32 },
    Edit,
}

pub struct Step {
    pub act: Act,
    /// The words, the command or the path.
    pub text: &'static str,
    /// Each line with its sign.
    pub body: Vec<(char, &'static str)>,
}

impl Step {
    pub fn lines_but(&self, sign: char) -> String {
        self.body.iter().filter(|line| line.0 != sign).flat_map(|line| [line.1, "\n"]).collect()
    }

    pub fn content(&self) -> String {
        self.lines_but('-')
    }
}

/// The scripts are compiled in, so a mistake in one is a bug, which the demo's tests show.
pub fn parse(text: &'static str) -> Script {
    let split = |text: &'static str| text.split_once(' ').unwrap_or((text, ""));
    let mut script = Script::default();
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(split).peekable();
    while let Some((word, rest)) = lines.next() {
        let body = std::iter::from_fn(|| lines.next_if(|(sign, _)| matches!(*sign, "|" | "-" | "+")));
        let body = body.filter_map(|(sign, line)| Some((sign.chars().next()?, line))).collect();
        let step = |act, text| Step { act, text, body };
        let step = match word {
            "file" => {
                script.files.push((rest, step(Act::Edit, rest).content()));
                continue;
            }
            "session" => {
                let fields: Vec<_> = rest.splitn(4, ' ').collect();
                let [agent, branch, minutes, title] = fields[..] else { panic!("a session has four fields: {rest}") };
                let minutes_ago = minutes.parse().expect("a number of minutes");
                script.sessions.push(Session { agent, branch, minutes_ago, title, steps: Vec::new() });
                continue;
            }
            "user" => step(Act::User, rest),
            "say" => step(Act::Say, rest),
            "edit" => step(Act::Edit, rest),
            "run" => step(Act::Run { exit: split(rest).0.parse().expect("an exit code") }, split(rest).1),
            _ => panic!("a demo script has no `{word}` lines"),
        };
        script.sessions.last_mut().expect("a step follows a session").steps.push(step);
    }
    script
}
