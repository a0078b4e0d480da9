//! `--verify` and `--sample`: each way in which a target can differ is found.

use serde_json::{Value, json};

use super::world::{ID_MAP, ORDER, World, diamond, estate, shop};
use crate::fake::seed::with;
use crate::fake::{Confluent, Manner, Response};

fn migrated() -> World {
    let world = World::to(estate(), Manner::Confluent);
    world.migrate("--apply").exits(0);
    world.target.take_requests();
    world
}

fn content(registry: &mut Confluent, id: i64) -> &mut Value {
    registry.store.schemas.get_mut(&(String::new(), id)).unwrap()
}

fn edit(registry: &mut Confluent, id: i64, old: &str, new: &str) {
    let text = &mut content(registry, id)["schema"];
    assert!(text.as_str().unwrap().contains(old), "{text}");
    *text = text.as_str().unwrap().replace(old, new).into();
}

#[test]
fn each_kind_of_difference_is_found_and_nothing_is_written() {
    type Damage = fn(&mut Confluent);
    let cases: [(Damage, &str, &str); 14] = [
        (
            |it| edit(it, 20, r#""int""#, r#""int","default":1"#),
            "stock-value",
            "at fields.a.default",
        ),
        (|it| edit(it, 20, r#""int""#, r#""int","doc":"x""#), "stock-value", "at fields.a.doc"),
        (
            |it| edit(it, 20, r#""int""#, r#"{"type":"int","logicalType":"date"}"#),
            "stock-value",
            "at fields.a.type",
        ),
        (|it| edit(it, 30, "int32", "sint32"), "z/a", "is another schema"),
        (|it| edit(it, 40, "array", "string"), "point", "is another schema"),
        (
            |it| content(it, 41)["references"][0]["version"] = 2.into(),
            "shapes-value",
            "other references",
        ),
        (
            |it| content(it, 50)["metadata"]["tags"] = json!({}),
            "people-value",
            "differs in its metadata",
        ),
        (|it| content(it, 50)["ruleSet"] = Value::Null, "people-value", "lacks the rule set"),
        (|it| it.store.subject("gone-value").versions.clear(), "gone-value", "the target lacks it"),
        (
            |it| _ = it.store.subject("orders-value").versions.insert(1, (11, false)),
            "orders-value",
            "live on the target",
        ),
        (
            |it| _ = it.store.subject("stock-value").versions.insert(1, (20, true)),
            "stock-value",
            "is soft-deleted",
        ),
        (
            |it| it.store.subject("orders-value").config.clear(),
            "orders-value",
            "BACKWARD (inherited), not FULL",
        ),
        (
            |it| it.store.subject("people-value").config.clear(),
            "people-value",
            "normalize is none, not true",
        ),
        (|it| edit(it, 40, ":", " : "), "point", "another GUID"),
    ];
    let world = migrated();
    world.migrate("--verify").exits(0).shows("Verified: 16 versions");
    let sound = world.target.state().clone();
    for (damage, subject, message) in cases {
        *world.target.state() = sound.clone();
        damage(&mut world.target.state());
        let report = world.migrate("--verify --report json").exits(1).json();
        let first = &report["verification"]["differences"][0];
        assert_eq!(first["subject"], subject, "{report}");
        assert!(first["message"].as_str().unwrap().contains(message), "{first}");
    }
    assert_eq!((world.target.take_writes(), world.files()), (vec![], vec![]));
}

#[test]
fn consent_to_a_loss_excuses_no_setting_that_the_target_can_hold() {
    let world = migrated();
    world.target.call(
        "PUT",
        "/config/people-value",
        json!({ "compatibility": "NONE", "normalize": false }),
    );
    let run = world.migrate("--verify --allow-loss level,settings").exits(1);
    run.shows("level is NONE, not BACKWARD").shows("normalize is false, not true");
}

#[test]
fn references_in_another_order_are_a_difference() {
    let [source, target] = [[0, 1], [1, 0]].map(|order| diamond(Manner::Community, order));
    let world = World::new(source, target);
    world.migrate("--verify").exits(1).shows("has its references in another order");
    world.migrate("--verify --ids remap").exits(1).shows("the target lacks it");
}

#[test]
fn a_schema_that_is_printed_another_way_is_the_same() {
    let world = migrated();
    edit(
        &mut world.target.state(),
        20,
        r#""name":"Stock","namespace":"shop""#,
        r#" "name": "shop.Stock""#,
    );
    edit(&mut world.target.state(), 32, "{ A a = 1; B b = 2; }", "{\n  .B b = 2;\n  .A a = 1;\n}");
    world.migrate("--verify --allow-loss guids").exits(0);
}

#[test]
fn an_id_must_resolve_even_where_its_version_is_there() {
    let world = migrated();
    world.target.intercept(|request, serve| match request.target.as_str() {
        "/schemas/ids/61" => Response::json(404, json!({ "error_code": 40403 })),
        "/schemas/ids/20" => Response::json(200, with(json!({}), "schema", "\"int\"".into())),
        _ => serve(),
    });
    let run = world.migrate("--verify").exits(1).shows("Not verified");
    run.shows("the target's ID 61 leads nowhere").shows("the target's ID 20 is another schema");
}

#[test]
fn the_id_map_is_verified_too() {
    let world = World::to(shop(), Manner::Karapace);
    world.migrate("--ids remap --apply --concurrency 1").exits(0);
    world.migrate("--ids remap --verify").exits(0);
    let (map, stock) =
        (String::from_utf8(world.scratch.read(ID_MAP)).unwrap(), &world.id_map()[&20]);
    world
        .scratch
        .write(ID_MAP, map.replace(&format!(r#""old":20,"new":{stock}"#), r#""old":20,"new":1"#));
    world
        .migrate("--ids remap --verify")
        .exits(1)
        .shows("maps it to 1, which on the target is another");
    world.scratch.write(ID_MAP, map.replace(r#""old":20,"#, r#""old":999,"#));
    world.migrate("--ids remap --verify").exits(1).says("lacks 1 of the IDs, such as 20");
    world.migrate("--ids remap --apply").exits(0);
    assert_eq!(world.id_map()[&20], *stock);
}

#[test]
fn a_sample_is_read_through_both_registries() {
    for (manner, ids) in [(Manner::Confluent, "keep"), (Manner::Karapace, "remap")] {
        let world = World::to(estate(), manner);
        // An order, a soft-deleted order, a Protobuf invoice, a stock level and a tombstone.
        let records = [ORDER, "000000000b00", "0000000020000a020801", "000000001402", "-"];
        world.scratch.write("sample.hex", records.join("\n"));
        let subjects = "--source-context . --exclude people-value";
        let flags = format!("{subjects} --ids {ids} --sample sample.hex --read hex");
        let run = world.migrate(&format!("{flags} --apply")).exits(0);
        run.shows("Sample: 4 records the same, 0 different, 0 undecodable, 1 with no ID");

        let stock = world.target.get("/subjects/stock-value/versions/1")["id"].as_i64().unwrap();
        edit(&mut world.target.state(), stock, r#""a""#, r#""renamed""#);
        let report = world.migrate(&format!("{flags} --verify --report json")).exits(1).json();
        let sample = &report["verification"]["sample"];
        assert_eq!((&sample["same"], &sample["different"]), (&json!(3), &json!(1)), "{sample}");
        assert!(sample["differences"].to_string().contains("line 4"), "{sample}");
    }
}

#[test]
fn a_sample_shows_a_subject_that_a_filter_left_behind() {
    for ids in ["keep", "remap"] {
        let world = World::to(shop(), Manner::Confluent);
        world.scratch.write("sample.hex", format!("{ORDER}\n000000001402"));
        let flags = format!("--exclude stock-* --ids {ids} --apply --sample sample.hex --read hex");
        world.migrate(&flags).exits(1).shows("1 record the same, 1 different");
    }
}

#[test]
fn a_sample_that_proves_nothing_fails() {
    let world = World::to(shop(), Manner::Confluent);
    world.migrate("--apply --sample missing.hex").exits(2).says("missing.hex");
    assert_eq!(world.target.take_writes(), [""; 0]);
    world.scratch.write("sample.hex", ORDER);
    world.migrate("--apply --sample sample.hex").exits(1).shows("is --read right?");
}

#[test]
fn a_record_that_its_own_schema_does_not_read_is_counted_apart() {
    let world = World::to(shop(), Manner::Confluent);
    world.scratch.write("sample.hex", format!("{ORDER}\n{ORDER}00\n-"));
    let run = world.migrate("--apply --sample sample.hex --read hex").exits(0);
    run.shows("1 record the same, 0 different, 1 undecodable, 1 with no ID").says("line 2");
}
