//! Tells a bare struct from a top-level list and an RPC message, by how well each reads.

use std::fmt::Arguments;
use std::sync::LazyLock;

use super::protocol::{Binary, Compact, Protocol, Spelling};
use super::read::{Expected, Root, read as read_root};
use super::schema::{Schema, Struct};
use super::wire_type::WireType;
use super::{frame, message, skip};
use crate::format::TypeId;
use crate::wire::{
    Check, Coding, Cursor, Fault, FaultKind, Mark, Role, Sink, Span, Step, on_trial,
};

static NO_SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::default);

/// Reads whichever the bytes are, framed or not: a value of the root, a list of such structs, or a
/// message. A schema with no root reads only messages. The cursor is left behind what was read.
#[inline]
pub fn read_payload<S: Sink>(
    schema: Option<(&Schema, Option<TypeId>)>,
    protocol: Protocol,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let (schema, root) = schema.unwrap_or_else(|| (&NO_SCHEMA, None));
    let payload = Payload { schema, root };
    match protocol {
        Protocol::Binary => payload.read::<Binary, S>(cursor, sink),
        Protocol::Compact => payload.read::<Compact, S>(cursor, sink),
    }
}

/// Reads the struct ahead if it can be nothing else, and says if it did.
pub fn read_plain_struct<S: Sink>(
    (schema, root): (&Schema, Option<TypeId>),
    protocol: Protocol,
    cursor: &mut Cursor,
    sink: &mut S,
) -> bool {
    let payload = Payload { schema, root };
    match protocol {
        Protocol::Binary => payload.read_plain_struct::<Binary, S>(cursor, sink),
        Protocol::Compact => payload.read_plain_struct::<Compact, S>(cursor, sink),
    }
}

/// Whether what lies ahead opens with a field of the root, and as nothing else.
pub fn is_plain_struct(
    (schema, root): (&Schema, Option<TypeId>),
    protocol: Protocol,
    cursor: &Cursor,
) -> bool {
    let payload = Payload { schema, root };
    match protocol {
        Protocol::Binary => payload.is_only_bare::<Binary>(cursor),
        Protocol::Compact => payload.is_only_bare::<Compact>(cursor),
    }
}

/// The protocol of the RPC message that `bytes` start with, framed or not.
#[inline]
pub fn protocol_by_magic(bytes: &[u8]) -> Option<Protocol> {
    message::protocol_of(bytes).or_else(|| frame::protocol_of(bytes))
}

#[inline]
pub fn is_framed(bytes: &[u8]) -> bool {
    bytes.first() == Some(&0) && message::protocol_of(bytes).is_none() && frame::is_ahead(bytes)
}

/// Whether `bytes` may be a payload. Only a frame and an empty struct start with a zero.
#[inline]
pub fn may_open(bytes: &[u8]) -> bool {
    !matches!(bytes, [0, _, ..]) || frame::is_ahead(bytes) || message::protocol_of(bytes).is_some()
}

/// The protocols that `bytes` may have, the likelier first, and whether it is clearly so.
pub fn likely_protocols(
    schema: &Schema,
    root: Option<TypeId>,
    bytes: &[u8],
) -> ([Protocol; 2], bool) {
    let (likelier, is_clear) = match (protocol_by_magic(bytes), bytes) {
        (Some(protocol), _) => (protocol, true),
        // A binary struct starts with a small type code, and then the high byte of an ID.
        (None, [0x11..=0xff, ..]) => (Protocol::Compact, true),
        (None, [] | [_] | [0, ..] | [_, 0, ..]) => (Protocol::Binary, true),
        // So does a compact one whose first ID is over 15.
        (None, _) => {
            let (payload, cursor) = (Payload { schema, root }, Cursor::new(bytes));
            let binary = payload.opens_with_declared_field::<Binary>(&cursor);
            let compact = payload.opens_with_declared_field::<Compact>(&cursor);
            (
                if compact && !binary { Protocol::Compact } else { Protocol::Binary },
                binary != compact,
            )
        }
    };
    match likelier {
        Protocol::Binary => ([Protocol::Binary, Protocol::Compact], is_clear),
        Protocol::Compact => ([Protocol::Compact, Protocol::Binary], is_clear),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Bare,
    List,
    Message,
}

#[derive(Clone, Copy)]
struct Payload<'s> {
    schema: &'s Schema,
    root: Option<TypeId>,
}

impl<'s> Payload<'s> {
    fn read<P: Spelling, S: Sink>(self, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        if is_framed(cursor.rest()) {
            frame::read::<P, S>(cursor, sink, |cursor, sink| self.unframed::<P, S>(cursor, sink))
        } else {
            self.unframed::<P, S>(cursor, sink)
        }
    }

    fn unframed<P: Spelling, S: Sink>(
        self,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        if !S::ANNOTATES && self.is_plainly_bare::<P>(cursor) {
            let (start, checkpoint) = (cursor.clone(), sink.checkpoint());
            if S::SKIMS && !self.may_be_list::<P>(cursor) {
                match skip::structure::<P>(cursor) {
                    Err(fault) if !fault.is_truncated() => {
                        *cursor = start.clone();
                    }
                    // Once all of it has come, it is skipped whatever the schema makes of it.
                    whole_or_cut => return whole_or_cut,
                }
            }
            let Err(fault) = self.read_as::<P, S>(Layout::Bare, cursor, sink) else {
                return Ok(());
            };
            if !self.may_be_list::<P>(&start) {
                return Err(fault);
            }
            *cursor = start;
            sink.rewind(checkpoint);
        }
        let layout = self.recognise::<P>(cursor, S::SKIMS);
        self.read_as::<P, S>(layout, cursor, sink)
    }

    fn read_plain_struct<P: Spelling, S: Sink>(self, cursor: &mut Cursor, sink: &mut S) -> bool {
        self.is_plainly_bare::<P>(cursor)
            && self.read_as::<P, S>(Layout::Bare, cursor, sink).is_ok()
    }

    fn read_as<P: Spelling, S: Sink>(
        self,
        layout: Layout,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let Self { schema, root } = self;
        let start = cursor.offset();
        let declared = root.map(|id| Expected::declared(schema, id));
        let root = match layout {
            Layout::Message => return message::read::<P, S>(schema, self.service(), cursor, sink),
            _ if root.is_none() && !schema.declared().is_empty() => {
                let message =
                    "expected an RPC message; for a bare value, name its type with --type";
                return Err(Fault::invalid(Span::at(start), message));
            }
            Layout::Bare => Root::Value(declared.unwrap_or(Expected::undeclared(WireType::Struct))),
            Layout::List => Root::ListOf(declared.and_then(|it| it.declared)),
        };
        let outcome = read_root::<P, S>(schema, root, cursor, sink);
        if layout == Layout::List {
            sink.mark(start, Mark::Guess, format_args!("a top-level list"));
        }
        outcome
    }

    /// Where the bytes are open-ended, more values may follow, so where they end tells nothing.
    #[cold]
    fn recognise<P: Spelling>(self, cursor: &Cursor, is_open_ended: bool) -> Layout {
        let has_magic = message::protocol_of(cursor.rest()) == Some(P::PROTOCOL);
        if self.service().is_some() {
            return Layout::Message;
        }
        if !has_magic && !self.may_be_list::<P>(cursor) {
            return Layout::Bare;
        }
        let bare = self.attempt::<P>(Layout::Bare, cursor);
        let opens_well = self.opens_with_declared_field::<P>(cursor);
        if has_magic {
            let message = || self.attempt::<P>(Layout::Message, cursor);
            let is_message = || message().fault.is_none();
            let is_bare = match (opens_well, bare.is_whole()) {
                _ if is_open_ended => {
                    opens_well && bare.may_be_sound() && !message().may_be_sound()
                }
                (true, true) => true,
                (true, false) => bare.fault.is_none() && !is_message(),
                (false, true) => !is_message(),
                (false, false) => false,
            };
            return if is_bare { Layout::Bare } else { Layout::Message };
        }
        // A struct that lacks only its last byte is also a list of one.
        if opens_well && bare.may_be_sound() {
            return Layout::Bare;
        }
        let list = self.attempt::<P>(Layout::List, cursor);
        // The first two bytes of a binary count would be field id 0, which few structs declare.
        let has_id_0 = P::PROTOCOL == Protocol::Binary && cursor.rest().get(1..3) == Some(&[0, 0]);
        let is_list = match self.root {
            root if is_open_ended => {
                let may_fit = root.is_none()
                    || list.fault.is_some()
                    || list.declared_fields > list.unknown_fields;
                has_id_0 || !bare.may_be_sound() && list.may_be_sound() && may_fit
            }
            // A sound struct whose first field has changed its type is no broken list.
            Some(_) => {
                let schemaless = Self { schema: &NO_SCHEMA, root: None };
                list.fits_better_than(&bare)
                    && (list.is_whole()
                        || !schemaless.attempt::<P>(Layout::Bare, cursor).is_whole())
            }
            None if has_id_0 => list.is_whole() || !bare.is_whole() && list.reach > bare.reach,
            None => list.is_whole() && !bare.is_whole(),
        };
        if is_list { Layout::List } else { Layout::Bare }
    }

    /// Whether a value of the root, if it reads, is what the bytes are.
    #[inline]
    fn is_plainly_bare<P: Spelling>(self, cursor: &Cursor) -> bool {
        self.opens_with_declared_field::<P>(cursor) && message::protocol_of(cursor.rest()).is_none()
    }

    fn is_only_bare<P: Spelling>(self, cursor: &Cursor) -> bool {
        self.is_plainly_bare::<P>(cursor) && !self.may_be_list::<P>(cursor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn opens_with_declared_field<P: Spelling>(self, cursor: &Cursor) -> bool {
        let Some(body) = self.structure() else { return false };
        let Ok(Some(header)) = on_trial(|| P::field(&mut cursor.clone(), 0)) else { return false };
        let field = body.find(header.id, &mut 0);
        field.is_some_and(|field| WireType::of(self.schema.get(field.type_id)) == header.wire_type)
    }

    #[inline]
    fn may_be_list<P: Spelling>(self, cursor: &Cursor) -> bool {
        let Ok((item, count)) = on_trial(|| P::list(&mut cursor.clone(), &mut Check)) else {
            return false;
        };
        match item.wire_type {
            Some(WireType::Struct) => self.root.is_none() || self.structure().is_some(),
            // Any shorter, and it is as likely the start of a compact struct.
            Some(_) => self.root.is_none() && (count > 1 || P::PROTOCOL == Protocol::Binary),
            None => false,
        }
    }

    fn attempt<P: Spelling>(self, layout: Layout, cursor: &Cursor) -> Attempt {
        let (mut cursor, mut attempt) = (cursor.clone(), Attempt::default());
        let outcome = on_trial(|| self.read_as::<P, _>(layout, &mut cursor, &mut attempt));
        let fault = outcome.err().map(|fault| fault.kind());
        Attempt { fault, reach: cursor.offset(), at_end: cursor.is_at_end(), ..attempt }
    }

    #[inline]
    fn structure(self) -> Option<&'s Struct> {
        self.schema.as_struct(self.schema.resolve(self.root?))
    }

    fn service(self) -> Option<TypeId> {
        self.root.filter(|&id| self.schema.as_service(id).is_some())
    }
}

/// How well the bytes read in one layout.
#[derive(Default)]
struct Attempt {
    fault: Option<FaultKind>,
    reach: usize,
    at_end: bool,
    declared_fields: usize,
    unknown_fields: usize,
    is_at_declared_field: bool,
}

impl Attempt {
    fn is_whole(&self) -> bool {
        self.fault.is_none() && self.at_end
    }

    /// It is sound, or lacks only bytes.
    const fn may_be_sound(&self) -> bool {
        matches!(self.fault, None | Some(FaultKind::Truncated { .. }))
    }

    fn fits_better_than(&self, other: &Self) -> bool {
        if other.fault.is_none() {
            return self.is_whole() && self.unknown_fields < other.unknown_fields;
        }
        self.declared_fields >= self.unknown_fields
            && (self.is_whole() || self.declared_fields > other.declared_fields)
    }
}

impl Sink for Attempt {
    /// So that no field is met twice.
    const ANNOTATES: bool = true;

    fn enter(&mut self, step: Step<'_>) {
        self.is_at_declared_field = matches!(step, Step::Field(_));
        self.unknown_fields += usize::from(matches!(step, Step::Number(_)));
    }

    /// A field that is missing or of another type is entered too, but has no token.
    fn token(&mut self, _: Span, _: Role, _: Coding, _: Arguments<'_>) {
        self.declared_fields += usize::from(std::mem::take(&mut self.is_at_declared_field));
    }
}
