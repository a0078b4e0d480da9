//! A full disk, a closed pipe and Ctrl-C.

use std::io::{Read as _, Write as _};
use std::process::{Command, Stdio};

use super::COPY;
use crate::support::{Run, Scratch, eventually, signal};

fn scratch_with_dump() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("dump", "00000000017b7d\n".repeat(100_000)).write("out", "as it was");
    scratch
}

fn files(scratch: &Scratch) -> usize {
    std::fs::read_dir(scratch.path(".")).unwrap().count()
}

fn commands() -> [Vec<&'static str>; 3] {
    [&["decode", "-f", "json"], &["annotate", "-f", "json"], &COPY[..]]
        .map(|command| [command, &["--read", "hex", "dump"]].concat())
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = scratch_with_dump();
    for args in commands() {
        let mut command = scratch.command(&args);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
        let ended = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&ended.stderr);
        assert_eq!((ended.status.code(), &*stderr), (Some(0), ""), "{args:?}");
    }
}

#[test]
fn a_verdict_outlives_a_closed_pipe() {
    let scratch = Scratch::new();
    scratch.write("old.avsc", r#""int""#).write("new.avsc", r#""string""#).write("dump", "80\n");
    let scan = ["scan", "-s", "old.avsc", "--read", "hex", "dump"];
    for args in [&["diff", "old.avsc", "new.avsc"][..], &scan] {
        let (_, unread) = std::io::pipe().unwrap();
        let ended = scratch.command(args).stdout(unread).status().unwrap();
        assert_eq!(ended.code(), Some(1), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_hides_no_bad_record_and_loses_no_reject() {
    let scratch = scratch_with_dump();
    scratch.write("dump", [b"00000000097b\n", &scratch.read("dump")[..]].concat());
    scratch.write("int.avsc", r#""int""#).write("values", "1 2 true");
    let [decode, annotate, mut copy] = commands();
    copy.extend(["--on-error", "drop", "--rejects", "left"]);
    let encode = vec!["encode", "-s", "int.avsc", "values", "--write", "hex"];
    for args in [decode, annotate, copy, encode] {
        let (_, unread) = std::io::pipe().unwrap();
        let ended = scratch.command(&args).stdout(unread).output().unwrap();
        assert_eq!(ended.status.code(), Some(1), "{args:?}");
    }
    assert_eq!(scratch.read("left"), b"00000000097b\n");
}

#[test]
fn a_closed_pipe_for_the_rejects_is_an_error() {
    let (scratch, (_, unread)) = (scratch_with_dump(), std::io::pipe().unwrap());
    let drop =
        ["--on-error", "drop", "--rejects", "/dev/fd/1", "--read", "hex", "dump", "-o", "out"];
    let mut command = scratch.command(&[&["prefix", "rewrite", "--id", "8=9"], &drop[..]].concat());
    assert_eq!(command.stdout(unread).output().unwrap().status.code(), Some(2));
    assert_eq!(scratch.read("out"), b"as it was");
}

/// A copy to `out` that has begun, and waits for more input. `setup` is for the shell.
fn begun_copy(scratch: &Scratch, setup: &str) -> std::process::Child {
    let (script, before) =
        (format!("{setup}; exec wirelens {} --read hex -o out", COPY.join(" ")), files(scratch));
    let mut child = scratch.shell(&script).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(&scratch.read("dump")).unwrap();
    eventually("a draft appears", || files(scratch) > before);
    child
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let scratch = scratch_with_dump();
    let mut child = begun_copy(&scratch, "trap '' HUP");
    signal(&child, "HUP");
    child.stdin.as_mut().unwrap().write_all(&scratch.read("dump")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(scratch.read("out") == scratch.read("dump").repeat(2));
}

#[test]
fn the_next_run_removes_the_draft_of_a_killed_one_and_no_other() {
    let scratch = scratch_with_dump();
    let (mut living, mut killed) = (begun_copy(&scratch, ":"), begun_copy(&scratch, ":"));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(files(&scratch), 4);
    scratch.run(&["decode", "-f", "json", "--hex", "31", "-o", "out"]).exits(0);
    assert_eq!(files(&scratch), 3);
    assert_eq!(living.wait().unwrap().code(), Some(0));
    assert!(scratch.read("out") == scratch.read("dump") && files(&scratch) == 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_an_error_however_little_is_written() {
    let scratch = Scratch::new();
    scratch.write("dump", "00000000017b7d\n");
    for args in commands() {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ended = scratch.command(&args).stdout(full).output().unwrap();
        let stderr = String::from_utf8_lossy(&ended.stderr);
        assert!(
            ended.status.code() == Some(2) && stderr.contains("No space"),
            "{args:?}: {stderr}"
        );
    }
}

#[test]
fn a_file_that_cannot_grow_is_left_as_it_was() {
    let scratch = scratch_with_dump();
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$@""#, "sh"]);
    shell
        .arg(env!("CARGO_BIN_EXE_wirelens"))
        .args(COPY)
        .args(["--read", "hex", "dump", "-o", "out"]);
    Run::of(shell.current_dir(scratch.path(".")), b"").exits(2).says("cannot write out");
    assert_eq!((scratch.read("out"), files(&scratch)), (b"as it was".to_vec(), 2));
}

#[test]
fn a_signal_leaves_the_output_as_it_was() {
    for name in ["INT", "TERM"] {
        let scratch = scratch_with_dump();
        let mut child = begun_copy(&scratch, ":");
        let _open = child.stdin.take();
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!((scratch.read("out"), files(&scratch)), (b"as it was".to_vec(), 2));
    }
}

#[test]
fn the_output_may_be_the_input() {
    let scratch = scratch_with_dump();
    scratch
        .run(&["prefix", "rewrite", "--id", "1=2", "--read", "hex", "dump", "-o", "dump"])
        .exits(0);
    assert!(scratch.read("dump") == "00000000027b7d\n".repeat(100_000).as_bytes());
}
