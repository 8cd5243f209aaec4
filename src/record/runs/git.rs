//! What git's own lines show.

use crate::base::text;
use crate::record::shell::Step;
use crate::record::shell::status::Sign;
use std::ops::Range;

/// What the hooks printed. git repeats the commit's subject, which is no result.
/// Hooks print first, but to standard error, which some clients record after standard output.
pub fn hook_output(text: &str) -> Range<usize> {
    match first_committed_line(text) {
        None => 0..text.len(),
        Some(0) => {
            let own_lines =
                text.split_inclusive('\n').enumerate().take_while(|(at, line)| *at == 0 || line.starts_with(' '));
            own_lines.map(|(_, line)| line.len()).sum()..text.len()
        }
        Some(at) => 0..at,
    }
}

fn first_committed_line(text: &str) -> Option<usize> {
    let is_line_start = |at: usize| at == 0 || text[..at].ends_with('\n');
    memchr::memchr_iter(b'[', text.as_bytes()).find(|&at| is_line_start(at) && committed_line(text::line_at(text, at)))
}

/// `[main 1a2b3c4] Subject`
pub fn committed_line(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map(|(inside, _)| inside);
    let hash = inside.and_then(|inside| inside.rsplit_once(' ')).map_or("", |(_, hash)| hash);
    hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What the output shows of a `git commit` or a `git push`.
pub fn git_sign(step: &Step, text: &str) -> Sign {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let updates_ref = |line: &str| {
        line.contains(" -> ") && (line.contains("..") || line.contains("[new ") || line.contains("[deleted]"))
    };
    let after_destination = || text.lines().skip_while(|line| !line.starts_with("To ")).any(updates_ref);
    match git_verb(step).0 {
        "commit" if first_committed_line(text).is_some() => Sign::Passed,
        "commit"
            if has(&[
                "nothing to commit",
                "no changes added to commit",
                "nothing added to commit",
                "husky - pre-commit",
                "husky - commit-msg",
                "Aborting commit",
                "Please tell me who you are",
            ]) =>
        {
            Sign::Error
        }
        "push"
            if has(&[
                "failed to push some refs",
                "[rejected]",
                "[remote rejected]",
                "has no upstream branch",
                "Could not read from remote",
                "No configured push destination",
                "fatal: unable to access",
            ]) && !after_destination() =>
        {
            Sign::Failed
        }
        "push"
            if has(&["Everything up-to-date", "set up to track"])
                || after_destination()
                || (text.lines().any(updates_ref) && !has(&["From "])) =>
        {
            Sign::Passed
        }
        _ => Sign::None,
    }
}

/// The subcommand of a `git` step, and the words after it.
pub fn git_verb(step: &Step) -> (&str, &[String]) {
    let mut rest = step.arguments();
    while let [first, after @ ..] = rest {
        if !first.starts_with('-') {
            return (first, after);
        }
        rest = after.get(usize::from(matches!(first.as_str(), "-C" | "-c"))..).unwrap_or_default();
    }
    ("", &[])
}
