//! `wirelens topics`

use anyhow::{Context as _, bail, ensure};
use globset::Glob;

use super::flags::{ClientFlags, Outcome, Report};
use crate::records::{Address, Cluster, TopicState};
use crate::registry::{self, subject};
use crate::render::report::print;
use crate::render::topics::Listing;
use crate::system::{Properties, diagnostics};

/// List a cluster's topics with their sizes and subjects, or a consumer group's lag
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens topics kafka://localhost:9092
  wirelens topics @prod 'shop.*'
  wirelens topics @prod --group billing")]
pub struct Args {
    /// kafka://HOST:PORT or @PROFILE
    cluster: String,

    /// Only these topics [default: all but those that start with __]
    glob: Option<String>,

    /// Show this consumer group's committed offsets and lag; the group is only read
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// The registry that has the topics' subjects
    /// [default: the profile's, schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS", conflicts_with = "group")]
    registry: Option<String>,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let address = Address::parse_cluster(&args.cluster);
    let address = address.context("a cluster is written kafka://HOST:PORT or @PROFILE")??;
    let named = Some(&address.topic).filter(|topic| !topic.is_empty());
    ensure!(
        address.position.is_none(),
        "{address}: remove the partition and offset from this address"
    );
    ensure!(named.and(args.glob.as_ref()).is_none(), "{address} names its topics; leave out GLOB");
    let pattern = named.or(args.glob.as_ref());
    let glob = pattern.map(|it| Glob::new(it)).transpose()?.map(|it| it.compile_matcher());
    let properties = args.client.load()?.at(&address.brokers)?;
    let (whole, group) = (address.of(""), args.group.as_deref());

    let cluster = Cluster::connect(&whole, &properties)?;
    let is_wanted =
        |name: &str| glob.as_ref().map_or(!name.starts_with("__"), |it| it.is_match(name));
    let mut topics = cluster.overview(is_wanted, group)?;
    if let Some(pattern) = pattern.filter(|_| topics.is_empty()) {
        bail!("{whole} has no topic {pattern}; `wirelens topics {whole}` lists those it has");
    }
    if let Some(group) = group {
        topics.retain(TopicState::has_commits);
        ensure!(!topics.is_empty(), "{whole}: {}", without_commits(&cluster, group));
    }
    // The topics are worth showing even where the registry is down.
    let subjects = if group.is_some() { Ok(None) } else { subjects(args, &properties) };
    let known = subjects.as_ref().ok().and_then(Option::as_deref);
    let listing = Listing { topics: &topics, subjects: known, group };
    print(|out| match args.report {
        Report::Text => listing.text(out),
        Report::Json => listing.json(out),
    })?;
    subjects.context("cannot list the subjects")?;
    Ok(Outcome::Fine)
}

/// In order, and without the context of the registry's address.
fn subjects(args: &Args, properties: &Properties) -> anyhow::Result<Option<Vec<String>>> {
    let address = args.registry.clone().or_else(|| registry::configured_address(properties));
    let Some(address) = address.filter(|address| !address.is_empty()) else { return Ok(None) };
    let registry = registry::open(&address, properties)?;
    let listing = registry.subjects_here(false)?;
    for gap in &listing.gaps {
        diagnostics::warning(format_args!("subjects may be missing: {}", gap.why));
    }
    let context = registry.context().unwrap_or(subject::DEFAULT_CONTEXT);
    let bare = |name: &String| subject::relative(context, name);
    let mut names: Vec<_> = listing.names.iter().map(bare).collect();
    names.sort();
    Ok(Some(names))
}

fn without_commits(cluster: &Cluster, group: &str) -> String {
    match cluster.groups() {
        Ok(groups) if !groups.contains_key(group) && !groups.is_empty() => {
            let mut names: Vec<_> = groups.keys().map(String::as_str).collect();
            names.sort_by_key(|name| {
                let alike = name.chars().zip(group.chars()).take_while(|(one, other)| one == other);
                std::cmp::Reverse(alike.count())
            });
            names.truncate(8);
            format!("there is no group {group}; its groups include {}", names.join(", "))
        }
        Ok(_) | Err(_) => {
            format!("the group {group} has no offsets in these topics; check its name")
        }
    }
}
