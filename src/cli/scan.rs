//! `wirelens scan`

use std::io::Write as _;
use std::ops::ControlFlow;

use super::flags::{BytesFlag, Outcome, Report};
use super::job::{
    ConsumerFlags, FilterFlags, Given, Job, JobFlags, KeyFlags, Parts, Request, Task,
};
use crate::decode::{Census, Counter, Expression, Grouping, Listing, Telling, VersionSource};
use crate::detect::RunError;
use crate::format::{Style, json};
use crate::prefix::Part;
use crate::render::census::{self, Findings};
use crate::render::report::print;

/// Count what a dump or a topic holds, and find its bad records
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens scan --read segment 00000000000000000000.log --list
  wirelens scan -r http://localhost:8081 kafka://localhost:9092/orders --by .value.status
  wirelens scan -r http://localhost:8081 kafka://localhost:9092/orders --reader-schema next.avsc
  wirelens scan @prod/orders --at-group billing --reader-schema orders-value@1")]
pub struct Args {
    /// Read the keys or the values; the schema flags then describe those
    #[arg(long, default_value = "value")]
    part: Part,

    /// Count records by this jq expression, such as .value.status. It sees the JSON of `decode
    /// --meta`
    #[arg(long, value_name = "JQ", conflicts_with = "version_from")]
    by: Option<String>,

    /// List every bad record, not only the first of each partition
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    spelling: BytesFlag,

    /// Count by version: a JSON pointer such as /version, or header:NAME
    #[arg(long, value_name = "WHERE")]
    version_from: Option<VersionSource>,

    /// Exit 1 unless every record has one of these versions
    #[arg(long, value_name = "VERSION", value_delimiter = ',', requires = "version_from")]
    expect_version: Vec<String>,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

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
    let by = args.by.map(|text| Expression::new("--by", &text)).transpose()?;
    let expected_versions = args.version_from.is_some().then_some(&args.expect_version[..]);
    let grouping = by.map(Grouping::By).or(args.version_from.map(Grouping::Version));
    let request = Request {
        task: Task::Count,
        parts: if given.has("part") { args.part.into() } else { Parts::Both },
        keys: args.keys,
        consumer: args.consumer,
        criteria: args.filter.criteria()?,
        max: args.filter.max,
        ..Request::default()
    };
    let Job { mut input, readers, selector, .. } = request.check(&args.job, given)?;
    let listing = if args.list { Listing::All } else { Listing::FirstOfEachPartition };
    let counter = Counter { decoder: readers.decoder(Style::Plain), grouping, listing };
    let mut census = Census::new(listing);
    let add = |_: &_, part: Result<Census, RunError>| -> anyhow::Result<_> {
        census.extend(part?);
        Ok(ControlFlow::Continue(()))
    };
    let is_selective = !selector.is_idle();
    let search = selector.telling(Telling::ByCommand).map_in_order(
        &mut input,
        |it| counter.count(it),
        add,
    )?;
    counter.decoder.values.check_given_schema()?;
    census.finish();
    if let Some(Grouping::By(expression)) = &counter.grouping {
        let has_values = census.by.keys().any(|json| **json != *b"null");
        expression.check_paths(has_values || !census.bad.all().is_empty())?;
    }
    let (lags, next_step) = (input.lags(), next_step(given));
    let findings =
        Findings { expected_versions, lags, is_selective, next_step, ..Findings::of(&census) };
    print(|out| match args.report {
        Report::Text => census::text(out, &findings),
        Report::Json => writeln!(out, "{}", json::print(&census::json(&findings))),
    })?;
    Ok(Outcome::fine_if(findings.are_fine() && search.is_whole()))
}

fn next_step(given: &Given) -> Option<&'static str> {
    if !given.has("reader-schema") {
        return Some(
            "A valid record may still stop a consumer: pass its schema with --reader-schema.",
        );
    }
    let further = "A consumer may fail after its committed offset: --from-group reads to the end.";
    given.has("at-group").then_some(further)
}
