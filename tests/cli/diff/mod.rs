//! `diff`

mod calls;
mod json_schema;
mod languages;
mod modes;
mod moves;
mod policy;
mod push;
mod reports;
mod rules;
mod sample;
mod scale;
mod sides;
mod subjects;
mod trees;
mod unreadable;
mod waivers;

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

impl Scratch {
    /// The JSON report for arguments that are separated by spaces.
    #[track_caller]
    fn diff(&self, args: &str) -> Value {
        let run = self.sh(&format!("wirelens diff {args} --report json"));
        assert!(run.code < 2, "{}", run.stderr);
        let report = run.json();
        assert_eq!(report["compatible"], run.code == 0);
        report
    }

    fn sh(&self, script: &str) -> Run {
        Run::of(&mut self.shell(script), b"")
    }

    /// Runs the command of each witness, which must show what the outcome says. Counts them.
    #[track_caller]
    fn reproduces(&self, report: &Value) -> usize {
        let witnesses = findings(report).iter().map(|finding| &finding["witness"]);
        let check = |witness: &&Value| {
            let [command, outcome] = ["command", "outcome"].map(|it| witness[it].as_str().unwrap());
            let run = self.sh(command);
            let printed = format!("{}{}", run.text(), run.stderr);
            let context = format!("{command}\n{outcome}\n{printed}");
            match (outcome.split_once(" it: "), outcome.rsplit_once(", reads ")) {
                (Some((_, reason)), _) => {
                    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                    let cause = reason.rsplit(": ").next().unwrap();
                    assert!(run.code == 1 && words(&printed).contains(cause), "{context}");
                }
                // `annotate` shows only what the bytes hold, and a list or a map row by row.
                (_, Some((_, value))) if command.starts_with("wirelens annotate") => {
                    let decoded = self.sh(&command.replacen("annotate", "decode", 1)).exits(0);
                    assert!(value == "nothing" || decoded.text().contains(value), "{context}");
                    assert!(run.code == 0 && decoded.json() != witness["written"], "{context}");
                }
                (_, value) => {
                    assert!(run.code == 0 && printed.contains(value.unwrap().1), "{context}")
                }
            }
        };
        witnesses.filter(|witness| !witness.is_null()).inspect(check).count()
    }
}

fn findings(report: &Value) -> &[Value] {
    report["findings"].as_array().unwrap()
}

/// Each finding as its rule and path.
fn brief(report: &Value) -> Vec<String> {
    let line = |it: &Value| ["rule", "path"].map(|key| it[key].as_str().unwrap()).join(" ");
    findings(report).iter().map(line).collect()
}

/// The findings that are not safe, each as its rule and path.
fn harms(report: &Value) -> Vec<String> {
    let open = findings(report).iter().filter(|it| it["severity"] != "safe");
    brief(&json!({"findings": open.collect::<Vec<_>>()}))
}

/// A folder with `old.EXTENSION` and `new.EXTENSION`.
fn pair(extension: &str, old: impl ToString, new: impl ToString) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("old.{extension}"), old.to_string());
    scratch.write(&format!("new.{extension}"), new.to_string());
    scratch
}

fn proto3(body: &str) -> String {
    format!("syntax = \"proto3\";\n{body}\n")
}

/// A message whose `amount` has this type.
fn order(amount: &str) -> String {
    proto3(&format!("message Order {{\n  {amount} amount = 1;\n}}"))
}

/// An Avro record of one field.
fn record(name: &str, field: &str, ty: Value) -> Value {
    json!({"type": "record", "name": name, "fields": [{"name": field, "type": ty}]})
}

fn comparisons(report: &Value) -> &[Value] {
    report["comparisons"].as_array().unwrap()
}

/// The new side of each comparison that fails.
fn failing(report: &Value) -> Vec<&str> {
    let failed = comparisons(report).iter().filter(|it| it["compatible"] == false);
    failed.map(|it| it["new"].as_str().unwrap()).collect()
}

fn notes(report: &Value) -> Vec<&str> {
    report["notes"].as_array().unwrap().iter().flat_map(Value::as_str).collect()
}

/// Commits all files, in a repository that it makes if there is none.
fn commit(scratch: &Scratch) {
    let commit = "git -c user.name=test -c user.email=test@example.com commit -qm schemas";
    scratch.sh(&format!("git init -q && git add . && {commit}")).exits(0);
}
