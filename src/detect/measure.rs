//! Where a value ends, in an input that has nothing between its values.

use std::sync::Arc;

use super::choices::PrefixChoice;
use super::contest::check;
use super::detector::Detector;
use super::lengths::{self, Lengths};
use super::query::Query;
use super::reading::Reading;
use crate::format::{DraftId, Drafts, Format, Plan, Schema, Sequence};
use crate::prefix::Prefix;
use crate::records::{Measure, Measured, Meta};
use crate::wire::{Cursor, Fault, FaultKind, Limit, Span};

/// A prefixed value that lacks more than this is likelier a bare one, misread.
const LONGEST_WAIT: u64 = 16 << 20;

fn is_worth_a_wait(fault: &Fault, bytes: &[u8]) -> bool {
    matches!(fault.kind(), FaultKind::Truncated { missing: missing @ ..=LONGEST_WAIT }
        if Limit::RecordSize.check(bytes.len() as u64 + missing.max(1)).is_ok())
}

impl Detector {
    /// Finds where a value ends, for `--read concat`; `None` if the choices do not tell.
    pub fn measure(&self) -> Option<Measure> {
        let format = self.choices.format;
        let schema = self.choices.schema.as_ref();
        let ends_itself =
            schema.map_or(format.is_some_and(Format::ends_itself), Schema::ends_itself);
        let ruler =
            Ruler { detector: self.clone(), has_encoding: false, sequence: Sequence::Unknown };
        let measure: Measure = Arc::new(move || {
            let mut ruler = ruler.clone();
            Box::new(move |ahead, drafts| {
                if ahead.offset == 0 {
                    ruler.refuse_lengths(ahead.bytes, ahead.is_all)?;
                }
                ruler.next(ahead.bytes, ahead.is_all, drafts)
            })
        });
        ends_itself.then_some(measure)
    }
}

/// Measures the values of one input. One writer made them all, so the first tell of the others.
#[derive(Clone)]
struct Ruler {
    detector: Detector,
    has_encoding: bool,
    sequence: Sequence,
}

impl Ruler {
    #[inline]
    fn next(&mut self, bytes: &[u8], is_all: bool, drafts: Option<&mut Drafts>) -> Measured {
        let (length, draft) = self.extent(bytes, is_all, drafts)?;
        let value = &bytes[..length];
        if self.sequence == Sequence::Unknown {
            self.sequence = Sequence::opened_by(value);
        }
        self.has_encoding = self.has_encoding || self.settle_encoding(value);
        Ok((length, draft))
    }

    /// The first value that shows its encoding decides. Read in another, a later one could run into
    /// the next. Returns whether `value` does show it.
    fn settle_encoding(&mut self, value: &[u8]) -> bool {
        let detector = &mut self.detector;
        let Some(schema) = &detector.choices.schema else { return true };
        if Plan::of(schema).is_ok_and(|plan| plan.variants(schema, value).is_none()) {
            return true;
        }
        // An empty struct is the same byte in each.
        let verdict =
            detector.query(Meta::NONE, value).judge(check).ok().filter(|_| value.len() > 1);
        let format = verdict.and_then(|verdict| verdict.reading.plan.ok()?.format());
        let Some(Ok(settled)) = format.map(|it| schema.clone().with_format(it)) else {
            return false;
        };
        detector.choices.schema = Some(settled);
        true
    }

    /// Nothing shows where a value ends but reading it, so a prefix counts only if it was chosen.
    fn extent(&self, bytes: &[u8], is_all: bool, drafts: Option<&mut Drafts>) -> Measured {
        match self.detector.choices.prefix {
            PrefixChoice::Auto => self.refuse_prefixed(bytes, is_all)?,
            PrefixChoice::None => {}
            only @ PrefixChoice::Only(_) => return Ok((self.behind(only, bytes, is_all)?, None)),
        }
        match drafts.and_then(|drafts| self.draft(bytes, drafts)) {
            Some((length, draft)) => Ok((length, Some(draft))),
            None => Ok((self.behind(PrefixChoice::None, bytes, is_all)?, None)),
        }
    }

    /// An input whose first values read behind lengths is taken for bare values only if those fit
    /// the schema, and the others do not. Framed RPC messages are read either way.
    #[cold]
    fn refuse_lengths(&self, bytes: &[u8], is_all: bool) -> Result<(), Fault> {
        if Sequence::opened_by(bytes) == Sequence::Messages {
            return Ok(());
        }
        let found = match Lengths::find(&self.detector, bytes, is_all) {
            Ok(Some(found)) => found,
            Err(cut) if is_worth_a_wait(&cut, bytes) => return Err(cut),
            Ok(None) | Err(_) => return Ok(()),
        };
        match found.are_clean || !self.clone().reads_cleanly(bytes, found.end, is_all)? {
            true => Err(found.refusal()),
            false => Ok(()),
        }
    }

    /// Whether the bare values up to `end` are as the schema's own writer would write them.
    fn reads_cleanly(mut self, bytes: &[u8], end: usize, is_all: bool) -> Result<bool, Fault> {
        let mut start = 0;
        while start < end {
            match self.next(&bytes[start..], is_all, None) {
                Ok((length @ 1.., _))
                    if lengths::is_clean(&self.detector, &bytes[start..][..length]) =>
                {
                    start += length;
                }
                Err(cut) if !is_all && is_worth_a_wait(&cut, bytes) => return Err(cut),
                Ok(_) | Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    /// A value that reads with a prefix, up to the next such prefix, is never taken for bare.
    /// Only an input's first value may wait for the bytes that tell, or live input would stall.
    #[inline]
    fn refuse_prefixed(&self, bytes: &[u8], is_all: bool) -> Result<(), Fault> {
        let may_wait = self.sequence == Sequence::Unknown && !is_all;
        for kind in
            Prefix::in_payload(bytes, None).filter(Prefix::is_convincing).map(|it| it.kind())
        {
            let end = match self.behind(PrefixChoice::Only(kind), bytes, is_all) {
                Ok(end) => end,
                Err(fault) if may_wait && is_worth_a_wait(&fault, bytes) => return Err(fault),
                Err(_) => continue,
            };
            let rest = &bytes[end..];
            // Where a read ends says nothing while the bare value lacks bytes.
            if let ([], false) = (rest, is_all)
                && let Err(cut) = self.behind(PrefixChoice::None, bytes, is_all)
                && is_worth_a_wait(&cut, bytes)
            {
                return Err(cut);
            }
            if rest.is_empty() || Prefix::in_payload(rest, Some(kind)).any(|it| it.is_convincing())
            {
                let why = format_args!(
                    "this value may have a schema-ID prefix; pass --prefix {} if it has, \
                     or --prefix none",
                    kind.name()
                );
                return Err(Fault::invalid(Span::at(0), why));
            }
        }
        Ok(())
    }

    fn behind(&self, prefix: PrefixChoice, bytes: &[u8], is_all: bool) -> Result<usize, Fault> {
        let mut length = 0;
        let skim = |reading: &Reading<'_>| {
            let mut body = reading.body();
            let Ok(plan) = reading.plan else { return check(reading) };
            self.sequence.pass(plan, &mut body, is_all).map(|()| length = body.offset())
        };
        match (Query { prefix, ..self.detector.query(Meta::NONE, bytes) }).first_value(skim) {
            Ok(fault) => fault.map_or(Ok(length), Err),
            Err(error) => Err(Fault::invalid(Span::at(0), error)),
        }
    }

    /// The length and the JSON of the bare value that `bytes` start with, if the likeliest reading
    /// takes it.
    #[inline]
    fn draft(&self, bytes: &[u8], drafts: &mut Drafts) -> Option<(usize, DraftId)> {
        let schema = self.detector.choices.schema.as_ref()?;
        let (plan, mut cursor) = (Plan::of(schema).ok()?, Cursor::new(bytes));
        let plan = plan.variants(schema, bytes).map_or(plan, |variants| variants.plans[0]);
        let draft =
            drafts.make(plan.format()?, bytes, |sink| plan.read_leading(&mut cursor, sink))?;
        Some((cursor.offset(), draft))
    }
}
