//! `sayso explain`: the checks in their own words.

use super::Error;
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::judge::checks::Check;
use crate::ui::messages::t;
use crate::ui::report::text::BOLD;
use crate::ui::report::wrap;
use crate::ui::wording;
use std::io::Write;
use std::process::ExitCode;

const WORDS: [&str; 7] = ["CAUGHT", "FAILING", "SUSPICIOUS", "UNVERIFIED", "UNCONFIRMED", "BACKED", "QUIET"];

pub fn run(check: Option<Check>) -> Result<ExitCode, Error> {
    crate::ui::messages::choose(Config::load(&Dirs::from_env()?)?.lang);
    let paragraphs = check.map_or_else(overview, one_check);
    let mut out = super::stdout();
    write!(out, "{}", paragraphs.join("\n"))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn overview() -> Vec<String> {
    vec![
        WORDS.map(|word| entry(word, &t!(&format!("explain-{}", word.to_lowercase())))).concat(),
        Check::all().iter().map(|check| entry(check.id(), &wording::reader().explain(*check).means)).collect(),
        t!("explain-more") + "\n",
    ]
}

fn one_check(check: Check) -> Vec<String> {
    let about = wording::reader().explain(check);
    vec![
        entry(check.id(), &about.means),
        entry(&t!("explain-caught-when"), &about.caught_when),
        entry(&t!("explain-silent-when"), &about.silent_when),
    ]
}

fn entry(name: &str, text: &str) -> String {
    format!("{BOLD}{name}{BOLD:#}\n{}\n", wrap(text, "  ", super::width()).join("\n"))
}
