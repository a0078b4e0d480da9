//! A flag that would do nothing is refused.

use crate::support::{Scratch, fixture};

fn workplace() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("n.avsc", r#""long""#).write("empty", "");
    scratch.write(
        "reg/wirelens-registry.json",
        r#"{"format":"wirelens-registry","version":1,"subjects":{}}"#,
    );
    std::fs::copy(fixture("records/people.avro"), scratch.path("people.avro")).unwrap();
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_run_that_works_without_a_flag_refuses_it_if_it_would_do_nothing() {
    let scratch = workplace();
    let decode = "decode -s n.avsc --hex 02";
    let strip = "prefix strip -f avro --hex 000000000102 --write hex";
    let encode = "encode -s n.avsc --hex 31 --write hex";
    for (sound, idle) in [
        (decode, "--count 1"),
        (decode, "--follow"),
        (decode, "--uncommitted"),
        (decode, "--config empty"),
        (decode, "--property a=b"),
        (decode, "--topic orders"),
        (decode, "--key-schema n.avsc"),
        (decode, "--key-schema n.avsc --meta"),
        (decode, "--version-from header:v --select-version 1"),
        ("decode -r reg --read hex empty", "--property a=b"),
        ("decode -f protobuf --hex 0801", "--include reg"),
        ("decode -f protobuf --hex 0801", "--type Order"),
        ("decode people.avro", "--schema n.avsc"),
        ("decode people.avro", "--registry reg"),
        ("scan people.avro", "--prefix glue"),
        ("annotate people.avro", "--format protobuf"),
        ("annotate --hex 0801 --report json", "--bits"),
        ("annotate --hex 0801 --report json", "--full"),
        ("scan --hex 0801", "--part key"),
        (encode, "--registry reg"),
        (encode, "--codec xz"),
        (encode, "--group copiers"),
        (encode, "--target-property a=b"),
        (strip, "--key-schema missing.avsc"),
        (strip, "--key-type Key"),
        (strip, "--rejects left"),
        (strip, "--prefix none"),
        ("prefix strip -f avro --read records empty --write hex", "--part both"),
        ("prefix add --id 1 --to confluent -f avro --hex 02 --write hex", "--prefix glue"),
    ] {
        scratch.run(&words(sound)).exits(0);
        let refusal = format!("{} would do nothing", words(idle)[0]);
        let run = scratch.run(&[words(sound), words(idle)].concat()).exits(2).says(&refusal);
        assert_eq!(run.stdout, b"");
    }
}

#[test]
fn a_file_or_a_folder_that_is_named_must_be_there() {
    let scratch = workplace();
    for line in [
        "decode -s n.avsc -I missing --hex 02",
        "decode -s n.avsc --reader-schema n.avsc --reader-include missing --hex 02",
        "decode --meta --key-schema missing --read records empty",
        "decode -s n.avsc -F missing --hex 02",
        "decode -s n.avsc --read hex empty missing",
        "prefix rewrite --id-map missing --read hex empty",
    ] {
        scratch.run(&words(line)).exits(2).says("missing");
    }
}

#[test]
fn an_output_that_could_not_be_read_back_is_refused_with_no_record_read() {
    let scratch = workplace();
    for (line, cause) in [
        ("prefix strip -f protobuf --read hex empty --write concat", "cannot be split"),
        ("prefix add --id 1 -s n.avsc --read hex empty --write container", "no prefix"),
        ("encode --id 1 --place header -s n.avsc empty --write hex", "would lose"),
    ] {
        scratch.run(&words(line)).exits(2).says(cause);
    }
}
