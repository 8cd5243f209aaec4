//! The path by which hooks call sayso.

use crate::base::order::SortInPlace;
use crate::host::files::can_run;
use crate::ui::hook::Error;
use std::path::{Path, PathBuf};

/// The folders from which `npx` and `uvx` run a program.
const PASSING_CACHES: [&str; 2] = ["_npx", "archive-v0"];

/// A path to this program that survives an upgrade. Package managers keep a link in one place and move its target,
/// so a link on the PATH, or the one that was typed, is preferred to the file itself.
pub fn lasting_path() -> Result<String, Error> {
    let running = std::env::current_exe()?;
    let real = running.canonicalize()?;
    let typed = std::env::args_os().next().and_then(|typed| std::path::absolute(typed).ok());
    let leads_here = |path: &PathBuf| is_named_sayso(path) && path.canonicalize().is_ok_and(|target| target == real);
    let mut candidates: Vec<_> = on_path().chain(typed).filter(leads_here).collect();
    candidates.order_by_key(|path| *path == real);
    let path = candidates.into_iter().next().unwrap_or(running);
    let text = path.to_str().ok_or("sayso's own path is not UTF-8, so it can't be written into settings")?;
    if path.components().any(|folder| PASSING_CACHES.iter().any(|cache| folder.as_os_str() == *cache)) {
        return Err(
            "this sayso runs from the cache of npx or uvx, which may be emptied; install it, then add the hook".into(),
        );
    }
    // Forward slashes need no quotes in either of the shells that clients use on Windows.
    Ok(if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}

/// Each `sayso` that a shell would find, in its order.
pub fn on_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let name = format!("sayso{}", std::env::consts::EXE_SUFFIX);
    folders.into_iter().map(move |folder| folder.join(&name)).filter(|path| path.is_absolute() && can_run(path))
}

/// Whether an install could have stored this path. It need not exist any more.
pub(super) fn is_sayso(path: &str) -> bool {
    let path = Path::new(path);
    path.is_absolute() && (is_named_sayso(path) || std::env::current_exe().is_ok_and(|running| running == path))
}

/// `sayso`, or a download's name such as `sayso-0.1.0` or `sayso-linux-x64`; not another tool, such as `sayso-notify`.
fn is_named_sayso(path: &Path) -> bool {
    const PLATFORMS: [&str; 7] = ["linux", "macos", "darwin", "windows", "x86_64", "aarch64", "arm64"];
    let name = crate::host::files::file_name(path).trim_end_matches(".exe");
    match name.strip_prefix("sayso-") {
        Some(rest) => {
            let is_version = rest.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
            is_version || PLATFORMS.iter().any(|platform| rest.starts_with(platform))
        }
        None => name == "sayso",
    }
}
