//! `wirelens decode`

use std::collections::BTreeSet;
use std::io::Write as _;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::flags::{BytesFlag, Outcome, Report};
use super::job::{
    ConsumerFlags, FilterFlags, Given, Job, JobFlags, KeyFlags, Parts, Request, Writes,
};
use crate::decode::{
    Connector, Criterion, Decoded, Listing, Placeholder, Printer, ReplicaIdentity, Strays, Telling,
    VersionSource, View,
};
use crate::detect::NoPlan;
use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::format::{Style, json};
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
  wirelens decode @prod/orders --where '.value.customer.id == 1290' --max 10
  wirelens decode -r http://localhost:8081 kafka://localhost:9092/db.public.users --changes")]
pub struct Args {
    /// Which JSON to write
    #[arg(long, value_name = "STYLE", default_value = "plain")]
    json: Style,

    #[command(flatten)]
    spelling: BytesFlag,

    /// Wrap each value with its position, headers, key and schema ID
    #[arg(long)]
    meta: bool,

    /// With --meta, also print bad records, with their bytes in value_base64 and the fault in error
    #[arg(long, requires = "meta")]
    keep_bad: bool,

    /// Show Debezium events as their operation, table, key and the columns that changed
    #[arg(long, conflicts_with_all = ["meta", "json", "bytes"])]
    changes: bool,

    /// Report format of --changes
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

    /// Write to this file, which is replaced atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    filter: FilterFlags,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    consumer: ConsumerFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    args.spelling.bytes.choose();
    let mut criteria = args.filter.criteria()?;
    let versions = args.version_from.map(|source| Criterion::Version(source, args.select_version));
    criteria.extend(versions);
    let request = Request {
        parts: Parts::Both,
        style: args.json,
        keys: args.keys,
        consumer: args.consumer,
        criteria,
        max: args.filter.max,
        writes: Writes::Json(args.output.as_deref()),
        ..Request::default()
    };
    let Job { mut input, readers, selector, outputs } = request.check(&args.job, given)?;
    let decoder = readers.decoder(args.json);
    if args.json == Style::Plain && selector.is_idle() {
        input.want_drafts();
    }
    let mut out = outputs.text()?;
    let view = match (args.changes, args.meta) {
        (true, _) => {
            let (placeholder, replica_identity) =
                (Placeholder::new(&args.placeholder), args.replica_identity);
            let printer = printer(args.report, outputs.is_stdout() && palette::is_shown());
            View::Changes(Connector { placeholder, replica_identity }, printer)
        }
        (_, true) => View::Meta { keeps_bad: args.keep_bad },
        _ => View::Values,
    };
    let (mut bad, mut doubts, mut strays) = (0, BTreeSet::new(), Strays::default());
    let deliver = |_: &_, decoded: Decoded| -> anyhow::Result<_> {
        out.write_all(&decoded.lines)?;
        out.flush()?;
        let unsaid = decoded.doubts.iter().filter(|(name, _)| doubts.insert(*name));
        unsaid.for_each(|(_, warning)| diagnostics::warning(warning));
        let problems = decoded.problems.messages();
        diagnostics::errors(&problems);
        bad += problems.len();
        strays.extend(Listing::FirstOfEachPartition, decoded.strays);
        decoded.error.map_or(Ok(ControlFlow::Continue(())), |error| Err(error.into()))
    };
    let decode = |batch: &_| decoder.decode(&view, batch);
    let search = selector.telling(Telling::ByCommand).map_in_order(&mut input, decode, deliver)?;
    decoder.values.check_given_schema()?;
    out.finish()?;
    if search.left_out > 0 && given.has("select-version") && !args.filter.has_criteria() {
        diagnostics::note(format_args!(
            "left out {} with another version or no version",
            count(search.left_out, "record")
        ));
    }
    if bad > 1 {
        diagnostics::note(format_args!(
            "{bad} records could not be read; `wirelens scan` groups them by cause"
        ));
    }
    let has_strays = report_strays(strays);
    Ok(Outcome::fine_if(bad == 0 && !has_strays && search.is_whole()))
}

fn printer(report: Report, is_coloured: bool) -> Printer {
    Box::new(move |change, out| {
        // Writing to memory does not fail.
        let _ = match report {
            Report::Text => changes::text(change, is_coloured, out),
            Report::Json => writeln!(out, "{}", json::print(&changes::json(change))),
        };
    })
}

/// Returns whether there are any.
fn report_strays(strays: Strays) -> bool {
    let mut are_any = false;
    for topic in strays.into_topics().filter(|topic| topic.has_ids) {
        let (Some(tally), Some(first)) = (topic.without_id, topic.suspects.all().first()) else {
            continue;
        };
        let key = first.key.as_ref().map(|key| format!(" with key {key}")).unwrap_or_default();
        let others = match tally.count - 1 {
            0 => "It was printed anyway.".to_owned(),
            more => format!(
                "It was printed anyway, as {} like it; `wirelens scan --list` names them.",
                if more == 1 { "was 1 more".to_owned() } else { format!("were {more} more") }
            ),
        };
        let why = NoPlan::lack_of_id(true);
        diagnostics::error(format_args!("{}{key}: {why}\n{others}", first.position.text));
        are_any = true;
    }
    are_any
}
