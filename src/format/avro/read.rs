//! Reads Avro's binary encoding into any sink.

use super::schema::{Field, Kind, Logical, Node, Schema, Tagging, Union};
use super::{binary, meaning};
use crate::format::{Style, TypeId};
use crate::wire::{
    Coding, Cursor, Fault, Mark, Role, Shape, Sink, Span, Step, Value, decimal, seldom_fails,
};

/// Reads one value and leaves the cursor behind it.
pub fn read<S: Sink>(
    schema: &Schema,
    root: TypeId,
    style: Style,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    skip_read_offset(schema, cursor, sink)?;
    Reader { schema, style }.value(&schema[root], cursor, sink)
}

#[inline]
pub fn skip_read_offset(
    writer: &Schema,
    cursor: &mut Cursor,
    sink: &mut impl Sink,
) -> Result<(), Fault> {
    if writer.read_offset > 0 {
        let (span, _) = binary::exactly(writer.read_offset.into(), "a prefix", cursor)?;
        sink.token(span, Role::Prefix, Coding::Bytes, format_args!("skipped, as the schema says"));
    }
    Ok(())
}

pub struct Reader<'a> {
    pub schema: &'a Schema,
    pub style: Style,
}

impl Reader<'_> {
    /// Inlined into the loops of records and arrays, so that a scalar costs no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value<S: Sink>(
        &self,
        node: &Node,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        if let (Kind::String, None) = (&node.kind, &node.logical) {
            return string(cursor, sink);
        }
        // Nullable fields are too common to cost a call.
        let node = match &node.kind {
            Kind::Union(union @ Union { tagging: Tagging::Never, .. }) if self.is_plain() => {
                &self.schema[union.branches[binary::branch(self.schema, union, cursor, sink)?]]
            }
            _ => node,
        };
        if let Some(logical) = &node.logical
            && self.is_plain()
        {
            return seldom_fails(self.logical(node, logical, cursor, sink));
        }
        let start = cursor.offset();
        match &node.kind {
            Kind::Null => sink.value(Span::at(start), Coding::Bytes, Value::Null),
            Kind::Boolean => {
                let truth = boolean(cursor)?;
                sink.value(cursor.since(start), Coding::Bytes, Value::Bool(truth));
            }
            Kind::Int | Kind::Long => {
                let n = integer(node, cursor)?;
                sink.value(cursor.since(start), Coding::Zigzag, Value::Int(n));
            }
            Kind::Float => {
                let x = f32::from_le_bytes(cursor.array("a float")?);
                sink.value(cursor.since(start), Coding::Bytes, Value::Float(x));
            }
            Kind::Double => {
                let x = f64::from_le_bytes(cursor.array("a double")?);
                sink.value(cursor.since(start), Coding::Bytes, Value::Double(x));
            }
            Kind::String => string(cursor, sink)?,
            Kind::Enum(symbols) => {
                let index = binary::symbol(node, cursor)?;
                let symbol = Value::Symbol(&symbols.symbols[index].name);
                sink.value(cursor.since(start), Coding::Zigzag, symbol);
            }
            Kind::Bytes | Kind::Fixed(_) => seldom_fails(self.bytes(node, cursor, sink))?,
            Kind::Array(items) => seldom_fails(self.array(&self.schema[*items], cursor, sink))?,
            Kind::Map(values) => seldom_fails(self.map(&self.schema[*values], cursor, sink))?,
            Kind::Union(union) => seldom_fails(self.union(union, cursor, sink))?,
            Kind::Record(fields) => seldom_fails(self.record(node, fields, cursor, sink))?,
        }
        Ok(())
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.style == Style::Plain
    }

    #[inline(never)]
    fn record<S: Sink>(
        &self,
        node: &Node,
        fields: &[Field],
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        binary::enter_record(node, fields.len(), cursor)?;
        sink.begin(Shape::Object);
        for field in fields {
            sink.enter(Step::Field(&field.name));
            self.value(&self.schema[field.ty], cursor, sink)?;
            sink.leave();
        }
        sink.end(Shape::Object);
        cursor.ascend();
        Ok(())
    }

    #[inline(never)]
    fn array<S: Sink>(&self, items: &Node, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        binary::array(items, cursor, sink, |cursor, sink| self.value(items, cursor, sink))
    }

    #[inline(never)]
    fn map<S: Sink>(&self, values: &Node, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        binary::map(cursor, sink, |cursor, sink| self.value(values, cursor, sink))
    }

    #[inline(never)]
    fn union<S: Sink>(
        &self,
        union: &Union,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let branch =
            &self.schema[union.branches[binary::branch(self.schema, union, cursor, sink)?]];
        let is_tagged = self.is_tagged(union, branch, || is_unusual(branch, branch, cursor));
        tagged(is_tagged, branch, sink, |sink| self.value(branch, cursor, sink))
    }

    /// Whether a value of this branch is written as `{"Branch": value}`.
    #[inline(always)]
    pub fn is_tagged(
        &self,
        union: &Union,
        branch: &Node,
        is_unusual: impl FnOnce() -> bool,
    ) -> bool {
        match (self.style, union.tagging) {
            (Style::Plain, Tagging::Never) => false,
            (Style::Plain, Tagging::Unusual) => is_unusual(),
            _ => !matches!(branch.kind, Kind::Null),
        }
    }

    fn bytes<S: Sink>(&self, node: &Node, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        let (span, bytes) = bytes(node, cursor, sink)?;
        let value =
            if self.style == Style::Spec { Value::Latin1(bytes) } else { Value::Bytes(bytes) };
        sink.value(span, Coding::Bytes, value);
        Ok(())
    }

    #[inline(never)]
    fn logical<S: Sink>(
        &self,
        node: &Node,
        &logical: &Logical,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let start = cursor.offset();
        match &node.kind {
            Kind::Int | Kind::Long => {
                let value = meaning::of_integer(Some(logical), integer(node, cursor)?);
                sink.value(cursor.since(start), Coding::Zigzag, value);
            }
            Kind::Record(fields) if let [scale, digits] = fields.as_slice() => {
                return variable_scale_decimal(scale, digits, cursor, sink);
            }
            Kind::String => string(cursor, sink)?,
            _ => {
                let (span, bytes) = bytes(node, cursor, sink)?;
                meaning::show(logical, span, bytes, sink)?;
            }
        }
        sink.mark(start, Mark::Note, format_args!("{logical}"));
        Ok(())
    }
}

/// Runs `read`, inside `{"Branch": ..}` if `is_tagged`. An annotated path has no such step.
#[inline(always)]
pub fn tagged<S: Sink>(
    is_tagged: bool,
    branch: &Node,
    sink: &mut S,
    read: impl FnOnce(&mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let is_tagged = is_tagged && !S::ANNOTATES;
    if is_tagged {
        sink.begin(Shape::Object);
        sink.enter(Step::Field(&branch.name));
    }
    read(sink)?;
    if is_tagged {
        sink.leave();
        sink.end(Shape::Object);
    }
    Ok(())
}

/// Whether the value ahead, read as the type `shown`, is a float that is not finite or a date
/// or time out of range.
pub fn is_unusual(written: &Node, shown: &Node, cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    match (&written.kind, shown.logical) {
        (Kind::Float, _) => ahead.array("").is_ok_and(|x| !f32::from_le_bytes(x).is_finite()),
        (Kind::Double, _) => ahead.array("").is_ok_and(|x| !f64::from_le_bytes(x).is_finite()),
        (_, Some(Logical::Temporal(kind))) => {
            ahead.zigzag("").is_ok_and(|n| kind.format(n).is_none())
        }
        _ => false,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn string(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(), Fault> {
    let (span, _) = binary::sized("a string", cursor, sink)?;
    sink.text(span, cursor.text(span))
}

#[inline]
fn boolean(cursor: &mut Cursor) -> Result<bool, Fault> {
    let start = cursor.offset();
    match cursor.byte("a boolean")? {
        byte @ (0 | 1) => Ok(byte == 1),
        byte => {
            let message = format_args!("expected a boolean, 00 or 01, found {byte:02x}");
            Err(Fault::invalid(cursor.since(start), message))
        }
    }
}

/// The value of an int or a long.
#[inline(always)]
pub fn integer(node: &Node, cursor: &mut Cursor) -> Result<i64, Fault> {
    match node.kind {
        Kind::Int => binary::int(cursor).map(i64::from),
        _ => cursor.wide_zigzag("a long"),
    }
}

/// The content of a fixed, or of bytes.
fn bytes<'a, S: Sink>(
    node: &Node,
    cursor: &mut Cursor<'a>,
    sink: &mut S,
) -> Result<(Span, &'a [u8]), Fault> {
    match node.kind {
        Kind::Fixed(size) => binary::exactly(size, "a fixed", cursor),
        _ => binary::sized("a byte string", cursor, sink),
    }
}

/// One decimal in JSON, but still two fields where every byte is shown.
fn variable_scale_decimal<S: Sink>(
    scale_field: &Field,
    digits_field: &Field,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let start = cursor.offset();
    if S::ANNOTATES {
        sink.enter(Step::Field(&scale_field.name));
    }
    let scale = binary::int(cursor)?;
    if S::ANNOTATES {
        sink.value(cursor.since(start), Coding::Zigzag, Value::Int(scale.into()));
        sink.leave();
        sink.enter(Step::Field(&digits_field.name));
    }
    let (span, unscaled) = binary::sized("a byte string", cursor, sink)?;
    sink.value(span, Coding::Bytes, decimal::value(span, unscaled, scale)?);
    if S::ANNOTATES {
        sink.leave();
    }
    Ok(())
}
