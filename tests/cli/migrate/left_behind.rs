//! What lies outside the subjects' versions is carried, or named.

use serde_json::{Value, json};

use super::world::{World, shop};
use crate::fake::seed::record;
use crate::fake::{Confluent, Manner, Response, Server};

/// Answers these paths with these lists.
fn serve_lists(server: &Server<Confluent>, lists: Vec<(&'static str, Value)>) {
    server.intercept(move |request, serve| {
        let path = request.target.split('?').next().unwrap();
        match lists.iter().find(|(own, _)| *own == path) {
            Some((_, list)) => Response::json(200, list.clone()),
            None => serve(),
        }
    });
}

#[test]
fn encryption_keys_are_a_loss() {
    let world = World::to(shop(), Manner::Confluent);
    let keks = ("/dek-registry/v1/keks", json!(["cards"]));
    let deks = ("/dek-registry/v1/keks/cards/deks", json!(["stock-value"]));
    serve_lists(&world.source, vec![keks, deks]);
    world.is_refused("").says("--allow-loss keys").shows("its encryption keys under cards");
    world.migrate("--exclude stock-value").exits(0);
}

#[test]
fn an_association_is_a_loss_until_the_target_has_it() {
    let world = World::to(shop(), Manner::Confluent);
    let tie = json!([{ "resourceName": "payments", "associationType": "value" }]);
    let lists = vec![("/associations/subjects/address", tie)];
    serve_lists(&world.source, lists.clone());
    let run = world.is_refused("--subject address").says("--allow-loss associations");
    run.shows("the values of the topic payments");
    serve_lists(&world.target, lists);
    world.migrate("--subject address --apply").exits(0);
}

#[test]
fn an_alias_without_versions_arrives() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.call("PUT", "/config/home", json!({ "alias": "address" }));
    world.source.take_requests();
    world.source.intercept(|request, serve| {
        let found = json!([{ "subject": "address", "aliases": ["home"] }]);
        if request.target.contains("aliases=true") { Response::json(200, found) } else { serve() }
    });
    world.migrate("--apply").exits(0);
    assert_eq!(world.target.get("/config/home")["alias"], "address");
}

#[test]
fn a_list_that_may_be_short_is_a_loss() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.intercept(|request, serve| {
        if request.target.contains("aliases=true") {
            Response::json(403, json!({}))
        } else {
            serve()
        }
    });
    world.is_refused("").says("--allow-loss unlisted").shows("any aliases");
    world.migrate("--subject address").exits(0);
}

#[test]
fn the_global_level_is_carried_where_it_tightens_and_touches_nothing_else() {
    let world = |level| {
        let world = World::to(shop(), Manner::Confluent);
        world.source.set_level("", level);
        world
    };
    let levels = |world: &World| ["", "address"].map(|name| world.target.state().store.level(name));

    let alone = world("FULL");
    alone.migrate("--apply").exits(0).shows("(global)");
    assert_eq!(levels(&alone), ["FULL", "FULL"]);

    let shared = world("FULL");
    shared.target.put("theirs", 1, 1, record("Theirs", &[]));
    shared.is_refused("").says("--allow-loss global").shows("the target's other subjects");
    shared.migrate("--apply --allow-loss global").exits(0);
    assert_eq!(levels(&shared), ["BACKWARD", "FULL"]);

    let lax = world("NONE");
    lax.is_refused("").says("--allow-loss global").shows("would weaken the target's checks");
    lax.migrate("--subject address").exits(0).says("new subjects get NONE in the source");
    lax.migrate("--apply --allow-loss global").exits(0);
    assert_eq!(levels(&lax), ["BACKWARD", "NONE"]);
}

#[test]
fn a_level_that_the_target_has_set_is_lowered_only_with_consent() {
    let world = World::to(shop(), Manner::Confluent);
    world.target.set_level("address", "FULL_TRANSITIVE");
    let run = world.is_refused("").says("--allow-loss target-level");
    run.shows("the target's own FULL_TRANSITIVE becomes BACKWARD");
    world.migrate("--apply --allow-loss target-level").exits(0);
    assert_eq!(world.target.state().store.level("address"), "BACKWARD");
}

#[test]
fn a_subject_that_is_frozen_in_the_source_is_named() {
    let world = World::to(shop(), Manner::Confluent);
    world.source.set_mode("address", "READONLY");
    world.migrate("").exits(0).says("in the source, address has the mode READONLY");
}
