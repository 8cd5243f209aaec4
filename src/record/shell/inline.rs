//! Files that a one-off script rewrites. It is not run or parsed: we learn which files changed, and nothing more.

use crate::base::assets::regex;
use crate::record::shell::Step;
use crate::record::shell::programs::PROGRAMS;

const MAX_LINE_BYTES: usize = 300;
/// How long the start of an assignment such as `path = ` can be.
const MAX_TARGET_BYTES: usize = 24;
const MAX_EXTENSION_BYTES: usize = 6;
const MAX_FILES: usize = 64;

fn source(step: &Step) -> &str {
    step.stdin
        .as_deref()
        .or(step.arguments().iter().max_by_key(|word| word.len()).map(String::as_str))
        .unwrap_or_default()
}

fn writes(source: &str) -> bool {
    [".write(", ".write_text(", ".writelines(", "writeFileSync(", "File.write", ".write_bytes("]
        .iter()
        .any(|call| source.contains(call))
        && !source.contains("stdout.write(")
}

pub fn edits_in_place(step: &Step) -> bool {
    step.program() == "perl" && step.arguments().iter().any(|flag| regex!(r"^-\w{0,4}i").is_match(flag))
}

pub fn starts_programs(step: &Step) -> bool {
    PROGRAMS.starts_programs.iter().any(|call| source(step).contains(call))
}

/// It rewrites files and starts nothing, so it was no check.
pub fn only_edits(step: &Step) -> bool {
    edits_in_place(step) || (writes(source(step)) && !starts_programs(step))
}

/// The paths that it names where a script would name the file to open.
pub fn written_files(step: &Step) -> Vec<&str> {
    let source = source(step);
    if !writes(source) {
        return Vec::new();
    }
    let mut paths = Vec::new();
    for line in source.lines().filter(|line| line.len() < MAX_LINE_BYTES) {
        let pieces: Vec<_> = line.split(['"', '\'']).collect();
        for pair in pieces.chunks_exact(2) {
            let (before, literal) = (pair[0].trim_end(), pair[1]);
            let opens_it = ["open(", "Path(", "Sync(", "File.write("].iter().any(|call| before.ends_with(call))
                || (before.ends_with(['=', '[', '('])
                    && !line.starts_with([' ', '\t'])
                    && before.len() < MAX_TARGET_BYTES);
            let is_path = (1..=MAX_EXTENSION_BYTES).contains(&crate::base::paths::extension(literal).len())
                && !literal.starts_with("..")
                && literal.chars().all(|c| c.is_alphanumeric() || "/._-@[]".contains(c))
                && (literal.contains('/')
                    || crate::base::filetype::of(literal) != crate::base::filetype::FileType::Unknown);
            if opens_it && is_path && !paths.contains(&literal) && paths.len() < MAX_FILES {
                paths.push(literal);
            }
        }
    }
    paths
}
