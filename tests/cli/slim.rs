//! The build without any feature explains a payload and gates a change, and names what it lacks.

use crate::support::{Scratch, fixture};

#[test]
fn it_explains_a_payload() {
    let args = ["annotate", "-s", &fixture("person.avsc"), &fixture("person.bin")];
    Scratch::new().run(&args).exits(0).shows("Ricardo");
}

#[test]
fn it_gates_a_change() {
    let [old, new] = ["old", "new"].map(|it| fixture(&format!("rules/integer-range/{it}.proto")));
    Scratch::new().run(&["diff", &old, &new]).exits(1);
    Scratch::new().run(&["diff", &old, &old]).exits(0);
}

#[test]
fn it_names_each_feature_that_it_lacks() {
    let (topic, idl) = ("kafka://127.0.0.1:1/t", fixture("avro/payment.avdl"));
    let asked: [(&str, &[&str]); 8] = [
        ("kafka", &["decode", topic]),
        ("kafka", &["copy", topic, "backup.jsonl", "--apply"]),
        ("kafka", &["encode", "-f", "json", "-o", topic]),
        ("pulsar", &["decode", "pulsar://127.0.0.1:1/a/b/t"]),
        ("http", &["decode", "--hex", "00", "-r", "http://127.0.0.1:1"]),
        ("aws", &["decode", "--hex", "00", "-r", "glue://us-east-1/events"]),
        ("jq", &["decode", "--hex", "00", "--where", ".value"]),
        ("avdl", &["decode", "--hex", "00", "-s", &idl]),
    ];
    for (feature, args) in asked {
        Scratch::new().pipe(args, "{}").exits(2).says(&format!("--features {feature}"));
    }
}

#[test]
fn a_change_that_it_cannot_read_does_not_pass() {
    let scratch = Scratch::new();
    scratch.write("old/a.avdl", "protocol P { record R { int a; } }");
    scratch.write("new/a.avdl", "protocol P { record R { string a; } }");
    scratch.run(&["diff", "old", "new"]).exits(2).says("--features avdl");
}
