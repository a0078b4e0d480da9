//! No output is another of the run's files, and a stream stays a stream.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::{Run, Scratch, fixture};

const REWRITE: &str = "wirelens prefix rewrite --id 1=2";

fn workplace() -> Scratch {
    let scratch = Scratch::new();
    let import = r#"syntax = "proto3"; message Inner { int32 n = 1; }"#;
    let outer = r#"syntax = "proto3"; import "inner.proto"; message Outer { Inner inner = 1; }"#;
    let manifest = r#"{"format":"wirelens-registry","version":1,"subjects":{"n-value":
        {"versions":[{"version":1,"id":1,"type":"AVRO","file":"1.avsc"}]}}}"#;
    scratch.write("n.avsc", r#""long""#).write("inner.proto", import).write("outer.proto", outer);
    scratch.write("reg/wirelens-registry.json", manifest).write("reg/1.avsc", r#""long""#);
    scratch.write("ids.csv", "1,2\n").write("dump", "000000000102\n").write("n.json", "1");
    scratch.write("keyed", r#"{"key":"aw==","value":"AAAAAAEC"}"#);
    scratch.write("kcat.conf", "schema.registry.url=http://127.0.0.1:1\n");
    std::fs::hard_link(scratch.path("ids.csv"), scratch.path("hard")).unwrap();
    std::os::unix::fs::symlink("n.avsc", scratch.path("soft")).unwrap();
    std::os::unix::fs::symlink("new", scratch.path("dangling")).unwrap();
    for name in ["00000000000000000000.log", "people.kcat"] {
        std::fs::copy(fixture(&format!("records/{name}")), scratch.path(name)).unwrap();
    }
    scratch
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let file = |path: PathBuf| [(path.clone(), std::fs::read(path).ok())].into();
    paths.flat_map(|path| if path.is_dir() { contents(&path) } else { file(path) }).collect()
}

fn sh(scratch: &Scratch, script: &str) -> Run {
    Run::of(&mut scratch.shell(script), b"")
}

#[test]
fn no_output_is_another_file_of_the_run() {
    let scratch = workplace();
    let before = contents(&scratch.path("."));
    let drop = format!("{REWRITE} --read hex dump --on-error drop");
    for script in [
        "wirelens decode -s n.avsc --hex 02 -o reg/../n.avsc",
        "wirelens decode -s n.avsc --hex 02 -o soft",
        "wirelens decode -s soft --hex 02 -o n.avsc",
        "wirelens decode -s reg/1.avsc --reader-schema n.avsc --hex 02 -o n.avsc",
        "wirelens decode -s outer.proto --hex 0a00 -o inner.proto",
        "wirelens decode -r reg --read hex dump -o reg/1.avsc",
        "wirelens decode -r reg --read hex dump -o reg/wirelens-registry.json",
        "wirelens decode -s n.avsc --read hex dump -o dump",
        "wirelens decode -s n.avsc --read hex -o dump < dump",
        "wirelens decode -s n.avsc --read hex dump >> dump",
        "wirelens encode -s n.avsc n.json -o n.json",
        "wirelens prefix rewrite --id-map ids.csv --read hex dump -o ids.csv",
        "wirelens prefix rewrite --id-map ids.csv --read hex dump -o hard",
        &format!("{REWRITE} --read hex dump >> dump"),
        &format!("{REWRITE} --read segment 00000000000000000000.log -o 00000000000000000000.log"),
        &format!("{REWRITE} --read kcat people.kcat -o people.kcat"),
        &format!("{REWRITE} --read records keyed --write hex -o keyed"),
        &format!("{drop} --rejects new -o ./new"),
        &format!("{drop} --rejects dangling -o new"),
        &format!("{drop} --rejects /dev/fd/1"),
        "wirelens migrate reg copy --apply --id-map reg/wirelens-registry.json",
        "wirelens migrate reg copy --apply --id-map copy",
        "wirelens migrate reg copy --apply --id-map new --journal ./new",
        "wirelens migrate reg copy --apply --journal dump --sample dump --read hex",
    ] {
        let run = sh(&scratch, script);
        assert!(
            run.code == 2 && run.stderr.contains("a different file for each"),
            "{script}: {}",
            run.stderr
        );
        assert!(contents(&scratch.path(".")) == before, "{script}");
    }
}

#[test]
fn a_stream_is_written_where_it_stands() {
    let scratch = workplace();
    std::os::unix::fs::symlink("/dev/fd/1", scratch.path("out")).unwrap();
    for (name, descriptor) in [("/dev/fd/1", 1), ("out", 1), ("/dev/fd/2", 2), ("/dev/fd/7", 7)] {
        let decode = format!("wirelens decode -s n.avsc --hex 02 -o {name}");
        scratch.write("log", "earlier\n");
        sh(&scratch, &format!("{decode} {descriptor}>> log")).exits(0);
        assert_eq!(scratch.read("log"), b"earlier\n1\n", "{name}");
    }
    let between = "{ echo a; wirelens decode -s n.avsc --hex 02 -o out; echo b; } > log";
    sh(&scratch, between).exits(0);
    assert_eq!(scratch.read("log"), b"a\n1\nb\n");
    assert!(scratch.path("out").is_symlink());
}

#[test]
fn a_link_to_a_file_that_is_yet_to_come_stays_a_link() {
    let scratch = workplace();
    sh(&scratch, "wirelens decode -s n.avsc --hex 02 -o dangling").exits(0);
    assert!(scratch.path("dangling").is_symlink());
    assert_eq!(scratch.read("new"), b"1\n");
}

#[test]
fn a_device_may_take_every_output() {
    let flags = "--read hex dump --on-error drop --rejects /dev/null -o /dev/null";
    sh(&workplace(), &format!("{REWRITE} {flags}")).exits(0);
}
