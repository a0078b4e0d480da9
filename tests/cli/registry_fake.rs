//! The fake is itself held to a recording of a real Karapace, and to Confluent's documented traps.

use serde_json::{Value, json};

use crate::fake::{Confluent, Manner, Request, Server, Service as _};
use crate::support::fixture;

/// Routes and refusals that neither wirelens nor a serializer meets.
fn is_out_of_scope(exchange: &Value) -> bool {
    let path = exchange["path"].as_str().unwrap();
    let code = &exchange["response_body"]["error_code"];
    path.starts_with("/compatibility/")
        || path.split('?').next() == Some("/schemas")
        || ["/schema", "=serialized", "fetchMaxId=true"].iter().any(|end| path.ends_with(end))
        || exchange["status"] == 415
        || code == 422
        || code == 404
}

/// Without what may differ: wording, the order of a list, and the layout of Protobuf.
fn essence(body: &Value) -> Value {
    let mut body = body.clone();
    match &mut body {
        Value::Array(items) => items.sort_by_key(Value::to_string),
        Value::Object(members) => {
            members.remove("message");
            if members.get("schemaType").is_some_and(|kind| kind == "PROTOBUF") {
                members["schema"] =
                    members["schema"].as_str().unwrap().replace([' ', '\n'], "").into();
            }
        }
        _ => {}
    }
    body
}

/// The recording is of Karapace 6.2.0 (Aiven, Apache-2.0), in one run from an empty server.
#[test]
fn it_answers_as_the_recorded_karapace_did() {
    let transcript = std::fs::read_to_string(fixture("registry/karapace-6.2.0.jsonl")).unwrap();
    let mut exchanges: Vec<Value> = transcript.lines().map(|line| line.parse().unwrap()).collect();
    exchanges.retain(|exchange| !is_out_of_scope(exchange));
    assert!(exchanges.len() > 200);
    let mut karapace = Confluent::new(Manner::Karapace);
    for exchange in exchanges {
        let [method, path] = ["method", "path"].map(|key| exchange[key].as_str().unwrap());
        let response = karapace.handle(&Request::new(method, path, &exchange["request_body"]));
        assert_eq!(
            (json!(response.status), essence(&response.body.parse().unwrap())),
            (exchange["status"].clone(), essence(&exchange["response_body"])),
            "{exchange}"
        );
    }
}

#[test]
fn it_destroys_data_in_the_ways_that_confluent_does() {
    let registry = Server::start(Confluent::new(Manner::Confluent));
    let register =
        |subject: &str, body| registry.call("POST", &format!("/subjects/{subject}/versions"), body);
    for subject in ["twin", "unforced"] {
        register(subject, json!({ "schema": "\"int\"" }));
        registry.call("DELETE", &format!("/subjects/{subject}"), Value::Null);
    }
    register("twin", json!({ "schema": "\"int\"" }));
    registry.call("PUT", "/mode/unforced", json!({ "mode": "IMPORT" }));
    registry.call("PUT", "/mode/twin?force=true", json!({ "mode": "IMPORT" }));
    register("twin", json!({ "schema": "\"long\"", "id": 9, "version": 2 }));
    assert_eq!(registry.state().store.destroyed, ["twin@1", "unforced@1", "twin@2"]);
}
