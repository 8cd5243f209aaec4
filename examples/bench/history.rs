//! The history that is measured.

use crate::Result;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Equal to an earlier reading if nothing in it was written, added or removed.
#[derive(PartialEq)]
pub struct History {
    pub projects: PathBuf,
    /// Smallest first.
    files: Vec<(u64, PathBuf, SystemTime)>,
}

impl History {
    pub fn read(home: &Path) -> Result<Self> {
        let projects = home.join(".claude/projects");
        let projects = projects.canonicalize().map_err(|error| format!("{}: {error}", projects.display()))?;
        let (mut files, mut folders) = (Vec::new(), vec![projects.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir()? {
                let entry = entry?;
                match entry.metadata()? {
                    metadata if metadata.is_dir() => folders.push(entry.path()),
                    metadata => files.push((metadata.len(), entry.path(), metadata.modified()?)),
                }
            }
        }
        files.sort();
        let history = Self { projects, files };
        if history.sessions().is_empty() { Err("the history holds no session".into()) } else { Ok(history) }
    }

    /// A folder of projects that is yet to be filled.
    pub fn empty(projects: PathBuf) -> Self {
        Self { projects, files: Vec::new() }
    }

    /// Copies the sessions of every project into one project's folder.
    pub fn copy_into(&self, project: &Path) -> Result<()> {
        for (_, file, _) in &self.files {
            let within_project: PathBuf = file.strip_prefix(&self.projects)?.components().skip(1).collect();
            let copy = project.join(within_project);
            std::fs::create_dir_all(copy.parent().unwrap_or(project))?;
            std::fs::copy(file, copy)?;
        }
        Ok(())
    }

    pub fn megabytes(&self) -> u64 {
        self.files.iter().map(|(size, ..)| size).sum::<u64>() / 1_000_000
    }

    pub fn sessions(&self) -> Vec<&Path> {
        let is_session = |path: &&Path| {
            path.ancestors().nth(2) == Some(&self.projects) && path.extension().is_some_and(|ending| ending == "jsonl")
        };
        self.files.iter().map(|(_, path, _)| path.as_path()).filter(is_session).collect()
    }

    /// The session that is larger than this share of them.
    pub fn session_at(&self, share: f64) -> &Path {
        let sessions = self.sessions();
        sessions[(sessions.len() as f64 * share) as usize]
    }
}

/// A transcript several times over. Each copy gets ids of its own, since a repeated record would be skipped.
pub fn lengthened(session: &Path, times: usize) -> Result<String> {
    let text = std::fs::read_to_string(session)?;
    let ids = regex::Regex::new(r#""(?:uuid|parentUuid)": ?"|"toolu_|"msg_"#)?;
    Ok((0..times).map(|copy| format!("{}\n", ids.replace_all(text.trim_end(), format!("${{0}}{copy}")))).collect())
}
