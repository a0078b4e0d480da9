//! Reads structs and containers, in either protocol, with or without a schema.

use std::fmt::{self, Display};
use std::marker::PhantomData;

use super::key::KeySink;
use super::protocol::{Element, FieldHeader, Spelling};
use super::repeats::{IdWatch, Ledger};
use super::scalar;
use super::schema::{Field, Node, Schema, Struct, StructKind, Type};
use super::wire_type::WireType;
use crate::format::TypeId;
use crate::wire::{
    Check, Coding, Cursor, Fault, FaultKind, Identity, KeyWatch, Mark, Role, Shape, Sink, Skim,
    Span, Step, Value, seldom_fails,
};

type Read = Result<(), Fault>;

/// What a value is known to be.
#[derive(Clone, Copy)]
pub struct Expected<'s> {
    pub wire_type: WireType,
    /// Its type, if the schema declares one.
    pub declared: Option<&'s Node>,
}

impl<'s> Expected<'s> {
    #[inline]
    pub fn declared(schema: &'s Schema, id: TypeId) -> Self {
        let node = &schema.nodes[schema.resolve(id).0];
        Self { wire_type: WireType::of(&node.kind), declared: Some(node) }
    }

    pub fn undeclared(wire_type: WireType) -> Self {
        Self { wire_type, declared: None }
    }
}

#[derive(Clone, Copy)]
pub enum Root<'s> {
    Value(Expected<'s>),
    /// A list of this type, or of whatever its header says.
    ListOf(Option<&'s Node>),
}

/// Reads one root. No value is read more than three times, however deep its repeats lie.
pub fn read<P: Spelling, S: Sink>(
    schema: &Schema,
    root: Root<'_>,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Read {
    if !S::REWINDS {
        return Reader::<P, true>::new(schema).root(root, cursor, sink);
    }
    let (start, checkpoint) = (cursor.clone(), sink.checkpoint());
    let mut quick = Reader::<P, false>::new(schema);
    let outcome = quick.root(root, cursor, sink);
    if !quick.in_doubt {
        return outcome;
    }
    let mut exact = Reader::<P, true>::new(schema);
    // A fault in this survey is met again by the reading that follows it.
    drop(exact.root(root, &mut start.clone(), &mut Skim));
    exact.ledger.iter_mut().for_each(Ledger::restart);
    *cursor = start;
    sink.rewind(checkpoint);
    exact.root(root, cursor, sink)
}

/// Only an `EXACT` reader keeps a ledger. It is a parameter so that the other pays nothing for it.
struct Reader<'s, 'a, P, const EXACT: bool> {
    schema: &'s Schema,
    ledger: Option<Ledger<'a>>,
    /// Something was met that only an exact reading can settle.
    in_doubt: bool,
    spelling: PhantomData<P>,
}

/// Where more fields than this are absent, it is quicker to look up those that are there.
const FEW_ABSENT: usize = 8;

/// Stands for a struct that the schema does not declare.
static UNDECLARED: Struct = Struct { kind: StructKind::Struct, fields: Vec::new(), required: 0 };

impl<'s, 'a, P: Spelling, const EXACT: bool> Reader<'s, 'a, P, EXACT> {
    #[inline]
    fn new(schema: &'s Schema) -> Self {
        Self { schema, ledger: EXACT.then(Ledger::default), in_doubt: false, spelling: PhantomData }
    }

    fn root(&mut self, root: Root<'s>, cursor: &mut Cursor<'a>, sink: &mut impl Sink) -> Read {
        match root {
            Root::Value(expected) => self.value(expected, cursor, sink),
            Root::ListOf(item) => self.list(item, cursor, sink),
        }
    }

    #[inline(always)]
    fn value(&mut self, it: Expected<'s>, cursor: &mut Cursor<'a>, sink: &mut impl Sink) -> Read {
        if it.wire_type.is_scalar() {
            scalar::read::<P>(it.wire_type, it.declared, cursor, sink).map(drop)
        } else {
            seldom_fails(self.nested(it, cursor, sink))
        }
    }

    #[inline(never)]
    fn nested(&mut self, it: Expected<'s>, cursor: &mut Cursor<'a>, sink: &mut impl Sink) -> Read {
        cursor.descend()?;
        match (it.declared.map(|node| (&node.kind, node)), it.wire_type) {
            (Some((Type::Struct(body), node)), _) => {
                self.structure(body, Some(&node.name), cursor, sink)
            }
            (Some((&Type::List(item) | &Type::Set(item), _)), _) => {
                self.list(Some(self.node(item)), cursor, sink)
            }
            (Some((&Type::Map(key, value), _)), _) => {
                self.map([key, value].map(|id| Some(self.node(id))), cursor, sink)
            }
            (_, WireType::Struct) => self.structure(&UNDECLARED, None, cursor, sink),
            (_, WireType::Map) => self.map([None, None], cursor, sink),
            _ => self.list(None, cursor, sink),
        }?;
        cursor.ascend();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn structure<S: Sink>(
        &mut self,
        body: &'s Struct,
        name: Option<&str>,
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Read {
        let owner = cursor.offset();
        let mut progress = Progress::default();
        sink.begin(Shape::Object);
        if !EXACT && body.kind != StructKind::Union {
            progress = self.fields_in_order(body, cursor, sink)?;
        }
        let required = match cursor.rest() {
            [0, ..] => cursor.byte("").map(|_| progress.required),
            _ => self.any_fields((body, name, owner), progress, cursor, sink),
        }?;
        let end = cursor.since(cursor.offset() - 1);
        if required != body.required {
            return Err(self.missing_field(body, owner, end, sink));
        }
        sink.token(end, Role::End, Coding::Bytes, format_args!("end of struct"));
        sink.end(Shape::Object);
        Ok(())
    }

    /// Reads fields for as long as they come as libraries write them: declared, and by id.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields_in_order(
        &mut self,
        body: &'s Struct,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Result<Progress, Fault> {
        let (mut progress, mut absent) = (Progress::default(), 0);
        for field in &body.fields {
            let (previous_id, node) = (progress.previous_id, self.node(field.type_id));
            let next = (previous_id, field, node);
            // With its wire type a constant, the commonest field needs no further choice.
            let is_there = match &node.kind {
                Type::String => self.field_if(WireType::String, next, cursor, sink),
                kind => self.field_if(WireType::of(kind), next, cursor, sink),
            }?;
            if !is_there {
                absent += 1;
                if absent > FEW_ABSENT { break } else { continue }
            }
            progress.ids.add(field.id);
            progress.required += usize::from(field.is_required());
            progress.previous_id = field.id;
        }
        Ok(progress)
    }

    /// Reads this very field if it is next, and says if it was. `wire_type` is that of `node`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_if(
        &mut self,
        wire_type: WireType,
        (previous_id, field, node): (i16, &'s Field, &'s Node),
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Result<bool, Fault> {
        let Some(header) = P::field_if(cursor, previous_id, field.id, wire_type) else {
            return Ok(false);
        };
        sink.enter(Step::Field(&field.name));
        P::report_field(header, previous_id, sink);
        self.content(header, Some(node), cursor, sink).map(|()| true)
    }

    /// Reads the rest of the struct that starts at `owner`, and counts its required fields.
    #[inline(never)]
    fn any_fields<S: Sink>(
        &mut self,
        (body, name, owner): (&'s Struct, Option<&str>, usize),
        Progress { mut previous_id, mut ids, mut required }: Progress,
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Result<usize, Fault> {
        let (mut next, mut members) = (0, 0);
        while let Some(header) = P::field(cursor, previous_id)? {
            let field = body.find(header.id, &mut next);
            let offset = header.span.start;
            if S::FORGIVES
                && let Some(field) = field
                && WireType::of(&self.node(field.type_id).kind) != header.wire_type
            {
                self.skip(header, previous_id, field, cursor, sink)?;
                previous_id = header.id;
                continue;
            }
            if ids.may_repeat(header.id, previous_id) {
                self.in_doubt = true;
            }
            if !self.overrides(owner, Identity::of_field(header.id), offset, sink) {
                members += 1;
                required += usize::from(field.is_some_and(Field::is_required));
            }
            if members > 1 && body.kind == StructKind::Union {
                sink.enter(step(header, field));
                return Err(second_member(header.span, header.id, name.unwrap_or_default()));
            }
            let member = Member { header, previous_id, field, owner: name };
            if self.is_dropped::<S>(offset) {
                self.field(member, cursor, &mut Check)?;
            } else {
                self.field(member, cursor, sink)?;
            }
            previous_id = header.id;
        }
        Ok(required)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self, it: Member<'s, '_>, cursor: &mut Cursor<'a>, sink: &mut impl Sink) -> Read {
        let Member { header, previous_id, field, owner } = it;
        let declared = field.map(|field| self.node(field.type_id));
        sink.enter(step(header, field));
        if let Some(node) = declared
            && WireType::of(&node.kind) != header.wire_type
        {
            return Err(field_mismatch(header.span, header.id, node, header.wire_type));
        }
        P::report_field(header, previous_id, sink);
        if let (None, Some(owner)) = (field, owner) {
            sink.mark(header.span.start, Mark::Unknown, format_args!("not a field of {owner}"));
        }
        self.content(header, declared, cursor, sink)
    }

    /// The value of a field that has been entered, which it then leaves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn content(
        &mut self,
        header: FieldHeader,
        declared: Option<&'s Node>,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Read {
        match header.value {
            Some(flag) => sink.value(Span::at(cursor.offset()), Coding::Bytes, Value::Bool(flag)),
            None => self.value(Expected { wire_type: header.wire_type, declared }, cursor, sink)?,
        }
        sink.leave();
        Ok(())
    }

    /// Reads a field of another wire type as one that is not declared.
    #[cold]
    fn skip(
        &mut self,
        header: FieldHeader,
        previous_id: i16,
        field: &Field,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Read {
        self.field(Member { header, previous_id, field: None, owner: None }, cursor, sink)?;
        let why =
            field_mismatch(header.span, header.id, self.node(field.type_id), header.wire_type);
        sink.mark(header.span.start, Mark::Skipped, format_args!("{}", why.message()));
        Ok(())
    }

    #[cold]
    fn missing_field(
        &mut self,
        body: &Struct,
        owner: usize,
        end: Span,
        sink: &mut impl Sink,
    ) -> Fault {
        // Without a ledger the field is not known, and this fault is replaced by a better one.
        self.in_doubt = true;
        let is_absent = |id| self.ledger.as_ref().is_none_or(|it| !it.has(owner, id));
        let mut required = body.fields.iter().filter(|field| field.is_required());
        let Some(field) = required.find(|field| is_absent(Identity::of_field(field.id))) else {
            return Fault::invalid(end, "a required field is missing");
        };
        sink.enter(Step::Field(&field.name));
        let (id, name) = (field.id, &field.name);
        let message =
            format_args!("expected required field {id} ({name}), but the struct ends here");
        Fault::invalid(end, message)
    }

    #[inline(never)]
    fn list(
        &mut self,
        declared: Option<&'s Node>,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Read {
        let (element, count) = P::list(cursor, sink)?;
        let item = expect(element, count, declared, "the items")?;
        sink.begin(Shape::List);
        // Every item takes a byte at least, so the payload bounds this loop.
        for index in 0..count {
            sink.enter(Step::Index(index));
            self.value(item, cursor, sink)?;
            sink.leave();
        }
        sink.end(Shape::List);
        Ok(())
    }

    #[inline(never)]
    fn map<S: Sink>(
        &mut self,
        declared: [Option<&'s Node>; 2],
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Read {
        let owner = cursor.offset();
        let (elements, count) = P::map(cursor, sink)?;
        let key = expect(elements[0], count, declared[0], "the keys")?;
        let value = expect(elements[1], count, declared[1], "the values")?;
        if !key.wire_type.is_scalar() {
            return self.pairs([key, value], count, cursor, sink);
        }
        let mut keys = KeyWatch::default();
        sink.begin(Shape::Object);
        for _ in 0..count {
            let offset = cursor.offset();
            let identity = if self.is_dropped::<S>(offset) {
                self.entry(key, value, cursor, &mut Check)?
            } else {
                self.entry(key, value, cursor, sink)?
            };
            keys.add(identity);
            self.overrides(owner, identity, offset, sink);
        }
        self.in_doubt |= count > 1 && keys.may_repeat();
        sink.end(Shape::Object);
        Ok(())
    }

    #[inline]
    fn entry(
        &mut self,
        key: Expected<'s>,
        value: Expected<'s>,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Result<Identity<'a>, Fault> {
        let as_key = &mut KeySink::new(sink);
        let identity = scalar::read::<P>(key.wire_type, key.declared, cursor, as_key)?;
        self.value(value, cursor, sink)?;
        sink.leave();
        Ok(identity)
    }

    /// A map whose keys cannot be the names of JSON members, as a list of `[key, value]`.
    fn pairs(
        &mut self,
        sides: [Expected<'s>; 2],
        count: usize,
        cursor: &mut Cursor<'a>,
        sink: &mut impl Sink,
    ) -> Read {
        sink.begin(Shape::List);
        for index in 0..count {
            sink.enter(Step::Index(index));
            sink.begin(Shape::List);
            for (index, side) in sides.into_iter().enumerate() {
                sink.enter(Step::Index(index));
                self.value(side, cursor, sink)?;
                sink.leave();
            }
            sink.end(Shape::List);
            sink.leave();
        }
        sink.end(Shape::List);
        Ok(())
    }

    /// Whether the ledger, if one is kept, shows that this member replaces an earlier one.
    #[inline(always)]
    fn overrides(
        &mut self,
        owner: usize,
        identity: Identity<'a>,
        offset: usize,
        sink: &mut impl Sink,
    ) -> bool {
        let ledger = self.ledger.as_mut().filter(|_| EXACT);
        let Some(earlier) = ledger.and_then(|it| it.record(owner, identity, offset)) else {
            return false;
        };
        sink.mark(earlier, Mark::Overridden, format_args!("overridden by a later one"));
        true
    }

    #[inline]
    fn is_dropped<S: Sink>(&self, member: usize) -> bool {
        EXACT
            && !S::ANNOTATES
            && self.ledger.as_ref().is_some_and(|ledger| ledger.is_overridden(member))
    }

    #[inline]
    fn node(&self, id: TypeId) -> &'s Node {
        &self.schema.nodes[id.0]
    }
}

/// What the fields of a struct have been so far.
#[derive(Default)]
struct Progress {
    previous_id: i16,
    ids: IdWatch,
    required: usize,
}

/// A field whose header has been read.
#[derive(Clone, Copy)]
struct Member<'s, 'n> {
    header: FieldHeader,
    previous_id: i16,
    field: Option<&'s Field>,
    /// The name of its struct, if that is declared.
    owner: Option<&'n str>,
}

#[inline(always)]
fn step(header: FieldHeader, field: Option<&Field>) -> Step<'_> {
    field.map_or(Step::Number(header.id.into()), |field| Step::Field(&field.name))
}

/// Holds a container's header against the schema. Where there is no element, no value can be
/// misread, and writers differ in what they put there.
#[inline]
fn expect<'s>(
    element: Element,
    count: usize,
    declared: Option<&'s Node>,
    place: &str,
) -> Result<Expected<'s>, Fault> {
    let wire_type = match (declared, element.wire_type) {
        (Some(node), found) => match WireType::of(&node.kind) {
            wanted if count == 0 || found == Some(wanted) => wanted,
            _ => return Err(Fault::invalid(element.span, mismatch(place, node, element))),
        },
        (None, Some(found)) => found,
        // An empty compact map names no types.
        (None, None) if element.span.is_empty() => WireType::String,
        (None, None) => {
            let message =
                format_args!("expected the type of {place}, found {element}, which does not exist");
            return Err(Fault::invalid(element.span, message));
        }
    };
    Ok(Expected { wire_type, declared })
}

fn mismatch(place: impl Display, declared: &Node, found: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        let (name, wanted) = (&declared.name, WireType::of(&declared.kind));
        match name.starts_with(&wanted.to_string()) {
            true => write!(f, "expected {name} for {place}, found {found}"),
            false => write!(f, "expected {name} ({wanted}) for {place}, found {found}"),
        }
    })
}

#[cold]
fn field_mismatch(span: Span, id: i16, declared: &Node, found: WireType) -> Fault {
    Fault::new(span, FaultKind::Retyped, mismatch(format_args!("field {id}"), declared, found))
}

#[cold]
fn second_member(span: Span, id: i16, union: &str) -> Fault {
    let message = format_args!("expected one member in the union {union}, found field {id} too");
    Fault::invalid(span, message)
}
