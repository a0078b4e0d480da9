//! A copy's plan and outcome: as tables while it goes, or as one JSON object at its end.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::palette::{BAD, GOOD, STRONG};
use super::report::print;
use super::table;
use super::text::printable;
use crate::format::json;
use crate::rewrite::copy::{Applied, CopyJob, GroupMove, Guarantee, Plan, TopicPlan, Verification};
use crate::system::diagnostics;
use crate::wire::count;

/// How many partitions' first differences are printed.
const SHOWN: usize = 10;

pub struct Account {
    is_json: bool,
    json: Value,
    warnings: Vec<String>,
    errors: Vec<String>,
}

impl Account {
    pub fn new(is_json: bool) -> Self {
        let members = ["source", "target", "plan", "status", "applied", "verification", "groups"];
        let json = members.into_iter().map(|name| (name, Value::Null)).collect();
        Self { is_json, json, warnings: Vec::new(), errors: Vec::new() }
    }

    pub fn begin(&mut self, job: &CopyJob) {
        (self.json["source"], self.json["target"]) =
            (job.source.name().into(), job.target.name().into());
    }

    pub fn plan(&mut self, plan: &Plan) -> io::Result<()> {
        let guarantee = match plan.guarantee {
            Guarantee::ExactlyOnce => "exactly once",
            Guarantee::AtLeastOnce(_) => "at least once",
            Guarantee::WholeFile => "whole or not at all",
        };
        let value = json!({
            "guarantee": guarantee,
            "progress_group": plan.progress_group,
            "topics": plan.topics,
            "groups": plan.group_names(),
        });
        self.section("plan", value, |out| write_plan(out, plan, guarantee))?;
        plan.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// The run goes no further than the plan.
    pub fn stop(&mut self, plan: &Plan) {
        self.fail(&plan.obstacles);
        let next = if plan.obstacles.is_empty() { "; --apply carries out the plan" } else { "" };
        diagnostics::note(format_args!("nothing was written{next}"));
    }

    pub fn status(&mut self, plan: &Plan) -> io::Result<()> {
        let lag: i64 = plan.topics.iter().map(|topic| topic.lag).sum();
        let topic = |it: &TopicPlan| json!({"source": it.source, "target": it.target, "copied": it.copied, "lag": it.lag});
        let value = json!({"lag": lag, "topics": plan.topics.iter().map(topic).collect::<Value>()});
        self.section("status", value, |out| {
            let row = |it: &TopicPlan| {
                vec![
                    it.source.clone(),
                    it.target.clone(),
                    it.copied.to_string(),
                    it.lag.to_string(),
                ]
            };
            table::write(out, &["TOPIC", "TARGET", "COPIED", "LAG"], plan.topics.iter().map(row))?;
            writeln!(out, "\n{STRONG}Lag:{STRONG:#} {}", count(lag, "offset"))
        })?;
        plan.obstacles.iter().for_each(|obstacle| self.warn(obstacle));
        Ok(())
    }

    pub fn applied(&mut self, applied: &Applied) -> io::Result<()> {
        self.section("applied", json!(applied), |out| {
            write!(out, "{STRONG}Applied:{STRONG:#} {} copied", count(applied.records, "record"))?;
            if applied.topics_created > 0 {
                write!(out, ", {} created", count(applied.topics_created, "topic"))?;
            }
            writeln!(out)
        })
    }

    pub fn verification(&mut self, verification: &Verification) -> io::Result<()> {
        let mut value = json!(verification);
        value["verified"] = verification.is_sound().into();
        self.section("verification", value, |out| write_verification(out, verification))?;
        if verification.undecodable > 0 {
            let payloads = count(verification.undecodable, "payload");
            self.warn(format_args!(
                "{payloads} did not decode on the source, so only the bytes were compared"
            ));
        }
        self.fail(verification.differences.first().map(|first| &first.message));
        Ok(())
    }

    /// Unless they `are_made`, a move that is due is a failure.
    pub fn groups(&mut self, moves: &[GroupMove], are_made: bool) -> io::Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        let state = |it: &GroupMove| match it.before {
            _ if it.is_due() => {
                if are_made {
                    "moved"
                } else {
                    "behind"
                }
            }
            Some(before) if before > it.target_offset => "ahead",
            _ => "same",
        };
        let described = |it: &GroupMove| {
            let mut value = json!(it);
            value["state"] = state(it).into();
            value
        };
        let row = |it: &GroupMove| {
            let [from, before] = [it.source_offset, it.before]
                .map(|it| it.map_or("-".to_owned(), |n| n.to_string()));
            let partition = format!("{}/{}", it.topic, it.partition);
            vec![
                it.group.clone(),
                partition,
                from,
                it.target_offset.to_string(),
                before,
                state(it).to_owned(),
            ]
        };
        self.section("groups", moves.iter().map(described).collect(), |out| {
            writeln!(out)?;
            table::write(
                out,
                &["GROUP", "PARTITION", "SOURCE", "TARGET", "WAS", "STATE"],
                moves.iter().map(row),
            )
        })?;
        if let Some(GroupMove { group, .. }) = moves.iter().find(|it| state(it) == "ahead") {
            self.warn(format_args!(
                "the group {group} is further ahead on the target, and is not moved"
            ));
        }
        let behind = moves.iter().find(|it| state(it) == "behind");
        self.fail(
            behind.map(|it| {
                format!("the group {} is behind on the target; --apply moves it", it.group)
            }),
        );
        Ok(())
    }

    pub fn fail(&mut self, errors: impl IntoIterator<Item = impl Display>) {
        for error in errors {
            diagnostics::error(&error);
            self.errors.push(error.to_string());
        }
    }

    pub const fn has_failed(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Prints the JSON object. `failure` is why the job could not be done; the caller says that.
    pub fn end(mut self, failure: Option<String>) -> io::Result<()> {
        self.errors.extend(failure);
        (self.json["warnings"], self.json["errors"]) = (self.warnings.into(), self.errors.into());
        if self.is_json {
            print(|out| writeln!(out, "{}", json::print(&self.json)))
        } else {
            Ok(())
        }
    }

    fn warn(&mut self, warning: impl Display) {
        diagnostics::warning(&warning);
        self.warnings.push(warning.to_string());
    }

    fn section(
        &mut self,
        name: &str,
        value: Value,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.json[name] = value;
        if self.is_json { Ok(()) } else { print(write) }
    }
}

fn write_plan(out: &mut Vec<u8>, plan: &Plan, guarantee: &str) -> io::Result<()> {
    let row = |it: &TopicPlan| {
        let partitions = match it.partitions == it.target_partitions {
            true => it.partitions.to_string(),
            false => format!("{} -> {}", it.partitions, it.target_partitions),
        };
        let configs = it.create.iter().flatten().map(|(key, value)| format!(" {key}={value}"));
        let note = match it.create {
            Some(_) => format!("create with{}", configs.collect::<String>()),
            None if it.copied > 0 => format!("resumes after {}", count(it.copied, "offset")),
            None => String::new(),
        };
        let records = it.records.map_or(format!("up to {}", it.lag), |records| records.to_string());
        let compression = it.compression.clone().unwrap_or("none".to_owned());
        vec![it.source.clone(), it.target.clone(), partitions, records, compression, note]
    };
    let header = ["TOPIC", "TARGET", "PARTITIONS", "RECORDS", "COMPRESSION", "NOTE"];
    table::write(out, &header, plan.topics.iter().map(row))?;
    write!(out, "\n{STRONG}Plan:{STRONG:#} ")?;
    if let Some(records) = plan.topics.iter().map(|topic| topic.records).sum::<Option<u64>>() {
        write!(out, "{} of ", count(records, "record"))?;
    }
    write!(out, "{}, {guarantee}", count(plan.topics.len(), "topic"))?;
    if let Guarantee::AtLeastOnce(why) = &plan.guarantee {
        write!(out, " ({})", printable(why))?;
    }
    match &plan.group_names()[..] {
        [] => writeln!(out),
        names => writeln!(out, "; then move {}", printable(&names.join(", "))),
    }
}

fn write_verification(out: &mut Vec<u8>, verification: &Verification) -> io::Result<()> {
    let Verification {
        records, rewritten, decoded, only_on_source, only_on_target, different, ..
    } = *verification;
    for difference in verification.differences.iter().take(SHOWN) {
        writeln!(out, "{}", printable(&difference.message))?;
    }
    let (style, verdict) =
        if verification.is_sound() { (GOOD, "Verified:") } else { (BAD, "Not verified:") };
    write!(
        out,
        "{style}{verdict}{style:#} {} the same, {different} different",
        count(records, "record")
    )?;
    if decoded > 0 {
        write!(out, "; {} decoded through both registries", count(decoded, "rewritten payload"))?;
    } else if rewritten > 0 {
        write!(out, "; {rewritten} compared as rewritten, and not decoded")?;
    }
    if only_on_source + only_on_target > 0 {
        write!(
            out,
            "; by compaction, retention or --append, {only_on_source} only on the source and {only_on_target} only on the target"
        )?;
    }
    writeln!(out)
}
