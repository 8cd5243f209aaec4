//! Edits made through the shell: redirections, `sed -i`, patches, `mv`, `rm` and the like.

use crate::base::paths;
use crate::record::patch;
use crate::record::runs::git_verb;
use crate::record::runs::role::Role;
use crate::record::shell::inline;
use crate::record::shell::{Sink, Step};
use crate::record::timeline::{Delta, Edit};

pub fn of(step: &Step, role: &Role) -> Vec<Edit> {
    let edit = |path: &str, delta: Delta| Edit { path: paths::join(&step.dir, path), delta, before: None };
    let operands: Vec<_> = step.operands().filter(|word| !word.is_empty()).collect();
    let each = |paths: &[&str], delta: Delta| paths.iter().map(|path| edit(path, delta.clone())).collect::<Vec<_>>();
    let moves = |operands: &[&str]| match operands {
        [from @ .., to] => from
            .iter()
            .map(|path| edit(path, Delta::Move { to: paths::join(&step.dir, &destination(path, to, from.len())) }))
            .collect(),
        [] => Vec::new(),
    };
    let patched = || {
        step.stdin
            .as_deref()
            .or(operands.first().copied())
            .map(|text| patch::edits(text, &step.dir))
            .unwrap_or_default()
    };
    let mut edits = match (step.program(), &operands[..]) {
        ("sed" | "gsed", _) => sed(step).map(|(delta, files)| each(&files, delta)).unwrap_or_default(),
        ("perl", [_script, files @ ..]) if inline::edits_in_place(step) => each(files, Delta::Unknown),
        _ if matches!(role, Role::Inline) => each(&inline::written_files(step), Delta::Unknown),
        ("xargs" | "find", _)
            if step.has("sed") && step.arguments().iter().any(|word| word.starts_with("-i") && word != "-iname") =>
        {
            let pattern = operands.iter().take_while(|word| **word != "sed").find(|word| word.contains('*'));
            vec![edit(pattern.unwrap_or(&"*"), Delta::Unknown)]
        }
        ("rm" | "trash" | "Remove-Item", paths) => each(paths, Delta::Delete),
        ("mv" | "Move-Item", paths) => moves(paths),
        ("cp" | "Copy-Item", [from @ .., to]) => {
            from.iter().map(|path| edit(&destination(path, to, from.len()), Delta::Unknown)).collect()
        }
        ("Set-Content" | "Add-Content", [path, ..]) => vec![edit(path, Delta::Unknown)],
        ("tee", paths) => each(paths, written(step.stdin.clone(), step.has("-a"))),
        ("apply_patch" | "applypatch" | "patch", _) if !step.has("-R") => patched(),
        ("git", _) => {
            let (verb, rest) = git_verb(step);
            let paths: Vec<_> = rest.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
            let after_dashes = rest
                .iter()
                .position(|word| word == "--")
                .map(|at| rest[at + 1..].iter().map(String::as_str).collect::<Vec<_>>());
            let from_other_commit =
                paths.len() > after_dashes.as_ref().map_or(usize::MAX, Vec::len) && paths[0] != "HEAD";
            match verb {
                "mv" => moves(&paths),
                "rm" if !step.has("--cached") => each(&paths, Delta::Delete),
                "apply" if !step.has("--check") && !step.has("-R") => patched(),
                "restore" if !step.has("--staged") => each(&paths, Delta::Restore),
                "checkout" if after_dashes.is_some() => each(
                    &after_dashes.unwrap_or_default(),
                    if from_other_commit { Delta::Unknown } else { Delta::Restore },
                ),
                "checkout" if paths.iter().all(|path| names_file(path)) => each(&paths, Delta::Restore),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    };
    // What a check or a script prints into a file is its log, not an edit.
    if matches!(role, Role::Inert) {
        let is_verbatim = step.filters.iter().all(|words| words[0] == "tee");
        let content = || {
            step.printed()
                .filter(|_| !step.expands)
                .or(step.stdin.clone().filter(|_| step.words == ["cat"]))
                .filter(|_| is_verbatim)
        };
        if let Sink::File { path, append } = &step.stdout {
            edits.push(edit(path, written(content(), *append)));
        }
        for tee in step.filters.iter().filter(|words| words[0] == "tee") {
            let append = tee.iter().any(|word| word == "-a");
            edits.extend(
                tee[1..]
                    .iter()
                    .filter(|word| !word.starts_with('-'))
                    .map(|path| edit(path, written(content(), append))),
            );
        }
    }
    edits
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
    word == "." || crate::base::filetype::of(word) != crate::base::filetype::FileType::Unknown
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
