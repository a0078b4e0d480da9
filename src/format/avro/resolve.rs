//! Schema resolution: reads what one schema wrote as a consumer with another schema sees it.

use std::sync::Arc;

use super::binary;
use super::plan::{self, Action, Origin, Pair};
use super::read::{self, Reader};
use super::schema::{Field, Kind, Logical, Node, Schema};
use crate::format::{Style, TypeId};
use crate::wire::{Coding, Cursor, Fault, Mark, Role, Shape, Sink, Skim, Span, Step, Value};

/// Making one never fails: what the reader cannot take is a fault of the payloads that hold it.
#[derive(Debug)]
pub struct Resolution {
    writer: Arc<Schema>,
    reader: Arc<Schema>,
    pairs: Vec<Pair>,
}

impl Resolution {
    pub fn new(
        writer: Arc<Schema>,
        writer_root: TypeId,
        reader: Arc<Schema>,
        reader_root: TypeId,
    ) -> Self {
        let pairs = plan::plan(&writer, writer_root, &reader, reader_root);
        Self { writer, reader, pairs }
    }

    /// Reads one value. A sink that annotates gets the fields in wire order, and no defaults.
    pub fn read<S: Sink>(
        &self,
        style: Style,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        read::skip_read_offset(&self.writer, cursor, sink)?;
        let reader = Reader { schema: &self.reader, style };
        Resolver { writer: &self.writer, reader, pairs: &self.pairs }.value(0, cursor, sink)
    }

    /// The reader's schema and its root.
    pub fn reader(&self) -> (&Schema, TypeId) {
        (&self.reader, self.pairs[0].wanted)
    }
}

struct Resolver<'a> {
    writer: &'a Schema,
    reader: Reader<'a>,
    pairs: &'a [Pair],
}

/// A record's fields on both sides, and how they connect.
struct Fields<'a> {
    written: &'a [Field],
    wanted: &'a [Field],
    origins: &'a [Origin],
    takers: &'a [Option<usize>],
}

impl Resolver<'_> {
    fn value<S: Sink>(&self, pair: usize, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        let Pair { written, wanted, action } = &self.pairs[pair];
        let (source, target) = (&self.writer[*written], &self.reader.schema[*wanted]);
        match (action, &source.kind, &target.kind) {
            (Action::Widen, ..) => self.widen(source, target, cursor, sink),
            (Action::Symbols(symbols), ..) => symbol(source, target, symbols, cursor, sink),
            (Action::Items(items), Kind::Array(written), _) => {
                let item = |cursor: &mut Cursor, sink: &mut S| self.value(*items, cursor, sink);
                binary::array(&self.writer[*written], cursor, sink, item)
            }
            (Action::Values(values), ..) => {
                binary::map(cursor, sink, |cursor, sink| self.value(*values, cursor, sink))
            }
            (Action::FromUnion(pairs), Kind::Union(union), _) => {
                let index = binary::branch(self.writer, union, cursor, sink)?;
                self.value(pairs[index], cursor, sink)
            }
            (Action::IntoUnion(inner), _, Kind::Union(union)) => {
                let branch = &self.reader.schema[self.pairs[*inner].wanted];
                let is_unusual = || read::is_unusual(source, branch, cursor);
                let is_tagged = self.reader.is_tagged(union, branch, is_unusual);
                read::tagged(is_tagged, branch, sink, |sink| self.value(*inner, cursor, sink))
            }
            (Action::Fields { origins, takers }, Kind::Record(written), Kind::Record(wanted)) => {
                binary::enter_record(source, written.len(), cursor)?;
                let fields = Fields { written, wanted, origins, takers };
                if S::ANNOTATES {
                    self.in_wire_order(&fields, cursor, sink)?;
                } else {
                    self.in_reader_order(&fields, cursor, sink)?;
                }
                cursor.ascend();
                Ok(())
            }
            (Action::Refuse { field, message }, ..) => {
                field.iter().for_each(|name| sink.enter(Step::Field(name)));
                Err(Fault::invalid(Span::at(cursor.offset()), message))
            }
            _ => {
                let start = cursor.offset();
                self.reader.value(target, cursor, sink)?;
                // A length of time is shown as its number, which hides its unit.
                if let (Some(sent @ Logical::Elapsed(_)), Some(got @ Logical::Elapsed(_))) =
                    (source.logical, target.logical)
                    && sent != got
                {
                    sink.mark(start, Mark::Unknown, format_args!("{got}, not {sent}"));
                }
                Ok(())
            }
        }
    }

    fn widen<S: Sink>(
        &self,
        source: &Node,
        target: &Node,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let start = cursor.offset();
        let (coding, value) = match (&source.kind, &target.kind) {
            (Kind::Float, _) => {
                (Coding::Bytes, Value::Double(f32::from_le_bytes(cursor.array("a float")?).into()))
            }
            (_, Kind::Float) => {
                (Coding::Zigzag, Value::Float(read::integer(source, cursor)? as f32))
            }
            (_, Kind::Double) => {
                (Coding::Zigzag, Value::Double(read::integer(source, cursor)? as f64))
            }
            _ => {
                binary::int(&mut cursor.clone())?;
                return self.reader.value(target, cursor, sink);
            }
        };
        sink.value(cursor.since(start), coding, value);
        Ok(())
    }

    fn in_reader_order<S: Sink>(
        &self,
        fields: &Fields,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        // Where the fields start that were passed over, but are wanted later; by writer's index.
        let mut passed: Vec<(usize, Cursor)> = Vec::new();
        let mut next = 0;
        sink.begin(Shape::Object);
        for (field, origin) in fields.wanted.iter().zip(fields.origins) {
            sink.enter(Step::Field(&field.name));
            match *origin {
                Origin::Default(ref bytes) => self.default(field, bytes, cursor.offset(), sink)?,
                Origin::Written { field, pair } => match passed
                    .binary_search_by_key(&field, |p| p.0)
                {
                    Ok(found) => self.value(pair, &mut passed[found].1, sink)?,
                    Err(_) => {
                        for index in next..field {
                            passed.extend(fields.takers[index].map(|_| (index, cursor.clone())));
                            self.skip(&fields.written[index], cursor)?;
                        }
                        next = field + 1;
                        self.value(pair, cursor, sink)?;
                    }
                },
            }
            sink.leave();
        }
        sink.end(Shape::Object);
        fields.written[next..].iter().try_for_each(|field| self.skip(field, cursor))
    }

    fn in_wire_order<S: Sink>(
        &self,
        fields: &Fields,
        cursor: &mut Cursor,
        sink: &mut S,
    ) -> Result<(), Fault> {
        sink.begin(Shape::Object);
        for (field, &taker) in fields.written.iter().zip(fields.takers) {
            sink.enter(Step::Field(taker.map_or(&field.name, |index| &fields.wanted[index].name)));
            if let Some(Origin::Written { pair, .. }) = taker.map(|index| &fields.origins[index]) {
                self.value(*pair, cursor, sink)?;
            } else {
                let start = cursor.offset();
                self.skip(field, cursor)?;
                let text = format_args!("skipped by the reader");
                sink.token(cursor.since(start), Role::Value, Coding::Bytes, text);
                sink.mark(start, Mark::Unknown, format_args!("not in the reader's schema"));
            }
            sink.leave();
        }
        sink.end(Shape::Object);
        Ok(())
    }

    fn skip(&self, field: &Field, cursor: &mut Cursor) -> Result<(), Fault> {
        let skipper = Reader { schema: self.writer, style: Style::Spec };
        skipper.value(&self.writer[field.ty], cursor, &mut Skim)
    }

    fn default<S: Sink>(
        &self,
        field: &Field,
        bytes: &[u8],
        at: usize,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let shown = self.reader.value(&self.reader.schema[field.ty], &mut Cursor::new(bytes), sink);
        shown.map_err(|fault| {
            let message = format_args!("in the default of {}: {}", field.name, fault.message());
            Fault::invalid(Span::at(at), message)
        })
    }
}

fn symbol<S: Sink>(
    source: &Node,
    target: &Node,
    symbols: &[Option<usize>],
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let start = cursor.offset();
    let index = binary::symbol(source, cursor)?;
    let Some(known) = symbols[index] else {
        let (symbol, name) = (&source.symbols()[index].name, target.short_name());
        let message = format_args!("the reader's {name} has no symbol {symbol}, and no default");
        return Err(Fault::invalid(cursor.since(start), message));
    };
    let name = &target.symbols()[known].name;
    sink.value(cursor.since(start), Coding::Zigzag, Value::Symbol(name));
    if S::ANNOTATES && *name != source.symbols()[index].name {
        sink.mark(start, Mark::Unknown, format_args!("the default of {}", target.short_name()));
    }
    Ok(())
}
