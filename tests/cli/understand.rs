//! `annotate` on a record in its context, and on a large one.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::person::AVRO;
use crate::support::{Run, Scratch, fixture};

const TRACE: &str =
    "a.Wrapper: failed\n\tat a.B.c(B.java:1)\nCaused by: a.Cause: why\n\t... 9 more\n";

fn dead_letter() -> String {
    let header = |key: &str, value: &[u8]| json!({"key": key, "value": STANDARD.encode(value)});
    let headers = [
        header("kafka_dlt-original-offset", &7879_i64.to_be_bytes()),
        header("kafka_dlt-original-partition", &2_i32.to_be_bytes()),
        header("retry_topic-backoff-timestamp", &1_700_000_000_000_i64.to_be_bytes()[2..]),
        header("__connect.errors.offset", b"7879"),
        header("__connect.errors.exception.stacktrace", TRACE.as_bytes()),
        header("x-original-partition", b"1234"),
    ];
    let (key, value) = (STANDARD.encode("ada"), STANDARD.encode(hex::decode(AVRO).unwrap()));
    json!({"timestamp": 1_704_164_645_678_i64, "headers": headers, "key": key, "value": value})
        .to_string()
}

fn on_dead_letter(args: &[&str]) -> Run {
    let flags = ["-s", &fixture("person.avsc"), "--read", "records"];
    Scratch::new().pipe(&[args, &flags].concat(), dead_letter()).exits(0)
}

#[test]
fn a_record_comes_with_its_key_time_and_headers() {
    on_dead_letter(&["annotate"])
        .shows("key    \"ada\"")
        .shows("time   2024-01-02T03:04:05.678Z")
        .shows("kafka_dlt-original-offset: 7879\n")
        .shows("retry_topic-backoff-timestamp: 2023-11-14T22:13:20.000Z")
        .shows("\n         at a.B.c(B.java:1)\n       Caused by: a.Cause: why\n");
    let report = on_dead_letter(&["annotate", "--report", "json"]).json();
    let row = on_dead_letter(&["decode", "--meta"]).json();
    for member in ["key", "timestamp", "headers"] {
        assert_eq!(report[member], row[member]);
    }
}

#[test]
fn dead_letter_headers_say_what_they_mean_beside_their_bytes() {
    let row = on_dead_letter(&["decode", "--meta"]).json();
    let headers = row["headers"].as_array().unwrap();
    let numbers: Value = headers.iter().map(|header| header["number"].clone()).collect();
    assert_eq!(numbers, json!([7879, 2, 1_700_000_000_000_i64, 7879, null, null]));
    assert_eq!(headers[4]["lines"], json!(TRACE.lines().collect::<Vec<_>>()));
    let written: Value = serde_json::from_str(&dead_letter()).unwrap();
    for (shown, written) in headers.iter().zip(written["headers"].as_array().unwrap()) {
        let restored = shown["value"].as_str().map(|text| json!(STANDARD.encode(text)));
        assert_eq!(restored.as_ref().unwrap_or(&shown["value_base64"]), &written["value"]);
    }
}

#[test]
fn a_reader_schema_shows_where_its_consumer_fails_and_what_it_loses() {
    let scratch = Scratch::new();
    let run = |fields: Value| {
        scratch.write(
            "r.avsc",
            json!({"type": "record", "name": "Person", "fields": fields}).to_string(),
        );
        let flags = ["--reader-schema", "r.avsc", "--hex", AVRO, "--report", "json"];
        scratch.run(&[&["annotate", "-s", &fixture("person.avsc")], &flags[..]].concat())
    };
    let refused = run(json!([{"name": "favoriteNumber", "type": ["null", "int"]}])).exits(1).json();
    assert_eq!(
        [&refused["fault"]["offset"], &refused["fault"]["path"]],
        [&json!(9), &json!("favoriteNumber")]
    );
    let read = run(json!([{"name": "userName", "type": "string"}])).exits(0).json();
    assert_eq!(
        [&read["losses"][0]["harm"], &read["losses"][0]["path"]],
        ["ignored", "favoriteNumber"]
    );
}

/// Runs `annotate` on 100 kB of items, of which the one at `broken` is not UTF-8.
fn large(schema: &str, broken: Option<usize>, flags: &[&str]) -> Run {
    let (scratch, schema) = (Scratch::new(), fixture(schema));
    let interests: Vec<_> = (0..10_000).map(|n| format!("item{n:05}")).collect();
    let person = json!({"userName": "Ada", "favoriteNumber": 1, "interests": interests});
    let mut payload = scratch.pipe(&["encode", "-s", &schema], person.to_string()).exits(0).stdout;
    if let Some(item) = broken.map(|n| interests[n].as_bytes()) {
        let at = payload.windows(item.len()).position(|it| it == item).unwrap();
        payload[at] = 0xff;
    }
    scratch.pipe(&[&["annotate", "-s", &schema], flags].concat(), payload)
}

#[test]
fn a_fault_in_a_large_record_is_on_the_first_screen() {
    for schema in ["person.avsc", "person.proto"] {
        let run = large(schema, Some(7_000), &[]).exits(1).shows("item06999");
        let screen = run.text().lines().take(24).collect::<Vec<_>>().join("\n");
        assert!(
            screen.contains("^^ expected UTF-8") && screen.contains("interests[7000]"),
            "{screen}"
        );
        large(schema, Some(7_000), &["--full"]).exits(1).shows("item00500");
    }
}

#[test]
fn folding_leaves_no_gap_and_moves_no_span() {
    let spans = |broken, flags: &[&str]| {
        let report = large("person.avsc", broken, &[flags, &["--report", "json"]].concat()).json();
        report["spans"].as_array().unwrap().clone()
    };
    for (broken, flags, shown, hidden) in [
        (None, &["--path", "interests[42]"][..], "item00042", "Ada"),
        (None, &["--depth", "1"], "Ada", "item00042"),
        (Some(50), &["--around-fault"], "item00049", "item00001"),
        (Some(50), &["--path", "userName"], "expected UTF-8", "item00049"),
    ] {
        let (whole, folded) = (spans(broken, &[]), spans(broken, flags));
        let end =
            |span: &Value| span["offset"].as_u64().unwrap() + span["length"].as_u64().unwrap();
        assert!(folded.windows(2).all(|pair| pair[1]["offset"] == end(&pair[0])));
        assert_eq!(folded.last().map(end), whole.last().map(end));
        assert!(folded.iter().all(|span| span["role"] == "folded" || whole.contains(span)));
        let text = json!(folded).to_string();
        assert!(folded.len() < 30 && text.contains(shown) && !text.contains(hidden), "{text}");
    }
}

#[test]
fn a_path_that_no_record_has_is_an_error() {
    large("person.avsc", None, &["--path", "intrests"]).exits(2).says("--path intrests");
}
