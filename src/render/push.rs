//! What `registry push` plans or has done: as a table, or as one JSON object.

use std::io::{self, Write};

use serde_json::{Value, json};
use strum::VariantArray as _;

use super::palette::STRONG;
use super::report::print;
use super::table;
use crate::format::json;
use crate::migrate::{PushAction, Pushed};
use crate::system::diagnostics;
use crate::wire::count;

#[derive(Default)]
pub struct PushReport {
    registry: String,
    pub schemas: Vec<Pushed>,
    /// The files that have no subject.
    pub unassigned: Vec<String>,
    /// The writes were begun.
    pub is_applied: bool,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl PushReport {
    pub fn new(registry: &str) -> Self {
        Self { registry: registry.to_owned(), ..Self::default() }
    }

    /// `failure` is why the job could not be done; the caller says that.
    pub fn print(&self, is_json: bool, failure: Option<String>) -> io::Result<()> {
        for file in &self.unassigned {
            diagnostics::note(format_args!("left out {file}, which has no subject"));
        }
        self.warnings.iter().for_each(diagnostics::warning);
        let has_failed = failure.is_some();
        if is_json {
            let report = self.to_json(failure);
            print(|out| writeln!(out, "{}", json::print(&report)))?;
        } else if !has_failed {
            print(|out| self.write(out))?;
        }
        self.errors.iter().for_each(diagnostics::error);
        if !self.is_applied && !has_failed {
            let next = if self.errors.is_empty() { "; --apply carries out the plan" } else { "" };
            diagnostics::note(format_args!("nothing was written{next}"));
        }
        Ok(())
    }

    fn to_json(&self, failure: Option<String>) -> Value {
        let schema = |Pushed { subject, file, action, reason, placed }: &Pushed| {
            json!({
                "subject": subject,
                "file": file,
                "action": action.to_string(),
                "reason": reason,
                "version": placed.map(|(number, _)| number),
                "id": placed.map(|(_, id)| id.to_json()),
            })
        };
        json!({
            "registry": self.registry,
            "schemas": self.schemas.iter().map(schema).collect::<Value>(),
            "unassigned": self.unassigned,
            "applied": self.is_applied,
            "warnings": self.warnings,
            "errors": self.errors.iter().chain(&failure).collect::<Vec<_>>(),
        })
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let cells = |Pushed { subject, file, action, reason, placed }: &Pushed| {
            let [version, id] = placed.map_or_else(
                || ["-", "-"].map(str::to_owned),
                |(n, id)| [n.to_string(), id.to_string()],
            );
            let note = reason.clone().unwrap_or_default();
            vec![subject.clone(), file.clone(), action.to_string(), version, id, note]
        };
        let header = ["SUBJECT", "FILE", "ACTION", "VERSION", "ID", "NOTE"];
        table::write(out, &header, self.schemas.iter().map(cells))?;
        let tally = |action: &PushAction| {
            let n = self.schemas.iter().filter(|it| it.action == *action).count();
            (n > 0).then(|| format!("{n} {action}"))
        };
        let tallies = Vec::from_iter(PushAction::VARIANTS.iter().filter_map(tally)).join(", ");
        let title = if self.is_applied && self.errors.is_empty() { "Applied" } else { "Plan" };
        writeln!(
            out,
            "\n{STRONG}{title}:{STRONG:#} {}: {tallies}",
            count(self.schemas.len(), "schema")
        )
    }
}
