//! `wirelens annotate`

use std::io::BufWriter;
use std::ops::ControlFlow;

use anyhow::bail;

use super::flags::{Outcome, Report};
use super::job::{Given, Job, JobFlags, Request};
use crate::decode::Heading;
use crate::detect::Detector;
use crate::prefix::Part;
use crate::records::{Batch, Input, map_in_order};
use crate::render::annotation::{JsonView, TextOptions, TextView, View};
use crate::system::{diagnostics, stdout};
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
    job: JobFlags,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let request = Request { parts: args.part.into(), ..Request::default() };
    let Job { mut input, readers, .. } = request.check(&args.job, given)?;
    let (detector, out) = (readers.detector(), BufWriter::new(stdout::styled()));
    let mut view: Box<dyn View> = match args.report {
        Report::Text => {
            Box::new(TextView::new(out, TextOptions { bits: args.bits, unfolded: args.full }))
        }
        Report::Json => Box::new(JsonView::new(out)),
    };
    match Heading::of_framing(input.form()) {
        Some(heading)
            if args.record.is_none() && !given.has("unwrap") && args.part == Part::Value =>
        {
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
    while !stdout::is_closed()
        && let Some(frame) = detector.next_frame(input)?
    {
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
    let (mut is_sound, mut is_found, mut last) = (true, false, 0);
    // Damage that was passed over, and may have held the wanted record.
    let mut suspect = None;
    let show = |batch: &Batch, ()| -> anyhow::Result<_> {
        let detector = &*detector.prepare(batch);
        for record in batch.iter() {
            last = record.map_or_else(|damage| damage.place().number, |record| record.place.number);
            if only.is_some_and(|only| only < last) {
                return Ok(ControlFlow::Break(()));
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
                    is_sound &= annotation.trace.first_fault().is_none();
                }
                Err(damage) if is_wanted || damage.hides_rest => {
                    diagnostics::error(damage);
                    is_sound = false;
                }
                Err(damage) => suspect = Some(damage.to_string()),
                Ok(_) => {}
            }
            is_found = only == Some(last);
            if is_found {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    map_in_order(input, |_| (), show)?;
    match only.filter(|_| !is_found) {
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
