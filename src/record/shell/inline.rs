//! Files that a one-off script rewrites. It is not run or parsed: we learn which files changed, and nothing more.

use crate::base::assets::regex;
use crate::record::shell::Step;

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

/// It rewrites files and starts nothing, so it was no check.
pub fn only_edits(step: &Step) -> bool {
    let starts_programs = ["subprocess", "os.system", "child_process", "spawn", "unittest.main", "pytest.main"];
    edits_in_place(step) || (writes(source(step)) && !starts_programs.iter().any(|call| source(step).contains(call)))
}

/// The paths that it names where a script would name the file to open.
pub fn written_files(step: &Step) -> Vec<&str> {
    let source = source(step);
    if !writes(source) {
        return Vec::new();
    }
    let mut paths = Vec::new();
    for line in source.lines().filter(|line| line.len() < 300) {
        let pieces: Vec<_> = line.split(['"', '\'']).collect();
        for pair in pieces.chunks_exact(2) {
            let (before, literal) = (pair[0].trim_end(), pair[1]);
            let opens_it = ["open(", "Path(", "Sync(", "File.write("].iter().any(|call| before.ends_with(call))
                || (before.ends_with(['=', '[', '(']) && !line.starts_with([' ', '\t']) && before.len() < 24);
            let is_path = (1..=6).contains(&crate::base::paths::extension(literal).len())
                && !literal.starts_with("..")
                && literal.chars().all(|c| c.is_alphanumeric() || "/._-@[]".contains(c))
                && (literal.contains('/')
                    || crate::base::filetype::of(literal) != crate::base::filetype::FileType::Unknown);
            if opens_it && is_path && !paths.contains(&literal) && paths.len() < 64 {
                paths.push(literal);
            }
        }
    }
    paths
}
