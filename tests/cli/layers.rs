//! Imports point down the layers that `lib.rs` declares, and never lead back to their own file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module or an item, from the crate's root.
type ItemPath = Vec<String>;

/// The paths that each file names outside its tests, by its module.
struct Crate(BTreeMap<ItemPath, Vec<ItemPath>>);

impl Crate {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        modules
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let module = match name {
                "tests" | "fuzz" | "testing" | "main" | "lib" => continue,
                "mod" => parent.to_vec(),
                _ => [parent, &[name.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.add(module, &std::fs::read_to_string(&path).unwrap());
            }
        }
    }

    fn add(&mut self, module: ItemPath, text: &str) {
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<_> = text.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
        let code = code.join("\n");
        let mut tokens = tokens(&code).into_iter().peekable();
        let (mut paths, mut imported) = (Vec::new(), Vec::<ItemPath>::new());
        while let Some(&token) = tokens.peek() {
            let is_named = |path: &&ItemPath| path.last().is_some_and(|last| last == token);
            if tokens.next_if_eq(&"use").is_some() {
                let known = paths.len();
                expand(&mut tokens, module.clone(), &mut paths);
                imported.extend_from_slice(&paths[known..]);
            } else if matches!(token, "crate" | "super") {
                expand(&mut tokens, module.clone(), &mut paths);
            } else if let Some([parent @ .., _]) = imported.iter().find(is_named).map(|it| &it[..])
            {
                expand(&mut tokens, parent.to_vec(), &mut paths);
            } else {
                tokens.next();
            }
        }
        paths.sort();
        paths.dedup();
        self.0.insert(module, paths);
    }

    /// The file that defines `path`, past any re-exports.
    fn home<'c>(&'c self, path: &[String]) -> Option<&'c ItemPath> {
        let (module, named) =
            (1..=path.len()).rev().find_map(|n| self.0.get_key_value(&path[..n]))?;
        let item = path.get(module.len());
        let is_from_a_child = |it: &&ItemPath| {
            it.last() == item
                && self.0.contains_key(&it[..it.len().min(module.len() + 1)])
                && it.starts_with(module)
        };
        named
            .iter()
            .filter(|it| *it != path)
            .find(is_from_a_child)
            .map_or(Some(module), |it| self.home(it))
    }

    /// The files that `module` takes items from. Naming a module takes none yet.
    fn imports(&self, module: &ItemPath) -> BTreeSet<&ItemPath> {
        let paths = self.0[module].iter().filter(|path| !self.0.contains_key(*path));
        paths.filter_map(|path| self.home(path)).filter(|home| *home != module).collect()
    }

    fn circles(&self) -> Vec<String> {
        let graph: BTreeMap<_, _> = self.0.keys().map(|it| (it, self.imports(it))).collect();
        let (mut done, mut circles) = (BTreeSet::new(), Vec::new());
        graph.keys().for_each(|it| walk(&graph, &mut vec![it], &mut done, &mut circles));
        circles
    }

    fn upward_imports(&self, layers: &[&str]) -> Vec<String> {
        let depth = |path: &ItemPath| {
            layers.iter().position(|it| path.first().is_some_and(|top| top == it))
        };
        let imports =
            self.0.iter().flat_map(|(module, paths)| paths.iter().map(move |it| (module, it)));
        imports
            .filter(|(module, path)| depth(path).is_some_and(|above| Some(above) < depth(module)))
            .map(|(module, path)| format!("{} imports {}", module.join("::"), path.join("::")))
            .collect()
    }
}

/// Words, and each other character that is not white space.
fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let word = code.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(code.len());
        let (token, rest) = code.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        code = rest.trim_start();
    }
    tokens
}

/// Reads one path or tree of paths, such as `crate::{a::B, c::{self, D}}`, that continues `path`.
fn expand<'t>(
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'t str>>,
    mut path: ItemPath,
    paths: &mut Vec<ItemPath>,
) {
    loop {
        match tokens.next() {
            Some("{") => {
                while tokens.peek().is_some() && tokens.next_if_eq(&"}").is_none() {
                    expand(tokens, path.clone(), paths);
                    while tokens.next_if(|&it| it != "}").is_some_and(|it| it != ",") {}
                }
                return;
            }
            Some("crate") => path.clear(),
            Some("super") => _ = path.pop(),
            Some("self" | "*") | None => {}
            Some(name) => path.push(name.to_owned()),
        }
        if tokens.next_if_eq(&":").and_then(|_| tokens.next_if_eq(&":")).is_none() {
            break;
        }
    }
    paths.push(path);
}

fn walk<'g>(
    graph: &BTreeMap<&'g ItemPath, BTreeSet<&'g ItemPath>>,
    trail: &mut Vec<&'g ItemPath>,
    done: &mut BTreeSet<&'g ItemPath>,
    circles: &mut Vec<String>,
) {
    let (&module, earlier) = trail.split_last().unwrap();
    if let Some(start) = earlier.iter().position(|&it| it == module) {
        circles
            .push(trail[start..].iter().map(|it| it.join("::")).collect::<Vec<_>>().join(" -> "));
    } else if done.insert(module) {
        for &next in &graph[module] {
            trail.push(next);
            walk(graph, trail, done, circles);
            trail.pop();
        }
    }
}

#[test]
fn imports_point_down() {
    let declared = include_str!("../../src/lib.rs").lines();
    let layers: Vec<_> =
        declared.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let upward = Crate::read().upward_imports(&layers);
    assert!(upward.is_empty(), "{}", upward.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = Crate::read().circles();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn grouped_imports_and_re_exports_hide_nothing() {
    let mut modules = Crate(BTreeMap::new());
    for (module, text) in [
        ("top", "pub use view::View;"),
        ("top::view", "use crate::low;\nstruct View(low::Byte);"),
        ("low", "pub use byte::Byte;"),
        ("low::byte", "use std::io;\nuse crate::{\n    low::{self},\n    top::{View},\n};"),
    ] {
        modules.add(module.split("::").map(str::to_owned).collect(), text);
    }
    assert_eq!(modules.upward_imports(&["top", "low"]), ["low::byte imports top::View"]);
    assert_eq!(modules.circles(), ["low::byte -> top::view -> low::byte"]);
}
