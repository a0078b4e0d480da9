//! From a record's ID to its schema.

use serde_json::json;

use super::{STOCK, STOCK_JSON, command, decode, run, stocked};
use crate::fake::seed::{confluent, json_schema, proto, record, referring};
use crate::fake::{Confluent, Manner, Pulsar, Response, Server};
use crate::person;
use crate::support::{Run, Scratch, fixture};

fn guid(registry: &Server<Confluent>, subject: &str) -> String {
    let version = registry.get(&format!("/subjects/{subject}/versions/1"));
    version["guid"].as_str().unwrap().replace('-', "")
}

#[test]
fn an_id_or_a_guid_finds_its_schema_even_when_soft_deleted() {
    let registry = stocked();
    let by_guid = format!("01{}02", guid(&registry, "stock-value"));
    registry.soft_delete("stock-value", 1);
    for record in [STOCK, &by_guid] {
        run(&format!("decode -r {} --hex {record}", registry.url)).exits(0).shows(STOCK_JSON);
    }
}

#[test]
fn the_address_may_come_from_the_environment_or_a_file() {
    let (registry, scratch) = (stocked(), Scratch::new());
    scratch.write("client.properties", format!("schema.registry.url={}/\n", registry.url));
    for (line, shown) in
        [(&*format!("decode --hex {STOCK}"), STOCK_JSON), ("registry list", "stock-value")]
    {
        Run::of(command(&scratch, line).env("SCHEMA_REGISTRY_URL", &registry.url), b"")
            .exits(0)
            .shows(shown);
        Run::of(&mut command(&scratch, &format!("{line} -F client.properties")), b"")
            .exits(0)
            .shows(shown);
    }
}

#[test]
fn references_are_followed_to_their_end_in_every_format() {
    let registry = confluent(Manner::Confluent);
    let middle = proto("import \"leaf.proto\"; message Middle { Leaf b = 1; }");
    let top = proto("import \"middle.proto\"; message Top { Middle a = 1; }");
    registry
        .put("avro/leaf", 1, 1, record("Leaf", &["int"]))
        .put("avro/leaf", 2, 2, record("Leaf", &["string"]))
        .put(
            "avro/middle",
            1,
            3,
            referring(record("Middle", &["Leaf"]), &[("shop.Leaf", "avro/leaf", 1)]),
        )
        .put(
            "avro",
            1,
            4,
            referring(record("Top", &["Middle"]), &[("shop.Middle", "avro/middle", 1)]),
        )
        .put("leaf", 1, 5, proto("message Leaf { int32 c = 1; }"))
        .put("middle", 1, 6, referring(middle, &[("leaf.proto", "leaf", 1)]))
        .put("proto", 1, 7, referring(top, &[("middle.proto", "middle", 1)]))
        .put("number", 1, 8, json_schema(json!({ "type": "number" })))
        .put(
            "json",
            1,
            9,
            referring(
                json_schema(json!({ "items": { "$ref": "n.json" } })),
                &[("n.json", "number", 1)],
            ),
        );
    let read = |verb: &str, hex: &str| run(&format!("{verb} -r {} --hex {hex}", registry.url));
    read("decode", "000000000402").exits(0).shows(r#"{"a":{"a":{"a":1}}}"#);
    read("decode", "0000000007000a040a020801").exits(0).shows(r#"{"a":{"b":{"c":1}}}"#);
    read("annotate", &format!("0000000009{}", hex::encode("[1]"))).exits(0);
    read("annotate", &format!("0000000009{}", hex::encode("[true]"))).exits(1);

    registry.state().store.subject("leaf").versions.clear();
    read("decode", "000000000700")
        .exits(1)
        .says("it refers to leaf@1, which the registry does not have");
}

#[test]
fn built_in_imports_need_no_reference() {
    let registry = confluent(Manner::Confluent);
    let schema = proto(
        "import \"google/protobuf/timestamp.proto\"; import \"google/type/date.proto\"; \
         import \"confluent/meta.proto\"; import \"confluent/type/decimal.proto\"; \
         message M { google.protobuf.Timestamp t = 1; \
         google.type.Date d = 2 [(confluent.field_meta).tags = \"PII\"]; confluent.type.Decimal n = 3; }",
    );
    registry.put("m", 1, 1, schema);
    let value = run(&format!("decode -r {} --hex 0000000001000a0208011202100c", registry.url))
        .exits(0)
        .json();
    assert_eq!((&value["t"], &value["d"]["month"]), (&json!("1970-01-01T00:00:01Z"), &json!(12)));
}

#[test]
fn each_id_is_fetched_once_and_so_is_a_miss() {
    let (registry, scratch) = (stocked(), Scratch::new());
    let records =
        format!("{STOCK}\n{}", "000000000702\n".repeat(999) + "000000000802\n").repeat(60);
    let done = scratch.pipe(&["decode", "-r", &registry.url, "--read", "hex"], records).exits(1);
    assert_eq!(done.text().lines().count(), 60_000);
    let mut asked: Vec<_> = registry.take_requests().into_iter().map(|it| it.target).collect();
    asked.sort();
    assert_eq!(asked, ["/schemas/ids/7", "/schemas/ids/8"]);
}

#[test]
fn an_id_means_what_it_does_in_the_addresss_context() {
    let registry = stocked();
    registry
        .put("part", 1, 1, record("Part", &["string"]))
        .put(":.eu:part", 1, 1, record("Part", &["boolean"]))
        .put(
            ":.eu:stock-value",
            1,
            7,
            referring(record("Eu", &["Part"]), &[("shop.Part", "part", 1)]),
        );
    let european = r#"{"a":{"a":false}}"#;
    run(&format!("decode -r {} --hex 000000000700", registry.url)).exits(0).shows(r#"{"a":0}"#);
    run(&format!("decode -r {}/contexts/.eu --hex 000000000700", registry.url))
        .exits(0)
        .shows(european);
    // A GUID names no context, and its references must still be those of its own.
    let by_guid = format!("01{}00", guid(&registry, ":.eu:stock-value"));
    run(&format!("decode -r {} --hex {by_guid}", registry.url)).exits(0).shows(european);
}

#[test]
fn of_several_registries_the_first_that_has_the_id_answers() {
    let (empty, second, third) = (confluent(Manner::Karapace), stocked(), stocked());
    let flags = format!("{} -r {} -r {}", empty.url, second.url, third.url);
    decode(&Scratch::new(), &flags).exits(0).shows(STOCK_JSON);
    assert_eq!([empty, second, third].map(|it| it.take_requests().len()), [1, 1, 0]);
}

#[test]
fn a_wrong_address_is_not_taken_for_a_missing_schema() {
    let (registry, scratch) = (stocked(), Scratch::new());
    decode(&scratch, &format!("{}/api", registry.url)).exits(2).says("HTTP 404");
    registry.intercept(|_, _| Response::text(200, "<html>Sign in</html>"));
    decode(&scratch, &registry.url).exits(2).says("not a reply of the registry's API");
    decode(&scratch, "localhost:8081").exits(2).says("has no scheme");
    decode(&scratch, "ftp://localhost").exits(2).says("unknown scheme");
    decode(&scratch, "schemas").exits(2).says("there is no such folder");
    decode(&scratch, "glue://events").exits(2).says("glue://REGION/REGISTRY");
    decode(&scratch, "pulsar+http://127.0.0.1:1").exits(2).says("/TENANT/NAMESPACE");
}

#[test]
fn pulsar_frames_find_their_schema_by_topic_and_version() {
    let broker = Server::start(Pulsar::default());
    let schema = json!({ "schema": std::fs::read_to_string(fixture("person.avsc")).unwrap() });
    for body in [record("A", &[]), record("B", &[]), record("C", &[]), schema] {
        broker.put("people", "AVRO", body, json!({}));
    }
    let (address, frames) =
        (format!("pulsar+{}/public/default", broker.url), fixture("records/people.pulsar"));
    let decode = |flags: &[&str]| {
        Scratch::new().run(&[&["decode", "--read", "pulsar", &frames], flags].concat())
    };
    decode(&["-r", &address, "--topic", "persistent://public/default/people-partition-1"])
        .exits(0)
        .shows(person::JSON);
    decode(&["-r", &format!("{address}/people")]).exits(0).shows(person::JSON);
    decode(&["-r", &address]).exits(2).says("the input does not name its topic");
}

#[test]
fn pulsars_read_offset_is_skipped() {
    let broker = Server::start(Pulsar::default());
    let schema = std::fs::read_to_string(fixture("person.avsc")).unwrap();
    let properties = json!({"__AVRO_READ_OFFSET__": "5"});
    broker.put("people", "AVRO", json!({ "schema": schema }), properties);
    let payload = hex::decode(format!("0000000001{}", person::AVRO)).unwrap();
    let value = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, payload);
    let address = format!("pulsar+{}/public/default/people", broker.url);
    let record = json!({"schema_version": 0, "value": value}).to_string();
    let args = ["decode", "--read", "records", "-r", &address];
    Scratch::new().pipe(&args, record).exits(0).shows(person::JSON);
}
