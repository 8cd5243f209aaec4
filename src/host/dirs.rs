//! Where sayso keeps its config, state and cache.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Dirs {
    /// The user's home folder, under which the agents keep their sessions.
    pub home: PathBuf,
    pub config_file: PathBuf,
    pub state: PathBuf,
    pub cache: PathBuf,
}

impl Dirs {
    pub fn from_env() -> Result<Self, String> {
        let base = directories::BaseDirs::new().ok_or("no home folder is known; set HOME")?;
        let home = base.home_dir().to_owned();
        Ok(match std::env::var_os("SAYSO_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => Self::all_in(Path::new(&folder), home),
            None => Self {
                home,
                config_file: base.config_dir().join("sayso/config.toml"),
                state: base.state_dir().unwrap_or(base.data_local_dir()).join("sayso"),
                cache: base.cache_dir().join("sayso"),
            },
        })
    }

    pub fn all_in(folder: &Path, home: PathBuf) -> Self {
        Self { home, config_file: folder.join("config.toml"), state: folder.join("state"), cache: folder.join("cache") }
    }
}

/// Makes an empty file, and its folder, that only the user can read. One that exists is left as it is.
pub fn create_private(file: &Path) -> std::io::Result<()> {
    let (mut folder, mut options) = (std::fs::DirBuilder::new(), std::fs::OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    folder.recursive(true).create(file.parent().unwrap_or(Path::new(".")))?;
    // Closing a second descriptor of a database would drop this process's locks on it.
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
