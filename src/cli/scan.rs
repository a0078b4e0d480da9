//! `wirelens scan`

use std::io::Write as _;
use std::ops::ControlFlow;

use super::flags::{ClientFlags, Outcome, Report};
use super::io::InputFlags;
use super::schemas::{ConsumerFlags, KeyFlags, SchemaFlags, say_warnings};
use crate::decode::{Census, Decoder, VersionSource};
use crate::detect::RunError;
use crate::format::json;
use crate::prefix::Part;
use crate::records::map_in_order;
use crate::render::census;
use crate::render::report::print;

/// Count what a dump or a topic holds: schemas, versions, tombstones, and bad records by cause
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens scan --read segment 00000000000000000000.log
  wirelens scan -r http://localhost:8081 kafka://localhost:9092/orders --reader-schema next.avsc
  wirelens scan --read json events.jsonl --version-from /version --expect-version 1.0,1.1")]
pub struct Args {
    /// Which side of each record; the schema flags then describe that side
    #[arg(long, default_value = "value")]
    part: Part,

    /// Count by version: a JSON pointer such as /version, or header:NAME
    #[arg(long, value_name = "WHERE")]
    version_from: Option<VersionSource>,

    /// Exit 1 if a record has another version than these, or none
    #[arg(long, value_name = "VERSION", value_delimiter = ',', requires = "version_from")]
    expect_version: Vec<String>,

    /// How to print the census
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    input: InputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    consumer: ConsumerFlags,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let properties = args.client.load()?;
    let mut decoder = Decoder {
        versions: args.version_from.map(|source| (source, Vec::new())),
        ..args.schemas.decoder(args.part, &KeyFlags::default(), &args.consumer, &properties)?
    };
    // Where a registry is in use, a value without an ID is what its consumers fail on.
    decoder.values.choices.expects_ids = args.part == Part::Value;
    let mut input = args.input.open_with_progress(&properties, decoder.values.measure())?;
    decoder.values.expect(input.form())?;
    if decoder.consumer.is_some() {
        decoder.values.require_schema(input.form())?;
    }
    let mut whole = Census::default();
    let add = |_: &_, part: Result<Census, RunError>| -> anyhow::Result<_> {
        whole.extend(part?);
        Ok(ControlFlow::Continue(()))
    };
    map_in_order(&mut input, |batch| Census::of(&decoder, batch), add)?;
    say_warnings([&decoder.values]);
    print(|out| match args.report {
        Report::Text => census::text(out, &whole, &args.expect_version),
        Report::Json => {
            writeln!(out, "{}", json::print(&census::json(&whole, &args.expect_version)))
        }
    })?;
    Ok(Outcome::fine_if(!whole.groups.keys().any(|group| group.is_finding(&args.expect_version))))
}
