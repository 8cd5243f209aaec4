//! The command that opens a file at a line in the user's editor.

use crate::ui::messages::t;
use std::path::Path;
use std::process::Command;

/// `file` came from a transcript, so it must be a regular file inside `root`.
pub fn command(root: &str, file: &str, line: usize) -> Result<Command, String> {
    let editor = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var).find(|value| !value.trim().is_empty());
    let editor = editor.ok_or_else(|| t!("tui-no-editor"))?;
    let words = if Path::new(&editor).is_file() { Some(vec![editor.clone()]) } else { shlex::split(&editor) };
    let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
        return Err(t!("tui-editor-no-command", editor = editor));
    };
    let path = Path::new(file).canonicalize().map_err(|_| t!("tui-file-gone", file = file))?;
    if !path.is_file() || !Path::new(root).canonicalize().is_ok_and(|root| path.starts_with(root)) {
        return Err(t!("tui-file-outside", file = file));
    }
    let mut command = Command::new(program);
    command.args(arguments).current_dir(root);
    let place = format!("{}:{line}", path.display());
    match crate::base::paths::stem(program) {
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => command.args(["--goto", &place]),
        "subl" | "zed" | "hx" | "helix" => command.arg(place),
        "idea" | "pycharm" | "webstorm" | "goland" | "kate" | "mate" => {
            command.args(["--line", &line.to_string()]).arg(path)
        }
        "notepad" => command.arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    Ok(command)
}
