//! The report for a terminal: the worst first, the safe changes in a line each, the verdict last.

use std::io::{self, Write};

use anstyle::Style;

use super::words;
use crate::compat::{Change, Comparison, Finding, Report, Severity};
use crate::render::palette::{BAD, DOUBT, FAINT, GOOD, STRONG};
use crate::render::text::printable;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let is_alone = report.comparisons.len() == 1;
    for comparison in report.comparisons.iter().filter(|it| is_alone || words::is_eventful(it)) {
        section(out, report, comparison)?;
    }
    for remark in words::remarks(report) {
        writeln!(out, "{DOUBT}{}{DOUBT:#}", printable(&remark))?;
    }
    for problem in &report.unreadable {
        writeln!(out, "{BAD}{}{BAD:#}", printable(&words::unreadable(problem)))?;
    }
    let (word, rest) = words::verdict(report);
    let style = if report.is_compatible() { GOOD.bold() } else { BAD };
    writeln!(out, "{style}{word}{style:#} {rest}")
}

fn section(out: &mut dyn Write, report: &Report, comparison: &Comparison) -> io::Result<()> {
    let title = words::title(comparison);
    let has_own_mode = report.mode().is_none() && comparison.old.is_some();
    let mode =
        if has_own_mode { format!(" · {}", comparison.mode.as_mode()) } else { String::new() };
    writeln!(out, "{STRONG}{}{STRONG:#} · {}{mode}\n", printable(&title), comparison.language)?;
    let (safe, others): (Vec<_>, Vec<_>) =
        comparison.changes.iter().partition(|it| it.effects.is_empty());
    for change in others {
        block(out, report, change, &comparison.findings_of(change))?;
    }
    for change in &safe {
        heading(out, (words::unopposed(report, comparison), GOOD), change)?;
        match words::rollout(change.rollout) {
            Some(advice) => writeln!(out, " {FAINT}({advice}){FAINT:#}")?,
            None => writeln!(out)?,
        }
    }
    if !safe.is_empty() {
        writeln!(out)?;
    }
    match words::registry(comparison) {
        Some(verdict) => writeln!(out, "{}\n", printable(&verdict)),
        None => Ok(()),
    }
}

fn heading(out: &mut dyn Write, (label, style): (&str, Style), change: &Change) -> io::Result<()> {
    let (path, summary) = (printable(&change.site.path), printable(&change.site.summary));
    write!(out, "{style}{label:<9}{style:#} {STRONG}{path}{STRONG:#}: {summary}")
}

fn block(
    out: &mut dyn Write,
    report: &Report,
    change: &Change,
    findings: &[Finding],
) -> io::Result<()> {
    let label = match change.severity() {
        Severity::Breaking => ("breaking", BAD),
        Severity::Warning => ("warning", DOUBT.bold()),
        Severity::Safe => ("waived", FAINT),
    };
    heading(out, label, change)?;
    writeln!(out)?;
    let mut rows = Vec::from_iter(findings.first().map(|first| ("at", words::places(first))));
    for finding in findings {
        let direction = finding.direction().map_or("both ways", |direction| direction.name());
        rows.push(("rule", format!("{}, {direction}", finding.rule_id())));
        rows.extend(words::details(report, finding));
    }
    rows.extend(words::rollout(change.rollout).map(|advice| ("order", advice.to_owned())));
    for (label, text) in rows {
        writeln!(out, "  {FAINT}{label:<7}{FAINT:#} {}", printable(&text))?;
    }
    writeln!(out)
}
