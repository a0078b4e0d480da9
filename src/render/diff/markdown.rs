//! Markdown, for a comment on a pull request or a job's summary.

use std::io::{self, Write};

use super::words;
use crate::compat::{Finding, Report};
use crate::render::text::printable;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (word, rest) = words::verdict(report);
    writeln!(out, "## {word}\n\nwirelens diff {rest}")?;
    for comparison in report.comparisons.iter().filter(|it| words::is_eventful(it)) {
        writeln!(out, "\n### {}\n", code(&words::title(comparison)))?;
        for finding in comparison.findings() {
            item(out, report, &finding)?;
        }
        if let Some(verdict) = words::registry(comparison) {
            writeln!(out, "\n{}", prose(&verdict))?;
        }
    }
    let mut remarks = report.unreadable.iter().map(words::unreadable).chain(words::remarks(report));
    remarks.try_for_each(|remark| writeln!(out, "\n> {}", prose(&remark)))
}

fn item(out: &mut dyn Write, report: &Report, finding: &Finding) -> io::Result<()> {
    let (site, standing) = (&finding.change.site, words::standing(report, finding));
    write!(out, "- **{standing}** {}: {}", code(&site.path), prose(&site.summary))?;
    let order = words::rollout(finding.change.rollout);
    if finding.effect.is_none() {
        return writeln!(out, "{}", order.map(|it| format!(" ({it})")).unwrap_or_default());
    }
    writeln!(out, " (`{}`)\n  - at: {}", finding.rule_id(), code(&words::places(finding)))?;
    for (label, text) in words::details(report, finding) {
        let text = if matches!(label, "witness" | "repeat") { code(&text) } else { prose(&text) };
        writeln!(out, "  - {label}: {text}")?;
    }
    order.map_or(Ok(()), |advice| writeln!(out, "  - order: {advice}"))
}

/// Text within a line that makes no markup, link or mention.
fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>&|~$#!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
        // Mentions are found after escapes are undone; an invisible joiner breaks them.
        if c == '@' {
            escaped.push_str("&#8288;");
        }
    }
    escaped.replace("://", "\\://")
}

/// A code span, fenced by more backticks than it holds in a row.
fn code(text: &str) -> String {
    let text = printable(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}
