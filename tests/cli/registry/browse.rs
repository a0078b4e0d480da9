//! `registry list` and `registry show`.

use serde_json::json;

use super::{run, stocked};
use crate::fake::seed::{record, referring};
use crate::fake::{Confluent, Pulsar, Server};
use crate::support::Run;

fn filled() -> Server<Confluent> {
    let registry = stocked();
    let order = referring(record("Order", &["Stock"]), &[("shop.Stock", "stock-value", 1)]);
    registry
        .put("orders", 1, 8, record("Order", &[]))
        .put("orders", 3, 9, order.clone())
        .put("a@copy", 1, 9, order)
        .put("gone", 1, 10, record("Gone", &[]))
        .put(":.eu:orders", 1, 9, record("Eu", &[]))
        .soft_delete("orders", 1)
        .soft_delete("gone", 1)
        .set_level("orders", "FULL");
    registry.state().page = 1;
    registry
}

fn browse(registry: &Server<Confluent>, line: &str) -> Run {
    run(&format!("registry {line} -r {}", registry.url))
}

#[test]
fn list_shows_subjects_and_on_request_the_deleted() {
    let registry = filled();
    assert_eq!(
        browse(&registry, "list").exits(0).text(),
        "SUBJECT\n:.eu:orders\na@copy\norders\nstock-value\n"
    );
    let all = browse(&registry, "list --deleted --report json").exits(0).json();
    assert_eq!(all, json!([":.eu:orders", "a@copy", "gone", "orders", "stock-value"]));
    let in_context = run(&format!("registry list --report json -r {}/contexts/eu", registry.url));
    assert_eq!(in_context.exits(0).json(), json!([":.eu:orders"]));
}

#[test]
fn list_shows_a_subjects_versions() {
    let registry = filled();
    assert_eq!(
        browse(&registry, "list orders --deleted").exits(0).text(),
        "VERSION  ID  TYPE  STATE    REFERENCES\n\
         1        8   AVRO  deleted\n\
         3        9   AVRO  live     stock-value@1\n"
    );
    let live = browse(&registry, "list orders --report json").exits(0).json();
    assert_eq!(
        (live.as_array().unwrap().len(), &live[0]["version"], &live[0]["id"]),
        (1, &json!(3), &json!(9))
    );
}

#[test]
fn show_takes_a_subject_a_version_an_id_or_a_guid() {
    let registry = filled();
    let show =
        |what: &str| browse(&registry, &format!("show {what} --report json")).exits(0).json();
    let (latest, stored) = (show("orders"), registry.get("/subjects/orders/versions/3"));
    for member in ["id", "guid", "schema", "references"] {
        assert_eq!(latest[member], stored[member]);
    }
    assert_eq!([&latest["level"], &show("a@copy")["level"]], ["FULL", "BACKWARD"]);
    assert_eq!([show("orders@3"), show("orders@latest")], [latest.clone(), latest]);
    assert_eq!(show("orders@1")["deleted"], true);
    let uses =
        json!([{ "subject": "a@copy", "version": 1 }, { "subject": "orders", "version": 3 }]);
    for id in ["9", stored["guid"].as_str().unwrap()] {
        let found = show(&format!("--id {id}"));
        assert_eq!((&found["versions"], &found["schema"]), (&uses, &stored["schema"]));
    }
    assert_eq!(browse(&registry, "show orders --raw").exits(0).text(), stored["schema"]);
    browse(&registry, "show orders")
        .shows("References  shop.Stock = stock-value@1\n")
        .shows("\n  \"name\": \"Order\",\n");
    assert_eq!(registry.take_writes(), [""; 0]);
}

#[test]
fn what_is_not_there_is_a_finding() {
    let registry = filled();
    for line in ["list gone", "show gone", "show orders@2", "show --id 99"] {
        browse(&registry, line).exits(1).says("has no ");
    }
    run("registry list").exits(2).says("name the registry with -r");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let registry = stocked();
    registry.put("a\u{1b}[2Jb", 1, 7, record("Stock", &["int"]));
    for line in ["list --color always", "show --id 7 --color always"] {
        assert!(!browse(&registry, line).exits(0).shows("[2Jb").text().contains("\u{1b}[2J"));
    }
}

#[test]
fn pulsars_topics_are_listed_without_their_partitions() {
    let broker = Server::start(Pulsar::default());
    broker.put("stock", "AVRO", record("Stock", &["int"]), json!({}));
    let address = format!("pulsar+{}/public/default", broker.url);
    assert_eq!(run(&format!("registry list -r {address}")).exits(0).text(), "SUBJECT\nstock\n");
    run(&format!("registry show stock@0 -r {address}")).exits(0).shows("Level       FULL");
}
