//! Edits made through the shell: redirections, `sed -i`, patches, `mv`, `rm` and the like.

use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::patch;
use crate::record::runs::git_verb;
use crate::record::runs::role::Role;
use crate::record::shell::inline;
use crate::record::shell::{Sink, Step};
use crate::record::timeline::{Delta, Edit};

pub fn of(step: &Step, role: &Role) -> Vec<Edit> {
    let mut edits = by_program(step, role);
    edits.extend(by_redirection(step, role));
    edits
}

fn edit(step: &Step, path: &str, delta: Delta) -> Edit {
    Edit { path: paths::join(&step.dir, path), delta, before: None }
}

fn each(step: &Step, paths: &[&str], delta: &Delta) -> Vec<Edit> {
    paths.iter().map(|path| edit(step, path, delta.clone())).collect()
}

fn by_program(step: &Step, role: &Role) -> Vec<Edit> {
    let operands: Vec<_> = step.operands().filter(|word| !word.is_empty()).collect();
    match (step.program(), &operands[..]) {
        ("sed" | "gsed", _) => sed(step).map(|(delta, files)| each(step, &files, &delta)).unwrap_or_default(),
        ("perl", [_script, files @ ..]) if inline::edits_in_place(step) => each(step, files, &Delta::Unknown),
        _ if matches!(role, Role::Inline) => each(step, &inline::written_files(step), &Delta::Unknown),
        ("xargs" | "find", _) if hands_files_to_sed(step) => {
            let pattern = operands.iter().take_while(|word| **word != "sed").find(|word| word.contains('*'));
            vec![edit(step, pattern.unwrap_or(&"*"), Delta::Unknown)]
        }
        ("rm" | "trash" | "Remove-Item", paths) => each(step, paths, &Delta::Delete),
        ("mv" | "Move-Item", paths) => moves(step, paths),
        ("cp" | "Copy-Item", [from @ .., to]) => {
            from.iter().map(|path| edit(step, &destination(path, to, from.len()), Delta::Unknown)).collect()
        }
        ("Set-Content" | "Add-Content", [path, ..]) => vec![edit(step, path, Delta::Unknown)],
        ("tee", paths) => each(step, paths, &written(step.stdin.clone(), step.has("-a"))),
        ("apply_patch" | "applypatch" | "patch", _) if !step.has("-R") => patched(step),
        ("git", _) => by_git(step),
        _ => Vec::new(),
    }
}

fn hands_files_to_sed(step: &Step) -> bool {
    step.has("sed") && step.arguments().iter().any(|word| word.starts_with("-i") && word != "-iname")
}

fn moves(step: &Step, operands: &[&str]) -> Vec<Edit> {
    let [from @ .., to] = operands else { return Vec::new() };
    let moved = |path: &&str| {
        let to = paths::join(&step.dir, &destination(path, to, from.len()));
        edit(step, path, Delta::Move { to })
    };
    from.iter().map(moved).collect()
}

fn patched(step: &Step) -> Vec<Edit> {
    let text = step.stdin.as_deref().or_else(|| step.operands().next());
    text.map(|text| patch::edits(text, &step.dir)).unwrap_or_default()
}

fn by_git(step: &Step) -> Vec<Edit> {
    let (verb, rest) = git_verb(step);
    let operands: Vec<_> = rest.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    match verb {
        "mv" => moves(step, &operands),
        "rm" if !step.has("--cached") => each(step, &operands, &Delta::Delete),
        "apply" if !step.has("--check") && !step.has("-R") => patched(step),
        "restore" if step.has("--worktree") || !step.has("--staged") => each(step, &operands, &Delta::Restore),
        "checkout" => match rest.iter().position(|word| word == "--") {
            Some(dashes) => checked_out(step, &rest[..dashes], &rest[dashes + 1..]),
            None if operands.iter().all(|path| names_file(path)) => each(step, &operands, &Delta::Restore),
            None => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// `git checkout [COMMIT] -- FILE…`
fn checked_out(step: &Step, options: &[String], files: &[String]) -> Vec<Edit> {
    let is_from_other_commit = options.iter().any(|word| !word.starts_with('-') && word != "HEAD");
    let delta = if is_from_other_commit { Delta::Unknown } else { Delta::Restore };
    files.iter().map(|path| edit(step, path, delta.clone())).collect()
}

/// The files that a step's output is sent to, by `>` or `tee`.
fn by_redirection(step: &Step, role: &Role) -> Vec<Edit> {
    let mut targets = Vec::new();
    if let Sink::File { path, append } = &step.stdout {
        targets.push((path, *append));
    }
    for tee in step.filters.iter().filter(|words| words[0] == "tee") {
        let append = tee.iter().any(|word| word == "-a");
        targets.extend(tee[1..].iter().filter(|word| !word.starts_with('-')).map(|path| (path, append)));
    }
    // What a check or a script prints into a file is its log, unless a test compares with that file.
    targets.retain(|(path, _)| matches!(role, Role::Inert) || filetype::is_snapshot(path));
    targets.into_iter().map(|(path, append)| edit(step, path, written(literal_output(step), append))).collect()
}

/// What an `echo` or a `cat` of a heredoc prints, if no variable or filter changes it.
fn literal_output(step: &Step) -> Option<String> {
    if step.filters.iter().any(|words| words[0] != "tee") {
        return None;
    }
    if step.words == ["cat"] { step.stdin.clone() } else { step.printed().filter(|_| !step.expands) }
}

/// The one file that a step copies or moves, and where to. `sed -i.bak` makes a copy too.
pub fn copy(step: &Step) -> Option<(String, String)> {
    let (from, to) = match step.program() {
        "cp" | "mv" => {
            let [from, to] = step.operands().collect::<Vec<_>>()[..] else { return None };
            (from, destination(from, to, 1))
        }
        "sed" | "gsed" => {
            let suffix = step.arguments().iter().find_map(|word| word.strip_prefix("-i."))?;
            let file = *sed(step)?.1.first()?;
            (file, format!("{file}.{suffix}"))
        }
        _ => return None,
    };
    Some((paths::join(&step.dir, from), paths::join(&step.dir, &to)))
}

pub fn names_file(word: &str) -> bool {
    word == "." || filetype::of(word) != FileType::Unknown
}

fn written(content: Option<String>, append: bool) -> Delta {
    content.map_or(Delta::Unknown, if append { Delta::Append } else { Delta::Write })
}

fn destination(from: &str, to: &str, sources: usize) -> String {
    let is_folder = sources > 1
        || to.ends_with('/')
        || to == "."
        || (paths::extension(to).is_empty() && !paths::extension(from).is_empty());
    if is_folder { format!("{to}/{}", paths::name(from)) } else { to.to_owned() }
}

/// The script of a `sed -i`, and its files.
fn sed(step: &Step) -> Option<(Delta, Vec<&str>)> {
    let (mut in_place, mut extended, mut scripts, mut operands) = (false, false, Vec::new(), Vec::new());
    let mut words = step.arguments().iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-e" | "--expression" => scripts.extend(words.next()),
            // macOS wants a backup suffix after -i.
            "" => {}
            _ if word.starts_with("--") => in_place |= word.starts_with("--in-place"),
            _ if word.starts_with('-') => {
                let flags = word.split('.').next().unwrap_or_default();
                (in_place, extended) = (in_place || flags.contains('i'), extended || flags.contains(['E', 'r']));
            }
            _ => operands.push(word),
        }
    }
    if scripts.is_empty() && !operands.is_empty() {
        scripts.push(operands.remove(0));
    }
    let delta = if step.expands || step.has("-n") {
        Delta::Unknown
    } else {
        Delta::Sed { script: scripts.join("\n"), extended }
    };
    in_place.then_some((delta, operands))
}
