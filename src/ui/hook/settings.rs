//! Edits Claude Code's settings, and keeps all that is not ours, in its order.

use super::{Error, Modes};
use crate::host::files::Files;
use crate::record::shell;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Value, json};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 16 << 20;
const STOP: &str = "Stop";
const PRE_TOOL_USE: &str = "PreToolUse";

pub fn user_file(home: &Path) -> PathBuf {
    let moved = std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    moved.map_or_else(|| home.join(".claude"), PathBuf::from).join("settings.json")
}

pub fn project_file(dir: &Path) -> PathBuf {
    crate::host::project::project_root(dir).join(".claude/settings.local.json")
}

/// The file's text, and its settings.
fn read(file: &Path) -> Result<(String, Map<String, Value>), Error> {
    let mut bytes = Vec::new();
    match Files::default().read_into(file, MAX_BYTES, &mut bytes) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let text = String::from_utf8(bytes)?;
    let json = text.trim_start_matches('\u{feff}');
    let settings = if json.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(json) };
    Ok((text, settings.map_err(|error| format!("it does not parse as settings ({error})"))?))
}

/// The arguments of a hook that sayso installed. A line of the user's own that calls sayso is not one.
fn our_arguments(hook: &Value) -> Option<Vec<String>> {
    let [step] = &shell::steps(hook["command"].as_str()?, "", false)?[..] else { return None };
    let is_ours = step.program().starts_with("sayso") && step.filters.is_empty();
    step.arguments().strip_prefix(&["hook".to_owned()]).filter(|_| is_ours).map(<[_]>::to_vec)
}

pub fn modes(file: &Path) -> Result<Modes, Error> {
    let settings = Value::Object(read(file)?.1);
    let ours = |event: &str| -> Vec<String> {
        let groups = settings["hooks"][event].as_array().into_iter().flatten();
        groups.filter_map(|group| group["hooks"].as_array()).flatten().filter_map(our_arguments).flatten().collect()
    };
    let stop = ours(STOP);
    Ok(Modes {
        stop: !stop.is_empty(),
        block: stop.iter().any(|word| word == "--block"),
        keep_results: !ours(PRE_TOOL_USE).is_empty(),
    })
}

/// Makes the file hold exactly these hooks of ours. Tells whether that changed anything.
pub fn set(file: &Path, modes: Modes) -> Result<bool, Error> {
    let (text, before) = read(file)?;
    let mut settings = before.clone();
    // The client's PATH need not be the user's.
    let program = shell::quote_all(&[std::env::current_exe()?.to_string_lossy()]);
    let stop = format!("{program} hook stop{}", if modes.block { " --block" } else { "" });
    let hooks = settings.entry("hooks").or_insert(json!({})).as_object_mut().ok_or("`hooks` is not an object")?;
    let had_hooks = !hooks.is_empty();
    set_event(hooks, STOP, modes.stop.then_some(stop))?;
    set_event(hooks, PRE_TOOL_USE, modes.keep_results.then(|| format!("{program} hook pre-tool-use")))?;
    if hooks.is_empty() && (had_hooks || !before.contains_key("hooks")) {
        settings.shift_remove("hooks");
    }
    if settings != before {
        replace(file, &formatted_like(&text, &settings)?)?;
    }
    Ok(settings != before)
}

fn set_event(hooks: &mut Map<String, Value>, event: &str, mut wanted: Option<String>) -> Result<(), Error> {
    if wanted.is_none() && !hooks.contains_key(event) {
        return Ok(());
    }
    let groups = hooks.entry(event).or_insert(json!([])).as_array_mut();
    let groups = groups.ok_or_else(|| format!("`hooks.{event}` is not a list"))?;
    let had_groups = !groups.is_empty();
    groups.retain_mut(|group| {
        let Some(list) = group.get_mut("hooks").and_then(Value::as_array_mut).filter(|list| !list.is_empty()) else {
            return true;
        };
        // The first of ours is updated where it stands, and any others go.
        list.retain_mut(|hook| {
            our_arguments(hook).is_none() || wanted.take().map(|command| hook["command"] = command.into()).is_some()
        });
        !list.is_empty()
    });
    if let Some(command) = wanted {
        let list = json!([{"type": "command", "command": command}]);
        groups.push(if event == STOP { json!({"hooks": list}) } else { json!({"matcher": "Bash", "hooks": list}) });
    }
    if groups.is_empty() && had_groups {
        hooks.shift_remove(event);
    }
    Ok(())
}

/// With the indentation and the line ends of `original`.
fn formatted_like(original: &str, settings: &Map<String, Value>) -> Result<String, Error> {
    let mut indents = original.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
    let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("  ");
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    settings.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
    let text = String::from_utf8(bytes)? + "\n";
    Ok(if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
}

/// Written aside, then renamed. A link into someone's dotfiles stays a link.
fn replace(file: &Path, text: &str) -> std::io::Result<()> {
    let target = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut aside = tempfile::NamedTempFile::new_in(folder)?;
    aside.write_all(text.as_bytes())?;
    if let Ok(metadata) = target.metadata() {
        aside.as_file().set_permissions(metadata.permissions())?;
    }
    aside.as_file().sync_all()?;
    aside.persist(&target).map(drop).map_err(|error| error.error)
}
