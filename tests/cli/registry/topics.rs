//! An ID means what it does to the consumers of the record's own topic.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::stocked;
use crate::fake::seed::{confluent, json_schema, proto, record, referring};
use crate::fake::{Glue, Manner, Pulsar, Response, Server};
use crate::support::{Run, Scratch};

/// A line of the `records` form.
pub fn line(topic: &str, value: &str) -> String {
    format!(
        "{}\n",
        json!({ "topic": topic, "value": STANDARD.encode(hex::decode(value).unwrap()) })
    )
}

pub fn decode(registry: &str, dump: String) -> Run {
    Scratch::new().pipe(&["decode", "-r", registry, "--read", "records"], dump)
}

#[test]
fn a_topics_subject_leads_into_its_context_on_a_server_and_in_a_folder() {
    let (registry, scratch) = (stocked(), Scratch::new());
    let mirrored = referring(record("Eu", &["Part"]), &[("shop.Part", "part", 1)]);
    registry
        .put("part", 1, 1, record("Part", &["string"]))
        .put(":.eu:part", 1, 1, record("Part", &["boolean"]))
        .put(":.eu:mirror-value", 1, 7, mirrored);
    let folder = scratch.path("backup").display().to_string();
    scratch.run(&["migrate", &registry.url, &folder, "--apply"]).exits(0);
    for address in [&registry.url, &folder] {
        let dump = ["stock", "mirror", "unregistered"].map(|topic| line(topic, "000000000700"));
        assert_eq!(
            decode(address, dump.concat()).exits(0).json_lines(),
            [json!({"a": 0}), json!({"a": {"a": false}}), json!({"a": 0})]
        );
        let named = ["decode", "-r", address, "--topic", "mirror", "--hex", "000000000700"];
        scratch.run(&named).exits(0).shows("false");
    }
}

#[test]
fn an_id_that_the_topics_subject_lacks_is_asked_for_by_itself() {
    let registry = stocked();
    registry.intercept(|request, answer| match request.target.contains("subject=") {
        true => Response::json(404, json!({ "error_code": 40403, "message": "not found" })),
        false => answer(),
    });
    decode(&registry.url, line("events", "000000000702")).exits(0).shows(r#"{"a":1}"#);
}

#[test]
fn an_id_is_not_guessed_to_be_of_the_default_context() {
    for (contexts, code) in [(json!(["."]), 0), (json!([".", ".eu"]), 2)] {
        let registry = stocked();
        registry.intercept(move |request, answer| match request.target.as_str() {
            "/contexts" => Response::json(200, contexts.clone()),
            path if path.contains("subject=") => Response::text(403, ""),
            _ => answer(),
        });
        decode(&registry.url, line("events", "000000000702")).exits(code);
        decode(&format!("{}/contexts/.", registry.url), line("events", "000000000702")).exits(0);
    }
}

#[test]
fn each_pulsar_record_has_the_schema_of_its_own_namespace_and_topic() {
    let broker = Server::start(Pulsar::default());
    broker.put("orders", "AVRO", record("Order", &["int"]), json!({}));
    broker.put("stock", "AVRO", record("Stock", &["boolean"]), json!({}));
    broker.intercept(|request, answer| match request.target.as_str() {
        "/admin/v2/schemas/iot/plant/orders/schema/0" => {
            let data = &record("Heat", &["string"])["schema"];
            Response::json(200, json!({ "version": 0, "type": "AVRO", "data": data }))
        }
        _ => answer(),
    });
    let topics = [
        "orders",
        "persistent://public/default/stock-partition-0",
        "persistent://public/default/stock-partition-1",
        "persistent://iot/plant/orders",
    ];
    let dump = topics
        .map(|it| format!("{}\n", json!({"topic": it, "schema_version": 0, "value": "AA=="})));
    let run = decode(&format!("pulsar+{}/public/default/orders", broker.url), dump.concat());
    assert_eq!(
        run.exits(0).json_lines(),
        [json!({"a": 0}), json!({"a": false}), json!({"a": false}), json!({"a": ""})]
    );
    assert_eq!(broker.take_requests().len(), 3);
}

#[test]
fn a_pulsar_namespace_without_a_strategy_has_its_older_one() {
    let broker = Server::start(Pulsar::default());
    broker.put("orders", "AVRO", record("Order", &["int"]), json!({}));
    broker.intercept(|request, answer| match request.target.contains("schemaAutoUpdate") {
        true => Response::json(200, "ForwardTransitive"),
        false => answer(),
    });
    let address = format!("pulsar+{}/public/default", broker.url);
    let show = ["registry", "show", "-r", &address, "orders"];
    Scratch::new().run(&show).exits(0).shows("FORWARD_TRANSITIVE");
}

#[test]
fn a_schema_that_does_not_compile_costs_only_its_own_records() {
    let registry = stocked();
    registry.put("bad-value", 1, 8, proto("message M { Gone g = 1; }"));
    let dump = ["000000000702", "000000000800", "000000000704"].map(|value| line("t", value));
    let run = decode(&registry.url, dump.concat()).exits(1).says("ID 8 does not compile");
    assert_eq!(run.json_lines(), [json!({"a": 1}), json!({"a": 2})]);
}

#[test]
fn a_global_id_is_not_called_missing_by_a_registry_that_counts_others() {
    let header =
        json!({ "key": "apicurio.value.globalId", "value": STANDARD.encode(7_i64.to_be_bytes()) });
    let dump = json!({ "value": "Ag==", "headers": [header] }).to_string();
    decode(&stocked().url, dump).exits(1).says("global IDs").says("apicurio+");
}

#[test]
fn the_other_version_is_sought_in_the_records_own_subject() {
    let registry = confluent(Manner::Confluent);
    registry
        .put("audit-value", 1, 1, record("Pay", &["int"]))
        .put("audit-value", 2, 3, record("Pay", &["int", "long"]))
        .put("pay-value", 1, 1, record("Pay", &["int"]))
        .put("pay-value", 2, 2, record("Pay", &["int", "int"]));
    let run = decode(&registry.url, line("pay", "00000000010204")).exits(1);
    assert!(run.stderr.contains("version 2 of pay-value") || run.stderr.contains("pay-value@2"));
}

#[test]
fn lambdas_schema_metadata_stands_for_the_prefix_unless_the_value_became_json() {
    let registry = stocked();
    registry.put("t-key", 1, 8, proto("message A {} message B { int32 n = 1; }"));
    let event = |value: &[u8]| {
        let record = json!({
            "topic": "t", "partition": 0, "offset": 5,
            "key": STANDARD.encode([2, 2, 8, 3]),
            "keySchemaMetadata": { "dataFormat": "PROTOBUF", "schemaId": "8" },
            "value": STANDARD.encode(value),
            "valueSchemaMetadata": { "dataFormat": "AVRO", "schemaId": "7" },
        });
        json!({ "records": { "t-0": [record] } }).to_string()
    };
    for value in [&[8][..], br#"{"a":4}"#] {
        let args = ["decode", "-r", &registry.url, "--read", "lambda", "--meta"];
        let shown = Scratch::new().pipe(&args, event(value)).exits(0).json();
        assert_eq!((&shown["key"], &shown["value"]), (&json!({"n": 3}), &json!({"a": 4})));
    }
}

#[test]
fn json_schemas_that_share_an_import_each_keep_to_the_definitions_that_they_reach() {
    let registry = confluent(Manner::Confluent);
    let definitions = json!({
        "Ids": { "items": { "$ref": "#/definitions/Id" } },
        "Id": { "type": "integer" },
        "Names": { "items": { "type": "string" } },
    });
    registry.put("common", 1, 9, json_schema(json!({ "definitions": definitions })));
    for (id, name) in [(1, "Ids"), (2, "Names")] {
        let user = json_schema(json!({ "$ref": format!("c.json#/definitions/{name}") }));
        registry.put(name, 1, id, referring(user, &[("c.json", "common", 1)]));
    }
    let values = [(1, "[1]"), (1, r#"["a"]"#), (2, "[2]"), (2, r#"["b"]"#)];
    let dump = values.map(|(id, value)| line("t", &format!("00{id:08x}{}", hex::encode(value))));
    let run = decode(&registry.url, dump.concat()).exits(1);
    assert_eq!(run.json_lines(), [json!([1]), json!(["b"])]);
}

#[test]
fn glues_endpoint_may_come_from_a_profiles_services() {
    let (glue, scratch) = (Server::start(Glue::default()), Scratch::new());
    glue.intercept(|_, _| Response::json(200, json!({ "Schemas": [{ "SchemaName": "prices" }] })));
    let profile = "[default]\nendpoint_url = http://127.0.0.1:1\nservices = local\n";
    scratch.write(
        "aws",
        format!("{profile}[services local]\nglue =\n  endpoint_url = {}\n", glue.url),
    );
    let mut list = scratch.command(&["registry", "list", "-r", "glue://us-east-1/events"]);
    list.env_remove("AWS_ENDPOINT_URL").env("AWS_CONFIG_FILE", scratch.path("aws"));
    Run::of(&mut list, b"").exits(0).shows("prices");
}
