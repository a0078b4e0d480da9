//! The fast path: members are written as their fields go by, for as long as the numbers ascend.

use super::reader::{Flow, Reader, Stop};
use super::scalar;
use super::scan::{Raw, Run};
use crate::format::protobuf::model::Message;
use crate::wire::{Shape, Sink, Span};

impl<S: Sink> Reader<'_, '_, S> {
    #[inline]
    pub fn stream(&mut self, message: &Message, body: Span) -> Flow {
        let resume = self.scan.enter(body);
        self.sink.begin(Shape::Object);
        let mut next = self.scan.next()?;
        // No number up to this one may come any more.
        let mut passed = 0;
        // Oneofs that share a bit are replayed needlessly, which is safe.
        let mut set_oneofs = 0_u64;
        for field in &message.fields {
            if next.is_some_and(|raw| raw.number() < field.number) {
                next = self.unknowns(next, passed, field.number)?;
            }
            passed = field.number;
            let Some(raw) = next.filter(|raw| raw.number() == field.number) else {
                self.absent(field, body.end)?;
                continue;
            };
            if field.is_repeated() {
                let run;
                (run, next) = self.run_from(raw)?;
                self.repeated(field, run.clone())?;
                self.scan.index.truncate(run.start);
                continue;
            }
            let oneof = field.oneof.map_or(0, |oneof| 1 << (oneof % 64));
            if set_oneofs & oneof != 0 || scalar::is_stray(self.schema, field, raw) {
                return Err(Stop::Unsettled);
            }
            set_oneofs |= oneof;
            self.member(field, raw)?;
            next = self.scan.next()?;
        }
        if next.is_some() {
            self.unknowns(next, passed, u32::MAX)?;
        }
        self.sink.end(Shape::Object);
        self.scan.cursor.revisit(resume);
        Ok(())
    }

    /// The fields from `next` on whose numbers lie between `passed` and `limit`, and so are not
    /// declared. Returns the one behind them.
    #[inline(never)]
    fn unknowns(
        &mut self,
        mut next: Option<Raw>,
        mut passed: u32,
        limit: u32,
    ) -> Flow<Option<Raw>> {
        while let Some(raw) = next.filter(|raw| raw.number() < limit) {
            if raw.number() <= passed {
                return Err(Stop::Unsettled);
            }
            passed = raw.number();
            let run;
            (run, next) = self.run_from(raw)?;
            self.scan.guess_member(run.clone(), self.sink)?;
            self.scan.index.truncate(run.start);
        }
        Ok(next)
    }

    /// Indexes `first` and the fields of its number that follow it. Returns the one behind them.
    #[inline]
    fn run_from(&mut self, first: Raw) -> Flow<(Run, Option<Raw>)> {
        let start = self.scan.index.len();
        let mut next = Some(first);
        while let Some(raw) = next.filter(|raw| raw.number() == first.number()) {
            self.scan.index.push(raw);
            next = self.scan.next()?;
        }
        Ok((start..self.scan.index.len(), next))
    }
}
