//! `wirelens annotate`

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use anyhow::bail;

use super::flags::{Outcome, Report};
use super::job::{ConsumerFlags, FilterFlags, Given, Job, JobFlags, KeyFlags, Parts, Request};
use crate::decode::{AroundFault, Decoder, Focus, Heading, Selector};
use crate::detect::Detector;
use crate::format::Style;
use crate::prefix::Part;
use crate::records::{Batch, Input};
use crate::render::annotation::{JsonView, TextOptions, TextView, View};
use crate::system::{diagnostics, stdout};
use crate::wire::{PathPattern, Trace, count};

/// Show what every byte of a payload means, and why a broken one is broken
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens annotate --hex 0a075269636172646f100e          # Protobuf, Thrift and JSON need no schema
  wirelens annotate -s person.avsc payload.bin --bits
  wirelens annotate -r http://localhost:8081 --read kcat dump.json --record 17
  wirelens annotate -s trace.proto -t TracesData big.bin --path 'resource_spans[0]' --depth 2")]
pub struct Args {
    /// Only this record of the input, counting from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    record: Option<u64>,

    /// Read the keys or the values; the schema flags then describe those
    #[arg(long, default_value = "value")]
    part: Part,

    /// Show the bits of varints and tags, one per row
    #[arg(long)]
    bits: bool,

    /// Show everything, also long values and all of a large broken payload
    #[arg(long)]
    full: bool,

    /// Show only this part, such as items[0] or items[].sku, and fold the rest
    #[arg(long, value_name = "PATH")]
    path: Option<PathPattern>,

    /// Show only N levels of nesting, counted from --path if that is given
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Show only the bytes around the fault [default in the text report of a large payload]
    #[arg(long, conflicts_with_all = ["path", "depth"])]
    around_fault: bool,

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

/// A view, with the part of each payload that it is to show.
struct Screen {
    view: Box<dyn View>,
    focus: Focus,
    /// Whether a payload has had the focus's path, if there has been a payload.
    has_path: Option<bool>,
}

impl Screen {
    fn new(args: &Args, given: &Given) -> Self {
        let is_text = args.report == Report::Text;
        let out: Box<dyn Write> = if is_text && !given.has("follow") {
            stdout::paged()
        } else {
            Box::new(stdout::styled())
        };
        let (out, options) =
            (BufWriter::new(out), TextOptions { bits: args.bits, unfolded: args.full });
        let view: Box<dyn View> = if is_text {
            Box::new(TextView::new(out, options))
        } else {
            Box::new(JsonView::new(out))
        };
        let is_chosen = args.full || args.path.is_some() || args.depth.is_some();
        let around_fault = match args.around_fault {
            true => AroundFault::Always,
            false if is_text && !is_chosen => AroundFault::IfLarge,
            false => AroundFault::Never,
        };
        let focus = Focus { path: args.path.clone(), depth: args.depth, around_fault };
        Self { view, focus, has_path: None }
    }

    fn fold(&mut self, trace: &mut Trace) {
        // The path may lie behind a fault.
        *self.has_path.get_or_insert(false) |=
            self.focus.fold(trace) || trace.first_fault().is_some();
    }
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let mut screen = Screen::new(&args, given);
    let parts = if given.has("part") { args.part.into() } else { Parts::Both };
    let request = Request {
        parts,
        keys: args.keys,
        consumer: args.consumer,
        criteria: args.filter.criteria()?,
        max: args.filter.max,
        ..Request::default()
    };
    let Job { mut input, readers, selector, .. } = request.check(&args.job, given)?;
    let decoder = readers.decoder(Style::Plain);
    let wants_records = args.part == Part::Key
        || !selector.is_idle()
        || ["record", "unwrap", "reader-schema", "path"].iter().any(|flag| given.has(flag));
    let outcome = match Heading::of_framing(input.form()).filter(|_| !wants_records) {
        Some(heading) => frames(&mut input, &decoder.values, &heading, &mut screen),
        None => records(&mut input, &selector, &decoder, args.record, &mut screen),
    }?;
    decoder.values.check_given_schema()?;
    if let Some(path) = args.path.filter(|_| screen.has_path == Some(false)) {
        bail!("--path {path} matches nothing in any record; --depth 1 shows the first level");
    }
    Ok(outcome)
}

/// One report an input, which covers its framing too.
fn frames(
    input: &mut Input,
    detector: &Detector,
    heading: &Heading,
    screen: &mut Screen,
) -> anyhow::Result<Outcome> {
    let (mut is_sound, mut is_open) = (true, false);
    while !stdout::is_closed()
        && let Some(mut frame) = detector.next_frame(input)?
    {
        if frame.offset == 0 {
            if std::mem::replace(&mut is_open, true) {
                screen.view.close(&[])?;
            }
            screen.view.open(heading, Some(&frame.input))?;
        }
        screen.fold(&mut frame.trace);
        screen.view.part(frame.offset, &frame.trace)?;
        is_sound &= frame.trace.first_fault().is_none();
    }
    if is_open {
        screen.view.close(&[])?
    } else {
        diagnostics::note("the input is empty")
    }
    Ok(Outcome::fine_if(is_sound))
}

fn records(
    input: &mut Input,
    selector: &Selector,
    decoder: &Decoder,
    only: Option<u64>,
    screen: &mut Screen,
) -> anyhow::Result<Outcome> {
    let (mut is_sound, mut is_found, mut last) = (true, false, 0);
    // Damage that was passed over, and may have held the wanted record.
    let mut suspect = None;
    let show = |batch: &Batch, ()| -> anyhow::Result<_> {
        let detector = &*decoder.values.prepare(batch);
        for record in batch.iter() {
            last = record.map_or_else(|damage| damage.place().number, |record| record.place.number);
            if only.is_some_and(|only| only < last) {
                return Ok(ControlFlow::Break(()));
            }
            suspect = None;
            let is_wanted = only.is_none_or(|only| only == last);
            match record {
                Ok(record) if is_wanted => {
                    let mut annotation = decoder.annotate(detector, &record)?;
                    screen.fold(&mut annotation.trace);
                    let is_alone =
                        last == 1 && batch.iter().len() == 1 && record.meta.offset.is_none();
                    screen.view.whole(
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
    let search = selector.map_in_order(input, |_| (), show)?;
    match only.filter(|_| !is_found) {
        Some(only) if suspect.is_some() || !is_sound => {
            suspect.iter().for_each(diagnostics::error);
            diagnostics::note(format_args!(
                "if there is a record {only}, it is in the damaged part"
            ));
            return Ok(Outcome::Finding);
        }
        Some(only) => bail!("there is no record {only}: the input has {}", count(last, "record")),
        None if last == 0 && selector.is_idle() => diagnostics::note("the input has no records"),
        None => {}
    }
    Ok(Outcome::fine_if(is_sound && search.is_whole()))
}
