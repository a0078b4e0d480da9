//! What `scan` found, as tables or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::palette::{BAD, DOUBT, STRONG};
use super::table;
use super::text::printable;
use crate::decode::{Census, Flaw, Group, Harm, Status, Tally};
use crate::records::Position;
use crate::wire::count;

pub fn text(out: &mut dyn Write, census: &Census, expected: &[String]) -> io::Result<()> {
    let tombstones = total(census, |group| *group == Group::Tombstone);
    let bad = total(census, |group| matches!(group, Group::Bad(_)));
    let damage = match total(census, |group| *group == Group::Damaged) {
        0 => String::new(),
        places => format!("; input damaged in {} is not counted", count(places, "place")),
    };
    let (records, tombstones) = (count(census.records, "record"), count(tombstones, "tombstone"));
    writeln!(out, "{STRONG}{records}: {tombstones}, {bad} bad{damage}{STRONG:#}")?;
    let header = ["PREFIX", "ID", "SUBJECT", "FORMAT", "RECORDS", "FIRST", "LAST"];
    section(out, census, &header, |group, tally| {
        let Group::Schema { prefix, schema_version, status } = group else { return None };
        let kind = prefix.map_or("none", |prefix| prefix.kind.name());
        let place =
            if prefix.is_some_and(|prefix| prefix.header.is_some()) { " (header)" } else { "" };
        let id =
            prefix.map(|prefix| prefix.id.to_string()).or(schema_version.map(|v| v.to_string()));
        let subjects = Some(tally.details.join(", ")).filter(|subjects| !subjects.is_empty());
        let format = match status {
            Status::Read(format) => (*format).to_owned(),
            Status::Guessed(format) => format!("{format}?"),
            Status::NoSchema => "not checked".to_owned(),
            Status::Missing => "not in the registry".to_owned(),
        };
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
        Some(vec![format!("{kind}{place}"), or_dash(id), or_dash(subjects), format])
    })?;
    section(out, census, &["VERSION", "RECORDS", "FIRST", "LAST"], |group, _| {
        let Group::Version(version) = group else { return None };
        let verdict = if group.is_finding(expected) { "  (not expected)" } else { "" };
        Some(vec![format!("{}{verdict}", version.as_deref().unwrap_or("(none)"))])
    })?;
    for (group, tally) in &census.groups {
        let (what, path) = match group {
            Group::Damaged => ("damaged input", ""),
            Group::Bad(flaw) => (flaw.cause, flaw.path.as_str()),
            Group::Unreadable(flaw) => ("the reader's schema fails", flaw.path.as_str()),
            Group::Doubtful(_) => ("in doubt", ""),
            Group::Altered(Harm::Dropped, Flaw { path, .. }) => {
                ("the reader drops a value", path.as_str())
            }
            Group::Altered(_, Flaw { path, .. }) => ("the reader alters a value", path.as_str()),
            Group::Schema { .. } | Group::Tombstone | Group::Version(_) => continue,
        };
        let at = if path.is_empty() { String::new() } else { format!(" at {}", printable(path)) };
        let (first, last) = (short(&tally.first), short(&tally.last));
        writeln!(
            out,
            "\n{BAD}{what}{at}:{BAD:#} {}, first {first}, last {last}",
            count(tally.count, if *group == Group::Damaged { "place" } else { "record" })
        )?;
        tally
            .details
            .iter()
            .flat_map(|text| text.lines())
            .try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    }
    if total(census, |group| matches!(group, Group::Schema { status: Status::NoSchema, .. })) > 0 {
        writeln!(
            out,
            "\n{DOUBT}Records that may be Avro were not checked: pass -r or -s.{DOUBT:#}"
        )?;
    }
    Ok(())
}

/// A table of the groups that `cells` has the first cells for; nothing if there are none.
fn section(
    out: &mut dyn Write,
    census: &Census,
    header: &[&str],
    cells: impl Fn(&Group, &Tally<Position>) -> Option<Vec<String>>,
) -> io::Result<()> {
    let row = |(group, tally): (_, &Tally<_>)| {
        let counts = [tally.count.to_string(), short(&tally.first), short(&tally.last)];
        Some(cells(group, tally)?.into_iter().chain(counts).collect())
    };
    let rows: Vec<_> = census.groups.iter().filter_map(row).collect();
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    table::write(out, header, rows)
}

/// `partition@offset`, or the number that `annotate --record` takes.
fn short(position: &Position) -> String {
    match (position.partition, position.offset) {
        (Some(partition), Some(offset)) => format!("{partition}@{offset}"),
        _ => format!("#{}", position.record),
    }
}

fn total(census: &Census, is_counted: impl Fn(&Group) -> bool) -> u64 {
    census.groups.iter().filter(|(group, _)| is_counted(group)).map(|(_, tally)| tally.count).sum()
}

pub fn json(census: &Census, expected: &[String]) -> Value {
    let mut report = json!({
        "records": census.records,
        "tombstones": total(census, |group| *group == Group::Tombstone),
        "schemas": [], "missing_ids": [], "versions": [], "bad": [], "unreadable": [],
        "altered": [], "doubts": [],
    });
    let mut push = |list: &str, item| report[list].as_array_mut().map(|list| list.push(item));
    for (group, tally) in &census.groups {
        let (message, hints) = (tally.details.first(), tally.details.get(1..));
        let (list, mut item) = match group {
            Group::Tombstone => continue,
            Group::Schema { prefix, schema_version, status } => {
                let id = prefix.map_or(json!(schema_version), |prefix| prefix.id.to_json());
                let (status, format) = match status {
                    Status::Read(format) => ("read", Some(format)),
                    Status::Guessed(format) => ("guessed", Some(format)),
                    Status::NoSchema => ("unchecked", None),
                    Status::Missing => ("missing", None),
                };
                if status == "missing" {
                    push("missing_ids", id.clone());
                }
                let (kind, header) = (prefix.map(|p| p.kind.name()), prefix.and_then(|p| p.header));
                let item = json!({
                    "prefix": kind, "id": id, "header": header, "subjects": tally.details,
                    "format": format, "status": status,
                });
                ("schemas", item)
            }
            Group::Version(version) => {
                ("versions", json!({"version": version, "expected": !group.is_finding(expected)}))
            }
            Group::Damaged => (
                "bad",
                json!({"cause": "damaged-input", "path": "", "message": message, "hints": hints}),
            ),
            Group::Bad(Flaw { cause, path, .. }) => {
                ("bad", json!({"cause": cause, "path": path, "message": message, "hints": hints}))
            }
            Group::Unreadable(Flaw { path, .. }) => {
                ("unreadable", json!({"path": path, "message": message}))
            }
            Group::Doubtful(kind) => ("doubts", json!({"kind": kind, "message": message})),
            Group::Altered(harm, Flaw { path, .. }) => {
                ("altered", json!({"harm": <&str>::from(harm), "path": path, "message": message}))
            }
        };
        item["count"] = tally.count.into();
        (item["first"], item["last"]) = (json!(tally.first), json!(tally.last));
        push(list, item);
    }
    report
}
