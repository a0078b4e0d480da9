//! What `scan` found, as JSON.

use serde_json::{Value, json};

use super::findings::Findings;
use crate::decode::{Flaw, Group, Status, Suspect, Tally};
use crate::format::json::parse_keeping_last;
use crate::records::Position;

pub fn json(findings: &Findings<'_>) -> Value {
    let census = findings.census;
    let versions = findings
        .versions()
        .into_iter()
        .flatten()
        .map(|it| counted(json!({"version": it.text, "expected": it.is_expected}), it.tally));
    let groups = census.by.iter().map(|(text, tally)| {
        // jq can make what JSON cannot hold, such as NaN.
        let value =
            parse_keeping_last(text).unwrap_or_else(|_| String::from_utf8_lossy(text).into());
        counted(json!({"value": value}), tally)
    });
    let partitions = findings.obstacles().into_iter().map(|(lag, bad, unchecked)| {
        json!({
            "topic": *lag.topic, "partition": lag.partition, "committed": lag.committed,
            "lag": lag.lag, "records": findings.records_in(lag),
            "bad": bad.map(suspect), "unchecked": unchecked.map(suspect),
        })
    });
    let mut report = json!({
        "records": census.records,
        "tombstones": census.total(|group| *group == Group::Tombstone),
        "schemas": [], "missing_ids": [], "versions": versions.collect::<Value>(), "bad": [],
        "unreadable": [], "altered": [], "doubts": [], "groups": groups.collect::<Value>(),
        "ungrouped": [], "first_bad": census.bad.firsts().into_iter().map(suspect).collect::<Value>(),
        "partitions": partitions.collect::<Value>(),
    });
    if let Some(listed) = findings.listed() {
        report["list"] = listed.iter().map(suspect).collect();
    }
    let mut push = |list: &str, item| report[list].as_array_mut().map(|list| list.push(item));
    for (group, tally) in &census.groups {
        let (message, hints) = (tally.details.first(), tally.details.get(1..));
        let (list, item) = match group {
            Group::Tombstone => continue,
            Group::Schema { prefix, schema_version, status, .. } => {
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
            Group::Ungrouped => ("ungrouped", json!({"message": message})),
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
        push(list, counted(item, tally));
    }
    report
}

fn counted(mut item: Value, tally: &Tally<Position>) -> Value {
    item["count"] = tally.count.into();
    (item["first"], item["last"]) = (json!(tally.first), json!(tally.last));
    item
}

fn suspect(Suspect { position, key, cause, path, message }: &Suspect) -> Value {
    let mut item = json!(position);
    item["key"] = Value::Null;
    if let Some((name, key)) = key.as_ref().map(|key| key.member()) {
        item[name] = key;
    }
    (item["cause"], item["path"], item["message"]) = (json!(cause), json!(path), json!(message));
    item
}
