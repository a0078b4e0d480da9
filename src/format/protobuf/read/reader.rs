//! Works out the value of a message. This is what streaming and replaying share.

use super::scalar;
use super::scan::{Raw, Scanner};
use super::walk::Walker;
use crate::format::protobuf::model::{Field, Kind, Message, Presence, WellKnown};
use crate::format::protobuf::schema::Schema;
use crate::format::{Style, TypeId};
use crate::wire::{Check, Fault, Mark, Shape, Sink, Span, Step, seldom_fails};

/// Why reading stopped.
pub enum Stop {
    Fault(Fault),
    /// Streaming has met something that only the whole message can settle.
    Unsettled,
}

impl From<Fault> for Stop {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub type Flow<T = ()> = Result<T, Stop>;

/// One entry of a map.
#[derive(Clone, Debug)]
pub struct MapEntry {
    pub whole: Raw,
    pub key: Raw,
    pub values: std::ops::Range<usize>,
    /// False if readers take it for an unknown field.
    pub is_known: bool,
}

/// Room that is kept from one record to the next.
#[derive(Default)]
pub struct Scratch {
    /// A stack, like the scanner's index.
    pub entries: Vec<MapEntry>,
    /// For each oneof of one message, the member that is set, and whether a rival came before.
    pub winners: Vec<Option<(u32, bool)>>,
    pub text: String,
}

pub struct Reader<'a, 'r, S> {
    pub schema: &'a Schema,
    pub style: Style,
    /// Whether to try each message without an index.
    pub streams: bool,
    pub scan: &'r mut Scanner<'a>,
    pub scratch: &'r mut Scratch,
    pub sink: &'r mut S,
}

impl<S: Sink> Reader<'_, '_, S> {
    /// The message that `body` holds. The cursor stays where it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn message(&mut self, id: TypeId, body: Span) -> Flow {
        let message = &self.schema[id];
        self.scan.cursor.descend()?;
        match message.well_known {
            None if self.streams => self.stream(message, body)?,
            _ => self.other_message(message, body)?,
        }
        self.scan.cursor.ascend();
        Ok(())
    }

    #[inline(never)]
    fn other_message(&mut self, message: &Message, body: Span) -> Flow {
        let is_instant = message.well_known == Some(WellKnown::Timestamp);
        if self.streams && is_instant && self.stream_instant(body)? {
            return Ok(());
        }
        let all = self.scan.gather(body)?;
        self.replay(message, all, body)
    }

    /// One occurrence as the value of a field.
    #[inline(always)]
    pub fn value(&mut self, field: &Field, raw: Raw) -> Flow {
        self.check_wire_type(field, raw)?;
        self.checked_value(field, raw)
    }

    /// The same where the wire type is known to be right, or the occurrence stands for none.
    #[inline(always)]
    pub fn checked_value(&mut self, field: &Field, raw: Raw) -> Flow {
        match field.kind {
            Kind::Message(id) => seldom_fails(self.message(id, raw.body())),
            _ => {
                let occurrence = (raw, &self.scan.cursor);
                Ok(scalar::emit(self.schema, field, self.style, occurrence, self.sink)?)
            }
        }
    }

    /// A member whose value is one occurrence.
    #[inline(always)]
    pub fn member(&mut self, field: &Field, raw: Raw) -> Flow {
        if self.style == Style::Spec
            && field.presence == Presence::Implicit
            && scalar::is_zero(field, raw)
        {
            return Ok(self.check_wire_type(field, raw)?);
        }
        self.sink.enter(Step::Field(field.member(self.style)));
        self.value(field, raw)?;
        self.sink.leave();
        Ok(())
    }

    /// What stands for a field that is not in the message, which ends at `end`.
    #[inline(always)]
    pub fn absent(&mut self, field: &Field, end: usize) -> Flow {
        match field.presence {
            Presence::Explicit => Ok(()),
            Presence::Required if self.streams => Err(Stop::Unsettled),
            Presence::Required => Err(self.missing(field, end).into()),
            _ if self.style == Style::Spec || field.is_extension => Ok(()),
            _ => self.zero(field),
        }
    }

    #[cold]
    fn missing(&mut self, field: &Field, end: usize) -> Fault {
        self.sink.enter(Step::Field(field.member(self.style)));
        Fault::invalid(Span::at(end), format_args!("required field {} is missing", field.number))
    }

    fn zero(&mut self, field: &Field) -> Flow {
        self.sink.enter(Step::Field(&field.name));
        if field.is_repeated() {
            self.sink.begin(shape(field));
            self.sink.end(shape(field));
        } else {
            self.checked_value(field, Raw::default())?;
        }
        self.sink.leave();
        Ok(())
    }

    #[inline(always)]
    pub fn check_wire_type(&self, field: &Field, raw: Raw) -> Result<(), Fault> {
        scalar::check_wire_type(self.schema, field, raw.tag, Span::at(raw.start()))
    }

    /// Drops an occurrence that `later` replaces. It must be sound all the same.
    #[cold]
    pub fn discard(&mut self, field: &Field, raw: Raw, later: &str) -> Flow {
        self.sink.mark(
            raw.start(),
            Mark::Overridden,
            format_args!("overridden by a later {later}"),
        );
        self.vet(field, raw)
    }

    /// Checks an occurrence by itself, just as annotating does.
    #[cold]
    pub fn vet(&mut self, field: &Field, raw: Raw) -> Flow {
        let resume = self.scan.enter(Span::new(raw.start(), usize::MAX));
        Walker { schema: self.schema, scan: self.scan, sink: &mut Check }.occurrence(field)?;
        self.scan.cursor.revisit(resume);
        Ok(())
    }
}

#[inline]
pub fn shape(repeated: &Field) -> Shape {
    if repeated.presence == Presence::Map { Shape::Object } else { Shape::List }
}
