//! JUnit XML: a suite for each comparison, and a test case for each finding.

use std::io::{self, Write};

use super::words;
use crate::compat::{Comparison, Report};
use crate::render::text::printable;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="wirelens diff">"#)?;
    for comparison in &report.comparisons {
        suite(out, report, comparison)?;
    }
    for problem in &report.unreadable {
        let (file, text) = (escape(&problem.location.file), escape(&words::unreadable(problem)));
        writeln!(out, r#"  <testsuite name="{file}" tests="1" failures="0" errors="1">"#)?;
        writeln!(
            out,
            r#"    <testcase classname="{file}" name="unreadable"><error message="{text}"/></testcase>"#
        )?;
        writeln!(out, "  </testsuite>")?;
    }
    let remarks: Vec<_> = words::remarks(report).collect();
    if !remarks.is_empty() {
        let tests = remarks.len();
        writeln!(
            out,
            r#"  <testsuite name="remarks" tests="{tests}" failures="0" skipped="{tests}">"#
        )?;
        for remark in remarks.iter().map(|remark| escape(remark)) {
            writeln!(
                out,
                r#"    <testcase classname="remarks" name="{remark}"><skipped/></testcase>"#
            )?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn suite(out: &mut dyn Write, report: &Report, comparison: &Comparison) -> io::Result<()> {
    let title = escape(&words::title(comparison));
    let findings: Vec<_> = comparison.findings().collect();
    let failures = findings.iter().filter(|finding| report.fails_on(finding)).count();
    let fails_elsewhere = !comparison.is_compatible && failures == 0;
    let waived = findings.iter().filter(|finding| finding.waiver().is_some()).count();
    let [tests, skipped] = [findings.len(), waived].map(|it| it + usize::from(fails_elsewhere));
    let counts = format!(r#"tests="{}" failures="{failures}" skipped="{skipped}""#, tests.max(1));
    writeln!(out, r#"  <testsuite name="{title}" {counts}>"#)?;
    if fails_elsewhere {
        let result =
            r#"<skipped message="A break that reaches this file is listed where it was made."/>"#;
        writeln!(out, r#"    <testcase classname="{title}" name="imports">{result}</testcase>"#)?;
    } else if findings.is_empty() {
        writeln!(out, r#"    <testcase classname="{title}" name="no changes"/>"#)?;
    }
    for finding in findings {
        let direction =
            finding.direction().map(|it| format!(", {}", it.name())).unwrap_or_default();
        let name =
            escape(&format!("{} ({}{direction})", finding.change.site.path, finding.rule_id()));
        let lines: Vec<_> =
            words::paragraph(report, &finding).iter().map(|it| escape(it)).collect();
        let (text, rule) = (lines.join("\n"), finding.rule_id());
        let result = match finding.waiver() {
            Some(reason) => format!(r#"<skipped message="{}"/>"#, escape(reason)),
            None if report.fails_on(&finding) => {
                let message = escape(&finding.message());
                format!(r#"<failure type="{rule}" message="{message}">{text}</failure>"#)
            }
            None => format!("<system-out>{text}</system-out>"),
        };
        writeln!(out, r#"    <testcase classname="{title}" name="{name}">{result}</testcase>"#)?;
    }
    writeln!(out, "  </testsuite>")
}

/// XML 1.0 cannot hold control characters or the last two of the first plane, even as references.
fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
