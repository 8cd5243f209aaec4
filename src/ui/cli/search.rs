//! `sayso search`.

use super::{Context, Error, Places, tell};
use crate::base::text::cut;
use crate::host::index::search::{self, Haystack, MAX_QUERY_CHARS, Match, MatchKind, Query};
use crate::ui::messages::t;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use unicode_width::UnicodeWidthStr;

const KIND_WIDTH: usize = 12;

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Words in any case, a test's name, a session id, a commit hash or a pull request's number
    #[arg(required = true)]
    text: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    places: Places,
}

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    matches: Vec<JsonMatch<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct JsonMatch<'a> {
    session: &'a str,
    at: Option<Timestamp>,
    kind: MatchKind,
    text: &'a str,
}

pub fn run(arguments: &SearchArgs) -> Result<ExitCode, Error> {
    let query = Query::new(&arguments.text.join(" "), usize::MAX);
    let query = query.ok_or_else(|| format!("give 1 to {MAX_QUERY_CHARS} characters to search for"))?;
    let context = Context::new(&arguments.places)?;
    let scan = context.scan(true);
    let haystack = |(source, summary)| Haystack { source: Arc::new(source), summary: Some(Arc::new(summary)) };
    let sessions: Vec<_> = scan.sessions.into_iter().map(haystack).collect();

    let (found, inbox) = mpsc::channel();
    let unread =
        query.run(&sessions, &context.options.taught, &AtomicBool::new(false), &|matches| drop(found.send(matches)));
    let mut matches: Vec<_> = inbox.try_iter().flatten().collect();
    search::arrange(&mut matches);
    let warnings = [scan.warnings, unread].concat();
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));

    let mut out = super::stdout();
    if arguments.json {
        writeln!(out, "{}", json(&matches, &warnings)?)?;
    } else if matches.is_empty() {
        writeln!(out, "{}", t!("search-nothing", sessions = sessions.len()))?;
    } else {
        print(&mut out, &matches)?;
    }
    out.flush()?;
    Ok(ExitCode::from(u8::from(matches.is_empty())))
}

fn json(matches: &[Match], warnings: &[String]) -> serde_json::Result<String> {
    let matches = matches.iter().map(|found| JsonMatch {
        session: &found.session,
        at: found.at,
        kind: found.kind,
        text: &found.text,
    });
    serde_json::to_string(&Document { schema: 1, matches: matches.collect(), warnings })
}

/// A heading opens each run of matches in one session.
fn print(out: &mut impl Write, matches: &[Match]) -> std::io::Result<()> {
    let (zone, width) = (TimeZone::system(), super::width());
    for in_one_session in matches.chunk_by(|one, other| one.session == other.session) {
        writeln!(out, "sayso open {}", in_one_session[0].session)?;
        for found in in_one_session {
            let at = found.at.map(|at| zone.to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string());
            let kind = t!(&format!("search-kind-{}", <&str>::from(found.kind)));
            let padding = " ".repeat(KIND_WIDTH.saturating_sub(kind.width()));
            let opening = format!("  {:16}  {kind}{padding} ", at.unwrap_or_default());
            writeln!(out, "{opening}{}", cut(&found.text, width.saturating_sub(opening.width())))?;
        }
    }
    Ok(())
}
