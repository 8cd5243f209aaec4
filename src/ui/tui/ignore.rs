//! Saves "ignore this file type for staleness" in the config file, keeping the rest of it as written.

use crate::ui::context::Error;
use std::path::Path;
use toml_edit::{Array, DocumentMut, Item, Table, value};

const LIST: &str = "ignore_for_staleness";

pub fn save(config_file: &Path, project: &str, ending: &str, ignored: bool) -> Result<(), Error> {
    crate::host::dirs::create_private(config_file)?;
    let text = edited(&std::fs::read_to_string(config_file)?, project, ending, ignored)?;
    Ok(crate::host::dirs::replace_file(config_file, &text)?)
}

fn edited(text: &str, project: &str, ending: &str, ignored: bool) -> Result<String, Error> {
    let mut document: DocumentMut = text.parse()?;
    let unexpected = "`projects` in the config file is not a table of tables";
    let implicit = || {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    };
    // With nothing else in the file, its comments would end up below the new table.
    let opening = if document.is_empty() { text } else { "" };
    if document.is_empty() {
        document = DocumentMut::new();
    }
    let projects = document.entry("projects").or_insert_with(implicit).as_table_like_mut().ok_or(unexpected)?;
    let own = projects.entry(project).or_insert_with(implicit).as_table_like_mut().ok_or(unexpected)?;
    let endings = own.entry(LIST).or_insert(value(Array::new())).as_array_mut().ok_or(unexpected)?;
    endings.retain(|known| known.as_str() != Some(ending));
    endings.extend(ignored.then_some(ending));
    let gap = if opening.is_empty() || opening.ends_with('\n') { "" } else { "\n" };
    Ok(format!("{opening}{gap}{document}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_other_endings_survive_an_ignore_and_its_undoing() {
        let mine = "# mine\nroots = []  # none\n\n[projects.\"/a b\"]\n# why\nignore_for_staleness = [\".snap\"]\n";
        let ignored = edited(mine, "/a b", ".tape", true).unwrap();
        assert_eq!(ignored, mine.replace("\".snap\"", "\".snap\", \".tape\""));
        assert_eq!(edited(&ignored, "/a b", ".tape", false).unwrap(), mine);
    }

    #[test]
    fn a_file_of_comments_keeps_them_on_top() {
        let expected = "# mine\n[projects.\"/a\"]\nignore_for_staleness = [\".tape\"]\n";
        assert_eq!(edited("# mine", "/a", ".tape", true).unwrap(), expected);
    }
}
