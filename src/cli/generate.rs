//! `wirelens completions` and `wirelens manual`: files generated from the flags.

use std::io::Write as _;
use std::path::PathBuf;

use anyhow::Context as _;
use clap_complete::Shell;

use super::flags::Outcome;
use crate::render::report::print;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  wirelens completions fish > ~/.config/fish/completions/wirelens.fish"
)]
pub struct Completions {
    shell: Shell,
}

/// Write a manual page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wirelens manual ~/.local/share/man/man1")]
pub struct Manual {
    /// The folder for the pages; it is created if it is missing
    folder: PathBuf,
}

pub fn completions(args: Completions, mut command: clap::Command) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "wirelens", &mut script);
    let script = with_profiles(args.shell, String::from_utf8(script)?);
    print(|out| out.write_all(script.as_bytes()))?;
    Ok(Outcome::Fine)
}

/// The flags are known now, but the profiles have to be asked for as the user types.
fn with_profiles(shell: Shell, script: String) -> String {
    match shell {
        Shell::Bash => script + include_str!("completion/profiles.bash"),
        Shell::Fish => script + include_str!("completion/profiles.fish"),
        Shell::Zsh => {
            script.replacen("_wirelens() {\n", include_str!("completion/profiles.zsh"), 1)
        }
        _ => script,
    }
}

pub fn manual(Manual { folder }: Manual, command: clap::Command) -> anyhow::Result<Outcome> {
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(command, &folder))
        .with_context(|| format!("cannot write the pages to {}", folder.display()))?;
    Ok(Outcome::Fine)
}
