//! The `gdc` command.

fn main() -> std::process::ExitCode {
    gdc::cli::main()
}
