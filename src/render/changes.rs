//! `decode --changes`: a change event as a heading and a line for each column.

use std::io;

use anstyle::Style;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::palette::{BAD, DOUBT, FAINT, GOOD, STRONG};
use super::text::printable;
use crate::decode::{Cell, Change, Operation};
use crate::format::json::parse_keeping_last;
use crate::wire::spelt;

const PARTIAL: &str = "the old row is partial or missing, so its other values are unknown";
const DOUBTFUL: &str = "a value with (?) may be Debezium's filler for one that was not sent; pass \
                        --replica-identity to be sure";

pub fn text(change: &Change<'_>, is_coloured: bool, out: &mut Vec<u8>) -> io::Result<()> {
    let style = match change.operation {
        Operation::Insert | Operation::Snapshot => GOOD.bold(),
        Operation::Update => DOUBT.bold(),
        Operation::Delete | Operation::Truncate => BAD,
        Operation::Message | Operation::Tombstone | Operation::Other => STRONG,
    };
    let paint = |style: Style, pieces: &[&str], out: &mut Vec<u8>| {
        let style = Some(style).filter(|_| is_coloured);
        style.map_or(Ok(()), |style| style.write_to(out))?;
        put(pieces, out);
        style.map_or(Ok(()), |style| style.write_reset_to(out))
    };
    paint(style, &[change.operation.into()], out)?;
    change.table.iter().chain(&key(change)).for_each(|part| put(&["  ", &printable(part)], out));
    put(&["  "], out);
    paint(FAINT, &["(", &printable(&spelt(change.place)), ")"], out)?;
    out.push(b'\n');
    let names: Vec<_> = change.columns.iter().map(|it| printable(&it.name)).collect();
    let width = names.iter().map(|name| columns_of(name)).max().unwrap_or(0);
    for (column, name) in change.columns.iter().zip(&names) {
        put(&["  ", name], out);
        out.resize(out.len() + width - columns_of(name) + 2, b' ');
        if column.after == Cell::Unavailable {
            put(&["(unchanged, not sent)"], out);
        } else {
            let cells = [column.before, column.after].into_iter().filter_map(cell);
            for ([opening, value, closing], arrow) in cells.zip(["", " → "]) {
                put(&[arrow, opening, &printable(value), closing], out);
            }
        }
        out.push(b'\n');
    }
    change.other.iter().for_each(|other| put(&["  ", &printable(other), "\n"], out));
    let doubt = change.doubtful().next().map(|_| DOUBTFUL);
    if let Some(note) = change.is_partial.then_some(PARTIAL).or(doubt) {
        put(&["  "], out);
        paint(FAINT, &[note], out)?;
        out.push(b'\n');
    }
    Ok(())
}

/// For text that is printable.
fn columns_of(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

#[inline]
fn put(pieces: &[&str], out: &mut Vec<u8>) {
    pieces.iter().for_each(|piece| out.extend_from_slice(piece.as_bytes()));
}

fn key(change: &Change<'_>) -> Option<String> {
    if !change.key.is_object() {
        let bytes = change.key_bytes.map(|key| format!("key in base64: {}", STANDARD.encode(key)));
        return bytes.or_else(|| (!change.key.is_null()).then(|| change.key.json().to_owned()));
    }
    let columns = change.key.members().map(|(name, value)| {
        let doubt = if change.doubtful().any(|it| it == name) { " (?)" } else { "" };
        [&name, "=", value.json(), doubt].concat()
    });
    columns.reduce(|all, next| all + " " + &next)
}

/// What stands before its value, that, and what stands behind.
fn cell(cell: Cell<'_>) -> Option<[&str; 3]> {
    match cell {
        Cell::Value(value) => Some(["", value.json(), ""]),
        Cell::Doubtful(value) => Some(["", value.json(), " (?)"]),
        Cell::MaybeUnavailable(value) => Some(["(", value.json(), ", or unchanged and not sent)"]),
        Cell::Absent => None,
        Cell::Removed => Some(["(", "removed", ")"]),
        Cell::Unknown | Cell::Unavailable => Some(["", "?", ""]),
    }
}

/// A column has `before` and `after` only where there is a value to tell.
pub fn json(change: &Change<'_>) -> Value {
    let named = |after: Cell<'_>| -> Vec<_> {
        change.columns.iter().filter(|it| it.after == after).map(|it| &it.name).collect()
    };
    let known = |(side, cell): (&'static str, &Cell<'_>)| match cell {
        Cell::Value(value) | Cell::Doubtful(value) => Some((side, value.to_value())),
        Cell::Absent
        | Cell::Removed
        | Cell::Unknown
        | Cell::Unavailable
        | Cell::MaybeUnavailable(_) => None,
    };
    let columns = change.columns.iter().filter(|it| it.after != Cell::Unavailable).map(|column| {
        let sides = [("before", &column.before), ("after", &column.after)];
        (&*column.name, sides.into_iter().filter_map(known).collect::<Value>())
    });
    let unsure = change.columns.iter().filter(|it| matches!(it.after, Cell::MaybeUnavailable(_)));
    let unsure: Vec<_> = unsure.map(|it| &it.name).collect();
    let doubtful: Vec<_> = change.doubtful().collect();
    json!({
        "place": change.place.to_string(), "operation": change.operation.to_string(), "table": change.table,
        "key": change.key.to_value(), "key_base64": change.key_bytes.map(|it| STANDARD.encode(it)),
        "columns": columns.collect::<Value>(),
        "unavailable": named(Cell::Unavailable), "maybe_unavailable": unsure,
        "removed": named(Cell::Removed),
        "partial": doubtful.is_empty().then_some(change.is_partial), "doubtful": doubtful,
        "value": change.other.as_ref().and_then(|it| parse_keeping_last(it.as_bytes()).ok()),
    })
}
