//! The `sayso` program.

fn main() -> std::process::ExitCode {
    sayso::main()
}
