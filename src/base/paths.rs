//! Paths as a transcript recorded them. They may be another system's, so they are text with `/` between the parts.

use super::text::places_of;
use std::borrow::Cow;

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '$', '\\'])
        || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
}

/// `path` seen from `dir`, with `.` and `..` resolved.
pub fn join(dir: &str, path: &str) -> String {
    if is_resolved(path) && dir.as_bytes().get(1) != Some(&b':') {
        return path.to_owned();
    }
    let (base, path) = match path.as_bytes() {
        // Git Bash writes C:\x as /c/x.
        [b'/', drive, b'/', ..] if dir.as_bytes().get(1) == Some(&b':') => {
            (&*format!("{}:", drive.to_ascii_uppercase() as char), &path[2..])
        }
        _ if is_absolute(path) || dir.is_empty() => (path, ""),
        _ => (dir, path),
    };
    let mut joined = String::with_capacity(base.len() + path.len() + 1);
    if base.starts_with('/') {
        joined.push('/');
    }
    let root = joined.len();
    for part in base.split(is_separator).chain(path.split(is_separator)) {
        match part {
            "" | "." => {}
            ".." if joined.len() > root && name(&joined) != ".." => {
                joined.truncate(joined.rfind('/').unwrap_or(0).max(root))
            }
            _ if joined.len() > root => joined.extend(["/", part]),
            _ => joined.push_str(part),
        }
    }
    // Clients and their models spell one drive both ways.
    if has_drive(&joined) {
        joined[..1].make_ascii_uppercase();
    }
    joined
}

/// It is absolute and has nothing to resolve, as most paths that clients record.
fn is_resolved(path: &str) -> bool {
    let opens_plain_name = |at: usize| {
        !matches!(path.as_bytes()[at..], [b'\\', ..] | [_] | [_, b'/', ..] | [_, b'.'] | [_, b'.', b'.' | b'/', ..])
    };
    path.starts_with('/') && places_of(path, *b"/\\").all(opens_plain_name)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':'] | [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

fn is_separator(c: char) -> bool {
    c == '/' || c == '\\'
}

/// `path` from `root`, if it is inside it.
pub fn within<'a>(root: &str, path: &'a str) -> Option<&'a str> {
    if root.is_empty() {
        return (!is_absolute(path) && !path.starts_with("..")).then_some(path);
    }
    let root = root.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(root.len())?;
    // Windows ignores the case of names.
    if start != root && !(has_drive(root) && start.eq_ignore_ascii_case(root)) {
        return None;
    }
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The same for any two spellings of a path that `within` takes for one.
pub fn comparable(path: &str) -> Cow<'_, str> {
    let path = path.trim_end_matches('/');
    if has_drive(path) { Cow::Owned(path.to_ascii_lowercase()) } else { Cow::Borrowed(path) }
}

/// The path, and then each folder that holds it. The root is the empty text.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |inner| Some(&inner[..memchr::memrchr(b'/', inner.as_bytes())?]))
}

/// All paths inside the folder, and no others, sort into this range.
pub fn range_inside(folder: &str) -> std::ops::Range<String> {
    const AFTER_SLASH: char = '0';
    format!("{folder}/")..format!("{folder}{AFTER_SLASH}")
}

pub fn relative<'a>(root: &str, path: &'a str) -> &'a str {
    within(root, path).unwrap_or(path)
}

pub fn name(path: &str) -> &str {
    let trimmed = path.trim_end_matches(is_separator);
    let start = memchr::memrchr2(b'/', b'\\', trimmed.as_bytes()).map_or(0, |separator| separator + 1);
    if trimmed.is_empty() { path } else { &trimmed[start..] }
}

/// A file name's stem and extension.
pub fn split_name(name: &str) -> (&str, &str) {
    name.bytes().rposition(|byte| byte == b'.').map_or((name, ""), |dot| (&name[..dot], &name[dot + 1..]))
}

pub fn extension(path: &str) -> &str {
    split_name(name(path)).1
}

pub fn stem(path: &str) -> &str {
    split_name(name(path)).0
}

pub fn is_temporary(path: &str) -> bool {
    ["/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/", "/dev/", "$TMP", "${TMP"]
        .iter()
        .any(|folder| path.starts_with(folder))
        || path.contains("/AppData/Local/Temp/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_resolves_dots_and_windows_forms() {
        assert_eq!(join("/a/b", "../c/./d.py"), "/a/c/d.py");
        assert_eq!(join("/a/b", "/x"), "/x");
        assert_eq!(join(r"C:\app", r"src\a.ts"), "C:/app/src/a.ts");
        assert_eq!(join("C:/app", "/c/app/src"), "C:/app/src");
    }

    #[test]
    fn case_is_ignored_on_a_drive_only() {
        assert_eq!(join(r"c:\app", "a.ts"), join("", r"C:\app\a.ts"));
        assert_eq!(within("c:/App", "C:/app/a.ts"), Some("a.ts"));
        assert_eq!(within("/App", "/app/a.ts"), None);
    }

    #[test]
    fn a_sibling_with_the_same_prefix_is_outside() {
        assert_eq!(within("/a/b", "/a/b/c"), Some("c"));
        assert_eq!(within("/a/b", "/a/bc"), None);
    }
}
