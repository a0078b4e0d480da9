//! The `wirelens` binary.

fn main() -> std::process::ExitCode {
    wirelens::run()
}
