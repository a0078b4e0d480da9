//! Every `--read` and `--write` form, and how a run ends when its surroundings fail.

mod container;
mod dumps;
#[cfg(unix)]
mod endings;
mod simple;
mod streaming;

use crate::support::{Run, Scratch};

/// The Person of `fixtures/person.json` in Avro, and as JSON.
const RICARDO: &[u8] = b"\x0eRicardo\x02\x1c\x02\x0cMarvel\x00";
const RICARDO_JSON: &str = r#"{"userName":"Ricardo","favoriteNumber":14,"interests":["Marvel"]}"#;

/// Maps schema ID 1 to itself, which moves records from form to form without changing them.
const COPY: [&str; 4] = ["prefix", "rewrite", "--id", "1=1"];

fn convert(read: &str, write: &str, input: impl AsRef<[u8]>) -> Run {
    Scratch::new().pipe(&[&COPY[..], &["--read", read, "--write", write]].concat(), input)
}

/// Like [`convert`] to hex, but going on behind damage.
fn salvage(read: &str, input: impl AsRef<[u8]>) -> Run {
    let flags = ["--read", read, "--write", "hex", "--on-error", "drop"];
    Scratch::new().pipe(&[&COPY[..], &flags].concat(), input)
}

fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}
