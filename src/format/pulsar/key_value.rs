//! A key and a value in one payload, each behind a 32-bit length that is -1 for null.

use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::format::{EncodeError, fit};
use crate::wire::{Coding, Cursor, Fault, Name, Role, Shape, Sink, Step, Value, count};

const NULL_LENGTH: i32 = -1;

/// The members of a pair in JSON.
static SIDES: LazyLock<[Name; 2]> = LazyLock::new(|| ["key", "value"].map(Name::new));

/// Reads a pair as `{"key": …, "value": …}`. Each closure sees only the bytes of its own side.
pub fn read<S: Sink>(
    cursor: &mut Cursor,
    sink: &mut S,
    key: impl FnOnce(&mut Cursor, &mut S) -> Result<(), Fault>,
    value: impl FnOnce(&mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    sink.begin(Shape::Object);
    read_side(&SIDES[0], cursor, sink, key)?;
    read_side(&SIDES[1], cursor, sink, value)?;
    sink.end(Shape::Object);
    Ok(())
}

fn read_side<S: Sink>(
    name: &Name,
    cursor: &mut Cursor,
    sink: &mut S,
    content: impl FnOnce(&mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    sink.enter(Step::Field(name));
    let start = cursor.offset();
    let length = i32::from_be_bytes(cursor.array("a length")?);
    let span = cursor.since(start);
    if length == NULL_LENGTH {
        sink.value(span, Coding::Bytes, Value::Null);
    } else {
        let length = u64::try_from(length).map_err(|_| {
            Fault::invalid(span, format_args!("expected a length, or -1 for null, found {length}"))
        })?;
        sink.token(span, Role::Length, Coding::Bytes, format_args!("length {length}"));
        let outer_end = cursor.narrow(length, "a side")?;
        content(cursor, sink)?;
        if !cursor.is_at_end() {
            let left = count(cursor.rest().len(), "byte");
            let message = format_args!("expected the end of the {name}, found {left} more");
            return Err(Fault::invalid(cursor.ahead(), message));
        }
        cursor.widen(outer_end);
    }
    sink.leave();
    Ok(())
}

/// Writes `{"key": …, "value": …}`. A side that is null or missing is written as null.
pub fn write(
    pair: &Json,
    out: &mut Vec<u8>,
    key: impl FnOnce(&Json, &mut Vec<u8>) -> Result<(), EncodeError>,
    value: impl FnOnce(&Json, &mut Vec<u8>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    let names = || SIDES.iter().map(Name::as_str);
    let mut members = fit::object(pair)?.keys();
    if let Some(unknown) = members.find(|member| names().all(|name| name != *member)) {
        return Err(EncodeError::unknown_member(unknown, "a key/value pair", names()));
    }
    write_side(SIDES[0].as_str(), pair, out, key)?;
    write_side(SIDES[1].as_str(), pair, out, value)
}

fn write_side(
    name: &str,
    pair: &Json,
    out: &mut Vec<u8>,
    content: impl FnOnce(&Json, &mut Vec<u8>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    let start = out.len();
    out.extend(NULL_LENGTH.to_be_bytes());
    if !pair[name].is_null() {
        let body = out.len();
        content(&pair[name], out).map_err(|misfit| misfit.in_member(name))?;
        let length = i32::try_from(out.len() - body)
            .map_err(|_| EncodeError::new("this takes more than 2 GiB").in_member(name))?;
        out[start..body].copy_from_slice(&length.to_be_bytes());
    }
    Ok(())
}
