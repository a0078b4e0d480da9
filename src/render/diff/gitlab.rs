//! GitLab's code quality report, which a merge request shows beside the changed lines.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::json;

use super::words;
use crate::compat::Report;
use crate::format::json;
use crate::schemas::path_in_repository;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut entries = Vec::new();
    // GitLab tells new findings from known ones by the fingerprint, so it holds no line number;
    // and of several with one fingerprint it shows only the first.
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut add =
        |(rule, path): (&str, &str), description: String, severity, (file, line): (String, u32)| {
            let identity = format!("{rule} {path} {file}");
            let repeat = uses.entry(identity.clone()).and_modify(|n| *n += 1).or_default();
            entries.push(json!({
                "description": description,
                "check_name": rule,
                "fingerprint": hex::encode(format!("{identity} {repeat}")),
                "severity": severity,
                "location": {"path": file, "lines": {"begin": line}},
            }));
        };
    for finding in report.findings().filter(|finding| finding.effect.is_some()) {
        let severity = match finding.waiver() {
            _ if report.fails_on(&finding) => "blocker",
            Some(_) => "info",
            None => "minor",
        };
        let place = finding.place().map(words::in_repository).unwrap_or_default();
        let description = words::paragraph(report, &finding).join("\n");
        add((finding.rule_id(), &finding.change.site.path), description, severity, place);
    }
    for problem in &report.unreadable {
        let place = words::in_repository(&problem.location);
        add(("unreadable", ""), words::unreadable(problem), "blocker", place);
    }
    for waiver in &report.stale {
        add(
            ("stale-waiver", &waiver.path),
            words::stale(waiver),
            "info",
            (path_in_repository(&waiver.origin), 1),
        );
    }
    writeln!(out, "{}", json::print(&entries.into()))
}
