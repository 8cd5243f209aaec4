//! Cursor: the log of hook events that sayso keeps, or the client's own transcript, which holds no results.

use crate::host::dirs::Dirs;
use std::path::PathBuf;

/// Where sayso's hook logs the events of a conversation.
pub fn log_file(dirs: &Dirs, conversation_id: &str) -> PathBuf {
    const MAX_NAME_CHARS: usize = 128;
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = conversation_id.chars().map(plain).take(MAX_NAME_CHARS).collect();
    log_folder(dirs).join(format!("{name}.jsonl"))
}

fn log_folder(dirs: &Dirs) -> PathBuf {
    dirs.state.join("cursor")
}
