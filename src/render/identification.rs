//! The report of `identify`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::palette::{BAD, DOUBT, GOOD};
use super::table;
use crate::detect::{Candidate, Identification};
use crate::wire::count;

/// The JSON report has all.
const SHOWN: usize = 15;

pub fn text(out: &mut dyn Write, found: &Identification) -> io::Result<()> {
    let Identification { candidates, nearest, payloads, .. } = found;
    let rows = if candidates.is_empty() { nearest } else { candidates };
    if !rows.is_empty() {
        let row = |it: &Candidate| {
            let type_name = it.type_name.as_deref().unwrap_or("-");
            [&it.schema, type_name, it.format, &fit(it, *payloads)].map(str::to_owned).into()
        };
        table::write(out, &["SCHEMA", "TYPE", "FORMAT", "FIT"], rows.iter().take(SHOWN).map(row))?;
        if let more @ 1.. = rows.len().saturating_sub(SHOWN) {
            writeln!(out, "… and {more} more (--report json)")?;
        }
        writeln!(out)?;
    }
    let (style, verdict) = match candidates.iter().filter(|it| it.is_tied).count() {
        _ if candidates.is_empty() => (BAD, "None fits.".to_owned()),
        0 => (GOOD, "One fits best.".to_owned()),
        tied => (DOUBT, format!("{tied} are tied; more records may tell them apart.")),
    };
    let (types, schemas) = (count(found.types, "type"), count(found.schemas, "schema"));
    let records = count(*payloads, "record");
    writeln!(out, "Tried {types} of {schemas} on {records}. {style}{verdict}{style:#}")
}

fn fit(Candidate { evidence: it, is_tied, .. }: &Candidate, payloads: usize) -> String {
    if it.payloads == 0 {
        format!("lacks {}", count(it.unknown_fields, "field"))
    } else if it.payloads < payloads {
        format!("only {} of {payloads} records", it.payloads)
    } else if *is_tied {
        "tied".to_owned()
    } else if it.oddities > 0 {
        count(it.oddities, "odd value").to_string()
    } else if it.shortfall > 0 {
        format!("explains {} less", count(it.shortfall, "field"))
    } else {
        "best".to_owned()
    }
}

pub fn json(found: &Identification) -> Value {
    let candidate = |it: &Candidate| {
        json!({
            "schema": it.schema,
            "type": it.type_name,
            "format": it.format,
            "tied": it.is_tied,
            "records": it.evidence.payloads,
            "unknown_fields": it.evidence.unknown_fields,
            "unexplained_fields": it.evidence.shortfall,
            "odd_values": it.evidence.oddities,
        })
    };
    json!({
        "candidates": found.candidates.iter().map(candidate).collect::<Value>(),
        "nearest": found.nearest.iter().map(candidate).collect::<Value>(),
        "records": found.payloads,
        "schemas": found.schemas,
        "types": found.types,
    })
}
