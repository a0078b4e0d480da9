//! `wirelens registry`

use super::flags::Outcome;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("this command is not built yet")
}
