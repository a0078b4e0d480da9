//! Each form of report, with text in the schema and the file's name that means something to it.

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

const NAME: &str = "<b>&\"%0A`@all *x*\n::error::\u{1b}[2J";
const FILE: &str = "it's a,b:$(c).json";

/// A property called [`NAME`] becomes required, in [`FILE`].
fn awkward() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old.json", json!({"type": "object"}).to_string());
    scratch.write(FILE, json!({"type": "object", "required": [NAME]}).to_string());
    scratch
}

fn report(form: &str) -> Run {
    let run = awkward().run(&["diff", "old.json", FILE, "--report", form]).exits(1);
    assert!(!run.text().contains('\u{1b}') && !run.text().contains("\n::error::"));
    run
}

#[test]
fn text_steers_no_terminal() {
    report("text").shows(r#"#/properties/<b>&"%0A`@all *x*\n::error::\u{1b}[2J: became required"#);
}

#[test]
fn json_keeps_the_text_and_the_command_quotes_the_file() {
    let finding = &report("json").json()["findings"][0];
    assert_eq!(finding["path"], format!("#/properties/{NAME}"));
    awkward().sh(finding["witness"]["command"].as_str().unwrap()).exits(1).shows("required");
}

#[test]
fn github_gets_one_command_for_one_finding() {
    let run = report("github");
    let [annotation, verdict] = run.text().lines().collect::<Vec<_>>()[..] else { panic!() };
    let start = "::error file=it's a%2Cb%3A$(c).json,line=1,title=required-field-missing::";
    assert!(annotation.starts_with(&format!("{start}#/properties/<b>&\"%250A`")), "{annotation}");
    assert!(annotation.contains("%0Afix: ") && verdict.starts_with("Incompatible"));
}

#[test]
fn gitlab_gets_the_members_that_it_requires_and_a_fingerprint_that_outlasts_a_move() {
    let entry = report("gitlab").json()[0].take();
    assert_eq!([&entry["check_name"], &entry["severity"]], ["required-field-missing", "blocker"]);
    assert_eq!(entry["location"], json!({"path": FILE, "lines": {"begin": 1}}));
    assert!(entry["description"].as_str().unwrap().contains(NAME));
    let scratch = awkward();
    scratch.write(FILE, [b"\n\n".to_vec(), scratch.read(FILE)].concat());
    let moved: Value = scratch.run(&["diff", "old.json", FILE, "--report", "gitlab"]).json();
    assert_eq!(moved[0]["location"]["lines"]["begin"], 3);
    assert_eq!(moved[0]["fingerprint"], entry["fingerprint"]);
}

#[test]
fn junit_has_no_markup_but_its_own() {
    let run = report("junit").shows(r#"tests="1" failures="1""#).shows("&lt;b&gt;&amp;&quot;%0A");
    let tags = run.text().split('<').skip(1).filter_map(|rest| rest.split([' ', '>']).next());
    let expected =
        "?xml testsuites testsuite testcase failure /failure /testcase /testsuite /testsuites";
    assert_eq!(tags.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn markdown_makes_no_markup_and_mentions_nobody() {
    report("markdown")
        .shows(r#"- **breaking** `` #/properties/<b>&"%0A`@all *x*\n::error::\u{1b}[2J ``: "#)
        .shows(r#"lacks \<b\>\&"%0A\`@&#8288;all \*x\*\\n::error::\\u{1b}\[2J."#);
}

#[test]
fn a_closed_pipe_does_not_turn_a_break_into_a_pass() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = awkward().command(&["diff", "old.json", FILE]).stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}
