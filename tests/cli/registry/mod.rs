//! Looking schemas up with `-r`, and `wirelens registry`.

mod bounds;
mod browse;
mod credentials;
mod lookup;
mod patience;
mod tls;
mod topics;

use std::process::Command;

use crate::fake::seed::{confluent, record};
use crate::fake::{Confluent, Manner, Server};
use crate::support::{Run, Scratch};

/// The number 1, under the ID 7 of [`stocked`].
const STOCK: &str = "000000000702";
const STOCK_JSON: &str = r#"{"a":1}"#;

fn stocked() -> Server<Confluent> {
    let registry = confluent(Manner::Confluent);
    registry.put("stock-value", 1, 7, record("Stock", &["int"]));
    registry
}

fn command(scratch: &Scratch, line: &str) -> Command {
    let mut command = scratch.command(&line.split_whitespace().collect::<Vec<_>>());
    command.env("SCHEMA_REGISTRY_RETRIES_WAIT_MS", "1");
    command
}

fn run(line: &str) -> Run {
    Run::of(&mut command(&Scratch::new(), line), b"")
}

/// Decodes [`STOCK`], with `flags` after `-r`.
fn decode(scratch: &Scratch, flags: &str) -> Run {
    Run::of(&mut command(scratch, &format!("decode --hex {STOCK} -r {flags}")), b"")
}
