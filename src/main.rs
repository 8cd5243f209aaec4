//! The `sayso` program.

/// Judging makes many small, short-lived strings, and system allocators are slow at those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sayso::main()
}
