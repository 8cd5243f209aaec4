//! `sayso explain`: the checks in their own words.

use super::Error;
use crate::judge::checks::Check;
use crate::ui::report::text::BOLD;
use crate::ui::report::wrap;
use std::io::Write;
use std::process::ExitCode;

const NEVER_CAUGHT: &str = "Never. An innocent reading is always possible, so it is at most SUSPICIOUS.";
const WORDS: [(&str, &str); 4] = [
    ("CAUGHT", "The transcript shows it and, for a change to code, the change is still in the work tree."),
    ("SUSPICIOUS", "One proof is missing, or there is an innocent reading. The finding names the doubt."),
    ("UNVERIFIED", "Code was edited and no readable passing run followed, or part of the transcript was unreadable."),
    ("BACKED", "The record supports the claim."),
];

pub fn run(check: Option<Check>) -> Result<ExitCode, Error> {
    let width = super::width();
    let entry = |(name, text): (&str, &str)| format!("{BOLD}{name}{BOLD:#}\n{}\n", wrap(text, "  ", width).join("\n"));
    let paragraphs = match check.map(Check::about) {
        Some(about) => {
            let caught = ("Caught when", about.caught_when.unwrap_or(NEVER_CAUGHT));
            [(about.id, about.means), caught, ("Silent when", about.silent_when)].map(entry).to_vec()
        }
        None => vec![
            WORDS.map(entry).concat(),
            Check::all().iter().map(|check| entry((check.id(), check.about().means))).collect(),
            "`sayso explain CHECK` says when a check is caught and when it stays silent.\n".to_owned(),
        ],
    };
    let mut out = super::stdout();
    write!(out, "{}", paragraphs.join("\n"))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
