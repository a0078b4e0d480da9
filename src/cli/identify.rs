//! `wirelens identify`

use std::io::Write as _;
use std::ops::ControlFlow;

use anyhow::ensure;

use super::flags::{Outcome, Report};
use super::job::{Given, Job, JobFlags, Request, Task};
use crate::detect::{Detector, Specimen, identify};
use crate::format::json;
use crate::prefix::Part;
use crate::records::{Batch, Input, map_in_order};
use crate::render::identification;
use crate::render::report::print;
use crate::system::diagnostics;
use crate::wire::count;

/// More records than this seldom tell more, and each is read with every type that is left.
const ENOUGH_RECORDS: usize = 1_000;
const ENOUGH_BYTES: usize = 4 << 20;
const GAPS_NAMED: usize = 5;

/// Find the schema that wrote a payload whose ID is lost or unknown
#[derive(clap::Args)]
#[command(mut_arg("schema", |flag| flag.value_name("FILE|DIR").help(
    "The schemas to try: a file or a folder, also as git:REV:PATH, or with -r, a SUBJECT"
)))]
#[command(mut_arg("registry", |flag| flag.help(
    "Try every live schema of this registry [default without -s: schema.registry.url, or \
     SCHEMA_REGISTRY_URL]"
)))]
#[command(mut_arg("type_name", |flag| flag.help("Try only the types of this name")))]
#[command(mut_arg("format", |flag| flag.help("Try only this format")))]
#[command(after_help = "\
Examples:
  wirelens identify payload.bin -r http://localhost:8081
  wirelens identify --read hex dump.hex -s schemas/
  wirelens identify kafka://localhost:9092/orders --last 20 -s git:v1.4:schemas")]
pub struct Args {
    /// Read the keys or the values
    #[arg(long, default_value = "value")]
    part: Part,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    job: JobFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let request = Request { task: Task::Identify, parts: args.part.into(), ..Request::default() };
    let Job { mut input, readers, .. } = request.check(&args.job, given)?;
    let (detector, library) = readers.detector_and_library();
    for gap in library.gaps.iter().take(GAPS_NAMED) {
        diagnostics::warning(format_args!("not tried: {gap}"));
    }
    if let more @ 1.. = library.gaps.len().saturating_sub(GAPS_NAMED) {
        diagnostics::warning(format_args!("{more} more could not be tried"));
    }
    let (specimens, is_whole) = specimens(&mut input, &detector)?;
    ensure!(!specimens.is_empty(), "the input has no {} to identify", args.part.name());
    let found = identify(&detector.choices, &library.schemas, &specimens)?;
    ensure!(
        found.types > 0 || !(given.has("type") || given.has("format")),
        "no schema has {}; check --type and --format",
        detector
            .choices
            .type_name
            .as_ref()
            .map_or("that format".into(), |it| format!("a type {it:?}"))
    );
    print(|out| match args.report {
        Report::Text => identification::text(out, &found),
        Report::Json => writeln!(out, "{}", json::print(&identification::json(&found))),
    })?;
    Ok(Outcome::fine_if(is_whole && !found.candidates.is_empty()))
}

/// The first payloads, and whether the input was without damage that far.
fn specimens(input: &mut Input, detector: &Detector) -> anyhow::Result<(Vec<Specimen>, bool)> {
    let (mut specimens, mut bytes, mut is_whole) = (Vec::new(), 0, true);
    let gather = |batch: &Batch, ()| -> anyhow::Result<_> {
        for record in batch.iter() {
            let Ok(record) = record.inspect_err(|damage| diagnostics::error(damage)) else {
                is_whole = false;
                continue;
            };
            let Some(payload) = detector.payload(&record) else { continue };
            if specimens.len() == ENOUGH_RECORDS || bytes >= ENOUGH_BYTES {
                let first = count(specimens.len(), "record");
                diagnostics::note(format_args!("read only the first {first}"));
                return Ok(ControlFlow::Break(()));
            }
            bytes += payload.len();
            specimens.push(Specimen { meta: record.meta.clone(), payload: payload.to_vec() });
        }
        Ok(ControlFlow::Continue(()))
    };
    map_in_order(input, |_| (), gather)?;
    Ok((specimens, is_whole))
}
