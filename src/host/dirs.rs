//! Where sayso keeps its config, state and cache.

use std::io::{self, Write};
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
pub fn create_private(file: &Path) -> io::Result<()> {
    create_private_folder_of(file)?;
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Closing a second descriptor of a database would drop this process's locks on it.
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Gives the folder, which may have been there.
pub fn create_private_folder_of(file: &Path) -> io::Result<&Path> {
    let (folder, mut builder) = (file.parent().unwrap_or(Path::new(".")), std::fs::DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map(|()| folder)
}

/// Gives one of the user's files new content, all or nothing. A new file is private, and its folder is made.
///
/// A link stays a link, and the owner and permissions stay. A read-only file or a link to nothing is refused.
pub fn replace_file(file: &Path, content: &str) -> io::Result<()> {
    let target = match file.canonicalize() {
        Ok(target) => target,
        Err(_) if file.is_symlink() => return Err(io::Error::other("it is a link to a file that doesn't exist")),
        Err(_) => std::path::absolute(file)?,
    };
    let folder = target.parent().unwrap_or(&target);
    std::fs::create_dir_all(folder)?;
    let mut aside = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = target.metadata() {
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(aside.as_file(), Some(old.uid()), Some(old.gid()))?;
        }
        aside.as_file().set_permissions(old.permissions())?;
    }
    aside.write_all(content.as_bytes())?;
    aside.as_file().sync_all()?;
    aside.persist(&target)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn replacing_keeps_a_link_and_the_permissions_and_respects_read_only() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("dotfiles/settings"), folder.path().join("link"));
        symlink(&file, &link).unwrap();
        assert!(replace_file(&link, "lost").is_err());

        replace_file(&file, "first").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
        replace_file(&link, "second").unwrap();
        assert!(link.is_symlink());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        fs::set_permissions(&file, Permissions::from_mode(0o440)).unwrap();
        assert!(replace_file(&link, "third").is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), "second");
    }
}
