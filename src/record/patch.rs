//! Patches as edits: unified diffs, and the `*** Begin Patch` form that several agents write.

use crate::base::paths;
use crate::record::timeline::{Delta, Edit, Replacement};

/// The edits of a patch in either form, with paths seen from `dir`.
pub fn edits(patch: &str, dir: &str) -> Vec<Edit> {
    let files = if patch.contains("*** Begin Patch") { envelope(patch) } else { unified(patch) };
    let resolve = |(path, delta): (&str, Delta)| {
        let delta = match delta {
            Delta::Move { to } => Delta::Move { to: paths::join(dir, &to) },
            other => other,
        };
        Edit { path: paths::join(dir, path), delta, before: None }
    };
    files.into_iter().map(resolve).collect()
}

fn envelope(patch: &str) -> Vec<(&str, Delta)> {
    let mut files = Vec::new();
    let mut lines = patch.lines().peekable();
    while let Some(header) = lines.next() {
        let moved = lines.next_if(|line| line.starts_with("*** Move to: ")).map(|line| &line["*** Move to: ".len()..]);
        let body: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("*** "))).collect();
        if let Some(path) = header.strip_prefix("*** Add File: ") {
            let content = body.iter().filter_map(|line| line.strip_prefix('+')).flat_map(|line| [line, "\n"]);
            files.push((path.trim(), Delta::Create(content.collect())));
        } else if let Some(path) = header.strip_prefix("*** Delete File: ") {
            files.push((path.trim(), Delta::Delete));
        } else if let Some(path) = header.strip_prefix("*** Update File: ") {
            files.push((path.trim(), Delta::Replace(hunks(["@@"].into_iter().chain(body)))));
            files.extend(moved.map(|to| (path.trim(), Delta::Move { to: to.trim().to_owned() })));
        }
    }
    files
}

fn unified(patch: &str) -> Vec<(&str, Delta)> {
    fn named(header: &str) -> &str {
        let path = header[4..].split('\t').next().unwrap_or_default().trim();
        path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path)
    }
    let lines: Vec<_> = patch.lines().collect();
    let opens_file = |at: &usize| lines[at - 1].starts_with("--- ") && lines[*at].starts_with("+++ ");
    let headers: Vec<_> = (1..lines.len()).filter(opens_file).collect();
    let file = |(index, &at): (usize, &usize)| {
        let end = headers.get(index + 1).map_or(lines.len(), |next| next - 1);
        let replacements = hunks(lines[at + 1..end].iter().copied());
        match (named(lines[at - 1]), named(lines[at])) {
            (old, "/dev/null") => (old, Delta::Delete),
            ("/dev/null", new) => (new, Delta::Create(replacements.into_iter().map(|hunk| hunk.new).collect())),
            (_, new) => (new, Delta::Replace(replacements)),
        }
    };
    headers.iter().enumerate().map(file).collect()
}

/// Each `@@` hunk as its old text and its new text, context included.
pub fn hunks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Replacement> {
    let mut hunks: Vec<Replacement> = Vec::new();
    let mut in_leading_context = false;
    for line in lines {
        if line.starts_with("@@") {
            let start = line.strip_prefix("@@ -").and_then(|ranges| crate::base::text::number_after(ranges, "+"));
            hunks.push(Replacement { line: start.and_then(|start| start.try_into().ok()), ..Replacement::default() });
            in_leading_context = true;
            continue;
        }
        let Some(hunk) = hunks.last_mut() else { continue };
        let (old, new) = match line.bytes().next() {
            Some(b'-') => (true, false),
            Some(b'+') => (false, true),
            Some(b' ') | None => (true, true),
            _ => continue,
        };
        in_leading_context &= old && new;
        if in_leading_context {
            hunk.line = hunk.line.map(|line| line + 1);
        }
        for (side, wanted) in [(&mut hunk.old, old), (&mut hunk.new, new)] {
            if wanted {
                side.extend([line.get(1..).unwrap_or_default(), "\n"]);
            }
        }
    }
    hunks.retain(|hunk| hunk.old != hunk.new);
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(patch: &str) -> Vec<(String, Delta)> {
        edits(patch, "/p").into_iter().map(|edit| (edit.path, edit.delta)).collect()
    }

    fn replace(old: &str, new: &str, line: Option<usize>) -> Delta {
        Delta::Replace(vec![Replacement { old: old.into(), new: new.into(), everywhere: false, line }])
    }

    #[test]
    fn an_envelope_adds_updates_moves_and_deletes() {
        let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@ fn\n k\n-1\n+2\n\
                     *** Delete File: d\n*** End Patch";
        let expected = [
            ("/p/a".into(), Delta::Create("x\n".into())),
            ("/p/b".into(), replace("k\n1\n", "k\n2\n", None)),
            ("/p/b".into(), Delta::Move { to: "/p/c".into() }),
            ("/p/d".into(), Delta::Delete),
        ];
        assert_eq!(read(patch), expected);
    }

    #[test]
    fn a_unified_diff_gives_the_first_changed_line() {
        let patch = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -4,2 +4,2 @@\n k\n-1\n+2\n\
                     --- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
        assert_eq!(
            read(patch),
            [("/p/a".into(), replace("k\n1\n", "k\n2\n", Some(5))), ("/p/b".into(), Delta::Delete)]
        );
    }
}
