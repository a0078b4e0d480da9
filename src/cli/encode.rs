//! `wirelens encode`

use super::flags::{BytesFlag, Outcome};
use super::job::{
    Given, Job, JobFlags, KeyFlags, NewPrefixFlags, OutputFlags, Outputs, Parts, Request, Task,
    Writes,
};
use crate::format::Style;
use crate::records::{Input, Intake};
use crate::rewrite::{Maker, NullMeans, Pass};
use crate::system::diagnostics;
use crate::wire::count;

/// Turn JSON into payloads, or the rows of `decode --meta` into records
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens encode -s person.avsc person.json --write hex
  wirelens encode -r http://localhost:8081 --id 42 people.jsonl -o kafka://localhost:9092/people
  wirelens decode people.avro | wirelens encode -s person.proto --write delimited -o people.bin
  wirelens encode --meta repaired.jsonl -o @prod/orders --dry-run")]
#[command(mut_arg("read", |read| read.help("Input format [default: json]")))]
#[command(mut_arg("key_schema", |it| it.requires("meta")), mut_arg("key_type", |it| it.requires("meta")))]
pub struct Args {
    /// Which JSON to read
    #[arg(long, value_name = "STYLE", default_value = "plain")]
    json: Style,

    #[command(flatten)]
    spelling: BytesFlag,

    /// What a JSON null means if the schema's type can be null
    #[arg(long, value_name = "MEANING")]
    null: Option<NullMeans>,

    /// Take the rows of `decode --meta`, and write their keys, headers, schema IDs and tombstones
    #[arg(long, conflicts_with = "null")]
    meta: bool,

    /// Write each row to its own partition, and not to the one that the topic has for its key
    #[arg(long, requires = "meta")]
    keep_partitions: bool,

    /// Write each row where Java's producer puts its key, wherever the topic's other keys lie
    #[arg(long, requires = "meta", conflicts_with = "keep_partitions")]
    repartition: bool,

    /// Check everything, and write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    new_prefix: NewPrefixFlags,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    args.spelling.bytes.choose();
    let request = Request {
        task: Task::Encode,
        parts: if args.meta { Parts::Both } else { Parts::Value },
        keys: args.keys,
        new_prefix: Some((&args.new_prefix, None)),
        writes: Writes::Records(&args.output),
        ..Request::default()
    };
    let Job { mut input, readers, outputs, .. } = request.check(&args.job, given)?;
    let maker = if args.meta {
        Maker::Rows(readers.restorer(args.json).into())
    } else {
        Maker::Values(readers.encoder(args.json, args.null)?)
    };
    let schema = readers.container_schema();
    let mut intake = outputs.intake()?;
    match intake.as_mut().filter(|_| args.meta && !args.keep_partitions) {
        Some(intake) if args.repartition => intake.place_as_java(),
        Some(intake) => intake.place_as_observed()?,
        None => {}
    }
    let records = match (intake, args.dry_run) {
        (Some(intake), false) => to_topic(&maker, &mut input, &intake, &outputs)?,
        (Some(intake), true) => {
            intake.permit_write().err().into_iter().for_each(diagnostics::warning);
            Pass::new(Some(&intake), None).run(&maker, &mut input)?
        }
        (None, true) => {
            let mut out = outputs.discarding(schema)?;
            Pass::new(None, Some(&mut out)).run(&maker, &mut input)?
        }
        (None, false) => {
            let mut out = outputs.records(&input, schema)?;
            let records = Pass::new(None, Some(&mut out)).run(&maker, &mut input)?;
            if records.is_some() {
                out.output.finish()?
            } else {
                out.output.abandon()?
            }
            records
        }
    };
    if let Some(records) = records.filter(|_| args.dry_run) {
        diagnostics::note(format_args!(
            "without --dry-run, this would write {}",
            count(records, "record")
        ));
    }
    Ok(Outcome::fine_if(records.is_some()))
}

/// A topic takes nothing back, so an input that can be read twice is checked first.
fn to_topic(
    maker: &Maker<'_>,
    input: &mut Input,
    intake: &Intake,
    outputs: &Outputs<'_>,
) -> anyhow::Result<Option<u64>> {
    let mut out = outputs.records(input, None)?;
    if input.can_rewind() {
        if Pass::new(Some(intake), None).run(maker, input)?.is_none() {
            diagnostics::note("nothing was written");
            return Ok(None);
        }
        input.rewind()?;
    }
    let passed = Pass::new(Some(intake), Some(&mut out)).run(maker, input);
    let (acknowledged, settled) = out.output.settle();
    if !matches!((&passed, &settled), (Ok(Some(_)), Ok(()))) {
        let least = if settled.is_ok() { "" } else { "at least " };
        let (records, were) =
            (count(acknowledged, "record"), if acknowledged == 1 { "was" } else { "were" });
        diagnostics::error(format_args!("{least}{records} {were} written before it stopped"));
    }
    Ok(passed.and_then(|records| Ok(settled.map(|()| records)?))?)
}
