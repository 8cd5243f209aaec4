//! Measures sayso on a Claude Code history, beside the peer if one is given. `--help` has the arguments.

mod browser;
mod history;
mod measure;
mod terminal;

use clap::{Parser, ValueEnum};
use history::History;
use measure::{Figure, Program, Sample};
use serde_json::Value;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times sayso, and the peer beside it, on the same history. Each gets a scratch home folder.
#[derive(Parser)]
struct Arguments {
    /// A home folder that holds .claude/projects; it is only read
    history: PathBuf,
    /// The `red-handed` program, from npm's @jinhyuk9714/red-handed
    #[arg(long)]
    peer: Option<PathBuf>,
    /// The `backcheck` program, from the crate of that name
    #[arg(long)]
    backcheck: Option<PathBuf>,
    /// The build to measure
    #[arg(long, default_value = "target/release/sayso")]
    sayso: PathBuf,
    /// Timed runs of each row, after one that warms the caches
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Measure only these
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// How many sessions `many-sessions` generates
    #[arg(long, default_value_t = 40_000)]
    many: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Commands,
    /// A cold scan beside backcheck, if it is given
    Backcheck,
    Growth,
    FirstRows,
    Search,
    ManySessions,
    /// It takes a minute, and needs Linux
    GrowingSession,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let history = History::read(&arguments.history)?;
    let sayso = Program::new(&arguments.sayso, &history)?;
    let peer = arguments.peer.as_ref().map(|peer| Program::new(peer, &history)).transpose()?;
    let runs = usize::from(arguments.runs);

    let stats: Value = serde_json::from_slice(&sayso.run(&["stats", "--json", "--no-cache"])?.output)?;
    let cores = std::thread::available_parallelism()?;
    println!("{} sessions, {} MB, {cores} cores; medians of {runs} runs\n", stats["sessions"], history.megabytes());
    if let Some(peer) = &peer {
        let theirs: Value = serde_json::from_slice(&peer.run(&["stats", "--json", "--no-cache"])?.output)?;
        let [theirs, ours] = [&theirs["sessionsScanned"], &stats["sessions"]].map(|count| count.as_u64().unwrap_or(0));
        // The peer counts an old subagent's file as a session of its own.
        if theirs.abs_diff(ours) * 100 > ours {
            return Err(format!("the peer read {theirs} sessions, so the work differs").into());
        }
    }
    println!("| work | sayso | peer | ratio |\n| --- | --- | --- | --- |");
    let parts = if arguments.only.is_empty() { Part::value_variants() } else { &arguments.only };
    for part in parts {
        match part {
            Part::Commands => side_by_side(&sayso, peer.as_ref(), history.session_at(0.5), runs)?,
            Part::Backcheck => {
                if let Some(backcheck) = &arguments.backcheck {
                    beside_backcheck(&arguments.sayso, backcheck, &history, runs)?;
                }
            }
            Part::Growth => growth(&sayso, history.session_at(0.9), runs)?,
            Part::FirstRows => browser::first_frames(&sayso, runs)?,
            Part::Search => browser::search(&sayso, runs)?,
            Part::ManySessions => browser::many_sessions(&arguments.sayso, arguments.many, runs)?,
            Part::GrowingSession => browser::growing_session(&arguments.sayso, history.session_at(0.9))?,
        }
    }
    if History::read(&arguments.history)? != history {
        return Err("the history changed while it was being measured".into());
    }
    Ok(())
}

fn side_by_side(sayso: &Program, peer: Option<&Program>, session: &Path, runs: usize) -> Result<()> {
    let file = &*session.to_string_lossy();
    let rows: [(&str, &[&str], &[&str]); 3] = [
        ("stats, no cache", &["stats", "--json", "--no-cache"], &["stats", "--json", "--no-cache"]),
        ("stats, cached", &["stats", "--json"], &["stats", "--json"]),
        ("audit, median session", &["audit", file, "--json", "--no-cache"], &["audit", "--session", file, "--json"]),
    ];
    for (work, our_arguments, their_arguments) in rows {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        // In turns, so that a busy moment costs both alike.
        for _ in 0..=runs {
            ours.push(sayso.run(our_arguments)?.sample);
            theirs.extend(peer.map(|peer| peer.run(their_arguments)).transpose()?.map(|ran| ran.sample));
        }
        let ours = Figure::of(&ours[1..]);
        match theirs.get(1..).map(Figure::of) {
            Some(theirs) => {
                println!("| {work} | {ours} | {theirs} | {:.1}x |", theirs.time.div_duration_f64(ours.time))
            }
            None => println!("| {work} | {ours} | | |"),
        }
    }
    Ok(())
}

/// backcheck reads only the folder of the project that it is started in, so both get all the sessions in one.
fn beside_backcheck(sayso: &Path, backcheck: &Path, history: &History, runs: usize) -> Result<()> {
    let copy = tempfile::tempdir()?;
    let projects = copy.path().join(".claude/projects");
    std::fs::create_dir_all(&projects)?;
    let empty = History::empty(projects.clone());
    let (sayso, backcheck) = (Program::new(sayso, &empty)?, Program::new(backcheck, &empty)?);
    let project = backcheck.home().canonicalize()?.to_string_lossy().replace(['/', '.', '_'], "-");
    history.copy_into(&projects.join(project))?;

    let count = history.sessions().len().to_string();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..=runs {
        ours.push(sayso.run(&["stats", "--json", "--no-cache"])?.sample);
        let ran = backcheck.run_for_text(&["history", "--limit", &count])?;
        if !String::from_utf8_lossy(&ran.output).contains(&format!(" of {count} had")) {
            return Err("backcheck did not read every session, so the work differs".into());
        }
        theirs.push(ran.sample);
    }
    let (ours, theirs) = (Figure::of(&ours[1..]), Figure::of(&theirs[1..]));
    let ratio = theirs.time.div_duration_f64(ours.time);
    println!("| stats, no cache, beside backcheck | {ours} | {theirs} | {ratio:.1}x |");
    Ok(())
}

fn repeated(runs: usize, once: impl Fn() -> Result<Sample>) -> Result<Figure> {
    Ok(Figure::of(&(0..=runs).map(|_| once()).collect::<Result<Vec<_>>>()?[1..]))
}

fn growth(sayso: &Program, session: &Path, runs: usize) -> Result<()> {
    let [once, tenfold] = [1, 10].map(|times| {
        let file = sayso.home().join(format!("times-{times}.jsonl"));
        std::fs::write(&file, history::lengthened(session, times)?)?;
        repeated(runs, || Ok(sayso.run(&["audit", &file.to_string_lossy(), "--json", "--no-cache"])?.sample))
    });
    let (once, tenfold) = (once?, tenfold?);
    println!("| audit, a long session | {once} | | |");
    let ratio = tenfold.time.div_duration_f64(once.time);
    println!("| the same, ten times as long | {tenfold} | | {ratio:.1}x as long |");
    Ok(())
}
