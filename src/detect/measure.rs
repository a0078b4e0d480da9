//! Where a value ends, in an input that has nothing between its values.

use std::sync::Arc;

use super::choices::PrefixChoice;
use super::contest::check;
use super::detector::Detector;
use super::query::Query;
use super::reading::Reading;
use super::verdict::Verdict;
use crate::format::{DraftId, Drafts, Format, Plan, Schema, Style};
use crate::prefix::Prefix;
use crate::records::{Measure, Measured, Meta};
use crate::wire::{Cursor, Fault, FaultKind, Limit, Skim, Span};

/// A prefixed value that lacks more than this is likelier a bare one, misread.
const LONGEST_WAIT: u64 = 16 << 20;
/// So many values in a row do not read behind lengths by chance.
const TELLING_VALUES: usize = 4;

fn is_worth_a_wait(fault: &Fault, bytes: &[u8]) -> bool {
    matches!(fault.kind(), FaultKind::Truncated { missing: missing @ ..=LONGEST_WAIT }
        if Limit::RecordSize.check(bytes.len() as u64 + missing.max(1)).is_ok())
}

impl Detector {
    /// Finds where a value ends, for `--read concat`; `None` if the choices do not tell.
    pub fn measure(&self) -> Option<Measure> {
        let detector = self.clone();
        let format = self.choices.format;
        let schema = self.choices.schema.as_ref();
        let ends_itself =
            schema.map_or(format.is_some_and(Format::ends_itself), Schema::ends_itself);
        let measure: Measure = Arc::new(move || {
            let (mut detector, mut is_settled) = (detector.clone(), false);
            Box::new(move |ahead, drafts| {
                let (bytes, may_wait) = (ahead.bytes, ahead.offset == 0 && !ahead.is_all);
                if ahead.offset == 0 {
                    detector.refuse_delimited(bytes, ahead.is_all)?;
                }
                let (length, draft) = detector.extent(bytes, may_wait, drafts)?;
                is_settled = is_settled || detector.settle_encoding(&bytes[..length]);
                Ok((length, draft))
            })
        });
        ends_itself.then_some(measure)
    }

    /// One writer made all values of an input, so the first that shows its encoding decides. Read
    /// in another, a later one could run into the next. Returns whether `value` does show it.
    fn settle_encoding(&mut self, value: &[u8]) -> bool {
        let Some(schema) = &self.choices.schema else { return true };
        if Plan::of(schema).is_ok_and(|plan| plan.variants(schema, value).is_none()) {
            return true;
        }
        // An empty struct is the same byte in each.
        let verdict = self.query(Meta::NONE, value).judge(check).ok().filter(|_| value.len() > 1);
        let format = verdict.and_then(|verdict| verdict.reading.plan.ok()?.format());
        let Some(Ok(settled)) = format.map(|it| schema.clone().with_format(it)) else {
            return false;
        };
        self.choices.schema = Some(settled);
        true
    }

    /// Nothing shows where a value ends but reading it, so a prefix counts only if it was chosen.
    fn extent(&self, bytes: &[u8], may_wait: bool, drafts: Option<&mut Drafts>) -> Measured {
        match self.choices.prefix {
            PrefixChoice::Auto => self.refuse_prefixed(bytes, may_wait)?,
            PrefixChoice::None => {}
            only @ PrefixChoice::Only(_) => return Ok((self.extent_behind(only, bytes)?, None)),
        }
        match drafts.and_then(|drafts| self.draft(bytes, drafts)) {
            Some((length, draft)) => Ok((length, Some(draft))),
            None => Ok((self.extent_behind(PrefixChoice::None, bytes)?, None)),
        }
    }

    /// A length may pass for the header of a Thrift list or field: 28 is a list of one struct. So an
    /// input whose first values all read behind lengths is never taken for bare values.
    #[cold]
    fn refuse_delimited(&self, bytes: &[u8], is_all: bool) -> Result<(), Fault> {
        let (mut cursor, mut values) = (Cursor::new(bytes), 0);
        while values < TELLING_VALUES && !cursor.is_at_end() {
            match cursor.varint("").and_then(|length| cursor.take(length, "")) {
                Ok(value) if self.is_evidently_whole(value) => values += 1,
                Err(_) if values > 0 && !is_all => break,
                Ok(_) | Err(_) => return Ok(()),
            }
        }
        let why = "each value seems to follow its length; pass --read delimited, or if they are \
                   lists, name the list's type with --type";
        Err(Fault::invalid(Span::at(0), why))
    }

    /// Whether `value` reads, in a format whose own bytes show where a value ends.
    fn is_evidently_whole(&self, value: &[u8]) -> bool {
        let verdict =
            self.query(Meta::NONE, value).judge(check).ok().filter(|it| it.fault.is_none());
        verdict.is_some_and(|Verdict { reading, .. }| {
            reading.plan.as_ref().is_ok_and(|&plan| {
                plan.format().is_some_and(Format::ends_itself)
                    && (plan.is_guess() || !reading.is_foreign_to(plan))
            })
        })
    }

    /// A value that reads with a prefix, up to the next such prefix, is never taken for bare.
    /// Only an input's first value `may_wait` for the bytes that tell, or live input would stall.
    #[inline]
    fn refuse_prefixed(&self, bytes: &[u8], may_wait: bool) -> Result<(), Fault> {
        for kind in
            Prefix::in_payload(bytes, None).filter(Prefix::is_convincing).map(|it| it.kind())
        {
            let end = match self.extent_behind(PrefixChoice::Only(kind), bytes) {
                Ok(end) => end,
                Err(fault) if may_wait && is_worth_a_wait(&fault, bytes) => return Err(fault),
                Err(_) => continue,
            };
            let rest = &bytes[end..];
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

    fn extent_behind(&self, prefix: PrefixChoice, bytes: &[u8]) -> Result<usize, Fault> {
        let mut length = 0;
        let skim = |reading: &Reading<'_>| {
            let mut body = reading.body();
            let Ok(plan) = reading.plan else { return check(reading) };
            plan.read_value(Style::Spec, &mut body, &mut Skim).map(|()| length = body.offset())
        };
        match (Query { prefix, ..self.query(Meta::NONE, bytes) }).first_value(skim) {
            Ok(fault) => fault.map_or(Ok(length), Err),
            Err(error) => Err(Fault::invalid(Span::at(0), error)),
        }
    }

    /// The length and the JSON of the bare value that `bytes` start with, if the likeliest reading
    /// takes it.
    #[inline]
    fn draft(&self, bytes: &[u8], drafts: &mut Drafts) -> Option<(usize, DraftId)> {
        let schema = self.choices.schema.as_ref()?;
        let (plan, mut cursor) = (Plan::of(schema).ok()?, Cursor::new(bytes));
        let plan = plan.variants(schema, bytes).map_or(plan, |variants| variants.plans[0]);
        let draft =
            drafts.make(plan.format()?, bytes, |sink| plan.read_leading(&mut cursor, sink))?;
        Some((cursor.offset(), draft))
    }
}
