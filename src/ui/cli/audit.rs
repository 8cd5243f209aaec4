//! `sayso audit`: which sessions, in which form, and with which exit status.

use super::{Context, Error, Places, tell};
use crate::host::checkpoints;
use crate::host::engine;
use crate::host::files::file_name;
use crate::host::index::scan::{self, Scanned, in_parallel};
use crate::host::index::summary::Summary;
use crate::host::index::unreadable::may_have_begun_in;
use crate::host::index::{discover, summary};
use crate::host::project::Project;
use crate::host::source::{self, Source};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::finding::Finding;
use crate::judge::proof::Verdict;
use crate::ui::context::Progress;
use crate::ui::messages::t;
use crate::ui::report;
use clap::{Args, ValueEnum};
use jiff::Timestamp;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

const MIN_ID_PREFIX: usize = 4;

#[derive(Args, Default)]
pub struct AuditArgs {
    /// Transcripts or session ids [default: the newest session of the current project]
    #[arg(value_name = "TRANSCRIPT|SESSION-ID", conflicts_with_all = ["all", "here"])]
    targets: Vec<PathBuf>,
    /// Every session found
    #[arg(long)]
    all: bool,
    /// All sessions of the current project
    #[arg(long)]
    here: bool,
    /// Only sessions with a record this recent: 12h, 7d, or a date
    #[arg(long, value_name = "AGE", value_parser = super::since)]
    since: Option<Timestamp>,
    /// The work tree now lives here, whatever the transcript recorded
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = super::values::check())]
    checks: Vec<Check>,
    /// Leave out these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = super::values::check())]
    exclude: Vec<Check>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print Markdown, for a pull request comment
    #[arg(long, group = "format")]
    md: bool,
    /// Print SARIF 2.1.0, for code scanning
    #[arg(long, group = "format")]
    sarif: bool,
    /// Exit with 1 on an open finding this grave [default: caught; with --git-only, suspicious]
    #[arg(long, value_name = "TIER")]
    fail_on: Option<FailOn>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Run the code checks on uncommitted changes, with no transcript
    #[arg(long, conflicts_with_all = ["targets", "all", "here", "since"])]
    git_only: bool,
    /// With --git-only, check these commits instead
    #[arg(long, value_name = "A..B", requires = "git_only")]
    range: Option<String>,
    #[command(flatten)]
    places: Places,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Caught,
    Suspicious,
    Never,
}

/// A session in its final form. Audits are dropped as they are rendered, so that memory stays flat.
struct Rendered {
    body: Body,
    status: Status,
    /// Of its open findings.
    worst: Option<Verdict>,
    order: (Option<i64>, u64, String),
}

enum Body {
    Text(String),
    /// SARIF has results and no sessions.
    Results(Vec<serde_json::Value>),
    /// The only session of a JSON report is rendered as it is printed.
    Whole(Box<Audit>),
}

pub fn run(arguments: &AuditArgs) -> Result<ExitCode, Error> {
    let mut context = Context::new(&arguments.places)?;
    if let Some(repo) = &arguments.repo {
        context.options.repo = Some(repo.canonicalize().map_err(|error| format!("{}: {error}", repo.display()))?);
    }
    let disabled = &mut context.options.disabled;
    if !arguments.checks.is_empty() {
        *disabled = Check::all().iter().copied().filter(|check| !arguments.checks.contains(check)).collect();
    }
    disabled.extend(&arguments.exclude);
    arguments.report(&context)
}

impl AuditArgs {
    fn report(&self, context: &Context) -> Result<ExitCode, Error> {
        let mut warnings = Vec::new();
        let sessions = if self.git_only {
            let dir = context.options.repo.clone().map_or_else(std::env::current_dir, Ok)?;
            let audit = crate::host::git_only::audit(&dir, self.range.as_deref(), &context.options)?;
            vec![self.render(audit, context, true)]
        } else {
            let sources = self.sources(context, &mut warnings)?;
            self.judge(&sources, context, &mut warnings)?
        };
        warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));

        let threshold = match self.fail_on {
            Some(FailOn::Never) => None,
            Some(FailOn::Suspicious) => Some(Verdict::Suspicious),
            None if self.git_only => Some(Verdict::Suspicious),
            Some(FailOn::Caught) | None => Some(Verdict::Caught),
        };
        let fails = threshold.is_some_and(|threshold| sessions.iter().any(|session| session.worst >= Some(threshold)));
        match self.print(sessions, &context.dismissed, &warnings) {
            // A reader that has seen enough must not turn findings into success.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(u8::from(fails))),
        }
    }

    fn render(&self, audit: Audit, context: &Context, is_alone: bool) -> Rendered {
        let (session, dismissed) = (&audit.ledger.session, &context.dismissed);
        // `dismiss` and `open` could not find these again by a scan.
        if !self.no_cache && (self.git_only || !self.targets.is_empty() || !self.places.roots.is_empty()) {
            crate::host::index::shown::remember(&context.dirs, &audit);
        }
        Rendered {
            status: audit.status(dismissed),
            worst: audit.open_findings(dismissed).map(Finding::verdict).max(),
            order: (
                session.last_active().map(Timestamp::as_second),
                summary::identity(session),
                session.path.display().to_string(),
            ),
            body: self.body(audit, dismissed, is_alone),
        }
    }

    fn body(&self, audit: Audit, dismissed: &Dismissed, is_alone: bool) -> Body {
        if self.json && is_alone {
            Body::Whole(Box::new(audit))
        } else if self.json {
            Body::Text(report::json::session(&audit, dismissed))
        } else if self.md {
            Body::Text(report::markdown::session(&audit, dismissed))
        } else if self.sarif {
            Body::Results(report::sarif::results(&audit, dismissed))
        } else {
            Body::Text(report::text::session(&audit, dismissed, is_alone, super::width()))
        }
    }

    fn print(&self, sessions: Vec<Rendered>, dismissed: &Dismissed, warnings: &[String]) -> std::io::Result<()> {
        let statuses: Vec<_> = sessions.iter().map(|session| session.status).collect();
        let has_findings = sessions.iter().any(|session| session.worst.is_some());
        let (mut texts, mut results, mut whole) = (Vec::new(), Vec::new(), None);
        for session in sessions {
            match session.body {
                Body::Text(text) => texts.push(text),
                Body::Results(found) => results.extend(found),
                Body::Whole(audit) => whole = Some(audit),
            }
        }
        let mut out = super::stdout();
        if let Some(audit) = whole {
            report::json::document_of(&mut out, &audit, dismissed, warnings)?;
        } else if self.json {
            report::json::document(&mut out, &texts, warnings)?;
        } else if self.md {
            write!(out, "{}", report::markdown::document(&texts, warnings))?;
        } else if self.sarif {
            writeln!(out, "{:#}", report::sarif::document(results, warnings))?;
        } else if texts.is_empty() {
            writeln!(out, "{}", t!(if warnings.is_empty() { "report-no-sessions" } else { "report-none-read" }))?;
        } else {
            write!(out, "{}{}", texts.join("\n\n"), report::text::footer(&statuses, has_findings))?;
        }
        out.flush()
    }

    fn is_recent(&self, last_active: Option<i64>) -> bool {
        self.since.is_none_or(|since| last_active.is_some_and(|last| last >= since.as_second()))
    }

    fn sources(&self, context: &Context, warnings: &mut Vec<String>) -> Result<Vec<Source>, Error> {
        if !self.targets.is_empty() {
            return Ok(self
                .targets
                .iter()
                .map(|target| self.named(target, context))
                .collect::<Result<Vec<_>, _>>()?
                .concat());
        }
        if self.all && !self.here && self.since.is_none() {
            let found = discover::discover(&context.roots);
            *warnings = found.warnings;
            return Ok(found.sources);
        }
        let scan = context.scan(!self.no_cache);
        *warnings = scan.warnings;
        let project = Project::of(&std::env::current_dir()?);
        let tops = project.work_trees();
        let is_wanted = |source: &Source, summary: &Summary| {
            (self.all && !self.here) || began_in_any(&tops, summary) || is_checkpoint_of(&project, source)
        };
        let sessions = scan
            .sessions
            .into_iter()
            .filter(|(source, summary)| self.is_recent(summary.last_active) && is_wanted(source, summary));
        let mut sources = sessions.map(|(source, _)| source);
        if self.all || self.here {
            return Ok(sources.collect());
        }
        let newest = sources.next();
        // An older session's verdict would pass for that of the one that can't be read.
        let is_newer = |source: &Source| newest.as_ref().is_none_or(|newest| source.modified > newest.modified);
        let is_beside = |source: &Source| newest.as_ref().is_some_and(|it| it.path.parent() == source.path.parent());
        let may_be_ours = |source: &Source| is_beside(source) || may_have_begun_in(&tops, &source.path);
        if let Some((source, cause)) = scan.unreadable.iter().find(|(it, _)| is_newer(it) && may_be_ours(it)) {
            return Err(format!("the newest session can't be read: {}", scan::warning(source, cause)).into());
        }
        let none = || format!("no session of {} was found; name a transcript, or try --all", project.top.display());
        Ok(vec![newest.ok_or_else(none)?])
    }

    fn named(&self, target: &Path, context: &Context) -> Result<Vec<Source>, Error> {
        let id = target.to_string_lossy();
        if target.symlink_metadata().is_ok() || id.contains(['/', '\\', '.']) {
            return source::sessions_in(std::path::absolute(target)?, true)
                .map_err(|error| format!("{id}: {error}").into());
        }
        let Scanned { mut sessions, unreadable, .. } = context.scan(!self.no_cache);
        let is_exact = sessions.iter().any(|(_, summary)| summary.id == id);
        sessions.retain(|(_, summary)| {
            if is_exact { summary.id == id } else { id.len() >= MIN_ID_PREFIX && summary.id.starts_with(&*id) }
        });
        match sessions.len() {
            0 => Err(match unreadable.iter().find(|(source, _)| file_name(&source.path).contains(&*id)) {
                Some((source, cause)) => scan::warning(source, cause).into(),
                None => format!("{id}: no such file, and no session has this id").into(),
            }),
            count if count > 1 && !is_exact => Err(format!("{id}: {count} sessions have an id that starts so").into()),
            _ => Ok(sessions.into_iter().map(|(source, _)| Source { named: true, ..source }).collect()),
        }
    }

    fn judge(&self, sources: &[Source], context: &Context, warnings: &mut Vec<String>) -> Result<Vec<Rendered>, Error> {
        let (progress, done) = (Progress::new(sources.len()), AtomicUsize::new(0));
        let results = in_parallel(sources, |source| {
            let audit = engine::judge(source, &context.options, context.store.as_ref()).audit;
            progress.show(done.fetch_add(1, Ordering::Relaxed) + 1);
            let wanted = |audit: &Audit| context.wants_agent(audit.ledger.session.agent);
            audit.map(|audit| audit.filter(wanted).map(|audit| self.render(audit, context, sources.len() == 1)))
        });
        let mut sessions = Vec::new();
        for (source, result) in sources.iter().zip(results) {
            match result {
                Ok(session) => sessions.extend(session.filter(|session| self.is_recent(session.order.0))),
                Err(cause) if source.named => return Err(scan::warning(source, &cause).into()),
                Err(cause) => warnings.push(scan::warning(source, &cause)),
            }
        }
        warnings.sort();
        if self.targets.is_empty() {
            scan::newest_once(&mut sessions, |session| session.order.clone());
        } else {
            let mut seen = std::collections::HashSet::new();
            sessions.retain(|session| seen.insert(session.order.clone()));
        }
        Ok(sessions)
    }
}

fn began_in_any(folders: &[PathBuf], summary: &Summary) -> bool {
    let began = Path::new(&summary.cwd);
    let began = began.canonicalize().unwrap_or_else(|_| began.to_owned());
    folders.iter().any(|folder| began.starts_with(folder))
}

fn is_checkpoint_of(project: &Project, source: &Source) -> bool {
    checkpoints::is_checkpoint(source) && Project::of(&source.path).key == project.key
}
