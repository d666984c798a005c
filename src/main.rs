//! The `gdc` command.

fn main() -> std::process::ExitCode {
    gdc::run_command_line()
}
