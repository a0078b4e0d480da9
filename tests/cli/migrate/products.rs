//! Glue, Apicurio's own API and Pulsar, each as target, as source and for look-up.

use serde_json::{Value, json};

use super::world::{Fake, ID_MAP, ORDER, ORDER_JSON, World, diamond, estate, metadata, shop};
use crate::fake::seed::{confluent, json_schema, proto, record, with};
use crate::fake::{Apicurio, Confluent, Glue, Manner, Pulsar, Response, Server};

const FLAT: &str = "--ids remap --allow-loss deleted";

fn to<T: Fake + Default>(source: Server<Confluent>) -> World<Confluent, T> {
    World::new(source, Server::start(T::default()))
}

fn from<S: Fake>(source: Server<S>) -> World<S, Confluent> {
    World::new(source, confluent(Manner::Confluent))
}

/// Rewrites a record by the ID map, and reads it through the target.
fn follow<S: Fake, T: Fake>(world: &World<S, T>, hex: &str) -> Value {
    world.run(&format!("prefix rewrite --id-map {ID_MAP} --hex {hex} -o new.bin")).exits(0);
    world.run("annotate -r TARGET new.bin").exits(0);
    world.run("decode -r TARGET new.bin").exits(0).json()
}

fn filled_glue() -> Server<Glue> {
    let world = to::<Glue>(shop());
    world.migrate(&format!("{FLAT} --apply")).exits(0);
    world.target.take_requests();
    world.target
}

#[test]
fn glue_takes_inlined_schemas_once_its_checks_have_passed() {
    let world = to::<Glue>(shop());
    world.source.set_level("address", "FORWARD_TRANSITIVE");
    world.target.state().polls = 1;
    world.is_refused("").says("Glue chooses IDs itself");
    world.is_refused("--ids remap").shows("the target has no soft deletes");
    world.migrate(&format!("{FLAT} --apply")).exits(0);
    let levels =
        Vec::from_iter(world.target.state().schemas.values().map(|it| it.compatibility.clone()));
    assert_eq!(levels, ["FORWARD_ALL", "FULL", "BACKWARD", "BACKWARD"]);
    assert_eq!(world.id_map()[&21], Glue::version_id("stock-value", 2));
    assert_eq!(follow(&world, ORDER).to_string(), ORDER_JSON);
    assert_eq!(world.scratch.read("new.bin")[..2], [3, 0]);
    world.is_finished(FLAT);

    // A version that Glue refuses would use up a number, so it must not be tried.
    world.source.put("stock-value", 3, 22, record("Stock", &["bytes"]));
    world.migrate(&format!("{FLAT} --apply")).exits(0);
    let stock = world.target.state().schemas["stock-value"].clone();
    assert_eq!((stock.versions.len(), &*stock.compatibility), (3, "BACKWARD"));
}

#[test]
fn a_name_for_two_schemas_is_read_as_java_does_and_never_inlined() {
    // AbstractSchemaProvider.resolveReferences goes depth first, and keeps a name's first schema.
    for (order, body, c) in
        [([0, 1], "0202", json!({ "a": 1 })), ([1, 0], "02040204", json!({ "a": 1, "b": 2 }))]
    {
        let world = to::<Glue>(diamond(Manner::Confluent, order));
        let read = world.run(&format!("decode -r SOURCE --hex 0000000004{body}")).exits(0).json();
        assert_eq!(read, json!({ "a": { "a": c }, "b": c }));
        world
            .is_refused("--ids remap")
            .shows("shop.C stands for both")
            .says("--allow-loss schemas");
    }
}

#[test]
fn what_glue_cannot_hold_is_listed() {
    let world = to::<Glue>(estate());
    let late = json!({ "$schema": "https://json-schema.org/draft/2020-12/schema" });
    world.source.put("late", 1, 70, json_schema(late));
    world.source.put("huge", 1, 71, json_schema(json!({ "title": "x".repeat(170_000) })));
    world.source.put("stock-value", 3, 72, json_schema(json!({})));
    let mut run = world.is_refused("--ids remap");
    for why in [
        "a name in Glue has up to 255",
        "it imports a.proto",
        "drafts 4, 6 and 7",
        "up to 170,000 characters",
        "versions have one type",
        "the target has no contexts",
        "no place for metadata",
        "no rule sets",
    ] {
        run = run.shows(why);
    }
    run.says("--allow-loss schemas,deleted,metadata,rules,settings");
}

#[test]
fn protobuf_that_glue_cannot_use_is_listed_though_it_has_no_references() {
    let importing = |path: &str| proto(&format!("import \"{path}.proto\"; message M {{}}"));
    let proto2 = |body: &str| {
        let text = format!("syntax = \"proto2\"; message M {{ message N {{ {body} }} }}");
        with(proto(""), "schema", text.into())
    };
    for (body, code, shown) in [
        (importing("google/type/date"), 0, "1 create"),
        (importing("confluent/type/decimal"), 1, "it imports confluent/type/decimal.proto"),
        (proto2("optional group G = 1 {}"), 1, "no Protobuf groups or extensions"),
        (proto2("extensions 100 to 200;"), 1, "no Protobuf groups or extensions"),
    ] {
        let world = to::<Glue>(confluent(Manner::Confluent));
        world.source.put("p", 1, 1, body);
        world.migrate("--ids remap").exits(code).shows(shown);
    }
}

#[test]
fn a_glue_registry_that_has_to_be_made_is_in_the_plan() {
    let world = to::<Glue>(shop());
    let creates = |flags: &str| {
        let run = world.migrate(&format!("--ids remap --subject address --report json {flags}"));
        run.exits(0).json()["plan"]["creates_registry"].clone()
    };
    assert_eq!(creates("--apply"), true);
    assert_eq!(creates("--subject stock-value"), false);
}

#[test]
fn glues_tags_are_listed() {
    let world = from(filled_glue());
    world.source.state().tags.insert(Glue::arn("address"), json!({ "owner": "sales" }));
    world.is_refused("--ids remap").shows("its tags").says("--allow-loss extras");
}

#[test]
fn glues_checkpoint_stays_or_its_move_is_a_loss() {
    let flags = "--ids remap --subject stock-value --apply";
    let source = || {
        let source = shop();
        source.set_level("stock-value", "FULL_TRANSITIVE");
        source
    };
    let world = to::<Glue>(source());
    world.migrate(flags).exits(0);
    assert_eq!(world.target.state().schemas["stock-value"].checkpoint, 1);

    let world = to::<Glue>(source());
    world.target.intercept(|request, serve| {
        let input = request.json();
        let is_early = input["Compatibility"] == "FULL_ALL"
            && input["SchemaVersionNumber"]["VersionNumber"] == 1;
        if is_early { Glue::error("InvalidInput") } else { serve() }
    });
    world.migrate(flags).exits(1).shows("checks against no version before its 2");
    assert_eq!(world.target.state().schemas["stock-value"].compatibility, "FULL_ALL");
    world.migrate(&format!("{flags} --allow-loss level")).exits(0);
}

#[test]
fn glue_is_a_source_through_all_its_pages_without_its_failed_versions() {
    let world = from(filled_glue());
    let mut glue = world.source.state();
    let stock = glue.schemas.get_mut("stock-value").unwrap();
    stock.versions.insert(1, ("\"int\"".to_owned(), "FAILURE"));
    stock.compatibility = "DISABLED".to_owned();
    drop(glue);
    world.is_refused("").says("Confluent has IDs of another kind");
    world.is_refused("--ids remap").shows("the target has no DISABLED");
    let flags = "--ids remap --allow-loss level --subject-format {topic}-value";
    world.migrate(&format!("{flags} --apply")).exits(0).shows("6 versions and 6 IDs in 4 subjects");
    assert_eq!(world.target.get("/subjects/address-value/versions"), json!([1]));
    let record = format!("0300{}0278", Glue::version_id("stock-value", 3).replace('-', ""));
    assert_eq!(follow(&world, &record), json!({ "a": "x" }));
    world.is_finished(flags);

    world.run("migrate SOURCE backup --apply").exits(0);
    world.run(&format!("decode -r backup --hex {record}")).exits(0).shows(r#"{"a":"x"}"#);
}

#[test]
fn apicurio_takes_references_soft_deletes_and_contexts_under_either_id() {
    for (query, member) in [("", "contentId"), ("?ids=global", "globalId")] {
        let world = to::<Apicurio>(shop());
        let migrate =
            format!("migrate SOURCE TARGET{query} --ids remap --target-context eu --apply");
        world.run(&migrate).exits(0);
        let mut orders = world.target.state().versions.clone();
        orders.retain(|it| it["artifactId"] == "orders-value" && it["groupId"] == "eu");
        assert_eq!([&orders[0]["state"], &orders[1]["state"]], ["DISABLED", "ENABLED"]);
        assert_eq!(world.id_map()[&11], orders[0][member]);
        assert_eq!(
            world.target.state().rules["groups/eu/artifacts/orders-value"]["config"],
            "FULL"
        );
        world.run(&format!("prefix rewrite --id-map {ID_MAP} --hex {ORDER} -o new.bin")).exits(0);
        world.run(&format!("decode -r TARGET{query} new.bin")).exits(0).shows(ORDER_JSON);
        world.target.take_requests();
        world.run(&migrate).exits(0);
        assert_eq!(world.target.take_writes(), [""; 0]);
    }
}

#[test]
fn apicurio_is_a_source_whose_global_or_content_ids_are_kept() {
    let address = json!([{ "groupId": "default", "artifactId": "address", "version": "7", "name": "shop.Address" }]);
    for (query, first) in [("", 1), ("?ids=global", 101)] {
        let world = from(Server::start(Apicurio::default()));
        world.source.put("default", "address", "7", record("Address", &["string"]));
        for (version, types) in [("1", &[][..]), ("2", &["Address"]), ("5", &["Address", "int"])] {
            let order = with(record("Order", types), "references", address.clone());
            world.source.put("default", "orders", version, order);
        }
        world.source.put("eu", "stock", "1", record("Stock", &[]));
        world.source.state().versions[1]["state"] = "DISABLED".into();
        world.run(&format!("migrate SOURCE{query} TARGET --apply --allow-loss global")).exits(0);
        let subjects = world.target.state().subjects();
        let orders = [(1, (first + 1, true)), (2, (first + 2, false)), (5, (first + 3, false))];
        assert_eq!(subjects["orders"].versions, orders.into());
        assert_eq!(subjects[":.eu:stock"].config["compatibilityLevel"], "NONE");
        let record = format!("00{:08x}{}", first + 3, &ORDER[10..]);
        for registry in ["TARGET", &format!("SOURCE{query}")] {
            world.run(&format!("decode -r {registry} --hex {record}")).exits(0).shows(ORDER_JSON);
        }
        assert_eq!(world.source.take_writes(), [""; 0]);
    }
}

#[test]
fn what_only_apicurio_has_is_listed() {
    let world = from(Server::start(Apicurio::default()));
    let api = with(json_schema(json!({})), "schemaType", "OPENAPI".into());
    world.source.put("default", "api", "1", api);
    world.source.put("default", "s", "1.0.0", record("R", &[])).put(
        "default",
        "s",
        "2.0.0",
        record("R", &["int"]),
    );
    world.source.state().versions[2]["state"] = "DRAFT".into();
    world.source.state().labels.insert("s".to_owned(), json!({ "owner": "sales" }));
    let run =
        world.is_refused("").says("--allow-loss extras").shows("all of this OPENAPI artifact");
    let run = run.shows("its title, description or labels");
    run.shows("the name of version 1.0.0, which becomes 1").shows("all of the draft 2.0.0");
    world.migrate("--allow-loss extras,global --apply").exits(0).shows("1 version created");
}

#[test]
fn pulsar_takes_inlined_avro_with_its_properties_and_level() {
    let world = to::<Pulsar>(shop());
    world.target.state().has_topic_policies = true;
    world.source.put("people-value", 1, 50, with(record("Person", &[]), "metadata", metadata()));
    world.source.put("point", 1, 40, json_schema(json!({})));
    world.is_refused(FLAT).shows("no place for tags").shows("takes no JSON schemas");
    let flags = format!("{FLAT},metadata,global --exclude point --subject-format {{topic}}");
    world.migrate(&format!("{flags} --apply")).exits(0);
    assert_eq!(world.target.state().topics["people"][0]["properties"], json!({ "owner": "sales" }));
    assert_eq!(world.target.state().strategies["stock"], "BACKWARD");
    let decode = format!("decode -r TARGET -s orders@1 --prefix none --hex {}", &ORDER[10..]);
    world.run(&decode).exits(0).shows(ORDER_JSON);
    world.is_finished(&flags);
}

#[test]
fn versions_that_pulsar_takes_for_one_are_a_loss_that_the_plan_lists() {
    let documented = |doc: &str| {
        let field = json!({ "name": "a", "type": "int", "doc": doc });
        json!({ "schema": json!({ "type": "record", "name": "R", "fields": [field] }).to_string() })
    };
    let world = to::<Pulsar>(confluent(Manner::Confluent));
    world.target.state().has_topic_policies = true;
    world.source.put("t", 1, 1, documented("one")).put("t", 2, 2, documented("two"));
    world.source.put("t", 3, 3, record("R", &[]));
    world.is_refused("--ids remap").shows("has other docs").says("--allow-loss extras,global ");
    let flags = "--ids remap --allow-loss extras,global";
    world.migrate(&format!("{flags} --apply")).exits(0).shows("2 versions created");
    world.is_finished(flags);

    let owned = with(record("R", &[]), "metadata", json!({ "properties": { "owner": "sales" } }));
    world.source.put("t", 4, 4, owned);
    world.migrate(flags).exits(1).shows("lacks the metadata");
    world.is_finished(&format!("{flags},metadata"));
}

#[test]
fn a_broker_without_topic_policies_is_known_before_any_write() {
    let world = to::<Pulsar>(shop());
    world
        .is_refused("--ids remap --subject address")
        .shows("BACKWARD, as the target's topic policies are off");
    world.migrate("--ids remap --subject address --allow-loss level --apply").exits(0);
}

#[test]
fn a_topic_that_is_not_there_is_known_before_any_write() {
    let world = to::<Pulsar>(shop());
    world.target.state().has_topic_policies = true;
    world.target.state().unmade.push("address".to_owned());
    world.is_refused("--ids remap --subject address").shows("no persistent topic of this name");
    world.migrate("--ids remap --subject address --allow-loss level --apply").exits(0);
}

#[test]
fn pulsar_is_a_source_and_a_folder_keeps_all_its_types() {
    let world = from(Server::start(Pulsar::default()));
    world
        .source
        .put("stock", "AVRO", record("Stock", &["int"]), json!({ "owner": "sales" }))
        .put("stock", "AVRO", record("Stock", &["long"]), json!({}))
        .put("names", "STRING", json!({ "schema": "" }), json!({}));
    world.is_refused("--ids remap").shows("only AVRO can move");
    world.migrate("--ids remap --exclude names --subject-format {subject}-value --apply").exits(0);
    let first = world.target.get("/subjects/stock-value/versions/1");
    assert_eq!(first["metadata"], json!({ "properties": { "owner": "sales" } }));
    assert_eq!(world.target.state().store.level("stock-value"), "FULL");

    world.run("migrate SOURCE backup --apply").exits(0);
    let restored = Server::start(Pulsar::default());
    let restore = format!("migrate backup {} --ids remap --apply", Pulsar::address(&restored.url));
    world.run(&restore).exits(2).says("the compatibility level must be NONE");
    restored.state().has_topic_policies = true;
    world.run(&restore).exits(0);
    assert_eq!(restored.state().topics, world.source.state().topics);
}

#[test]
fn non_persistent_topics_move_too() {
    let world = from(Server::start(Pulsar::default()));
    for (topic, is_partitioned) in [("one", false), ("many", true)] {
        world.source.put(topic, "AVRO", record("R", &[]), json!({}));
        world.source.state().fleeting.insert(topic.to_owned(), is_partitioned);
    }
    world.migrate("--ids remap --apply").exits(0);
    assert_eq!(world.target.get("/subjects"), json!(["many", "one"]));
}

#[test]
fn a_pulsar_brokers_own_strategy_is_asked_for_and_never_assumed() {
    for route in ["/runtime", "/compatibility", "nowhere"] {
        let world = from(Server::start(Pulsar::default()));
        world.source.put("stock", "AVRO", record("Stock", &["int"]), json!({}));
        world.source.intercept(move |request, answer| match request.target.as_str() {
            path if path.ends_with(route) => {
                Response::json(200, json!({ "schemaCompatibilityStrategy": "FORWARD_TRANSITIVE" }))
            }
            path if path.ends_with("/runtime") => Response::text(401, ""),
            _ => answer(),
        });
        let run = world.migrate("--ids remap --subject stock --apply");
        if route == "nowhere" {
            run.exits(2).says("set one on the namespace");
        } else {
            run.exits(0);
            assert_eq!(world.target.state().store.level("stock"), "FORWARD_TRANSITIVE");
        }
    }
}

#[test]
fn what_apicurios_own_api_does_not_show_is_a_loss() {
    let world = from(confluent(Manner::Apicurio));
    world.source.call("POST", "/subjects/stock/versions", record("Stock", &["int"]));
    world.source.intercept(|request, answer| match request.target.contains("/apis/registry/") {
        true => Response::text(403, ""),
        false => answer(),
    });
    world.is_refused("--ids remap --subject stock").says("--allow-loss extras");
}
