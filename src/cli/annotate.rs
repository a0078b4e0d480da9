//! `wirelens annotate`

use std::io::BufWriter;

use anyhow::bail;

use super::flags::{ClientFlags, Outcome, Report};
use super::io::InputFlags;
use super::schemas::{SchemaFlags, say_warnings};
use crate::decode::Heading;
use crate::detect::Detector;
use crate::prefix::Part;
use crate::records::Input;
use crate::render::annotation::{JsonView, TextOptions, TextView, View};
use crate::system::diagnostics;
use crate::wire::count;

/// Show what every byte of a payload means, and why a broken one is broken
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens annotate --hex 0a075269636172646f100e          no schema: Protobuf, Thrift and JSON
  wirelens annotate -s person.avsc payload.bin --bits
  wirelens annotate -r http://localhost:8081 --read kcat dump.json --record 17")]
pub struct Args {
    /// Only this record of the input, counting from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    record: Option<u64>,

    /// Which side of each record; the schema flags then describe that side
    #[arg(long, default_value = "value")]
    part: Part,

    /// Give each token a row, and show the bits of varints and tags
    #[arg(long)]
    bits: bool,

    /// Do not fold long values
    #[arg(long)]
    full: bool,

    /// How to print the annotation
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    input: InputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let properties = args.client.load()?;
    let mut detector = Detector::new(args.schemas.choices(args.part, &properties)?);
    let mut input = args.input.open(&properties, detector.measure())?;
    let out = BufWriter::new(anstream::stdout().lock());
    let mut view: Box<dyn View> = match args.report {
        Report::Text => {
            Box::new(TextView::new(out, TextOptions { bits: args.bits, unfolded: args.full }))
        }
        Report::Json => Box::new(JsonView::new(out)),
    };
    detector.expect(input.form())?;
    detector.require_schema(input.form())?;
    match Heading::of_framing(input.form()) {
        Some(heading) if args.record.is_none() && args.part == Part::Value => {
            frames(&mut input, &detector, &heading, &mut *view)
        }
        _ => records(&mut input, &detector, args.record, &mut *view),
    }
}

/// One report an input, which covers its framing too.
fn frames(
    input: &mut Input,
    detector: &Detector,
    heading: &Heading,
    view: &mut dyn View,
) -> anyhow::Result<Outcome> {
    let (mut is_sound, mut is_open) = (true, false);
    while let Some(frame) = detector.next_frame(input)? {
        if frame.offset == 0 {
            if std::mem::replace(&mut is_open, true) {
                view.close(&[])?;
            }
            view.open(heading, Some(&frame.input))?;
        }
        view.part(frame.offset, &frame.trace)?;
        is_sound &= frame.trace.first_fault().is_none();
    }
    if is_open {
        view.close(&[])?
    } else {
        diagnostics::note("the input is empty")
    }
    Ok(Outcome::fine_if(is_sound))
}

fn records(
    input: &mut Input,
    detector: &Detector,
    only: Option<u64>,
    view: &mut dyn View,
) -> anyhow::Result<Outcome> {
    let (mut is_sound, mut last) = (true, 0);
    // Damage that was passed over, and may have held the wanted record.
    let mut suspect = None;
    'input: while let Some(batch) = input.next_batch()? {
        let detector = &*detector.prepare(&batch);
        for record in batch.iter() {
            last = record.map_or_else(|damage| damage.place().number, |record| record.place.number);
            if only.is_some_and(|only| only < last) {
                break 'input;
            }
            suspect = None;
            let is_wanted = only.is_none_or(|only| only == last);
            match record {
                Ok(record) if is_wanted => {
                    let annotation = detector.annotate(record.meta, detector.payload(&record))?;
                    let is_alone =
                        last == 1 && batch.iter().len() == 1 && record.meta.offset.is_none();
                    view.whole(
                        &annotation,
                        (!is_alone).then(|| record.place.to_string()).as_deref(),
                    )?;
                    say_warnings([detector]);
                    is_sound &= annotation.trace.first_fault().is_none();
                }
                Err(damage) if is_wanted || damage.hides_rest => {
                    diagnostics::error(damage);
                    is_sound = false;
                }
                Err(damage) => suspect = Some(damage.to_string()),
                Ok(_) => {}
            }
            if only == Some(last) {
                return Ok(Outcome::fine_if(is_sound));
            }
        }
    }
    match only {
        Some(only) if suspect.is_some() || !is_sound => {
            suspect.iter().for_each(diagnostics::error);
            diagnostics::note(format_args!("if there is a record {only}, it lies in that damage"));
            return Ok(Outcome::Finding);
        }
        Some(only) => bail!("there is no record {only}: the input has {}", count(last, "record")),
        None if last == 0 => diagnostics::note("the input has no records"),
        None => {}
    }
    Ok(Outcome::fine_if(is_sound))
}
