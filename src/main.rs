//! The `crownhead` command.

fn main() -> std::process::ExitCode {
    crownhead::cli::main()
}
