//! `wirelens profiles`

use std::io::Write as _;

use serde_json::{Value, json};

use super::flags::{Outcome, Report};
use crate::format::json;
use crate::render::report::print;
use crate::render::table;
use crate::system::profiles::{Profile, Profiles, Service};
use crate::system::{diagnostics, members, secret};

/// List the profiles: the clusters and registries that @NAME stands for
#[derive(clap::Args)]
#[command(after_help = "\
They are in $WIRELENS_CONFIG, or else in wirelens/config.toml in your config folder:

  [profiles.prod]
  brokers = \"k1:9092,k2:9092\"
  registry = \"https://registry.example.com\"
  properties = \"~/kafka/prod.properties\"
  read-only = true

Examples:
  wirelens profiles
  wirelens decode @prod/orders")]
pub struct Args {
    /// Print only each @NAME, as shell completion needs them
    #[arg(long, conflicts_with = "report")]
    names: bool,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let profiles = Profiles::of_user()?;
    if args.names {
        print(|out| profiles.iter().try_for_each(|it| writeln!(out, "@{}", it.name)))?;
        return Ok(Outcome::Fine);
    }
    let rows = profiles.iter().map(|it| Ok((it, addresses(it)?)));
    let rows: Vec<_> = rows.collect::<anyhow::Result<_>>()?;
    let file = profiles.file().display().to_string();
    if args.report == Report::Json {
        let object = |(profile, [brokers, registry]): (&Profile, [Option<String>; 2])| {
            let (name, read_only) = (&profile.name, profile.is_read_only());
            json!({"name": name, "brokers": brokers, "registry": registry, "read_only": read_only})
        };
        let all: Value = rows.into_iter().map(object).collect();
        print(|out| writeln!(out, "{}", json::print(&json!({"file": file, "profiles": all}))))?;
    } else if rows.is_empty() {
        diagnostics::note(format_args!("{file} has no profiles; --help shows how to write one"));
    } else {
        let cells = |(profile, addresses): (&Profile, [Option<String>; 2])| {
            let [brokers, registry] = addresses.map(|it| it.unwrap_or("-".to_owned()));
            let read_only = if profile.is_read_only() { "yes" } else { "no" };
            vec![format!("@{}", profile.name), brokers, registry, read_only.to_owned()]
        };
        let header = ["PROFILE", "BROKERS", "REGISTRY", "READ-ONLY"];
        print(|out| table::write(out, &header, rows.into_iter().map(cells)))?;
    }
    Ok(Outcome::Fine)
}

/// Its brokers and its registry, without passwords.
fn addresses(profile: &Profile) -> anyhow::Result<[Option<String>; 2]> {
    let shown = |list: String| {
        members(&list).map(|it| secret::hide_user_info(it, it)).collect::<Vec<_>>().join(",")
    };
    let both = [profile.address(Service::Cluster)?, profile.address(Service::Registry)?];
    Ok(both.map(|address| address.map(shown)))
}
