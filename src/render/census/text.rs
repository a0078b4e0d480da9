//! What `scan` found, as tables.

use std::io::{self, Write};

use super::findings::Findings;
use crate::decode::{Flaw, Group, Harm, Status, Suspect, Tally};
use crate::records::{Lag, Position};
use crate::render::palette::{BAD, DOUBT, FAINT, STRONG};
use crate::render::table;
use crate::render::text::printable;
use crate::wire::{abridged, count};

/// More groups of `--by` than this are for a program to read.
const MAX_GROUPS: usize = 100;
const VALUE_CHARACTERS: usize = 80;

pub fn text(out: &mut dyn Write, findings: &Findings<'_>) -> io::Result<()> {
    let (census, names) = (findings.census, Names::of(findings));
    let tombstones = census.total(|group| *group == Group::Tombstone);
    let bad = census.total(|group| matches!(group, Group::Bad(_)));
    let damage = match census.total(|group| *group == Group::Damaged) {
        0 => String::new(),
        places => format!("; input damaged in {} is not counted", count(places, "place")),
    };
    let (records, tombstones) = (count(census.records, "record"), count(tombstones, "tombstone"));
    writeln!(out, "{STRONG}{records}: {tombstones}, {bad} bad{damage}{STRONG:#}")?;
    let schemas = census.groups.iter().filter_map(|(group, tally)| {
        let Group::Schema { prefix, schema_version, status, .. } = group else { return None };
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
        Some((vec![format!("{kind}{place}"), or_dash(id), or_dash(subjects), format], tally))
    });
    names.tallies(out, &["PREFIX", "ID", "SUBJECT", "FORMAT"], schemas)?;
    groups(out, findings, &names)?;
    flaws(out, findings, &names)?;
    if census.total(|group| matches!(group, Group::Schema { status: Status::NoSchema, .. })) > 0 {
        writeln!(
            out,
            "\n{DOUBT}Records that may be Avro were not checked: pass -r or -s.{DOUBT:#}"
        )?;
    }
    if let Some(listed) = findings.listed() {
        suspects(out, "BAD RECORD", listed)?;
    } else if findings.lags.is_empty() {
        // Of a plain file, the groups have said it all.
        let has_more = |it: &&Suspect| it.position.partition.is_some() || it.key.is_some();
        suspects(out, "FIRST BAD RECORD", census.bad.firsts().into_iter().filter(has_more))?;
    }
    lags(out, findings, &names)
}

fn groups(out: &mut dyn Write, findings: &Findings<'_>, names: &Names) -> io::Result<()> {
    if let Some(versions) = findings.versions() {
        let rows = versions.into_iter().map(|it| {
            let verdict = if it.is_expected { "" } else { "  (not expected)" };
            (vec![format!("{}{verdict}", it.text.as_deref().unwrap_or("(none)"))], it.tally)
        });
        return names.tallies(out, &["VERSION"], rows);
    }
    let by = &findings.census.by;
    let rows = by.iter().take(MAX_GROUPS).map(|(json, tally)| {
        (vec![abridged(&String::from_utf8_lossy(json), VALUE_CHARACTERS).to_string()], tally)
    });
    names.tallies(out, &["VALUE"], rows)?;
    match by.len().saturating_sub(MAX_GROUPS) {
        0 => Ok(()),
        more => writeln!(out, "{FAINT}… and {more} more; --report json has all{FAINT:#}"),
    }
}

fn flaws(out: &mut dyn Write, findings: &Findings<'_>, names: &Names) -> io::Result<()> {
    for (group, tally) in &findings.census.groups {
        let (what, path) = match group {
            Group::Damaged => ("damaged input", ""),
            Group::Bad(flaw) => (flaw.cause, flaw.path.as_str()),
            Group::Unreadable(flaw) => ("the reader's schema fails", flaw.path.as_str()),
            Group::Doubtful(_) => ("in doubt", ""),
            Group::Altered(Harm::Dropped, Flaw { path, .. }) => {
                ("the reader drops a value", path.as_str())
            }
            Group::Altered(_, Flaw { path, .. }) => ("the reader alters a value", path.as_str()),
            Group::Ungrouped => ("in no group", ""),
            Group::Schema { .. } | Group::Tombstone => continue,
        };
        let at = if path.is_empty() { String::new() } else { format!(" at {}", printable(path)) };
        let (first, last) = (names.short(&tally.first), names.short(&tally.last));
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
    Ok(())
}

fn suspects<'s>(
    out: &mut dyn Write,
    title: &str,
    suspects: impl IntoIterator<Item = &'s Suspect>,
) -> io::Result<()> {
    let row = |it: &Suspect| vec![Names::Full.short(&it.position), key(Some(it)), why(it)];
    section(out, &[title, "KEY", "WHY"], suspects.into_iter().map(row).collect())
}

/// Where a consumer group stands, and what is in its way.
fn lags(out: &mut dyn Write, findings: &Findings<'_>, names: &Names) -> io::Result<()> {
    let obstacles = findings.obstacles();
    let row = |&(lag, bad, unchecked): &(&Lag, Option<&Suspect>, Option<&Suspect>)| {
        let (suspect, dash) = (bad.or(unchecked), || "-".to_owned());
        let verdict = match (lag.lag, findings.records_in(lag), findings.is_selective) {
            (None, ..) => "not read: the offset is beyond the end",
            (Some(0), ..) => "caught up",
            (_, 0, true) => "not checked: no record was selected",
            (_, 0, false) => "not checked: no record was read",
            (_, _, true) => "no bad record among those selected",
            (_, _, false) => "no bad record",
        };
        vec![
            match names {
                Names::Full => format!("{}/{}", lag.topic, lag.partition),
                Names::WithoutTopic => lag.partition.to_string(),
            },
            lag.committed.map_or_else(|| "none".to_owned(), |offset| offset.to_string()),
            lag.lag.map_or_else(|| "?".to_owned(), |lag| lag.to_string()),
            suspect.map_or_else(dash, |it| Names::Full.short(&it.position)),
            key(suspect),
            suspect.map_or_else(|| verdict.to_owned(), why),
        ]
    };
    let header = ["PARTITION", "COMMITTED", "LAG", "RECORD", "KEY", "WHY"];
    section(out, &header, obstacles.iter().map(row).collect())?;
    let is_unexplained = obstacles
        .iter()
        .any(|(lag, bad, _)| lag.lag > Some(0) && findings.records_in(lag) > 0 && bad.is_none());
    match findings.next_step.filter(|_| is_unexplained) {
        Some(step) => writeln!(out, "\n{FAINT}{step}{FAINT:#}"),
        None => Ok(()),
    }
}

fn key(suspect: Option<&Suspect>) -> String {
    suspect.and_then(|it| it.key.as_ref()).map_or_else(|| "-".to_owned(), ToString::to_string)
}

fn why(Suspect { path, message, .. }: &Suspect) -> String {
    let message = message.lines().next().unwrap_or_default();
    if path.is_empty() { message.to_owned() } else { format!("{path}: {message}") }
}

/// A table, unless it has no rows.
fn section(out: &mut dyn Write, header: &[&str], rows: Vec<Vec<String>>) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    table::write(out, header, rows)
}

/// How positions are spelt.
enum Names {
    /// As they go at the end of an address.
    Full,
    WithoutTopic,
}

impl Names {
    /// The topic is left out if all records have the same.
    fn of(findings: &Findings<'_>) -> Self {
        let ends = findings.census.groups.values().flat_map(|tally| [&tally.first, &tally.last]);
        let topics = ends.filter_map(|position| position.topic.as_ref());
        let mut topics = topics.chain(findings.lags.iter().map(|lag| &lag.topic));
        let first = topics.next();
        if topics.all(|topic| Some(topic) == first) { Self::WithoutTopic } else { Self::Full }
    }

    /// `partition@offset`, or the number that `annotate --record` takes.
    fn short(&self, position: &Position) -> String {
        match (position.partition.zip(position.offset), &position.topic, self) {
            (Some((partition, offset)), Some(topic), Self::Full) => {
                format!("{}/{partition}@{offset}", printable(topic))
            }
            (Some((partition, offset)), ..) => format!("{partition}@{offset}"),
            (None, ..) => format!("#{}", position.record),
        }
    }

    /// A table whose rows have these first cells.
    fn tallies<'t>(
        &self,
        out: &mut dyn Write,
        header: &[&str],
        rows: impl Iterator<Item = (Vec<String>, &'t Tally<Position>)>,
    ) -> io::Result<()> {
        let row = |(mut cells, tally): (Vec<_>, &Tally<_>)| {
            cells.extend([
                tally.count.to_string(),
                self.short(&tally.first),
                self.short(&tally.last),
            ]);
            cells
        };
        section(out, &[header, &["RECORDS", "FIRST", "LAST"]].concat(), rows.map(row).collect())
    }
}
