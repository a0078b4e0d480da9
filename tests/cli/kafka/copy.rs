//! `wirelens copy`. What needs transactions, configs or compaction is in tests/stack.

use serde_json::json;

use super::cluster::{Cluster, TOPIC, events};
use crate::support::{Run, Scratch};

fn copy(scratch: &Scratch, source: &str, target: &str, flags: &[&str]) -> Run {
    scratch.write("ids.csv", "1,2\n");
    scratch.run(&[&["copy", source, target], flags].concat())
}

#[test]
fn the_plan_writes_nothing_and_a_second_run_brings_what_is_new() {
    let (source, target) = (Cluster::with(3, &events(0..30, 3, 1)), Cluster::new(3));
    let copy = |flags: &[&str]| {
        let flags = [flags, &["--id-map", "ids.csv"]].concat();
        copy(&Scratch::new(), &source.address, &target.address, &flags)
    };
    copy(&[]).exits(0).shows("30 records of 1 topic").says("nothing was written");
    assert_eq!(target.contents(), []);
    copy(&["--apply"]).exits(0).shows("30 records copied").shows("Verified: 30 records");
    source.produce(&events(30..32, 3, 1));
    copy(&["--status"]).exits(0).shows("Lag: 2 offsets");
    copy(&["--verify"]).exits(1).says("events/0@10 is not on the target");
    copy(&["--apply"]).exits(0).shows("2 records copied");
    copy(&["--verify"]).exits(0).shows("Verified: 32 records");
    assert_eq!(target.contents(), events(0..32, 3, 2));
}

#[test]
fn what_was_kept_or_dropped_verifies_only_with_consent() {
    for (on_error, loss, told) in [
        ("keep", "unconverted", "kept 2 records unconverted"),
        ("drop", "dropped", "dropped 2 records"),
    ] {
        let records = [events(0..3, 1, 1), events(3..5, 1, 9)].concat();
        let (source, target) = (Cluster::with(1, &records), Cluster::new(1));
        let copy = |flags: &[&str]| {
            let flags = [flags, &["--id-map", "ids.csv", "--on-error", on_error]].concat();
            copy(&Scratch::new(), &source.address, &target.address, &flags)
        };
        copy(&["--apply"]).exits(1);
        copy(&["--verify"]).exits(1).says(told);
        copy(&["--verify", "--allow-loss", loss]).exits(0);
    }
}

#[test]
fn a_backup_with_unconverted_records_fails_its_later_runs() {
    let source = Cluster::with(1, &[events(0..3, 1, 1), events(3..5, 1, 9)].concat());
    let scratch = Scratch::new();
    let backup = |flags: &[&str]| {
        let flags = [flags, &["--id-map", "ids.csv", "--apply"]].concat();
        copy(&scratch, &source.address, "backup.jsonl", &flags)
    };
    backup(&["--on-error", "keep"]).exits(1);
    backup(&[]).exits(1).says("kept 2 records unconverted");
    backup(&["--allow-loss", "unconverted"]).exits(0);
}

#[test]
fn the_status_has_no_lag_where_no_copy_can_run() {
    let (source, target) = (Cluster::with(3, &events(0..30, 3, 1)), Cluster::new(2));
    let run = copy(&Scratch::new(), &source.address, &target.address, &["--status"]);
    assert_eq!(run.exits(1).says("has 2 partitions and the source 3").text(), "");
}

/// Has the folders `old` and `new`, in which `subject` is a string with the IDs 1 and 2.
fn with_registries(subject: &str) -> Scratch {
    let scratch = Scratch::new();
    for (folder, id) in [("old", 1), ("new", 2)] {
        let version = json!({"version": 1, "id": id, "type": "AVRO", "file": "text.avsc"});
        let subjects = json!({subject: {"versions": [version]}});
        let manifest = json!({"format": "wirelens-registry", "version": 1, "subjects": subjects});
        scratch.write(&format!("{folder}/wirelens-registry.json"), manifest.to_string());
        scratch.write(&format!("{folder}/text.avsc"), r#""string""#);
    }
    scratch
}

/// The string `ab` behind the ID 1, or the long 17,064,290.
const TEXT_OR_LONG: &[u8] = b"\0\0\0\0\x01\x04ab";

#[test]
fn a_key_among_longs_is_not_taken_to_have_an_id() {
    let mut records = events(0..2, 1, 1);
    (records[0].key, records[1].key) =
        (Some(5_i64.to_be_bytes().into()), Some(TEXT_OR_LONG.into()));
    records.iter_mut().for_each(|record| record.value = None);
    let (source, target) = (Cluster::with(1, &records), Cluster::new(1));
    let flags = ["--id-map", "ids.csv", "-r", "old"];
    let scratch = with_registries(&format!("{TOPIC}-key"));
    let run = copy(&scratch, &source.address, &target.address, &flags);
    run.exits(1).says("may have a Kafka long for a key");
}

/// Such a subject may be that of some topic's values.
#[test]
fn a_subject_named_after_its_record_does_not_prove_a_key_to_have_an_id() {
    let mut records = events(0..1, 1, 1);
    (records[0].key, records[0].value) = (Some(TEXT_OR_LONG.into()), None);
    let (source, target) = (Cluster::with(1, &records), Cluster::new(1));
    let scratch = with_registries("com.shop.Key");
    let run = |flags: &[&str]| {
        let flags = [&["--id-map", "ids.csv", "-r", "old", "--apply"], flags].concat();
        copy(&scratch, &source.address, &target.address, &flags)
    };
    for flags in [&[][..], &["--unchecked"]] {
        run(flags).exits(1).says("may be a Kafka long");
    }
    assert!(target.contents().is_empty());
    run(&["--prefix", "confluent"]).exits(0);
    assert_eq!(target.contents()[0].key.as_deref(), Some(&b"\0\0\0\0\x02\x04ab"[..]));
}

#[test]
fn a_key_whose_prefix_was_named_is_verified_through_both_registries() {
    let mut records = events(0..1, 1, 1);
    (records[0].key, records[0].value) = (Some(TEXT_OR_LONG.into()), None);
    let (source, target) = (Cluster::with(1, &records), Cluster::new(1));
    let flags = "--id-map ids.csv -r old --target-registry new --prefix confluent --apply";
    let flags: Vec<_> = flags.split(' ').collect();
    copy(&with_registries("mirrored-key"), &source.address, &target.address, &flags).exits(0);
    assert_eq!(target.contents()[0].key.as_deref(), Some(&b"\0\0\0\0\x02\x04ab"[..]));
}

#[test]
fn more_partitions_than_are_fetched_at_once_all_arrive() {
    let records = events(0..500, 210, 1);
    let (source, target) = (Cluster::with(210, &records), Cluster::new(210));
    let run = copy(&Scratch::new(), &source.address, &target.address, &["--apply"]);
    run.exits(0).shows("Verified: 500 records");
    assert_eq!(target.contents(), records);
}

#[test]
fn a_key_in_two_partitions_is_repartitioned_only_with_consent() {
    let mut records = events(0..2, 2, 1);
    records[1].key = records[0].key.clone();
    let (source, target) = (Cluster::with(2, &records), Cluster::new(2));
    let copy = |flags| copy(&Scratch::new(), &source.address, &target.address, flags);
    copy(&["--repartition"]).exits(1).says("1 record of events would lose the order of a key");
    copy(&["--repartition", "--allow-loss", "order"]).exits(0);
}

#[test]
fn longs_are_not_taken_to_have_an_id_unless_something_says_so() {
    let long = |n: i64| Some(n.to_be_bytes().to_vec());
    let mut records = events(0..2, 1, 1);
    (records[0].value, records[1].value) = (long(7), long(20_000_000));
    let (source, target) = (Cluster::with(1, &records), Cluster::new(1));
    let copy = |flags: &[&str]| {
        let flags = [flags, &["--id-map", "ids.csv"]].concat();
        copy(&Scratch::new(), &source.address, &target.address, &flags)
    };
    copy(&[]).exits(1).says("may be Kafka longs");
    copy(&["--part", "key"]).exits(0);
    source.produce(&events(2..3, 1, 1));
    copy(&[]).exits(0);

    // Its ID, 9, is not in the map.
    records[0].key = long(9 << 24);
    source.produce(&records[..1]);
    copy(&[]).exits(1).says("key: the ID 9 is not in the map");
    copy(&["--part", "value"]).exits(0);
}

#[test]
fn a_copy_does_not_go_on_with_other_edits() {
    let (source, target, scratch) =
        (Cluster::with(1, &events(0..3, 1, 1)), Cluster::new(1), Scratch::new());
    for target in [&target.address, "backup.jsonl"] {
        copy(&scratch, &source.address, target, &["--apply"]).exits(0);
        let run = copy(&scratch, &source.address, target, &["--apply", "--id-map", "ids.csv"]);
        run.exits(1).says("is not what an earlier run copied");
    }
}

#[test]
fn a_target_with_records_from_elsewhere_needs_consent() {
    let (ours, theirs, scratch) = (events(0..3, 1, 1), events(7..9, 1, 1), Scratch::new());
    let (source, target) = (Cluster::with(1, &ours), Cluster::with(1, &theirs));
    copy(&scratch, &source.address, &target.address, &["--apply"]).exits(1).says("--append");
    for _ in 0..2 {
        copy(&scratch, &source.address, &target.address, &["--apply", "--append"]).exits(0);
    }
    assert_eq!(target.contents(), [theirs, ours].concat());
}

#[test]
fn a_backup_grows_and_restores_its_topic() {
    let (source, target, scratch) =
        (Cluster::with(3, &events(0..9, 3, 1)), Cluster::new(3), Scratch::new());
    for more in [9..10, 10..20] {
        source.produce(&events(more, 3, 1));
        copy(&scratch, &source.address, "backup.jsonl", &["--apply"]).exits(0);
        copy(&scratch, "backup.jsonl", &target.address, &["--apply"]).exits(0);
    }
    assert_eq!(target.contents(), events(0..20, 3, 1));
}

#[test]
fn an_address_is_neither_taken_for_a_file_nor_repeated() {
    let scratch = Scratch::new();
    for side in [
        "kafka://ann:hunter2@127.0.0.1:1/t",
        "kafka://ann:a/hunter2*@127.0.0.1:1/t",
        "https://ann:hunter2@127.0.0.1:1",
        "ann:hunter2@127.0.0.1:1/t",
        "127.0.0.1:1",
    ] {
        for [source, target] in [[side, "kafka://127.0.0.1:1/t"], ["kafka://127.0.0.1:1/t", side]] {
            let run = copy(&scratch, source, target, &["--apply", "--report", "json"]).exits(2);
            let said = format!("{}{}", run.text(), run.stderr);
            assert!(!said.contains("hunter2") && !said.contains("cannot reach"), "{said}");
        }
    }
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    for flag in
        ["--follow", "--groups=g", "--create-topics", "--target-property=a=b", "--rejects=r"]
    {
        let run = copy(&Scratch::new(), "kafka://127.0.0.1:1/t", "backup.jsonl", &[flag]);
        run.exits(2).says("would do nothing");
    }
}
