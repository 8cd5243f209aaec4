//! Lists the Fluent files and the messages in each, for `src/ui/messages.rs`.

use crate::files_under;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const FOLDER: &str = "assets/messages";

pub fn source() -> String {
    let (mut files, mut homes) = (String::new(), BTreeMap::new());
    for (place, english) in files_under(&Path::new(FOLDER).join("en")).iter().enumerate() {
        let text_in = |code: &str| {
            let path = Path::new(FOLDER).join(code).join(english.file_name().unwrap());
            fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        };
        let [en, ja, ko] = ["en", "ja", "ko"].map(text_in);
        files += &format!("File {{ en: {en:?}, ja: {ja:?}, ko: {ko:?} }},\n");
        for id in en.lines().filter_map(defined_on) {
            assert!(homes.insert(id.to_owned(), place).is_none(), "two messages are named {id}");
        }
    }
    format!("Catalog {{ files: &[{files}], homes: &{:?} }}", Vec::from_iter(homes))
}

/// In Fluent, only a message's name puts a letter at the start of a line.
fn defined_on(line: &str) -> Option<&str> {
    let (id, _) = line.split_once('=')?;
    id.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(id.trim_end())
}
