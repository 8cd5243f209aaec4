//! The words of a git step.

use crate::base::paths;
use crate::record::runs::git_verb;
use crate::record::shell::Step;

/// Short flags of `git commit` that take a value, in the rest of their word or in the next.
const VALUED_LETTERS: [char; 4] = ['m', 'F', 'C', 'c'];
/// Short flags whose value is optional, and so can only be the rest of their word.
const OPTIONALLY_VALUED_LETTERS: [char; 2] = ['u', 'S'];

/// One flag of a commit or a push. Joined short flags, as in `-nam`, are taken apart.
#[derive(Debug, PartialEq, Eq)]
pub enum Flag<'a> {
    Short(char, Option<&'a str>),
    Long(&'a str, Option<&'a str>),
}

pub fn flags(step: &Step) -> Vec<Flag<'_>> {
    let mut words = git_verb(step).1.iter().map(String::as_str).take_while(|word| *word != "--");
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        if let Some(long) = word.strip_prefix("--") {
            flags.push(match long.split_once('=') {
                Some((name, value)) => Flag::Long(name, Some(value)),
                None if matches!(long, "message" | "file" | "author") => Flag::Long(long, words.next()),
                None => Flag::Long(long, None),
            });
            continue;
        }
        let letters = word.strip_prefix('-').unwrap_or_default();
        for (at, letter) in letters.char_indices() {
            let rest = Some(&letters[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
            if VALUED_LETTERS.contains(&letter) {
                flags.push(Flag::Short(letter, rest.or_else(|| words.next())));
                break;
            }
            flags.push(Flag::Short(letter, None));
            if OPTIONALLY_VALUED_LETTERS.contains(&letter) {
                break;
            }
        }
    }
    flags
}

/// The words between `git` and its subcommand.
pub fn global_options(step: &Step) -> &[String] {
    let arguments = step.arguments();
    &arguments[..arguments.len().saturating_sub(git_verb(step).1.len() + 1)]
}

/// Where the step acts, which `git -C DIR` moves.
pub fn dir(step: &Step) -> String {
    let moves = global_options(step).windows(2).filter(|pair| step.program() == "git" && pair[0] == "-C");
    moves.fold(step.dir.clone(), |dir, pair| paths::join(&dir, &pair[1]))
}

/// The commit message or pull request body that a step gives.
pub fn published_text(step: &Step) -> Option<String> {
    let mut texts = match (step.program(), git_verb(step).0) {
        ("gh", "pr") if step.has("create") || step.has("edit") => bodies(step),
        ("git" | "jj", "commit") | ("jj", "describe") => messages(step),
        _ => return None,
    };
    texts.extend(step.stdin.as_deref());
    Some(texts.join("\n\n"))
}

fn bodies(step: &Step) -> Vec<&str> {
    let pairs = step.arguments().windows(2).filter(|pair| matches!(pair[0].as_str(), "--body" | "-b"));
    pairs.map(|pair| pair[1].as_str()).collect()
}

fn messages(step: &Step) -> Vec<&str> {
    let message = |flag| match flag {
        Flag::Short('m', text) | Flag::Long("message", text) => text,
        _ => None,
    };
    flags(step).into_iter().filter_map(message).collect()
}
