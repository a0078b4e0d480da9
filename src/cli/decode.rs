//! `wirelens decode`

use std::io::Write as _;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::bail;

use super::flags::{ClientFlags, Outcome, Report};
use super::io::{InputFlags, address};
use super::schemas::{ConsumerFlags, KeyFlags, SchemaFlags, say_warnings};
use crate::decode::{Decoded, Decoder, VersionSource, View};
use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::format::{Style, json};
use crate::prefix::Part;
use crate::records::{ByteOutput, map_in_order};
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
    input: InputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    consumer: ConsumerFlags,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let properties = args.client.load()?;
    let mut decoder = Decoder {
        style: args.json,
        view: match (args.changes, args.meta) {
            (true, _) => View::Changes { placeholder: args.placeholder },
            (_, true) => View::Meta,
            _ => View::Values,
        },
        versions: args.version_from.map(|source| (source, args.select_version)),
        ..args.schemas.decoder(Part::Value, &args.keys, &args.consumer, &properties)?
    };
    if args.output.as_deref().is_some_and(|output| args.input.has_file(output)) {
        bail!("-o names an input, whose bad records would be lost with it; name another file");
    }
    if args.output.as_deref().and_then(address).is_some() {
        bail!(
            "decode writes to a file; for a topic, pipe it to `wirelens encode -f json -o kafka://…`"
        );
    }
    let mut input = args.input.open(&properties, decoder.values.measure())?;
    decoder.values.expect(input.form())?;
    decoder.values.require_schema(input.form())?;
    let mut out = ByteOutput::create(args.output.as_deref())?;
    let is_coloured = args.output.is_none() && palette::is_shown();
    let (mut bad, mut unselected) = (0, 0);
    let deliver = |_: &_, decoded: Decoded| -> anyhow::Result<_> {
        out.write_all(&decoded.json)?;
        for change in &decoded.changes {
            match args.report {
                Report::Text => out.write_all(changes::text(change, is_coloured).as_bytes())?,
                Report::Json => writeln!(out, "{}", json::print(&changes::json(change)))?,
            }
        }
        out.flush()?;
        say_warnings([&decoder.values, &decoder.keys]);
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
