//! Remembers what `audit` showed from outside the folders searched, so that `dismiss` and `open` know those ids too.
//! It is part of the cache: losing it costs running that audit again.

use crate::host::dirs::{Dirs, create_private};
use crate::judge::audit::Audit;
use crate::judge::finding::{Finding, FindingKey};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::PathBuf;

/// Past this, the file is begun again.
const MAX_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub session: String,
    pub path: PathBuf,
    pub findings: Vec<FindingKey>,
}

fn file(dirs: &Dirs) -> PathBuf {
    dirs.cache.join("shown.jsonl")
}

pub fn remember(dirs: &Dirs, audit: &Audit) {
    let session = &audit.ledger.session;
    let findings = audit.findings.iter().chain(&audit.notes).map(Finding::key).collect();
    let shown = Shown { session: crate::base::text::safe(&session.id), path: session.path.clone(), findings };
    let (file, Ok(line)) = (file(dirs), serde_json::to_string(&shown)) else { return };
    let known = std::fs::read_to_string(&file).unwrap_or_default();
    if known.contains(&line) || create_private(&file).is_err() {
        return;
    }
    let is_full = known.len() > MAX_BYTES;
    let opened = std::fs::File::options().write(true).append(!is_full).truncate(is_full).open(file);
    let _ = opened.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
}

/// The latest first.
pub fn recall(dirs: &Dirs) -> Vec<Shown> {
    let lines = std::fs::read_to_string(file(dirs)).unwrap_or_default();
    lines.lines().rev().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
