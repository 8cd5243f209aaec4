//! Paths as a transcript recorded them. They may be another system's, so they are text with `/` between the parts.

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '$', '\\'])
        || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
}

/// `path` seen from `dir`, with `.` and `..` resolved.
pub fn join(dir: &str, path: &str) -> String {
    let whole = match path.as_bytes() {
        // Git Bash writes C:\x as /c/x.
        [b'/', drive, b'/', ..] if dir.as_bytes().get(1) == Some(&b':') => {
            format!("{}:{}", drive.to_ascii_uppercase() as char, &path[2..])
        }
        _ if is_absolute(path) || dir.is_empty() => path.to_owned(),
        _ => format!("{dir}/{path}"),
    };
    let mut parts = Vec::new();
    for part in whole.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// `path` from `root`, if it is inside it.
pub fn within<'a>(root: &str, path: &'a str) -> Option<&'a str> {
    if root.is_empty() {
        return (!is_absolute(path) && !path.starts_with("..")).then_some(path);
    }
    let rest = path.strip_prefix(root.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn relative<'a>(root: &str, path: &'a str) -> &'a str {
    within(root, path).unwrap_or(path)
}

pub fn name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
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
    fn a_sibling_with_the_same_prefix_is_outside() {
        assert_eq!(within("/a/b", "/a/b/c"), Some("c"));
        assert_eq!(within("/a/b", "/a/bc"), None);
    }
}
