//! OpenCode has no command hooks, so sayso writes a small plugin that calls the Stop hook.

use super::Installed;
use super::command::{Call, HookCommand};
use super::file::BOM;
use crate::base::text::{between, stable_hash};
use crate::ui::hook::Error;

const PLUGIN: &str = include_str!("opencode.js");
/// The plugin's line for its command, before and after the JSON list.
const COMMAND_OPENS: &str = "const COMMAND = ";
const COMMAND_CLOSES: &str = ";\n";

pub fn read(text: &str) -> Result<Option<Installed>, Error> {
    let text = text.trim_start_matches(BOM).replace("\r\n", "\n");
    if text.trim().is_empty() {
        return Ok(None);
    }
    let body = text.split_once('\n').filter(|(first, body)| *first == signature(body));
    let installed = body.and_then(|(_, body)| command_in(body)).and_then(|it| Installed::from_commands(&[it]));
    Ok(Some(installed.ok_or("sayso did not write it, or it has been edited since; move or delete it yourself")?))
}

pub fn edit(text: Option<&str>, wanted: Option<&Installed>) -> Result<Option<String>, Error> {
    let installed = read(text.unwrap_or_default())?;
    let Some(wanted) = wanted else { return Ok(text.filter(|_| installed.is_none()).map(str::to_owned)) };
    let words = [&[wanted.program.as_str()][..], &Call::Stop(wanted.modes.send_back).arguments()].concat();
    let plugin = PLUGIN.replace("\r\n", "\n");
    let example = between(&plugin, COMMAND_OPENS, COMMAND_CLOSES).ok_or("the plugin names no command")?;
    let body = plugin.replacen(example, &serde_json::to_string(&words)?, 1);
    Ok(Some(format!("{}\n{body}", signature(&body))))
}

/// The first line. Its checksum tells the plugin of any release from one that the user has changed.
fn signature(body: &str) -> String {
    format!(
        "// Written by `sayso hook install` ({:016x}). If you edit it, sayso leaves it alone.",
        stable_hash(&[body])
    )
}

fn command_in(body: &str) -> Option<HookCommand> {
    let words: Vec<String> = serde_json::from_str(between(body, COMMAND_OPENS, COMMAND_CLOSES)?).ok()?;
    let (program, arguments) = words.split_first()?;
    HookCommand::from_words(program, arguments)
}
