//! `decode --changes`: a change event as a heading and a line for each column.

use std::fmt::Write as _;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::palette::{BAD, DOUBT, FAINT, GOOD, STRONG};
use super::text::printable;
use crate::decode::{Cell, Change, Operation};

const PARTIAL: &str = "the old row is partial or missing, so its other values are unknown";
const DOUBTFUL: &str = "a value with (?) may be Debezium's filler for one that was not sent; \
                        --replica-identity settles it";

pub fn text(change: &Change, is_coloured: bool) -> String {
    let style = match change.operation {
        Operation::Insert | Operation::Snapshot => GOOD.bold(),
        Operation::Update => DOUBT.bold(),
        Operation::Delete | Operation::Truncate => BAD,
        Operation::Message | Operation::Tombstone | Operation::Other => STRONG,
    };
    let mut out = format!("{style}{}{style:#}", change.operation);
    for part in change.table.iter().chain(&key(change)) {
        let _ = write!(out, "  {}", printable(part));
    }
    let _ = writeln!(out, "  {FAINT}({}){FAINT:#}", printable(&change.place));
    let width = change.columns.iter().map(|it| printable(&it.name).width()).max().unwrap_or(0);
    for column in &change.columns {
        let cells = match column.after {
            Cell::Unavailable => "(unchanged, not sent)".to_owned(),
            _ => {
                let cells = [&column.before, &column.after].into_iter().filter_map(cell);
                cells.collect::<Vec<_>>().join(" → ")
            }
        };
        let name = printable(&column.name);
        let _ = writeln!(out, "  {name}{:1$}  {2}", "", width - name.width(), printable(&cells));
    }
    if let Some(other) = &change.other {
        let _ = writeln!(out, "  {}", printable(&other.to_string()));
    }
    let doubt = change.doubtful().next().map(|_| DOUBTFUL);
    if let Some(note) = change.is_partial.then_some(PARTIAL).or(doubt) {
        let _ = writeln!(out, "  {FAINT}{note}{FAINT:#}");
    }
    if is_coloured { out } else { anstream::adapter::strip_str(&out).to_string() }
}

fn key(change: &Change) -> Option<String> {
    let column = |(name, value): (&String, _)| {
        let doubt = if change.doubtful().any(|it| it == name) { " (?)" } else { "" };
        format!("{name}={value}{doubt}")
    };
    match &change.key {
        Value::Null => change.key_base64.as_ref().map(|key| format!("key in base64: {key}")),
        Value::Object(columns) => Some(columns.iter().map(column).collect::<Vec<_>>().join(" ")),
        other => Some(other.to_string()),
    }
}

fn cell(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Value(value) => Some(value.to_string()),
        Cell::Doubtful(value) => Some(format!("{value} (?)")),
        Cell::MaybeUnavailable(value) => Some(format!("({value}, or unchanged and not sent)")),
        Cell::Absent => None,
        Cell::Removed => Some("(removed)".to_owned()),
        Cell::Unknown | Cell::Unavailable => Some("?".to_owned()),
    }
}

/// A column has `before` and `after` only where there is a value to tell.
pub fn json(change: &Change) -> Value {
    let named = |after: Cell| -> Vec<_> {
        change.columns.iter().filter(|it| it.after == after).map(|it| &it.name).collect()
    };
    let known = |(side, cell): (&'static str, &Cell)| match cell {
        Cell::Value(value) | Cell::Doubtful(value) => Some((side, value.clone())),
        Cell::Absent
        | Cell::Removed
        | Cell::Unknown
        | Cell::Unavailable
        | Cell::MaybeUnavailable(_) => None,
    };
    let columns = change.columns.iter().filter(|it| it.after != Cell::Unavailable).map(|column| {
        let sides = [("before", &column.before), ("after", &column.after)];
        (&column.name, sides.into_iter().filter_map(known).collect::<Value>())
    });
    let unsure = change.columns.iter().filter(|it| matches!(it.after, Cell::MaybeUnavailable(_)));
    let unsure: Vec<_> = unsure.map(|it| &it.name).collect();
    let doubtful: Vec<_> = change.doubtful().collect();
    json!({
        "place": change.place, "operation": change.operation.to_string(), "table": change.table,
        "key": change.key, "key_base64": change.key_base64, "columns": columns.collect::<Value>(),
        "unavailable": named(Cell::Unavailable), "maybe_unavailable": unsure,
        "removed": named(Cell::Removed),
        "partial": doubtful.is_empty().then_some(change.is_partial), "doubtful": doubtful,
        "value": change.other,
    })
}
