//! Input that is large, or that arrives bit by bit.

use std::io::{BufRead as _, BufReader, Write as _};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use super::{COPY, RICARDO, RICARDO_JSON, convert};
use crate::support::{Scratch, fixture};

/// Enough for many batches, and so for every core.
const MANY: usize = 40_000;

/// Sends each chunk only once the lines that the one before it is worth have come out.
fn converse(args: &[&str], chunks: &[(&[u8], usize)]) -> Vec<String> {
    let scratch = Scratch::new();
    let mut command = scratch.command(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (line, lines) = mpsc::channel();
    std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|it| line.send(it)));
    let mut heard = Vec::new();
    for &(chunk, worth) in chunks {
        stdin.write_all(chunk).unwrap();
        let next = || lines.recv_timeout(Duration::from_secs(60));
        heard.extend(
            (0..worth).map(|_| next().unwrap_or_else(|_| panic!("{args:?} waits")).unwrap()),
        );
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
    heard
}

#[test]
fn live_input_is_never_held_back() {
    let schema = fixture("person.avsc");
    let forms = [
        ("hex", format!("{}\n", hex::encode(RICARDO)).into_bytes()),
        ("len32", [&[0, 0, 0, 19], RICARDO].concat()),
        ("delimited", [&[19], RICARDO].concat()),
        ("grpc", [&[0, 0, 0, 0, 19], RICARDO].concat()),
        ("concat", RICARDO.to_vec()),
    ];
    for (form, one) in forms {
        // Before and behind a burst that spreads the work, and with half a record pending.
        let (burst, (head, tail)) = (one.repeat(10_000), one.split_at(7));
        let chunks = [(&*one, 1), (&burst, 10_000), (&[&one, head].concat(), 1), (tail, 1)];
        let lines = converse(&["decode", "-s", &schema, "--read", form], &chunks);
        assert!(lines.iter().all(|line| line == RICARDO_JSON), "{form}");
    }
}

#[test]
fn every_command_that_writes_answers_live_input() {
    let (schema, json) = (fixture("person.avsc"), format!("{RICARDO_JSON}\n"));
    let lines = converse(&["encode", "-s", &schema, "--write", "hex"], &[(json.as_bytes(), 1); 2]);
    assert_eq!(lines, [hex::encode(RICARDO), hex::encode(RICARDO)]);
    let lines =
        converse(&[&COPY[..], &["--read", "hex"]].concat(), &[(&b"0000000001aa\n"[..], 1); 2]);
    assert_eq!(lines, ["0000000001aa"; 2]);
    let args = ["annotate", "--read", "hex", "--report", "json"];
    assert!(converse(&args, &[(&b"089601\n"[..], 1); 2])[1].contains("150"));
    let container = std::fs::read(fixture("records/people.avro")).unwrap();
    assert_eq!(converse(&["decode"], &[(&container, 2)])[0], RICARDO_JSON);
}

#[test]
fn order_survives_batches_and_cores() {
    let line = |n: usize| format!("0000000001{n:08x}{}\n", "ab".repeat(n % 23));
    let lines: String = (0..MANY).map(line).collect();
    for form in ["base64", "len32", "delimited", "records"] {
        let written = convert("hex", form, &lines).exits(0).stdout;
        assert!(convert(form, "hex", written).exits(0).text() == lines, "{form}");
    }
}

#[test]
fn a_file_keeps_its_order_and_its_end_on_the_way_to_a_file() {
    let line = |n: usize| format!("0000000001{n:08x}{}\n", "ab".repeat(n % 53));
    let lines: String = (0..MANY).map(line).collect();
    let scratch = Scratch::new();
    scratch.write("dump", &lines).write("stops", format!("{lines}0000000002aa\n{lines}"));
    let copy = |input| scratch.run(&[&COPY[..], &["--read", "hex", input, "-o", "out"]].concat());
    copy("dump").exits(0);
    copy("stops").exits(1).says(&format!("stopped after {MANY} records"));
    assert!(scratch.read("out") == lines.as_bytes());
}

#[test]
fn a_fault_far_into_the_input_has_its_own_number() {
    let lines = format!("{0}\n7b\n{0}", "7b2261223a317d\n".repeat(MANY));
    let run = Scratch::new().pipe(&["decode", "-f", "json", "--read", "hex"], lines).exits(1);
    let run = run.says(&format!("record {} (line {})", MANY + 1, MANY + 2));
    assert_eq!(run.text().lines().count(), 2 * MANY);
}

#[test]
fn a_record_may_be_larger_than_a_batch() {
    let lines = format!("0000000001aa\n0000000001{}\n0000000001bb\n", "cd".repeat(1 << 20));
    let written = convert("hex", "len32", &lines).exits(0).stdout;
    assert!(convert("len32", "hex", written).exits(0).text() == lines);
}
