//! `wirelens encode`

use anyhow::{Context as _, bail};

use super::flags::{ClientFlags, Outcome};
use super::io::{InputFlags, OutputFlags};
use super::schemas::SchemaFlags;
use super::target::TargetFlags;
use crate::detect::PrefixChoice;
use crate::format::{Format, Plan, Style, json};
use crate::prefix::Part;
use crate::records::{Form, Record};
use crate::rewrite::{Draft, Encoder, GuardedOutput, NullMeans};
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

    /// What a null stands for where the type itself can be null
    #[arg(long, value_name = "MEANING")]
    null: Option<NullMeans>,

    #[command(flatten)]
    target: TargetFlags,

    #[command(flatten)]
    input: InputFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let properties = args.client.load()?;
    let mut choices = args.schemas.choices(Part::Value, &properties)?;
    let target = args.target.resolve(choices.prefix.kind(), &args.schemas, &mut choices)?;
    if target.is_some() && choices.prefix == PrefixChoice::None {
        bail!("--id asks for a prefix, and --prefix none for none; leave one of them out");
    }
    let plan = match &choices.schema {
        None if choices.format == Some(Format::Json) => Plan::Json(None),
        schema => Plan::for_writing(
            schema.as_ref().context("encoding takes a schema: pass -s, or -r with --id")?,
        )?,
    };
    let encoder = Encoder { plan, style: args.json, null: args.null, target };
    let mut input = args.input.or_form(Form::Json).open(&properties, None)?;
    let form = if input.form() == Form::Json { Form::Raw } else { input.form().default_output() };
    let output = args.output.create(form, &properties, choices.container_schema())?;
    if output.form() == Form::Container && target.is_some() {
        bail!("a container holds its schema, and its records have no prefix; leave out --id");
    }
    if output.form() == Form::Concat && plan.format() == Some(Format::Protobuf) {
        bail!("Protobuf messages back to back read as one; use --write delimited or len32");
    }
    let mut outlet = GuardedOutput::new(output, diagnostics::warning);
    let mut draft = Draft::default();
    while let Some(batch) = input.next_batch()? {
        for record in batch.iter() {
            let encoded = match record {
                Ok(record) => encode(&encoder, record, &mut draft)?,
                Err(damage) => Err(damage.to_string()),
            };
            match encoded {
                Ok(record) => outlet.write(&record)?,
                Err(why) => {
                    outlet.output.abandon()?;
                    diagnostics::error(why);
                    return Ok(Outcome::Finding);
                }
            }
        }
        outlet.output.flush()?;
    }
    outlet.output.finish()?;
    Ok(Outcome::Fine)
}

fn encode<'d>(
    encoder: &Encoder<'_>,
    record: Record<'d>,
    draft: &'d mut Draft,
) -> anyhow::Result<Result<Record<'d>, String>> {
    Ok(match record.value.map(json::parse) {
        None => Ok(record),
        Some(Err(fault)) => Err(format!("{}: not JSON: {fault}", record.place)),
        Some(Ok(value)) => encoder
            .encode(&record, &value, draft)?
            .map_err(|misfit| format!("{}: {misfit}", record.place)),
    })
}
