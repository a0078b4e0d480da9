//! The report for scripts.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::command;
use crate::compat::{Comparison, Direction, Finding, RegistryVerdict, Report, Rollout};
use crate::format::{Diagnostic, Location, json};
use crate::registry::Level;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let members = [
        ("compatible", report.is_compatible().to_string()),
        ("mode", json::print(&json!(report.mode().map(Level::as_mode)))),
        ("rules", list(report.criteria.rules.iter().map(|set| set.name().into()))),
        ("findings", list(report.findings().map(|it| finding(report, &it)))),
        ("comparisons", list(report.comparisons.iter().map(comparison))),
        ("unreadable", list(report.unreadable.iter().map(unreadable))),
        ("stale_waivers", json::print(&json!(report.stale))),
        ("notes", json::print(&json!(report.notes))),
    ];
    writeln!(out, "{{{}}}", members.map(|(name, text)| format!("\"{name}\":{text}")).join(","))
}

/// Prints each item as it comes, since a tree of them all takes far more room than their text.
fn list(items: impl Iterator<Item = Value>) -> String {
    format!("[{}]", items.map(|it| json::print(&it)).collect::<Vec<_>>().join(","))
}

fn finding(report: &Report, finding: &Finding) -> Value {
    let place = |place: &Option<Location>| {
        place
            .as_ref()
            .map(|it| json!({"file": &*it.file, "line": (it.line > 0).then_some(it.line)}))
    };
    let witness = finding.effect.and_then(|effect| effect.witness.as_ref()).map(|witness| {
        json!({
            "type": witness.writer_type.as_deref().unwrap_or("#"),
            "format": witness.format.name(),
            "hex": hex::encode(&witness.payload),
            "written": witness.written,
            "outcome": witness.outcome,
            "command": command::reproducing(report, finding),
        })
    });
    let checked = match finding.comparison.mode.directions() {
        [] => None,
        [only] => Some(only.name()),
        _ => Some("both"),
    };
    let mut members = json!({
        "rule": finding.rule_id(),
        "path": finding.change.site.path,
        "full_path": finding.change.site.waived_path(),
        "change": finding.change.site.change(),
        "severity": finding.severity().name(),
        "direction": finding.direction().map(Direction::name).or(checked),
        "message": finding.message(),
        "fix": finding.effect.map(|effect| &effect.fix),
        "deploy": match finding.change.rollout {
            Rollout::AnyOrder => "any-order",
            Rollout::ReadersFirst => "readers-first",
            Rollout::WritersFirst => "writers-first",
            Rollout::NoOrder => "no-order",
        },
        "against": finding.comparison.old,
        "old": place(&finding.change.site.old),
        "new": place(&finding.change.site.new),
        "witness": witness,
        "waiver": finding.waiver(),
    });
    if report.criteria.is_sampled {
        let hits = finding.effect.and_then(|effect| effect.hits.as_deref());
        members["hits"] = json!(hits.and_then(|it| it.as_ref().ok()));
        members["not_counted"] = json!(hits.and_then(|it| Some(it.as_ref().err()?.to_string())));
    }
    members
}

fn comparison(comparison: &Comparison) -> Value {
    let refusals = match &comparison.registry {
        RegistryVerdict::Accepts => Some(&[][..]),
        RegistryVerdict::Refuses(reasons) => Some(&reasons[..]),
        RegistryVerdict::NoRules | RegistryVerdict::NotAsked => None,
    };
    let registry = refusals.map(|reasons| {
        let listed = reasons.iter().map(|(code, path)| json!({"code": code, "path": path}));
        json!({"accepts": reasons.is_empty(), "refusals": listed.collect::<Vec<_>>()})
    });
    json!({
        "old": comparison.old,
        "new": comparison.new,
        "mode": comparison.mode.as_mode(),
        "compatible": comparison.is_compatible,
        "registry": registry,
    })
}

fn unreadable(Diagnostic { location, message, .. }: &Diagnostic) -> Value {
    let line = (location.line > 0).then_some(location.line);
    json!({"file": &*location.file, "line": line, "message": message})
}
