//! `--ids remap`: the target chooses, and the ID map leads there.

use serde_json::json;

use super::world::{ID_MAP, ORDER, ORDER_JSON, World, estate, metadata, shop};
use crate::fake::Manner;
use crate::fake::seed::{record, referring, with};
use crate::support::eventually;

const REMAP: &str = "--ids remap --apply";

#[test]
fn old_records_read_through_the_target_once_rewritten() {
    for manner in
        [Manner::Confluent, Manner::Community, Manner::Redpanda, Manner::Karapace, Manner::Apicurio]
    {
        let world = World::to(shop(), manner);
        world.target.call("POST", "/subjects/theirs/versions", record("Theirs", &[]));
        // Apicurio's own global level is NONE, and its other subject keeps that.
        let flags = "--ids remap --allow-loss global";
        world.migrate(&format!("{flags} --apply")).exits(0).shows("ID map: wirelens-ids.json");
        assert_eq!(Vec::from_iter(world.id_map().into_keys()), [10, 11, 15, 20, 21]);
        world.run(&format!("prefix rewrite --id-map {ID_MAP} --hex {ORDER} -o new.bin")).exits(0);
        world.run("decode -r TARGET new.bin").exits(0).shows(ORDER_JSON);

        let order = world.target.get("/subjects/orders-value/versions/2");
        assert_eq!(
            (&order["id"], &order["references"][0]["version"]),
            (&world.id_map()[&15], &json!(1))
        );
        assert_eq!(world.target.get("/subjects/orders-value/versions"), json!([2]));
        // This history breaks the level that it ends with.
        assert_eq!(world.target.get("/subjects/stock-value/versions"), json!([1, 2]));
        assert_eq!(world.target.state().store.level("stock-value"), "BACKWARD");
        world.is_finished(flags);
    }
}

#[test]
fn json_references_are_inlined_for_a_target_without_them() {
    let world = World::to(estate(), Manner::Karapace);
    world.migrate(&format!("--subject shapes-value {REMAP}")).exits(0);
    let id = world.id_map()[&41].as_i64().unwrap();
    for (value, code) in [(r#"{"at":[]}"#, 0), (r#"{"at":"text"}"#, 1)] {
        world
            .run(&format!("annotate -r TARGET --hex 00{id:08x}{}", hex::encode(value)))
            .exits(code);
    }
}

#[test]
fn a_version_does_not_inherit_metadata_that_it_never_had() {
    let world = World::empty();
    let tagged = with(record("R", &["int"]), "metadata", metadata());
    world.source.put("s", 1, 5, tagged).put("s", 2, 6, record("R", &[]));
    world.migrate(REMAP).exits(0);
    let stored =
        [1, 2].map(|n| world.target.get(&format!("/subjects/s/versions/{n}"))["metadata"].take());
    assert_eq!(stored, [metadata(), json!({})]);
    world.is_finished("--ids remap");
}

#[test]
fn twins_become_one_version_and_the_latest_stays_the_latest() {
    let world = World::empty();
    let [first, second] = [&["int"], &["long"]].map(|types| record("R", types));
    world.source.put("s", 1, 5, first.clone()).put("s", 2, 6, second).put("s", 3, 7, first);
    world.source.put("t", 1, 8, referring(record("T", &["R"]), &[("shop.R", "s", 1)]));
    world.migrate(REMAP).exits(0).shows("the same schema as version 3");
    let (map, latest) = (world.id_map(), world.target.get("/subjects/s/versions/latest"));
    assert_eq!([&map[&5], &map[&7]], [&latest["id"]; 2]);
    assert_eq!(world.target.get("/subjects/t/versions/1")["references"][0]["version"], 2);
}

#[test]
fn older_versions_arrive_after_newer_ones_only_with_consent() {
    let world = World::to(shop(), Manner::Karapace);
    world.target.call("POST", "/subjects/stock-value/versions", record("Stock", &["string"]));
    world.is_refused("--ids remap").says("--allow-loss order");
    world.migrate(&format!("{REMAP} --allow-loss order")).exits(0);
}

#[test]
fn the_map_grows_from_run_to_run() {
    let world = World::to(shop(), Manner::Karapace);
    world.migrate(&format!("--subject stock-value {REMAP}")).exits(0);
    world.migrate(&format!("--subject address {REMAP}")).exits(0);
    assert_eq!(world.id_map(), [(20, json!(1)), (21, json!(2)), (10, json!(3))].into());
}

#[test]
fn the_map_is_written_as_the_run_goes() {
    let world = World::to(shop(), Manner::Karapace);
    let (slow, map) = (std::time::Duration::from_millis(1100), world.scratch.path(ID_MAP));
    world.target.intercept(move |request, serve| {
        match (request.method.as_str(), request.target.as_str()) {
            ("POST", "/subjects/address/versions") => std::thread::sleep(slow),
            ("POST", "/subjects/returns-value/versions") => eventually("the map has an ID", || {
                std::fs::read_to_string(&map).unwrap().contains("\"old\":10,")
            }),
            _ => {}
        }
        serve()
    });
    world.migrate(&format!("{REMAP} -X max.retries=0")).exits(0);
}

#[test]
fn a_map_that_cannot_be_written_or_is_anothers_stops_the_run_first() {
    let world = World::to(shop(), Manner::Karapace);
    world
        .migrate(&format!("{REMAP} --id-map no/ids.json"))
        .exits(2)
        .says("cannot write the ID map");
    world.scratch.write("ids.csv", "10,900\n");
    world.migrate(&format!("{REMAP} --id-map ids.csv")).exits(1).shows("from another migration?");
    assert_eq!(
        (world.target.take_writes(), world.scratch.read("ids.csv")),
        (vec![], b"10,900\n".to_vec())
    );
}
