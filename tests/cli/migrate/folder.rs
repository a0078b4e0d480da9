//! A folder as a registry: export, restore, and look-up with no server.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::world::{ORDER, ORDER_JSON, World, estate, shop};
use crate::fake::Manner;
use crate::fake::seed::record;
use crate::support::fixture;

const MANIFEST: &str = "backup/wirelens-registry.json";

/// Every file below `root`, with its text.
fn tree(root: &Path) -> BTreeMap<PathBuf, String> {
    let (mut files, mut open) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = open.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let text = std::fs::read_to_string(&path).unwrap();
                files.insert(path.strip_prefix(root).unwrap().to_owned(), text);
            }
        }
    }
    files
}

fn exported() -> World {
    let world = World::to(shop(), Manner::Confluent);
    world.run("migrate SOURCE backup --apply").exits(0);
    world
}

fn change_manifest(world: &World, old: &str, new: &str) {
    let manifest = String::from_utf8(world.scratch.read(MANIFEST)).unwrap();
    assert!(manifest.contains(old), "{manifest}");
    world.scratch.write(MANIFEST, manifest.replacen(old, new, 1));
}

#[test]
fn a_backup_restores_all_that_the_registry_held() {
    let world = World::to(estate(), Manner::Confluent);
    world.run("migrate SOURCE backup").exits(0);
    assert_eq!(world.files(), [""; 0]);
    world.run("migrate SOURCE backup --apply").exits(0);
    world.run("migrate backup TARGET --apply").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
    assert_eq!(world.target.state().store.schemas, world.source.state().store.schemas);
}

#[test]
fn a_later_backup_changes_only_what_is_new() {
    let world = exported();
    let mut before = tree(&world.scratch.path("backup"));
    world.run("migrate SOURCE backup --apply").exits(0);
    assert_eq!(tree(&world.scratch.path("backup")), before);
    world.source.put("stock-value", 3, 22, record("Stock", &[]));
    world.run("migrate SOURCE backup --apply").exits(0);
    let mut after = tree(&world.scratch.path("backup"));
    after.retain(|path, text| before.remove(path).as_ref() != Some(text));
    assert_eq!(
        Vec::from_iter(after.keys()),
        ["schemas/stock-value/3.avsc", "wirelens-registry.json"]
    );
}

#[test]
fn an_export_that_was_killed_before_its_manifest_is_finished() {
    let world = exported();
    let whole = tree(&world.scratch.path("backup"));
    std::fs::remove_file(world.scratch.path(MANIFEST)).unwrap();
    world.run("migrate backup TARGET").exits(2).says("it has no wirelens-registry.json");
    world.run("migrate SOURCE backup --apply").exits(0);
    assert_eq!(tree(&world.scratch.path("backup")), whole);
}

#[test]
fn any_subject_name_stays_inside_the_folder_and_apart_from_the_others() {
    let world = World::empty();
    let long = "x".repeat(300);
    let names =
        ["../x", "../../x", "/x", "a/b", "a_b", "a\\b", "Orders", "orders", "nul", "é", "è", &long];
    for (name, id) in names.into_iter().zip(1..) {
        world.source.put(name, 1, id, record(&format!("R{id}"), &[]));
    }
    world.run("migrate SOURCE deep/backup --apply").exits(0);
    let files = tree(&world.scratch.path(""));
    let schemas = files.keys().filter_map(|path| path.strip_prefix("deep/backup/schemas").ok());
    let folders: HashSet<_> = schemas.map(|path| path.to_str().unwrap().to_lowercase()).collect();
    assert_eq!((folders.len(), files.len()), (names.len(), names.len() + 1));
    world.run("migrate deep/backup TARGET --apply").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
}

#[test]
fn a_manifest_cannot_publish_a_file_from_elsewhere() {
    let world = exported();
    world.scratch.write("private.json", "\"string\"");
    change_manifest(&world, "schemas/address/2.avsc", "../private.json");
    world.run("migrate backup TARGET --apply").exits(2).says("outside the registry's folder");
}

#[test]
fn the_id_map_is_never_the_folders_manifest() {
    let (new, old) = (World::to(shop(), Manner::Confluent), exported());
    for world in [new, old] {
        let before = world.files();
        let run = world.run(&format!("migrate SOURCE backup --apply --id-map ./{MANIFEST}"));
        run.exits(2).says("a part of a registry's folder");
        assert_eq!(world.files(), before);
    }
}

#[test]
fn a_damaged_backup_is_found_out() {
    let world = exported();
    world.scratch.write("backup/schemas/stock-value/1.avsc", "\"long\"");
    world.run("migrate SOURCE backup --verify").exits(1).shows("is another schema");
    std::fs::remove_file(world.scratch.path("backup/schemas/address/2.avsc")).unwrap();
    world.run("migrate backup TARGET").exits(2).says("schemas/address/2.avsc");
    change_manifest(&world, "\"version\": 1", "\"version\": 2");
    world.run("migrate SOURCE backup --apply").exits(2).says("upgrade");
}

#[test]
fn a_checkout_with_windows_line_ends_is_the_same_registry() {
    let world = World::to(estate(), Manner::Confluent);
    world.run("migrate SOURCE backup --apply").exits(0);
    for (path, text) in tree(&world.scratch.path("backup")) {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        world.scratch.write(&format!("backup/{}", path.display()), text);
    }
    world.run("migrate SOURCE backup --verify").exits(0);
}

#[test]
fn version_1_of_the_folder_opens() {
    let world = World::to(estate(), Manner::Confluent);
    let folder = fixture("registry/folder-v1");
    world.scratch.run(&["decode", "-r", &folder, "--hex", ORDER]).exits(0).shows(ORDER_JSON);
    // The fake's GUIDs may change with the compiler.
    let restore = ["migrate", &folder, &world.target.url, "--apply", "--allow-loss", "guids"];
    world.scratch.run(&restore).exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
    assert_eq!(world.target.state().store.schemas, world.source.state().store.schemas);
}
