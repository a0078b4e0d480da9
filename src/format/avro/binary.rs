//! The pieces of Avro's binary encoding, which reading with one schema and with two both use.

use std::fmt;

use super::schema::{Extent, Node, Schema, Union};
use crate::wire::varint::unzigzag;
use crate::wire::{Coding, Cursor, Fault, Role, Shape, Sink, Span, Step, count};

#[inline(always)]
pub fn int(cursor: &mut Cursor) -> Result<i32, Fault> {
    let start = cursor.offset();
    let n = cursor.zigzag("an int")?;
    i32::try_from(n).map_err(|_| {
        let message = format_args!("expected an int, found {n}, which needs more than 32 bits");
        Fault::invalid(cursor.since(start), message)
    })
}

/// A length, reported to the sink, and then that many bytes, which are not.
#[inline(always)]
pub fn sized<'a, S: Sink>(
    what: &str,
    cursor: &mut Cursor<'a>,
    sink: &mut S,
) -> Result<(Span, &'a [u8]), Fault> {
    let start = cursor.offset();
    let length = length(what, cursor)?;
    sink.token(cursor.since(start), Role::Length, Coding::Zigzag, format_args!("length {length}"));
    exactly(length, what, cursor)
}

#[inline(always)]
pub fn exactly<'a>(
    length: u64,
    what: &str,
    cursor: &mut Cursor<'a>,
) -> Result<(Span, &'a [u8]), Fault> {
    let start = cursor.offset();
    let bytes = cursor.take(length, what)?;
    Ok((cursor.since(start), bytes))
}

#[inline(always)]
fn length(what: &str, cursor: &mut Cursor) -> Result<u64, Fault> {
    let start = cursor.offset();
    match cursor.varint(what)? {
        zigzag if zigzag & 1 == 0 => Ok(zigzag >> 1),
        zigzag => Err(negative_length(cursor.since(start), what, unzigzag(zigzag))),
    }
}

#[cold]
fn negative_length(span: Span, what: &str, length: i64) -> Fault {
    Fault::invalid(span, format_args!("expected the length of {what}, found {length}"))
}

/// The index of a union's branch.
#[inline(always)]
pub fn branch<S: Sink>(
    schema: &Schema,
    union: &Union,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<usize, Fault> {
    let (start, branches) = (cursor.offset(), union.branches.len());
    let index = cursor.zigzag("a union branch")?;
    let Some(index) = usize::try_from(index).ok().filter(|&index| index < branches) else {
        let noun = if branches == 1 { "branch" } else { "branches" };
        let message = format_args!("union branch {index}, but this union has {branches} {noun}");
        return Err(Fault::invalid(cursor.since(start), message));
    };
    if S::ANNOTATES {
        let text = format_args!("branch {index} ({})", schema[union.branches[index]].short_name());
        sink.token(cursor.since(start), Role::Tag, Coding::Zigzag, text);
    }
    Ok(index)
}

/// The index of one of an enum's symbols.
#[inline]
pub fn symbol(node: &Node, cursor: &mut Cursor) -> Result<usize, Fault> {
    let (start, symbols) = (cursor.offset(), node.symbols().len());
    let index = cursor.zigzag("an enum index")?;
    usize::try_from(index).ok().filter(|&index| index < symbols).ok_or_else(|| {
        let (name, symbols) = (node.short_name(), count(symbols, "symbol"));
        Fault::invalid(
            cursor.since(start),
            format_args!("enum index {index}, but {name} has {symbols}"),
        )
    })
}

/// Goes one level down into a record, unless reading it would never end, or next to never.
#[inline(always)]
pub fn enter_record(node: &Node, fields: usize, cursor: &mut Cursor) -> Result<(), Fault> {
    if node.extent != Extent::Bytes {
        check_extent(node, fields, cursor)?;
    }
    cursor.descend()
}

#[cold]
fn check_extent(node: &Node, fields: usize, cursor: &mut Cursor) -> Result<(), Fault> {
    match node.extent {
        Extent::Bytes => {}
        Extent::Empty(values) => {
            // Look ahead at all that it holds, but count only this level: the others follow.
            cursor.clone().count_empty_items(values - 1)?;
            cursor.count_empty_items(fields as u64)?;
        }
        Extent::Endless => {
            let message = format_args!(
                "no payload can hold {}: a record in it always contains itself",
                node.name
            );
            return Err(Fault::invalid(Span::at(cursor.offset()), message));
        }
    }
    Ok(())
}

/// Reads an array, calling `item` inside the step of each item.
#[inline]
pub fn array<S: Sink>(
    items: &Node,
    cursor: &mut Cursor,
    sink: &mut S,
    mut item: impl FnMut(&mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let are_empty = matches!(items.extent, Extent::Empty(_));
    blocks(Shape::List, are_empty, cursor, sink, |index, cursor, sink| {
        sink.enter(Step::Index(index));
        item(cursor, sink)
    })
}

/// Reads a map, calling `value` inside the step of each key.
#[inline]
pub fn map<S: Sink>(
    cursor: &mut Cursor,
    sink: &mut S,
    mut value: impl FnMut(&mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    blocks(Shape::Object, false, cursor, sink, |_, cursor, sink| {
        let start = cursor.offset();
        let length = length("a map key", cursor)?;
        let (span, bytes) = exactly(length, "a map key", cursor)?;
        sink.enter_text(span, cursor.text(span))?;
        let head = Span::new(start, span.start);
        sink.token(head, Role::Length, Coding::Zigzag, format_args!("key length {length}"));
        let key = fmt::from_fn(|f| write!(f, "{:?}", String::from_utf8_lossy(bytes)));
        sink.token(span, Role::Key, Coding::Bytes, format_args!("{key}"));
        value(cursor, sink)
    })
}

/// Every item takes a byte or is counted as empty, so no count can outrun the payload.
#[inline]
fn blocks<S: Sink>(
    shape: Shape,
    are_empty: bool,
    cursor: &mut Cursor,
    sink: &mut S,
    mut enter_and_read: impl FnMut(usize, &mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    cursor.descend()?;
    sink.begin(shape);
    let mut index = 0;
    loop {
        let start = cursor.offset();
        let signed = cursor.zigzag("a count of items")?;
        if signed == 0 {
            let state = if index == 0 { "empty" } else { "end of" };
            let noun = if shape == Shape::List { "array" } else { "map" };
            sink.token(
                cursor.since(start),
                Role::End,
                Coding::Zigzag,
                format_args!("{state} {noun}"),
            );
            break;
        }
        let items = signed.unsigned_abs();
        let text = count(items, "item");
        sink.token(cursor.since(start), Role::Length, Coding::Zigzag, format_args!("{text}"));
        // A negative count is followed by the size of its block.
        let size = if signed < 0 { Some(block_size(cursor, sink)?) } else { None };
        if are_empty {
            cursor.count_empty_items(items)?;
        }
        for _ in 0..items {
            enter_and_read(index, cursor, sink)?;
            sink.leave();
            index += 1;
        }
        if let Some((span, size)) = size
            && let taken = (cursor.offset() - span.end) as u64
            && taken != size
        {
            let size = count(size, "byte");
            return Err(Fault::invalid(
                span,
                format_args!("a block of {size}, but its items take {taken}"),
            ));
        }
    }
    sink.end(shape);
    cursor.ascend();
    Ok(())
}

fn block_size<S: Sink>(cursor: &mut Cursor, sink: &mut S) -> Result<(Span, u64), Fault> {
    let start = cursor.offset();
    let size = length("a block", cursor)?;
    let (span, text) = (cursor.since(start), count(size, "byte"));
    sink.token(span, Role::Length, Coding::Zigzag, format_args!("block of {text}"));
    Ok((span, size))
}
