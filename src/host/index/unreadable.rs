//! Whose a transcript is, when it can't be read.

use crate::host::files::{decode, file_name};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Each client names the session's folder in its first records.
const OPENING_BYTES: u64 = 64 << 10;

/// Whether the transcript's own folder is named for one of `tops`, or its opening names one.
pub fn may_have_begun_in(tops: &[PathBuf], transcript: &Path) -> bool {
    let folder = letters(transcript.parent().map(file_name).unwrap_or_default());
    let opening = opening(transcript).unwrap_or_default();
    tops.iter().map(|top| top.to_string_lossy()).any(|top| folder == letters(&top) || names_folder(&opening, &top))
}

/// Clients turn a path into a name by replacing its signs, each in its own way.
fn letters(path: &str) -> String {
    path.replace(|sign: char| !sign.is_ascii_alphanumeric(), "")
}

fn opening(transcript: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(transcript)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

fn names_folder(json: &str, folder: &str) -> bool {
    let spelled = folder.replace('\\', r"\\");
    ['"', '/', '\\'].iter().any(|next| json.contains(&format!("\"{spelled}{next}")))
}
