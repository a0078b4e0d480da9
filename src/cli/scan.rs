//! `wirelens scan`

use std::io::Write as _;
use std::ops::ControlFlow;

use super::flags::{Outcome, Report};
use super::job::{ConsumerFlags, Given, Job, JobFlags, Request, Task};
use crate::decode::{Census, VersionSource, View};
use crate::detect::RunError;
use crate::format::{Style, json};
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
    job: JobFlags,

    #[command(flatten)]
    consumer: ConsumerFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let (task, parts) = (Task::Count, args.part.into());
    let request = Request { task, parts, consumer: args.consumer, ..Request::default() };
    let Job { mut input, readers, .. } = request.check(&args.job, given)?;
    let versions = args.version_from.map(|source| (source, Vec::new()));
    let decoder = readers.decoder(Style::Plain, View::Values, versions);
    let mut whole = Census::default();
    let add = |_: &_, part: Result<Census, RunError>| -> anyhow::Result<_> {
        whole.extend(part?);
        Ok(ControlFlow::Continue(()))
    };
    map_in_order(&mut input, |batch| Census::of(&decoder, batch), add)?;
    print(|out| match args.report {
        Report::Text => census::text(out, &whole, &args.expect_version),
        Report::Json => {
            writeln!(out, "{}", json::print(&census::json(&whole, &args.expect_version)))
        }
    })?;
    Ok(Outcome::fine_if(!whole.groups.keys().any(|group| group.is_finding(&args.expect_version))))
}
