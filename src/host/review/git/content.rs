//! The tree id of what is in the work tree now.

use super::{Error, Git, checked, line, run};
use std::fs::{self, File};
use std::path::Path;

impl Git {
    /// What `git add -A && git write-tree` would print. The index is a copy, and the trees go to a scratch folder.
    pub fn content_id(&self) -> Result<String, Error> {
        let scratch = tempfile::tempdir()?;
        let (index, objects) = (scratch.path().join("index"), scratch.path().join("objects"));
        fs::create_dir(&objects)?;
        self.copy_index(&index)?;

        let filters = self.filter_settings();
        let list = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
        let listed = checked(run(self.without(&filters).args(list), &[])?)?;
        // A folder in the list is another repository, or another work tree of this one.
        let files: Vec<_> = listed.split_inclusive(|&byte| byte == 0).filter(|path| !path.ends_with(b"/\0")).collect();

        let aside = |arguments: &[&str], input: &[u8]| {
            let mut git = self.without(&filters);
            git.env("GIT_INDEX_FILE", &index).env("GIT_OBJECT_DIRECTORY", &objects);
            // Writing an index would otherwise run a hook, and could leave half of it in the repository.
            git.args(["-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false"]);
            checked(run(git.args(arguments), input)?)
        };
        aside(&["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"], &files.concat())?;
        aside(&["write-tree", "--missing-ok"], &[]).map(line)
    }

    fn copy_index(&self, copy: &Path) -> Result<(), Error> {
        let index = self.top.join(line(self.output(&["rev-parse", "--git-path", "index"])?));
        if index.exists() {
            fs::write(copy, fs::read(&index)?)?;
            // By this time git tells which files may have changed in the moment that the index was written.
            File::options().write(true).open(copy)?.set_modified(index.metadata()?.modified()?)?;
        }
        Ok(())
    }
}
