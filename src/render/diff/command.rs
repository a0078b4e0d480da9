//! The shell command that shows a witness again.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::compat::{Finding, Report, Route};
use crate::format::Format;

pub fn reproducing(report: &Report, finding: &Finding) -> Option<String> {
    let effect = finding.effect?;
    let witness = effect.witness.as_ref()?;
    let sides = (finding.comparison.old.as_ref()?, finding.comparison.new.as_ref()?);
    let (writer, reader) = effect.direction.orient(sides.0, sides.1);
    let roots = &finding.comparison.roots;
    let (writers_root, readers_root) = effect.direction.orient(&roots.0, &roots.1);
    let search = |root: &Option<PathBuf>| {
        let folders =
            root.iter().chain(&report.include).map(|it| flag("-I", &it.to_string_lossy()));
        folders.chain(report.registry.iter().map(|address| flag("-r", address))).collect::<String>()
    };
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
        Route::Direct => format!("wirelens annotate{reading}{}{payload}", search(readers_root)),
        Route::Resolved => {
            let reading =
                schema(["--reader-schema", "--reader-type"], reader, &witness.reader_type);
            format!("wirelens decode{writing}{reading}{}{payload}", search(&None))
        }
        Route::ProtoJson => format!(
            "wirelens decode{writing}{}{payload} --json spec | \
             wirelens encode{reading}{} --prefix none --json spec --write hex",
            search(writers_root),
            search(readers_root)
        ),
    })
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
