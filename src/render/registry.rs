//! A registry's subjects, versions and schemas.

use std::io::{self, IsTerminal as _, Write as _};

use serde_json::{Value, json};

use super::palette::STRONG;
use super::table;
use super::text::printable;
use crate::format::json;
use crate::registry::{Definition, Description, Reference, SchemaType, Version};
use crate::system::stdout;

pub struct Printer {
    pub is_json: bool,
}

impl Printer {
    pub fn subjects(&self, subjects: &[String]) -> io::Result<()> {
        let out = &mut stdout::styled();
        if self.is_json {
            return writeln!(out, "{}", json::print(&json!(subjects)));
        }
        table::write(out, &["SUBJECT"], subjects.iter().map(|subject| vec![subject.clone()]))
    }

    pub fn versions(&self, versions: &[Version]) -> io::Result<()> {
        let out = &mut stdout::styled();
        if self.is_json {
            let describe = |version: &Version| {
                json!({
                    "version": version.number,
                    "id": version.id.to_json(),
                    "guid": version.guid.map(|guid| guid.to_string()),
                    "type": version.definition.schema_type,
                    "deleted": version.deleted,
                    "references": version.definition.references,
                })
            };
            return writeln!(out, "{}", json::print(&versions.iter().map(describe).collect()));
        }
        let cells = |Version { number, id, definition, deleted, .. }: &Version| {
            let state = if *deleted { "deleted" } else { "live" };
            let references = listed(
                definition.references.iter().map(|it| format!("{}@{}", it.subject, it.version)),
            );
            vec![
                number.to_string(),
                id.to_string(),
                definition.schema_type.name().into(),
                state.into(),
                references,
            ]
        };
        table::write(
            out,
            &["VERSION", "ID", "TYPE", "STATE", "REFERENCES"],
            versions.iter().map(cells),
        )
    }

    pub fn schema(&self, description: &Description) -> io::Result<()> {
        let Description { id, guid, uses, is_deleted, level, definition, metadata, rule_set } =
            description;
        let out = &mut stdout::styled();
        if self.is_json {
            let uses = uses
                .iter()
                .map(|(subject, version)| json!({ "subject": subject, "version": version }));
            let whole = json!({
                "id": id.to_json(),
                "guid": guid.map(|guid| guid.to_string()),
                "versions": uses.collect::<Value>(),
                "deleted": is_deleted,
                "level": level,
                "type": definition.schema_type,
                "references": definition.references,
                "metadata": metadata,
                "rule_set": rule_set,
                "schema": *definition.text,
            });
            return writeln!(out, "{}", json::print(&whole));
        }
        let reference = |Reference { name, subject, version }: &Reference| {
            format!("{name} = {subject}@{version}")
        };
        let facts = [
            ("ID", Some(id.to_string())),
            ("GUID", guid.map(|guid| guid.to_string())),
            (
                "Version",
                Some(listed(uses.iter().map(|(subject, version)| format!("{subject}@{version}")))),
            ),
            ("State", (*is_deleted == Some(true)).then(|| "soft-deleted".to_owned())),
            ("Level", level.map(|level| level.to_string())),
            ("Type", Some(definition.schema_type.name().to_owned())),
            ("References", Some(listed(definition.references.iter().map(reference)))),
            ("Metadata", metadata.as_ref().map(Value::to_string)),
            ("Rules", rule_set.as_ref().map(Value::to_string)),
        ];
        for (label, fact) in facts {
            if let Some(fact) = fact.filter(|fact| !fact.is_empty()) {
                writeln!(out, "{STRONG}{label:<12}{STRONG:#}{}", printable(&fact))?;
            }
        }
        write!(out, "\n{}", harmless(&laid_out(definition)))
    }

    /// The text byte for byte, unless it goes to a terminal.
    pub fn raw(&self, description: &Description) -> io::Result<()> {
        let (mut out, text) = (stdout::bytes(), &*description.definition.text);
        let shown = io::stdout().is_terminal().then(|| harmless(text));
        out.write_all(shown.as_deref().unwrap_or(text).as_bytes())?;
        out.flush()
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn laid_out(Definition { schema_type, text, .. }: &Definition) -> String {
    let json = text.parse::<Value>().ok().filter(|_| *schema_type != SchemaType::Protobuf);
    json.map_or_else(|| text.to_string(), |json| format!("{json:#}"))
}

fn harmless(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned() + "\n").collect()
}
