//! `wirelens encode`

use std::ops::ControlFlow;

use super::flags::{BytesFlag, Outcome};
use super::job::{Given, Job, JobFlags, NewPrefixFlags, OutputFlags, Request, Task, Writes};
use crate::format::Style;
use crate::records::{Batch, map_in_order};
use crate::rewrite::{Draft, NullMeans};
use crate::system::diagnostics;

/// Turn JSON into payloads
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens encode -s person.avsc person.json --write hex
  wirelens encode -r http://localhost:8081 --id 42 people.jsonl -o kafka://localhost:9092/people
  wirelens decode people.avro | wirelens encode -s person.proto --write delimited -o people.bin")]
#[command(mut_arg("read", |read| read.help("How the JSON values lie in the input [default: json]")))]
pub struct Args {
    /// Which JSON the input is
    #[arg(long, value_name = "STYLE", default_value = "plain")]
    json: Style,

    #[command(flatten)]
    spelling: BytesFlag,

    /// What a null stands for where the type itself can be null
    #[arg(long, value_name = "MEANING")]
    null: Option<NullMeans>,

    #[command(flatten)]
    new_prefix: NewPrefixFlags,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    args.spelling.bytes.choose();
    let request = Request {
        task: Task::Encode,
        new_prefix: Some((&args.new_prefix, None)),
        writes: Writes::Records(&args.output),
        ..Request::default()
    };
    let Job { mut input, readers, outputs, .. } = request.check(&args.job, given)?;
    let encoder = readers.encoder(args.json, args.null)?;
    let mut out = outputs.records(&input, readers.container_schema())?;
    let (mut draft, mut is_complete) = (Draft::default(), true);
    let bodies = |batch: &Batch| encoder.bodies(batch);
    map_in_order(&mut input, bodies, |batch, bodies| -> anyhow::Result<_> {
        for (record, body) in batch.iter().zip(bodies.iter()) {
            match encoder.encode(record, body, &mut draft)? {
                Ok(record) => out.write(&record)?,
                Err(unfit) => {
                    diagnostics::error(unfit);
                    is_complete = false;
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        out.output.flush()?;
        Ok(ControlFlow::Continue(()))
    })?;
    if is_complete {
        out.output.finish()?
    } else {
        out.output.abandon()?
    }
    Ok(Outcome::fine_if(is_complete))
}
