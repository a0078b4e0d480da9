//! The plan: what it shows, what it refuses, and which subjects it takes.

use serde_json::{Value, json};

use super::world::{World, estate, shop};
use crate::fake::seed::{confluent, record, referring};
use crate::fake::{Manner, Response};

fn column(report: &Value, list: &str, member: &str) -> Vec<String> {
    let rows = report["plan"][list].as_array().unwrap().iter();
    let mut column: Vec<_> = rows.map(|row| row[member].as_str().unwrap().to_owned()).collect();
    column.dedup();
    column
}

#[test]
fn it_shows_each_version_and_writes_nothing() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.put("address", 2, 10, record("Address", &["string"]));
    world.target.put("stock-value", 2, 99, record("Stock", &["long"]));
    let run = world.migrate("").exits(1);
    assert_eq!(
        run.text(),
        "\
SUBJECT        VERSION  ID  ACTION    NOTE
address        2        10  same
orders-value   1        11  create    soft-deleted
orders-value   4        15  create
returns-value  1        15  create
stock-value    1        20  create
stock-value    2        21  conflict  the target's version 2 is another schema, differing at fields.a.type

TARGET SUBJECT  SETTING  FROM                  TO
orders-value    level    BACKWARD (inherited)  FULL

While writing: mode IMPORT for orders-value and 2 more
While writing: level NONE for orders-value, if a version is refused
Plan: 6 versions: 4 create, 1 same, 1 conflict
"
    );
    world.migrate("--exclude stock-*").exits(0).says("--apply carries out the plan");
    assert_eq!((world.target.take_writes(), world.files()), (vec![], vec![]));
}

#[test]
fn an_id_that_another_schema_has_is_a_conflict_even_if_that_is_deleted() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.put("theirs", 1, 21, record("Theirs", &[])).soft_delete("theirs", 1);
    world.is_refused("").shows("the target's ID 21 is another schema").says("--ids remap");
    world.migrate("--target-context fresh --apply").exits(0);
}

#[test]
fn a_version_that_is_there_in_another_way_is_a_conflict() {
    let stock = record("Stock", &["int"]);
    for (id, body, is_deleted, why) in [
        (20, record("Stock", &["long"]), false, "version 1 is another schema"),
        (20, record("Stock", &["long"]), true, "version 1 is another schema"),
        (77, stock, false, "the target has it under ID 77"),
    ] {
        let world = World::to(shop(), Manner::Confluent);
        world.target.put("stock-value", 1, id, body);
        if is_deleted {
            world.target.soft_delete("stock-value", 1);
        }
        world.is_refused("").shows(why);
    }
}

#[test]
fn a_version_that_would_purge_its_soft_deleted_twin_needs_consent() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.put("address", 1, 10, record("Address", &["string"])).soft_delete("address", 1);
    let run = world.is_refused("").says("--allow-loss surplus");
    run.shows("hard-deletes the target's soft-deleted version 1");
}

#[test]
fn one_id_with_two_schemas_in_the_source_is_a_conflict() {
    let world = World::to(shop(), Manner::Confluent);
    // As after two primaries have each given out the same ID.
    world.source.intercept(|request, serve| {
        let response = serve();
        if request.target.starts_with("/subjects/stock-value/versions/2") {
            return Response::text(200, response.body.replace("\"id\":21", "\"id\":20"));
        }
        response
    });
    for flags in ["", "--ids remap"] {
        world.is_refused(flags).shows("in the source, ID 20 is also that of stock-value@1");
    }
}

#[test]
fn contexts_that_share_an_id_cannot_be_merged_or_share_a_map() {
    let world = World::to(estate(), Manner::Confluent);
    for flags in ["--target-context . --subject-format {context}{subject}", "--ids remap"] {
        world.is_refused(flags).shows("ID 11 is also").shows("one --source-context at a time");
    }
}

#[test]
fn two_names_that_become_one_are_a_conflict() {
    let world = World::to(shop(), Manner::Confluent);
    world.is_refused("--rename stock-value=address").shows("address also becomes address");
}

#[test]
fn an_alias_on_the_target_is_not_written_through() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.call("PUT", "/config/stock-value", json!({ "alias": "theirs" }));
    world.is_refused("").shows("stock-value is an alias for theirs");
}

#[test]
fn a_subject_that_is_read_is_never_written() {
    let world = World::to(shop(), Manner::Confluent);
    let swap = "--rename address=stock-value --rename stock-value=address --ids remap";
    world.run("migrate SOURCE backup --apply").exits(0);
    for both in ["SOURCE SOURCE", "SOURCE SOURCE/contexts/default/", "backup ./backup/"] {
        let flags = format!("{swap} --target-context . --apply");
        world.run(&format!("migrate {both} {flags}")).exits(1).shows("of the source");
    }
    assert_eq!(world.source.take_writes(), [""; 0]);
}

#[test]
fn every_loss_is_listed_first_and_needs_its_own_consent() {
    let world = World::to(estate(), Manner::Karapace);
    let flags = "--source-context . --ids remap";
    let report = world.is_refused(&format!("{flags} --report json")).json();
    assert_eq!(column(&report, "losses", "subject"), ["people-value"]);
    assert_eq!(column(&report, "losses", "loss"), ["settings", "metadata", "rules"]);
    world
        .is_refused(&format!("{flags} --allow-loss rules"))
        .says("--allow-loss metadata,settings ");
    let flags = format!("{flags} --allow-loss metadata,rules,settings");
    world.migrate(&format!("{flags} --apply")).exits(0).shows("beyond 3 allowed");
    world.is_finished(&flags);
}

#[test]
fn guids_that_the_target_lacks_are_a_loss_unless_they_are_mapped() {
    let world = World::to(shop(), Manner::Community);
    world.is_refused("").shows("the target has no GUIDs").says("--allow-loss guids");
    world.migrate("--id-map ids.json --apply").exits(0);
    let guid = world.source.get("/schemas/ids/21")["guid"].as_str().unwrap().replace('-', "");
    let rewrite = format!("prefix rewrite --id-map ids.json --write hex --hex 01{guid}0278");
    assert_eq!(world.run(&rewrite).exits(0).text(), "00000000150278\n");
}

#[test]
fn filters_pull_in_what_they_refer_to() {
    let world = World::to(estate(), Manner::Confluent);
    let subjects = |flags: &str| {
        column(
            &world.migrate(&format!("{flags} --report json")).exits(0).json(),
            "versions",
            "subject",
        )
    };
    assert_eq!(subjects("--subject returns-value"), ["address", "returns-value"]);
    assert_eq!(subjects("--subject inv* --exclude z/*"), ["invoices-value", "z/a", "z/b"]);
    assert_eq!(subjects("--subject p* --exclude *-value"), ["point"]);
    assert_eq!(subjects("--source-context eu"), [":.eu:orders-value"]);
    world.migrate("--subject returns-value").shows("create  referenced");
}

#[test]
fn a_plain_name_means_every_context_that_has_it() {
    let world = World::empty();
    world.source.put("s", 1, 1, record("R", &[])).put(":.eu:s", 1, 1, record("Eu", &[]));
    world.migrate("--subject s").exits(0).shows("2 versions");
    world.source.intercept(|request, serve| {
        if request.target.starts_with("/subjects?") { Response::text(403, "") } else { serve() }
    });
    world.migrate("--subject s").exits(0).shows("1 version").says("only the default context");
    for flags in ["--subject :.eu:s", "--subject :.:s", "--subject s --source-context eu"] {
        assert!(!world.migrate(flags).exits(0).shows("1 version").stderr.contains("warning"));
    }
    world.migrate("--subject s*").exits(2).says("HTTP 403");
}

#[test]
fn a_slip_in_a_name_does_not_pass_in_silence() {
    let world = World::to(shop(), Manner::Confluent);
    world.migrate("--subject order-*").exits(2).says("no subject that matches \"order-*\"");
    world.migrate("--subject orders").exits(2).says("no subject that matches \"orders\"");
    world.migrate("--source-context eu").exits(2).says("no subject in the context .eu");
    world.migrate("--rename adress=a").exits(2).says("--rename adress names no subject");
    world.run("migrate SOURCE/api TARGET").exits(2).says("HTTP 404");
    world.run("migrate SOURCE TARGET/api --apply").exits(2).says("HTTP 404");
    world.run("migrate SOURCE localhost:8081 --apply").exits(2).says("has no scheme");
    World::empty().migrate("").exits(0).says("the source lists no subject");
}

#[test]
fn subjects_and_contexts_are_renamed_in_references_too() {
    let source = confluent(Manner::Confluent);
    let references = [("shop.A", "near", 1), ("shop.B", ":.:far", 1)];
    source.put("far", 1, 1, record("B", &[])).put(":.eu:near", 1, 2, record("A", &[])).put(
        ":.eu:orders-value",
        1,
        3,
        referring(record("Order", &["A", "B"]), &references),
    );
    let world = World::to(source, Manner::Confluent);
    let names = "--subject-format old.{topic} --rename far=common --target-context us";
    let flags = format!("--source-context eu {names} --id-map ids.json");
    world.migrate(&format!("{flags} --apply")).exits(0);
    assert_eq!(
        world.target.get("/subjects"),
        json!([":.us:common", ":.us:old.near", ":.us:old.orders"])
    );
    let references = [("shop.A", "old.near", 1), ("shop.B", "common", 1)];
    assert_eq!(
        world.target.get("/subjects/:.us:old.orders/versions/1")["references"],
        referring(json!({}), &references)["references"]
    );
    world.is_finished(&flags);
}

#[test]
fn an_address_may_name_the_context() {
    let world = World::to(estate(), Manner::Confluent);
    world.run("migrate SOURCE/contexts/.eu TARGET/contexts/.us --apply").exits(0);
    assert_eq!(world.target.get("/subjects"), json!([":.us:orders-value"]));
}

#[test]
fn a_name_that_has_only_a_config_clashes_too() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.set_level("bare", "NONE");
    let flags = "--subject address --subject bare --rename bare=address";
    world.is_refused(flags).says("address and bare both become address");
}

#[test]
fn config_that_only_one_side_has_gets_a_warning() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.call("PUT", "/config", json!({ "normalize": true, "validateFields": false }));
    world.target.call("PUT", "/config/address", json!({ "compatibilityGroup": "major" }));
    let run = world.migrate("--apply").exits(0).says("the target's differs in normalize\n");
    run.says("address has settings that the source lacks (compatibilityGroup)");
    world.target.call("PUT", "/config", json!({ "normalize": true }));
    assert!(!world.migrate("--verify").exits(0).stderr.contains("normalize"));
}

#[test]
fn a_mode_that_is_lifted_or_in_the_way_is_named() {
    for scope in ["", "address"] {
        let world = World::to(shop(), Manner::Confluent);
        world.target.set_mode(scope, "READONLY");
        world
            .migrate("--subject address")
            .exits(0)
            .says("address has the mode READONLY, which --apply lifts");
        for mode in ["READONLY", "IMPORT"] {
            world.target.set_mode(scope, mode);
            world
                .is_refused("--ids remap")
                .says(&format!("address has the mode {mode}, which refuses"));
        }
    }
}

#[test]
fn a_mistyped_address_with_a_password_is_no_folder_and_is_not_shown() {
    let world = World::to(shop(), Manner::Confluent);
    for address in ["u:SECRET@127.0.0.1:1", "http//user:SECRET@127.0.0.1:1"] {
        for both in [format!("{address} TARGET"), format!("SOURCE {address}")] {
            let run = world.run(&format!("migrate {both} --apply --report json")).exits(2);
            assert!(!(run.text().to_owned() + &run.stderr).contains("SECRET"));
            run.says("has no scheme");
        }
    }
    assert_eq!(world.files(), [""; 0]);
}

#[test]
fn the_json_report_has_the_warnings_and_what_stopped_the_run() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.set_mode("address", "IMPORT");
    let report = world.migrate("--apply --report json").exits(0).json();
    assert!(report["warnings"][0].as_str().unwrap().contains("the mode IMPORT"), "{report}");
    world.target.intercept(|_, _| Response::text(401, ""));
    let report = world.migrate("--report json").exits(2).json();
    assert!(report["errors"][0].as_str().unwrap().contains("HTTP 401"), "{report}");
}
