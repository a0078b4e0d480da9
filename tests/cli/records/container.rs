//! Avro container files, with apache-avro as the other party.

use apache_avro::types::Value as Avro;
use serde_json::{Value, json};

use super::{RICARDO_JSON, unhex};
use crate::support::{Scratch, fixture};

const SYNC: [u8; 16] = [0xaa; 16];

/// A container of strings, whose blocks are given as count, size and data.
fn strings(blocks: &[&str]) -> Vec<u8> {
    let header = b"Obj\x01\x02\x16avro.schema\x10\"string\"\x00".to_vec();
    let parts = [header].into_iter().chain(blocks.iter().map(|block| unhex(block)));
    parts.flat_map(|part| [part, SYNC.to_vec()]).flatten().collect()
}

#[test]
fn every_codec_is_written_so_that_apache_avro_and_wirelens_read_it() {
    let scratch = Scratch::new();
    scratch.write("long.avsc", r#""long""#);
    let numbers: String = (0..500).map(|number| format!("{number}\n")).collect();
    for codec in ["null", "deflate", "snappy", "bzip2", "xz", "zstandard"] {
        let args = ["encode", "-s", "long.avsc", "--write", "container", "--codec", codec];
        let file = scratch.pipe(&args, &numbers).exits(0).stdout;
        assert!(String::from_utf8_lossy(&file).contains(codec));
        let theirs = apache_avro::Reader::new(&*file).unwrap().map(Result::unwrap);
        assert!(theirs.eq((0..500).map(Avro::Long)), "{codec}");
        assert_eq!(scratch.pipe(&["decode"], file).exits(0).text(), numbers, "{codec}");
    }
}

#[test]
fn each_container_is_read_with_its_own_schema() {
    let scratch = Scratch::new();
    scratch.write("hi.avro", strings(&["00 00", "02 06 046869"]));
    let run = scratch.run(&["decode", "hi.avro", &fixture("records/people.avro")]).exits(0);
    assert!(run.text().starts_with(&format!("\"hi\"\n{RICARDO_JSON}\n")), "{}", run.text());
}

#[test]
fn a_block_may_be_larger_than_a_batch() {
    let texts: Vec<_> = (0..70_000).map(|n| format!("{n}{}", "x".repeat(n % 200))).collect();
    let schema = apache_avro::Schema::String;
    let builder = apache_avro::Writer::builder().schema(&schema).writer(Vec::new());
    let mut writer = builder.block_size(16 << 20).build().unwrap();
    writer.extend(texts.iter().map(String::as_str)).unwrap();
    let run = Scratch::new().pipe(&["decode"], writer.into_inner().unwrap()).exits(0);
    assert!(run.json_lines() == texts);
}

#[test]
fn reading_goes_on_behind_a_damaged_block() {
    let damage = [
        ("02 7e 0262", "expected a block of 63 bytes"),
        ("02 02 0262", "sync marker"),
        ("01 04 0262", "found -1"),
        ("02 04 0862", "The rest of the block is lost: 1 record"),
        ("00 04 0262", "more data than its record count says"),
    ];
    for (block, cause) in damage {
        let file = strings(&["02 04 0261", block, "02 04 0263"]);
        let run = Scratch::new().pipe(&["decode"], file).exits(1).says(cause).says("byte 63");
        assert_eq!(run.text(), "\"a\"\n\"c\"\n");
    }
}

#[test]
fn bad_text_costs_only_its_own_record() {
    let file = strings(&["06 0c 0261 02ff 0263"]);
    let run = Scratch::new().pipe(&["decode", "--meta"], file).exits(1);
    let rows = run.says("record 2 (byte 43)").says("expected UTF-8").json_lines();
    let found: Vec<_> = rows.iter().map(|row| json!([row["record"], row["value"]])).collect();
    assert_eq!(found, [json!([1, "a"]), json!([3, "c"])]);
}

#[test]
fn a_damaged_block_is_not_taken_for_one_record() {
    let file = strings(&["02 04 0261", "06 04 0862", "02 04 0263"]);
    let run = |args| Scratch::new().pipe(args, &file).exits(1);
    run(&["scan"]).shows("2 records: 0 tombstones, 0 bad; input damaged in 1 place");
    run(&["annotate", "--record", "3"]).says("3 records").says("it is in the damaged part");
}

#[test]
fn a_container_cut_inside_its_header_or_a_block_is_a_finding() {
    let (scratch, file) = (Scratch::new(), strings(&["02 06 046869"]));
    let header = strings(&[]).len();
    for end in 0..file.len() {
        let run = scratch.pipe(&["decode", "--read", "container"], &file[..end]);
        assert_eq!(run.exits(i32::from(end != header)).text(), "", "cut at {end}");
    }
}

#[test]
fn a_block_cannot_claim_endless_records_of_no_bytes() {
    let header = b"Obj\x01\x02\x16avro.schema\x0c\"null\"\x00";
    let file = [header, &SYNC[..], &unhex("8080808080808004 00"), &SYNC].concat();
    Scratch::new().pipe(&["decode"], file).exits(1).says("--limit empty-items");
}

#[test]
fn annotate_accounts_for_every_byte_of_header_and_blocks() {
    let file = strings(&["02 06 046869", "04 08 0261 0262"]);
    let reports = Scratch::new().pipe(&["annotate", "--report", "json"], &file).exits(0);
    let spans: Vec<Value> = (reports.json_lines().iter())
        .flat_map(|report| report["spans"].as_array().unwrap().clone())
        .collect();
    let covered: u64 = spans.iter().map(|span| span["length"].as_u64().unwrap()).sum();
    assert_eq!(covered, file.len() as u64);
    let with_text = |text: &str| spans.iter().filter(|span| span["text"] == json!(text)).count();
    assert_eq!([with_text("sync marker"), with_text("2 records"), with_text("\"hi\"")], [3, 1, 1]);
}

#[test]
fn a_container_needs_an_avro_schema_and_a_known_codec() {
    let args = ["encode", "-s", &fixture("person.proto"), "--write", "container"];
    Scratch::new().pipe(&args, RICARDO_JSON).exits(2).says("pass an Avro schema");
    let header = b"Obj\x01\x04\x16avro.schema\x0a\"int\"\x14avro.codec\x06lzo\x00";
    Scratch::new().pipe(&["decode"], [header, &SYNC[..]].concat()).exits(2).says("codec lzo");
}
