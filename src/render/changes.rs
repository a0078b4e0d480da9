//! `decode --changes`: a change event as a heading and a line for each column.

use std::fmt::Write as _;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::palette::{BAD, DOUBT, FAINT, GOOD, STRONG};
use super::text::printable;
use crate::decode::{Cell, Change};

pub fn text(change: &Change, is_coloured: bool) -> String {
    let style = match change.operation {
        "insert" | "snapshot" => GOOD.bold(),
        "update" => DOUBT.bold(),
        "delete" | "truncate" => BAD,
        _ => STRONG,
    };
    let key = match &change.key {
        Value::Null => change.key_base64.as_ref().map(|key| format!("key in base64: {key}")),
        Value::Object(columns) => Some(
            columns
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join(" "),
        ),
        other => Some(other.to_string()),
    };
    let mut out = format!("{style}{}{style:#}", change.operation);
    for part in change.table.iter().chain(&key) {
        let _ = write!(out, "  {}", printable(part));
    }
    let _ = writeln!(out, "  {FAINT}({}){FAINT:#}", printable(&change.place));
    let width = change.columns.iter().map(|(name, ..)| printable(name).width()).max().unwrap_or(0);
    for (name, before, after) in &change.columns {
        let cells = match (before, after) {
            (_, Cell::Unavailable) => Some("(unchanged, not sent)".to_owned()),
            _ => [before, after]
                .into_iter()
                .filter_map(cell)
                .reduce(|old, new| format!("{old} → {new}")),
        };
        let (name, cells) = (printable(name), cells.unwrap_or_default());
        let _ = writeln!(out, "  {name}{:1$}  {2}", "", width - name.width(), printable(&cells));
    }
    if let Some(other) = &change.other {
        let _ = writeln!(out, "  {}", printable(&other.to_string()));
    }
    if change.is_partial {
        let _ = writeln!(
            out,
            "  {FAINT}the old row is partial or missing, so its other values are unknown{FAINT:#}"
        );
    }
    if is_coloured { out } else { anstream::adapter::strip_str(&out).to_string() }
}

fn cell(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Value(value) => Some(value.to_string()),
        Cell::NoRow => None,
        Cell::Unknown | Cell::Unavailable => Some("?".to_owned()),
    }
}

/// A column has `before` and `after` only where there is a value to tell.
pub fn json(change: &Change) -> Value {
    let (mut columns, mut unavailable) = (json!({}), Vec::new());
    for (name, before, after) in &change.columns {
        if *after == Cell::Unavailable {
            unavailable.push(name);
            continue;
        }
        let known = [("before", before), ("after", after)].into_iter().filter_map(
            |(side, cell)| match cell {
                Cell::Value(value) => Some((side, value.clone())),
                _ => None,
            },
        );
        columns[name] = known.collect();
    }
    json!({
        "place": change.place, "operation": change.operation, "table": change.table,
        "key": change.key, "key_base64": change.key_base64, "columns": columns,
        "unavailable": unavailable, "partial": change.is_partial, "value": change.other,
    })
}
