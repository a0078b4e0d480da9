//! A later run, after either side has changed.

use serde_json::json;

use super::world::{World, shop};
use crate::fake::Manner;
use crate::fake::seed::record;

fn migrated(manner: Manner, flags: &str) -> World {
    let world = World::to(shop(), manner);
    world.migrate(&format!("{flags} --apply")).exits(0);
    world.target.take_requests();
    world
}

const KEPT_AND_REMAPPED: [(Manner, &str); 2] =
    [(Manner::Confluent, ""), (Manner::Karapace, "--ids remap")];

#[test]
fn new_versions_deletions_and_levels_follow() {
    let world = migrated(Manner::Confluent, "");
    world.source.put("stock-value", 3, 22, record("Stock", &[])).soft_delete("stock-value", 1);
    world.source.set_level("address", "NONE");
    world.migrate("--apply").exits(0).shows("1 version created, 1 soft-deleted, 1 setting changed");
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
}

#[test]
fn a_version_that_is_live_again_in_the_source_is_revived() {
    for (manner, flags) in KEPT_AND_REMAPPED {
        let world = World::to(shop(), manner);
        world.source.soft_delete("stock-value", 2);
        world.migrate(&format!("{flags} --apply")).exits(0);
        world.source.state().store.subject("stock-value").versions.insert(2, (21, false));
        world.migrate(&format!("{flags} --verify")).exits(1).shows("live in the source");
        world.migrate(&format!("{flags} --apply")).exits(0).shows("1 revive");
        let latest = world.target.get("/subjects/stock-value/versions/latest");
        assert!(latest["schema"].as_str().unwrap().contains("string"), "{latest}");
        world.is_finished(flags);
    }
}

#[test]
fn a_version_that_the_source_has_withdrawn_is_soft_deleted_or_kept_as_the_user_says() {
    for (manner, flags) in KEPT_AND_REMAPPED {
        let world = migrated(manner, flags);
        world.source.state().store.subject("stock-value").versions.remove(&2);
        world.migrate(&format!("{flags} --verify")).exits(1).shows("the source lacks it");
        world.migrate(&format!("{flags} --apply")).exits(1).says("--allow-loss surplus");
        world.is_finished(&format!("{flags} --allow-loss order"));
        world.migrate(&format!("{flags} --apply --allow-loss surplus")).exits(0);
        assert_eq!(world.target.get("/subjects/stock-value/versions"), json!([1]));
        world.is_finished(flags);
    }
}

#[test]
fn a_level_that_was_tightened_on_the_target_is_lowered_only_with_consent() {
    for subject in ["address", "orders-value"] {
        let world = migrated(Manner::Confluent, "");
        world.target.set_level(subject, "FULL_TRANSITIVE");
        world.is_refused("").says("--allow-loss target-level").shows("own FULL_TRANSITIVE becomes");
        world.migrate("--apply --allow-loss target-level").exits(0);
        world.is_finished("");
    }
}

#[test]
fn a_subject_that_is_gone_from_the_source_is_named() {
    let without_stock = |manner, flags| {
        let world = migrated(manner, flags);
        for path in ["/subjects/stock-value", "/subjects/stock-value?permanent=true"] {
            world.source.call("DELETE", path, json!({}));
        }
        world.source.take_requests();
        world
    };
    let unmapped = without_stock(Manner::Confluent, "");
    unmapped.migrate("--apply").exits(0).says("stock-value has no counterpart");

    let mapped = without_stock(Manner::Karapace, "--ids remap");
    mapped.migrate("--ids remap --verify").exits(1).shows("an earlier run migrated it");
    mapped.migrate("--ids remap --apply").exits(1).says("--allow-loss order").shows("stock-value");
    mapped.is_finished("--ids remap --allow-loss order");
    mapped.is_finished("--ids remap --exclude stock-value");
}
