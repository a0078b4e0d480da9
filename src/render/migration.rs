//! A migration's plan and outcome: as tables while it goes, or as one JSON object at its end.

use std::io::{self, Write};

use serde_json::{Value, json};
use strum::VariantNames as _;

use super::palette::{BAD, GOOD, STRONG};
use super::report::print;
use super::text::printable;
use super::{progress, table};
use crate::format::json;
use crate::migrate::{
    Action, Applied, Finding, Loss, Migration, Plan, Row, Sample, Temporary, Tick, Verification,
};
use crate::prefix::SchemaId;
use crate::system::diagnostics;
use crate::wire::count;

pub fn progress(stage: &'static str, total: usize) -> Tick {
    let bar = progress::bar(stage, Some(total as u64));
    Box::new(move || bar.inc(1))
}

pub struct Account {
    is_json: bool,
    json: Value,
    applied: Option<Applied>,
    warnings: Vec<String>,
}

impl Account {
    pub fn new(is_json: bool) -> Self {
        let members = ["source", "target", "ids", "id_map", "plan", "applied", "verification"];
        let mut json: Value = members.into_iter().map(|name| (name, Value::Null)).collect();
        json["errors"] = json!([]);
        Self { is_json, json, applied: None, warnings: Vec::new() }
    }

    pub fn begin(&mut self, migration: &Migration) {
        self.json["source"] = migration.source.address().into();
        self.json["target"] = migration.target.address().into();
        self.json["ids"] = if migration.terms.keeps_ids { "keep" } else { "remap" }.into();
        self.json["id_map"] = migration.id_map.as_ref().map(|path| path.to_string_lossy()).into();
    }

    pub fn warn(&mut self, warning: String) {
        diagnostics::warning(&warning);
        self.warnings.push(warning);
    }

    pub fn plan(&mut self, plan: &Plan) -> io::Result<()> {
        if self.is_json {
            self.json["plan"] = plan_json(plan);
            return Ok(());
        }
        print(|out| write_plan(out, plan))
    }

    /// The run goes no further than the plan, which can be applied if there are no `obstacles`.
    pub fn stop(&mut self, obstacles: &[String]) {
        self.fail(obstacles);
        let next = if obstacles.is_empty() { "; --apply carries out the plan" } else { "" };
        diagnostics::note(format_args!("nothing was written{next}"));
    }

    pub fn fail(&mut self, errors: &[String]) {
        errors.iter().for_each(diagnostics::error);
        self.json["errors"] = json!(errors);
    }

    pub fn applied(&mut self, applied: Applied) {
        (self.json["applied"], self.applied) = (json!(applied), Some(applied));
    }

    pub fn verification(&mut self, verification: &Verification) -> io::Result<()> {
        let Verification { subjects, versions, ids, differences, allowed_losses, faults, sample } =
            verification;
        if self.is_json {
            self.json["verification"] = json!({
                "verified": verification.is_sound(),
                "subjects": subjects,
                "versions": versions,
                "ids": ids,
                "differences": differences,
                "allowed_losses": allowed_losses.iter().map(loss_json).collect::<Value>(),
                "sample": sample,
            });
        } else {
            print(|out| {
                self.applied
                    .map_or(Ok(()), |it| write_applied(out, it, self.json["id_map"].as_str()))?;
                write_verification(out, verification)
            })?;
        }
        self.fail(faults);
        Ok(())
    }

    /// Prints the JSON object. `failure` is why the job could not be done; the caller says that.
    pub fn end(mut self, failure: Option<String>) -> io::Result<()> {
        if let Some(failure) = failure {
            self.json["errors"] = json!([failure]);
        }
        self.json["warnings"] = self.warnings.into();
        if self.is_json {
            print(|out| writeln!(out, "{}", json::print(&self.json)))
        } else {
            Ok(())
        }
    }
}

fn action_name(action: &Action) -> &'static str {
    action.into()
}

fn reason(action: &Action) -> Option<String> {
    match action {
        Action::Merge(twin) => Some(format!("the same schema as version {twin}")),
        Action::Conflict(why) => Some(why.clone()),
        Action::Revive(number) => Some(format!("the target's version {number} is soft-deleted")),
        Action::Create | Action::Same | Action::Delete | Action::Skip => None,
    }
}

fn plan_json(plan: &Plan) -> Value {
    let version = |row: Row<'_>| {
        json!({
            "subject": row.subject,
            "version": row.version,
            "id": row.id.to_json(),
            "deleted": row.is_deleted,
            "action": action_name(row.action),
            "reason": reason(row.action),
            "target_subject": row.target_subject,
            "target_version": row.placed.map(|(number, _)| number),
            "target_id": row.placed.map(|(_, id)| id.to_json()),
        })
    };
    let setting = |[subject, name, from, to]: [String; 4]| json!({ "subject": subject, "setting": name, "from": from, "to": to });
    let withdrawal = |(subject, version, id): (&str, i64, SchemaId)| json!({ "subject": subject, "version": version, "id": id.to_json() });
    let losses = plan.losses.iter().map(|lost| {
        let mut described = loss_json(lost);
        described["allowed"] = plan.terms().allow(lost.0).into();
        described
    });
    json!({
        "versions": plan.rows().map(version).collect::<Value>(),
        "settings": plan.setting_changes().map(setting).collect::<Value>(),
        "withdrawals": plan.withdrawals().map(withdrawal).collect::<Value>(),
        "creates_registry": plan.creates_registry(),
        "temporary": plan.temporaries(),
        "losses": losses.collect::<Value>(),
    })
}

fn loss_json((loss, Finding { subject, version, message }): &(Loss, Finding)) -> Value {
    json!({ "subject": subject, "version": version, "loss": loss, "message": message })
}

fn loss_cells((loss, finding): &(Loss, Finding)) -> Vec<String> {
    let [subject, version, message] = finding_cells(finding);
    vec![subject, version, loss.to_string(), message]
}

fn write_plan(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    section(out, &["SUBJECT", "VERSION", "ID", "ACTION", "NOTE"], plan.rows().map(cells))?;
    let withdrawals = plan.withdrawals().map(|(subject, version, id)| {
        vec![subject.to_owned(), version.to_string(), id.to_string(), "delete".to_owned()]
    });
    section(out, &["TARGET SUBJECT", "VERSION", "ID", "ACTION"], withdrawals)?;
    section(
        out,
        &["TARGET SUBJECT", "SETTING", "FROM", "TO"],
        plan.setting_changes().map(Vec::from),
    )?;
    section(out, &["SUBJECT", "VERSION", "LOSS", "WHY"], plan.losses.iter().map(loss_cells))?;
    if plan.creates_registry() {
        writeln!(out, "{STRONG}First:{STRONG:#} create the target registry, which is not there")?;
    }
    write_temporaries(out, &plan.temporaries())?;
    let tally = |name| (plan.rows().filter(|row| action_name(row.action) == name).count(), name);
    let tallies = Action::VARIANTS.iter().copied().map(tally).filter(|&(n, _)| n > 0);
    let tallies: String = tallies.map(|(n, name)| format!(", {n} {name}")).collect();
    writeln!(
        out,
        "{STRONG}Plan:{STRONG:#} {}{}",
        count(plan.rows().count(), "version"),
        tallies.replacen(',', ":", 1)
    )
}

/// One line for each kind, as most subjects have them. The JSON report names all.
fn write_temporaries(out: &mut dyn Write, all: &[Temporary]) -> io::Result<()> {
    let kind = |it: &Temporary| (it.setting, it.if_refused);
    for alike in all.chunk_by(|a, b| kind(a) == kind(b)) {
        let Temporary { subject, setting, value, if_refused } = &alike[0];
        let more = match alike.len() - 1 {
            0 => String::new(),
            n => format!(" and {n} more"),
        };
        let (subject, when) =
            (printable(subject), if *if_refused { ", if a version is refused" } else { "" });
        writeln!(
            out,
            "{STRONG}While writing:{STRONG:#} {setting} {value} for {subject}{more}{when}"
        )?;
    }
    Ok(())
}

fn cells(row: Row<'_>) -> Vec<String> {
    let moved =
        row.placed.filter(|&(number, id)| (number, id.bare()) != (row.version, row.id.bare()));
    let notes = [
        (row.target_subject != row.subject).then(|| format!("as {}", row.target_subject)),
        moved.map(|(number, id)| format!("now version {number}, ID {id}")),
        row.is_deleted.then(|| "soft-deleted".to_owned()),
        row.is_pulled_in.then(|| "referenced".to_owned()),
        reason(row.action),
    ];
    let note = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let action = action_name(row.action).to_owned();
    vec![row.subject.to_owned(), row.version.to_string(), row.id.to_string(), action, note]
}

fn finding_cells(Finding { subject, version, message }: &Finding) -> [String; 3] {
    [subject.clone(), version.map_or("-".to_owned(), |it| it.to_string()), message.clone()]
}

/// A table and a blank line, or nothing if there are no rows.
fn section(
    out: &mut dyn Write,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    table::write(out, header, rows)?;
    writeln!(out)
}

fn write_applied(out: &mut dyn Write, applied: Applied, id_map: Option<&str>) -> io::Result<()> {
    let Applied { created, deleted, settings } = applied;
    let (created, settings) = (count(created, "version"), count(settings, "setting"));
    writeln!(
        out,
        "{STRONG}Applied:{STRONG:#} {created} created, {deleted} soft-deleted, {settings} changed"
    )?;
    id_map.map_or(Ok(()), |path| writeln!(out, "{STRONG}ID map:{STRONG:#} {}", printable(path)))
}

fn write_verification(out: &mut dyn Write, verification: &Verification) -> io::Result<()> {
    let Verification { subjects, versions, ids, differences, allowed_losses, sample, .. } =
        verification;
    let allowed = allowed_losses.iter().map(loss_cells);
    section(out, &["SUBJECT", "VERSION", "ALLOWED LOSS", "WHY"], allowed)?;
    section(
        out,
        &["SUBJECT", "VERSION", "DIFFERENCE"],
        differences.iter().map(|it| finding_cells(it).into()),
    )?;
    if let Some(Sample { same, different, unread, undecodable, differences, .. }) = sample {
        let rows = differences.iter().map(|(place, how)| vec![place.clone(), how.clone()]);
        section(out, &["RECORD", "DIFFERENCE"], rows)?;
        let hint = if same + different + undecodable == 0 { "; is --read right?" } else { "" };
        writeln!(
            out,
            "{STRONG}Sample:{STRONG:#} {} the same, {different} different, {undecodable} undecodable, {unread} with no ID of the source{hint}",
            count(*same, "record")
        )?;
    }
    let (style, verdict) =
        if verification.is_sound() { (GOOD.bold(), "Verified") } else { (BAD, "Not verified") };
    let (versions, ids, subjects) =
        (count(*versions, "version"), count(*ids, "ID"), count(*subjects, "subject"));
    let differences = count(differences.len(), "difference");
    let allowed = match allowed_losses.len() {
        0 => String::new(),
        n => format!(" beyond {n} allowed"),
    };
    writeln!(
        out,
        "{style}{verdict}:{style:#} {versions} and {ids} in {subjects}, {differences}{allowed}"
    )
}
