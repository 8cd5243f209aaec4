//! `sayso review`: which range, in which form, and with which exit status.

mod json;
mod markdown;
mod text;
pub mod words;

use super::{Context, Error, Places, tell};
use crate::host::index::discover::Root;
use crate::host::review::git::Git;
use crate::judge::review::Verdict;
use clap::{Args, ValueEnum};
use itertools::Itertools;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
pub struct ReviewArgs {
    /// The commits to review [default: those since the default branch, and uncommitted work]
    #[arg(value_name = "A..B")]
    range: Option<String>,
    /// The repository [default: the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print Markdown, for a pull request comment
    #[arg(long, group = "format")]
    md: bool,
    /// Exit with 1 on this verdict or a worse one
    #[arg(long, value_name = "VERDICT", default_value = "failing")]
    fail_on: FailOn,
    #[command(flatten)]
    places: Places,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Caught,
    Failing,
    Suspicious,
    Unverified,
    Never,
}

impl FailOn {
    fn threshold(self) -> Option<Verdict> {
        match self {
            Self::Caught => Some(Verdict::Caught),
            Self::Failing => Some(Verdict::Failing),
            Self::Suspicious => Some(Verdict::Suspicious),
            Self::Unverified => Some(Verdict::Unverified),
            Self::Never => None,
        }
    }
}

pub fn run(arguments: &ReviewArgs) -> Result<ExitCode, Error> {
    let mut context = Context::new(&arguments.places)?;
    let git = Git::open(&arguments.repo.clone().map_or_else(std::env::current_dir, Ok)?)?;
    let span = git.span_to_review(arguments.range.as_deref())?;
    context.roots.retain(|root| !root.is_checkpoints());
    context.roots.push(Root::checkpoints(git.top()));
    let scan = context.scan(true);
    let reviewed = crate::host::review::review(&git, &span, &scan.sessions, &context.options, context.store.as_ref())?;

    // A transcript that could not be read may have been behind this range. Its path is not for a pull request.
    let warnings: Vec<_> = reviewed.warnings.iter().chain(&scan.warnings).unique().cloned().collect();
    for warning in &warnings {
        tell(format_args!("warning: {warning}"));
    }
    let dismissed = &context.dismissed;
    let report = if arguments.json {
        json::document(&reviewed, dismissed, &warnings)?
    } else if arguments.md {
        markdown::comment(&reviewed, dismissed)
    } else {
        text::screen(&reviewed, dismissed, super::width())
    };
    let fails = arguments.fail_on.threshold().is_some_and(|threshold| reviewed.review.verdict(dismissed) >= threshold);
    let mut out = super::stdout();
    match writeln!(out, "{report}").and_then(|()| out.flush()) {
        // A reader that has seen enough must not turn a bad verdict into success.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(fails))),
    }
}
