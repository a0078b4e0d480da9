//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use std::io::{self, Write};

use super::words;
use crate::compat::Report;
use crate::render::text::printable;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for finding in report.findings().filter(|finding| finding.effect.is_some()) {
        let level = match finding.waiver() {
            _ if report.fails_on(&finding) => "error",
            Some(_) => "notice",
            None => "warning",
        };
        write!(out, "::{level} ")?;
        if let Some((file, line)) = finding.place().map(words::in_repository) {
            write!(out, "file={},line={line},", property(&file))?;
        }
        let lines: Vec<_> = words::paragraph(report, &finding).iter().map(|it| data(it)).collect();
        writeln!(out, "title={}::{}", property(finding.rule_id()), lines.join("%0A"))?;
    }
    for problem in &report.unreadable {
        let (file, line) = words::in_repository(&problem.location);
        let (file, text) = (property(&file), data(&words::unreadable(problem)));
        writeln!(out, "::error file={file},line={line},title=unreadable::{text}")?;
    }
    for remark in words::remarks(report) {
        writeln!(out, "::notice::{}", data(&remark))?;
    }
    let (word, rest) = words::verdict(report);
    writeln!(out, "{word} {rest}")
}

/// On one line, so that no text can start a command of its own.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
