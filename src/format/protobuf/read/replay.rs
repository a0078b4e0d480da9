//! The general path: a message's fields are indexed and sorted, and then each member is settled.

use super::reader::{Flow, Reader};
use super::scalar;
use super::scan::{Raw, Run};
use crate::format::protobuf::model::{Field, Kind, Message, WellKnown};
use crate::wire::{Shape, Sink, Span, Step};

impl<S: Sink> Reader<'_, '_, S> {
    /// The message whose fields are `all`, the top of the index, which they are taken off.
    /// `body` is where it lies, or the last part of it.
    pub fn replay(&mut self, message: &Message, all: Run, body: Span) -> Flow {
        let live = self.arrange(message, all.clone())?;
        if message.well_known.is_none() || !self.well_known(message, live.clone(), body)? {
            self.sink.begin(Shape::Object);
            self.members(message, live, body)?;
            self.sink.end(Shape::Object);
        }
        self.scan.index.truncate(all.start);
        Ok(())
    }

    /// Sorts a message's fields, and leaves out those that another member of their oneof clears.
    #[inline]
    pub fn arrange(&mut self, message: &Message, mut all: Run) -> Flow<Run> {
        if S::FORGIVES {
            for raw in &mut self.scan.index[all.clone()] {
                if message.field(raw.number()).is_some_and(|it| !scalar::accepts(it, raw.tag)) {
                    *raw = Raw::default();
                }
            }
        }
        if !message.oneofs.is_empty() && all.len() > 1 {
            self.clear_oneofs(message, all.clone())?;
        }
        self.scan.sort(all.clone());
        self.scan.split_off(&mut all, Raw::default().number());
        Ok(all)
    }

    fn clear_oneofs(&mut self, message: &Message, all: Run) -> Flow {
        self.scratch.winners.clear();
        self.scratch.winners.resize(message.oneofs.len(), None);
        for at in all.rev() {
            let raw = self.scan.index[at];
            let Some(field) = message.field(raw.number()) else { continue };
            let Some(oneof) = field.oneof.filter(|_| !scalar::is_stray(self.schema, field, raw))
            else {
                continue;
            };
            let (winner, is_cleared) =
                self.scratch.winners[oneof].get_or_insert((field.number, false));
            *is_cleared |= *winner != field.number;
            if *is_cleared {
                self.discard(field, raw, "member of its oneof")?;
                self.scan.index[at] = Raw::default();
            }
        }
        Ok(())
    }

    /// The members of a message, from its sorted fields.
    pub fn members(&mut self, message: &Message, mut rest: Run, body: Span) -> Flow {
        for field in &message.fields {
            self.unknowns_below(field.number, &mut rest)?;
            let run = self.scan.split_off(&mut rest, field.number);
            match self.scan.index[run.clone()] {
                [] => self.absent(field, body.end)?,
                _ if field.is_repeated() => self.repeated(field, run)?,
                [raw] if !scalar::is_stray(self.schema, field, raw) => self.member(field, raw)?,
                _ => self.contested(field, run, body)?,
            }
        }
        self.unknowns_below(u32::MAX, &mut rest)
    }

    #[inline]
    fn unknowns_below(&mut self, limit: u32, rest: &mut Run) -> Flow {
        while let Some(raw) = self.scan.index[rest.clone()].first().filter(|it| it.number() < limit)
        {
            let run = self.scan.split_off(rest, raw.number());
            self.scan.guess_member(run, self.sink)?;
        }
        Ok(())
    }

    /// A singular field that occurs several times, or with a number that its enum lacks.
    #[cold]
    fn contested(&mut self, field: &Field, run: Run, body: Span) -> Flow {
        if let Kind::Message(_) = field.kind {
            self.sink.enter(Step::Field(field.member(self.style)));
            self.merged(field, run, body)?;
            self.sink.leave();
            return Ok(());
        }
        match self.last(field, run.clone())? {
            Some(raw) => self.member(field, raw)?,
            None => self.absent(field, body.end)?,
        }
        let top = self.scan.index.len();
        for at in run {
            let raw = self.scan.index[at];
            self.scan
                .index
                .extend(Some(raw).filter(|&raw| scalar::is_stray(self.schema, field, raw)));
        }
        self.strays(top)
    }

    /// The occurrences on the index from `top` up, as an unknown field. They are taken off.
    #[inline]
    pub fn strays(&mut self, top: usize) -> Flow {
        if self.scan.index.len() > top {
            self.scan.guess_member(top..self.scan.index.len(), self.sink)?;
            self.scan.index.truncate(top);
        }
        Ok(())
    }

    /// The occurrence that counts of a field that is not a message.
    #[inline]
    pub fn last(&mut self, field: &Field, run: Run) -> Flow<Option<Raw>> {
        let mut last = None;
        for at in run {
            let raw = self.scan.index[at];
            self.check_wire_type(field, raw)?;
            if !scalar::is_stray(self.schema, field, raw)
                && let Some(earlier) = last.replace(raw)
            {
                self.discard(field, earlier, "value")?;
            }
        }
        Ok(last)
    }

    /// The value that any number of occurrences add up to, in a message that lies in `body`.
    #[inline]
    pub fn merged(&mut self, field: &Field, run: Run, body: Span) -> Flow {
        let (Kind::Message(id), 2..) = (field.kind, run.len()) else {
            let none = Raw::new(Default::default(), body.end, Span::at(body.end), 0);
            let raw = self.last(field, run)?.unwrap_or(none);
            return self.checked_value(field, raw);
        };
        let message = &self.schema[id];
        let (first, last) = (self.scan.index.len(), self.scan.index[run.end - 1].body());
        for at in run.clone() {
            let part = self.scan.index[at];
            self.check_wire_type(field, part)?;
            // Annotating reads the content of each part of an `Any`, so each must be sound.
            if message.well_known == Some(WellKnown::Any) {
                self.vet(field, part)?;
            }
        }
        self.scan.cursor.descend()?;
        for at in run {
            self.scan.gather(self.scan.index[at].body())?;
        }
        self.replay(message, first..self.scan.index.len(), last)?;
        self.scan.cursor.ascend();
        Ok(())
    }
}
