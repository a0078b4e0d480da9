//! Applying with the IDs kept.

use serde_json::json;

use super::world::{ORDER, ORDER_JSON, World, estate, rule_set, shop};
use crate::fake::seed::{confluent, record, with};
use crate::fake::{Manner, Response};

#[test]
fn the_target_ends_as_the_source_is() {
    let world = World::to(estate(), Manner::Confluent);
    let run = world.migrate("--apply").exits(0);
    run.shows("Applied: 16 versions created, 3 soft-deleted, 2 settings changed")
        .shows("Verified: 16 versions and 15 IDs in 13 subjects, 0 differences");
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
    assert_eq!(world.target.state().store.schemas, world.source.state().store.schemas);
    assert_eq!(world.files(), [""; 0]);
    world.run(&format!("decode -r TARGET --hex {ORDER}")).exits(0).shows(ORDER_JSON);
    world.is_finished("");
}

#[test]
fn what_the_target_has_is_left_alone() {
    let world = World::to(shop(), Manner::Confluent);
    world
        .target
        .put("theirs", 1, 1, record("Theirs", &[]))
        .put("address", 1, 2, record("Old", &[]))
        .soft_delete("address", 1)
        .set_mode("address", "READWRITE")
        .set_mode("", "READONLY");
    let before = world.target.state().subjects();
    world.migrate("--apply").exits(0).says("the mode READONLY, which --apply lifts");
    let after = world.target.state().subjects();
    assert_eq!([&after[""], &after["theirs"]], [&before[""], &before["theirs"]]);
    assert_eq!(after["address"].versions, [(1, (2, true)), (2, (10, false))].into());
    assert_eq!(after["address"].mode.as_deref(), Some("READWRITE"));
    assert_eq!(world.target.state().store.destroyed, [""; 0]);
    for write in world.target.take_writes() {
        let route: Vec<_> = write.split(['/', '?']).collect();
        assert!(world.source.state().subjects().contains_key(route[2]), "{write}");
        assert!(!write.starts_with("PUT /mode") || write.ends_with("?force=true"), "{write}");
    }
}

#[test]
fn one_schema_at_two_versions_keeps_the_soft_deleted_one() {
    let world = World::empty();
    let stock = record("Stock", &["int"]);
    world.source.put("s", 1, 5, stock.clone()).put("s", 2, 5, stock).soft_delete("s", 1);
    world.migrate("--apply").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
}

#[test]
fn an_alias_arrives_with_the_versions_that_it_hides() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.put("stock", 1, 1, record("Old", &[])).put("stock", 3, 2, record("Older", &[]));
    world.source.soft_delete("stock", 1).state().page = 1;
    world.source.call("PUT", "/config/stock", json!({ "alias": "stock-value" }));
    world.run("migrate SOURCE backup --apply").exits(0);
    world.run("migrate backup TARGET --apply").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
    world.is_finished("");

    world.source.call("PUT", "/config/pure", json!({ "alias": "address" }));
    world.migrate("--subject pure --apply").exits(0).shows("1 setting changed");
    world.source.soft_delete("stock", 3);
    world.migrate("--apply").exits(1).shows("stock is an alias for stock-value");
}

#[test]
fn older_servers_that_check_levels_get_all_history_too() {
    for manner in [Manner::Community, Manner::Redpanda] {
        let source = shop();
        source
            .put("gone", 1, 60, record("Gone", &[]))
            .soft_delete("gone", 1)
            .set_level("gone", "FULL");
        let world = World::to(source, manner);
        world.migrate("--allow-loss guids --apply").exits(0);
        assert_eq!(world.target.state().subjects(), world.source.state().subjects(), "{manner:?}");
        world.is_finished("--allow-loss guids");
    }
}

#[test]
fn a_schema_with_two_ids_is_warned_of_where_it_may_be_refused() {
    let source = || {
        let source = confluent(Manner::Community);
        source.put("a", 1, 1, record("R", &[])).put("b", 1, 2, record("R", &[]));
        source
    };
    assert_eq!(World::to(source(), Manner::Confluent).migrate("--apply").exits(0).stderr, "");
    let world = World::to(source(), Manner::Redpanda);
    world.migrate("").exits(0).says("the IDs 1 and 2 have the same schema");
    world.migrate("--apply").exits(1).says("allows only one ID for a schema; use --ids remap");
    world.migrate("--apply --ids remap").exits(0);
}

#[test]
fn every_server_with_this_api_is_a_source() {
    for manner in [Manner::Community, Manner::Redpanda, Manner::Karapace, Manner::Apicurio] {
        let world = World::to(confluent(manner), Manner::Confluent);
        for types in [&["int"][..], &[]] {
            world.source.call("POST", "/subjects/a%2Bb%2F%20c/versions", record("R", types));
        }
        world.source.soft_delete("a+b/ c", 1);
        world.migrate("--apply --allow-loss global").exits(0);
        let subject = &world.target.state().subjects()["a+b/ c"];
        assert_eq!(subject.versions, [(1, (1, true)), (2, (2, false))].into(), "{manner:?}");
    }
}

#[test]
fn apicurios_none_for_a_subject_without_a_rule_is_not_its_level() {
    let world = World::to(confluent(Manner::Apicurio), Manner::Confluent);
    world.source.set_level("", "FULL").call("POST", "/subjects/s/versions", record("R", &[]));
    world.migrate("--apply").exits(0);
    assert_eq!(world.target.state().store.level("s"), "FULL");
}

#[test]
fn servers_that_ignore_ids_are_known_before_any_write() {
    for (manner, product) in [(Manner::Karapace, "Karapace"), (Manner::Apicurio, "Apicurio")] {
        let why = format!("{product} chooses IDs itself; use --ids remap");
        World::to(shop(), manner).is_refused("").says(&why);
    }
}

#[test]
fn behind_a_gateway_they_are_found_out_at_the_first_chance() {
    for (manner, stored) in [(Manner::Karapace, 0), (Manner::Apicurio, 1)] {
        let world = World::to(shop(), manner);
        world.target.intercept(|request, serve| match request.target.as_str() {
            "/_health" | "/contexts" => Response::text(403, ""),
            _ => serve(),
        });
        world.migrate("--allow-loss guids --apply").exits(1).says("use --ids remap");
        assert_eq!(world.target.state().store.schemas.len(), stored, "{manner:?}");
        assert!(world.target.state().subjects().values().all(|subject| subject.mode.is_none()));
        assert_eq!(world.files(), [""; 0]);
    }
}

#[test]
fn a_write_is_believed_only_when_it_reads_back() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.intercept(|request, serve| match request.method.as_str() {
        "POST" => Response::json(200, json!({ "id": request.json()["id"] })),
        _ => serve(),
    });
    world.migrate("--apply").exits(1).says("was accepted, but is not there");
}

#[test]
fn a_rule_set_that_is_dropped_in_silence_needs_consent() {
    let world = World::to(confluent(Manner::Confluent), Manner::Community);
    world.source.put("people", 1, 5, with(record("Person", &[]), "ruleSet", rule_set()));
    let run = world.migrate("--allow-loss guids --apply").exits(1);
    run.says("people@1 was accepted, but what the target stored lacks the rule set");
    world.migrate("--allow-loss guids,rules --apply").exits(0);
    world.migrate("--allow-loss guids,rules --verify").exits(0).shows("lacks the rule set");
    let report = world.migrate("--allow-loss guids,rules --verify --report json").json();
    assert_eq!(report["verification"]["allowed_losses"][0]["loss"], "rules");
}

#[test]
fn each_side_gets_only_its_own_credentials() {
    let world = World::to(shop(), Manner::Confluent);
    world.scratch.write("new.properties", "bearer.auth.token=new");
    let sent = |flags: &str| {
        let mut command = world.command(&format!("migrate SOURCE TARGET {flags}"));
        assert!(
            command
                .env("SCHEMA_REGISTRY_BEARER_AUTH_TOKEN", "env")
                .output()
                .unwrap()
                .status
                .success()
        );
        [&world.source, &world.target].map(|server| {
            let requests = server.take_requests();
            let mut sent: Vec<_> =
                requests.iter().map(|it| it.header("authorization").unwrap_or("-")).collect();
            sent.dedup();
            sent.join(", ")
        })
    };
    assert_eq!(sent(""), ["Bearer env", "-"]);
    assert_eq!(sent("--target-config new.properties"), ["Bearer env", "Bearer new"]);
    assert_eq!(sent("--source-config new.properties"), ["Bearer new", "Bearer env"]);
}
