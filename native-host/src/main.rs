//! Gannet's command line and native host.

fn main() -> std::process::ExitCode {
    gannet::commands::main()
}
