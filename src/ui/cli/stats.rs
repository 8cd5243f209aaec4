//! `sayso stats`.

use super::{Context, Error, Places, tell};
use crate::host::index::scan::together;
use crate::ui::report::stats::Stats;
use clap::Args;
use serde::Serialize;
use std::io::Write;
use std::process::ExitCode;

#[derive(Args)]
pub struct StatsArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Only sessions with a record this recent: 12h, 7d, or a date
    #[arg(long, value_name = "AGE", value_parser = super::since)]
    since: Option<jiff::Timestamp>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    places: Places,
}

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    #[serde(flatten)]
    stats: &'a Stats,
    warnings: &'a [String],
}

pub fn run(arguments: &StatsArgs) -> Result<ExitCode, Error> {
    let context = Context::new(&arguments.places)?;
    let (scan, ()) = together(|| context.scan(!arguments.no_cache), prepare_report);
    scan.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let since = arguments.since.map(jiff::Timestamp::as_second);
    let summaries = scan.sessions.iter().map(|(_, summary)| summary);
    let stats = Stats::of(summaries.filter(|summary| summary.last_active >= since), &context.dismissed);
    let text = match arguments.json {
        true => serde_json::to_string(&Document { schema: 1, stats: &stats, warnings: &scan.warnings })?,
        false => stats.lines(super::width()).join("\n"),
    };
    let mut out = super::stdout();
    writeln!(out, "{text}")?;
    out.flush()?;
    // The process ends here, which frees them quicker.
    std::mem::forget(scan);
    Ok(ExitCode::SUCCESS)
}

fn prepare_report() {
    crate::base::text::prepare_masking();
    jiff::tz::TimeZone::system();
}
