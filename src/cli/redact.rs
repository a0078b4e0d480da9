//! `wirelens redact`

use std::collections::HashSet;
use std::io::Write as _;
use std::ops::ControlFlow;

use anyhow::bail;

use super::flags::Outcome;
use super::job::{
    FilterFlags, Given, Job, JobFlags, KeyFlags, OutputFlags, Parts, Request, Writes,
};
use crate::decode::{Selector, Telling};
use crate::records::{Batch, BrokenInput, ByteOutput, Form, Input, Record};
use crate::rewrite::{GuardedOutput, Keep, KeepList, Redactor};
use crate::system::diagnostics;

/// Replace every value, and keep the structure and the fault, so that a payload can be shared
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens redact -s person.avsc payload.bin -o shareable.bin
  wirelens redact -s shop.proto -t Order --read hex dump.hex --keep status --keep 'items[].count'
  wirelens redact -r http://localhost:8081 kafka://localhost:9092/orders/2@7879 > record.jsonl

Lengths, tags, union branches, the prefix and the record's position remain.")]
pub struct Args {
    /// Do not replace this: a path in the value such as items[].sku, key: or key:PATH, or
    /// header:NAME
    #[arg(long, value_name = "PATH")]
    keep: Vec<Keep>,

    /// Keep the names of headers, and of JSON members that no schema declares
    #[arg(long)]
    keep_names: bool,

    #[command(flatten)]
    filter: FilterFlags,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let writes = Writes::Records(&args.output);
    let request = Request {
        parts: Parts::Both,
        keys: args.keys,
        criteria: args.filter.criteria()?,
        max: args.filter.max,
        writes,
        ..Request::default()
    };
    let Job { mut input, readers, selector, outputs } = request.check(&args.job, given)?;
    let schema = input.container_schema_text().map(str::to_owned).or(readers.container_schema());
    let [keys, values] = readers.key_and_value();
    let keep = KeepList::new(args.keep, args.keep_names);
    let redactor = Redactor { keys: &keys, values: &values, keep: &keep };
    let mut out = match input.form() {
        Form::Json if !args.output.has_form() => Out::JsonLines(outputs.text()?),
        _ => Out::Records(outputs.records(&input, schema)?),
    };
    let outcome =
        redact_all(&mut input, &selector.telling(Telling::PlaceOnly), &redactor, &mut out)?;
    match out {
        Out::Records(out) => out.output.finish()?,
        Out::JsonLines(out) => out.finish()?,
    }
    Ok(outcome)
}

enum Out {
    Records(GuardedOutput),
    /// No form writes these, as other commands' payloads need not be JSON.
    JsonLines(ByteOutput),
}

impl Out {
    fn write(&mut self, record: &Record<'_>) -> anyhow::Result<()> {
        match self {
            Self::Records(out) => out.write(record)?,
            Self::JsonLines(out) => {
                out.write_all(&[record.value.unwrap_or_default(), b"\n"].concat())?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        match self {
            Self::Records(out) => out.output.flush()?,
            Self::JsonLines(out) => out.flush()?,
        }
        Ok(())
    }
}

fn redact_all(
    input: &mut Input,
    selector: &Selector,
    redactor: &Redactor<'_>,
    out: &mut Out,
) -> anyhow::Result<Outcome> {
    let redact = |batch: &Batch| {
        let redactor = Redactor { values: &redactor.values.prepare(batch), ..*redactor };
        batch.iter().flatten().map(|record| redactor.redact(&record)).collect::<Result<Vec<_>, _>>()
    };
    let (mut is_faithful, mut warned) = (true, HashSet::new());
    let search = selector.map_in_order(input, redact, |batch, redacted| -> anyhow::Result<_> {
        for (record, redacted) in batch.iter().flatten().zip(redacted?) {
            for setback in &redacted.setbacks {
                if setback.is_finding() {
                    is_faithful = false;
                    diagnostics::error(format_args!("{}: {setback}", record.place));
                } else if warned.insert(setback.to_string()) {
                    diagnostics::warning(format_args!("{}: {setback}", record.place));
                }
            }
            out.write(&redacted.over(&record))?;
        }
        for damage in batch.iter().filter_map(Result::err) {
            is_faithful = false;
            report(damage);
        }
        out.flush().map(ControlFlow::Continue)
    })?;
    if let Some(path) = redactor.keep.unmatched() {
        bail!("--keep {path} matches nothing in any record; `wirelens annotate` shows the paths");
    }
    Ok(Outcome::fine_if(is_faithful && search.is_whole()))
}

/// Its cause may quote it.
fn report(damage: &BrokenInput) {
    let rest = if damage.hides_rest { ", with everything after it" } else { "" };
    diagnostics::error(format_args!(
        "{}: this cannot be parsed as a record, and was left out{rest}; `wirelens scan` says what \
         is wrong",
        damage.place()
    ));
}
