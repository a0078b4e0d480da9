//! `wirelens completions` and `wirelens manual`: files generated from the flags.

use std::path::PathBuf;

use anyhow::Context as _;

use super::flags::Outcome;
use crate::render::report::print;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  wirelens completions fish > ~/.config/fish/completions/wirelens.fish"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Write a manual page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wirelens manual ~/.local/share/man/man1")]
pub struct Manual {
    /// The folder for the pages; it is made if need be
    folder: PathBuf,
}

pub fn completions(args: Completions, mut command: clap::Command) -> anyhow::Result<Outcome> {
    print(|script| {
        clap_complete::generate(args.shell, &mut command, "wirelens", script);
        Ok(())
    })?;
    Ok(Outcome::Fine)
}

pub fn manual(Manual { folder }: Manual, command: clap::Command) -> anyhow::Result<Outcome> {
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(command, &folder))
        .with_context(|| format!("cannot write the pages to {}", folder.display()))?;
    Ok(Outcome::Fine)
}
