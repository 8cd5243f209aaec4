//! sayso shows what a coding agent said beside what really happened. `docs/architecture.md` has the code map.

mod assets;
mod changes;
mod checks;
mod claims;
mod cli;
mod config;
mod demo;
mod dirs;
mod engine;
mod files;
mod finding;
#[cfg(test)]
mod fuzz;
mod gate;
mod git_only;
mod hook;
mod index;
mod ledger;
mod patch;
mod paths;
mod proof;
mod report;
mod runs;
mod shell;
mod source;
mod store;
mod text;
mod timeline;
mod tui;
mod verdict;
mod worktree;

/// Judging makes many small, short-lived strings, and system allocators are slow at those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
