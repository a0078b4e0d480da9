//! The shell command that shows a witness again.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::compat::{Finding, Report, Route};
use crate::format::Format;

pub fn reproducing(report: &Report, finding: &Finding) -> Option<String> {
    let effect = finding.effect?;
    let witness = effect.witness.as_ref()?;
    let [old, new] = finding.change.found_in.clone().or_else(|| finding.comparison.inputs())?;
    let ((writer, writers), (reader, readers)) = effect.direction.orient(&old, &new);
    let registry: String = report.registry.iter().map(|address| flag("-r", address)).collect();
    let search = |include: &[PathBuf]| folders("-I", include) + &registry;
    let schema = |flags: [&str; 2], name: &str, root: &Option<String>| {
        flag(flags[0], name) + &root.as_ref().map(|it| flag(flags[1], it)).unwrap_or_default()
    };
    let writing = schema(["-s", "-t"], writer, &witness.writer_type);
    let reading = schema(["-s", "-t"], reader, &witness.reader_type);
    let mut payload = format!(" --prefix none{}", flag("--hex", &hex::encode(&witness.payload)));
    if matches!(witness.format, Format::ThriftBinary | Format::Avro) {
        payload.insert_str(0, &flag("-f", witness.format.name()));
    }
    Some(match witness.route {
        Route::Direct => format!("wirelens annotate{reading}{}{payload}", search(readers)),
        Route::Resolved => {
            let mut reading =
                schema(["--reader-schema", "--reader-type"], reader, &witness.reader_type);
            if readers != writers {
                reading += &folders("--reader-include", readers);
            }
            format!("wirelens decode{writing}{reading}{}{payload}", search(writers))
        }
        Route::ProtoJson => format!(
            "wirelens decode{writing}{}{payload} --json spec | \
             wirelens encode{reading}{} --prefix none --json spec --write hex",
            search(writers),
            search(readers)
        ),
    })
}

fn folders(name: &str, paths: &[PathBuf]) -> String {
    paths.iter().map(|path| flag(name, &path.to_string_lossy())).collect()
}

fn flag(name: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!(" {name}{separator}{}", quoted(value))
}

/// As one word of a POSIX shell.
fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@+,".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}
