//! The `mortise` command.

fn main() -> std::process::ExitCode {
    mortise_editor::main()
}
