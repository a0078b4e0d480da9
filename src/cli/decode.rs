//! `wirelens decode`

use std::collections::BTreeSet;
use std::io::Write as _;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::flags::{Outcome, Report};
use super::job::{ConsumerFlags, Given, Job, JobFlags, KeyFlags, Parts, Request, Writes};
use crate::decode::{Connector, Decoded, ReplicaIdentity, VersionSource, View};
use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::format::{Style, json};
use crate::records::map_in_order;
use crate::render::{changes, palette};
use crate::system::diagnostics;
use crate::wire::count;

/// Turn payloads into JSON Lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens decode events.avro
  wirelens decode -s shop.proto -t Order --read delimited orders.bin
  wirelens decode -r http://localhost:8081 kafka://localhost:9092/orders --meta
  wirelens decode -r http://localhost:8081 kafka://localhost:9092/db.public.users --changes")]
pub struct Args {
    /// Which JSON to write
    #[arg(long, value_name = "STYLE", default_value = "plain")]
    json: Style,

    /// Wrap each value with its position, headers, key and schema ID
    #[arg(long)]
    meta: bool,

    /// Show Debezium events as their operation, table, key and the columns that changed
    #[arg(long, conflicts_with_all = ["meta", "json"])]
    changes: bool,

    /// How to print --changes
    #[arg(long, default_value = "text", requires = "changes")]
    report: Report,

    /// The connector's unavailable.value.placeholder
    #[arg(long, value_name = "TEXT", default_value = DEFAULT_PLACEHOLDER, requires = "changes")]
    placeholder: String,

    /// The PostgreSQL table's REPLICA IDENTITY, which its events do not always show
    #[arg(long, value_name = "IDENTITY", ignore_case = true, requires = "changes")]
    replica_identity: Option<ReplicaIdentity>,

    /// Where a record's version is: a JSON pointer such as /version, or header:NAME
    #[arg(long, value_name = "WHERE", requires = "select_version")]
    version_from: Option<VersionSource>,

    /// Keep only the records of these versions
    #[arg(long, value_name = "VERSION", value_delimiter = ',', requires = "version_from")]
    select_version: Vec<String>,

    /// A file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    consumer: ConsumerFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let view = match (args.changes, args.meta) {
        (true, _) => View::Changes(Connector {
            placeholder: args.placeholder,
            replica_identity: args.replica_identity,
        }),
        (_, true) => View::Meta,
        _ => View::Values,
    };
    let request = Request {
        parts: if view == View::Values { Parts::Value } else { Parts::Both },
        keys: args.keys,
        consumer: args.consumer,
        writes: Writes::Json(args.output.as_deref()),
        ..Request::default()
    };
    let Job { mut input, readers, outputs } = request.check(&args.job, given)?;
    let versions = args.version_from.map(|source| (source, args.select_version));
    let decoder = readers.decoder(args.json, view, versions);
    let mut out = outputs.text()?;
    let is_coloured = outputs.is_stdout() && palette::is_shown();
    let (mut bad, mut unselected, mut doubts) = (0, 0, BTreeSet::new());
    let deliver = |_: &_, decoded: Decoded| -> anyhow::Result<_> {
        out.write_all(&decoded.json)?;
        for change in &decoded.changes {
            match args.report {
                Report::Text => out.write_all(changes::text(change, is_coloured).as_bytes())?,
                Report::Json => writeln!(out, "{}", json::print(&changes::json(change)))?,
            }
        }
        out.flush()?;
        let unsaid = decoded.doubts.iter().filter(|(name, _)| doubts.insert(*name));
        unsaid.for_each(|(_, warning)| diagnostics::warning(warning));
        decoded.problems.iter().for_each(diagnostics::error);
        bad += decoded.problems.len();
        unselected += decoded.unselected;
        decoded.error.map_or(Ok(ControlFlow::Continue(())), |error| Err(error.into()))
    };
    map_in_order(&mut input, |batch| decoder.decode(batch), deliver)?;
    out.finish()?;
    if unselected > 0 {
        diagnostics::note(format_args!(
            "left out {} of another version, or none",
            count(unselected, "record")
        ));
    }
    if bad > 1 {
        diagnostics::note(format_args!(
            "{bad} records could not be read; `wirelens scan` groups them by cause"
        ));
    }
    Ok(Outcome::fine_if(bad == 0))
}
