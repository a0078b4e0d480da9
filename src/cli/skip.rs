//! `wirelens skip`

use std::io::Write as _;
use std::sync::Arc;

use anyhow::Context as _;
use serde_json::json;

use super::flags::{ClientFlags, Outcome, Report};
use super::watcher::Stderr;
use crate::format::json;
use crate::records::Address;
use crate::render::report::print;
use crate::rewrite::skip::{Skip, SkipObstacle};
use crate::system::diagnostics;

/// Move a stopped consumer group past the one record that it is stuck on
#[derive(clap::Args)]
#[command(after_help = "\
Without --apply it prints the plan, and writes nothing. The record stays in its topic.

Examples:
  wirelens skip @prod/orders/2@7879 --group billing
  wirelens skip kafka://localhost:9092/orders/2@7879 --group billing --apply")]
pub struct Args {
    /// The record: kafka://HOST:PORT/TOPIC/PARTITION@OFFSET, or @PROFILE/TOPIC/PARTITION@OFFSET
    position: String,

    /// The consumer group; this must be the next record that it reads
    #[arg(long, value_name = "NAME")]
    group: String,

    /// Commit the offset after the record
    #[arg(long)]
    apply: bool,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let address = Address::parse(&args.position);
    let address = address.context("a record's address starts with kafka:// or @PROFILE")??;
    let mut skip =
        Skip::plan(&address, &args.group, &args.client.load()?, Arc::new(Stderr::new(false)))?;
    if args.apply && matches!(skip.obstacles.first(), Some(SkipObstacle::ReadOnly(_))) {
        return Err(skip.obstacles.swap_remove(0).into());
    }
    let is_possible = !skip.is_past() && skip.obstacles.is_empty();
    let is_applied = args.apply && is_possible;
    if is_applied {
        skip.apply()?;
    }
    let Skip { group, partition, offset, committed, obstacles, .. } = &skip;
    let next = offset + 1;
    let told = match args.report {
        Report::Json => json::print(&json!({
            "group": group,
            "topic": &*partition.topic,
            "partition": partition.number,
            "offset": offset,
            "committed": committed,
            "to": (!skip.is_past()).then_some(next),
            "applied": is_applied,
            "errors": obstacles.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })),
        Report::Text => {
            let from = committed.map_or("no commit".to_owned(), |it| format!("offset {it}"));
            let change = format!("{group} past {partition}@{offset}: from {from} to offset {next}");
            match (skip.is_past(), is_possible, is_applied) {
                (true, ..) => format!("{group} is already past {partition}@{offset}, at {from}"),
                (_, false, _) => format!("Cannot move {change}"),
                (_, _, false) => format!("Would move {change}\nRun again with --apply."),
                (_, _, true) => format!("Moved {change}"),
            }
        }
    };
    print(|out| writeln!(out, "{told}"))?;
    obstacles.iter().for_each(diagnostics::error);
    Ok(Outcome::fine_if(obstacles.is_empty()))
}
