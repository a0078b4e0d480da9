//! The files that are the same in two folders, together with all that they import.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::folder::Folder;
use super::tree::Tree;
use crate::format::Source;

/// Each file is parsed once at most, on one side, and none is compiled.
pub fn untouched<'f>(old: &Folder, new: &'f Folder) -> HashSet<&'f Path> {
    let (mut graph, mut roots, mut trees) = (Graph::default(), Vec::new(), None);
    for (path, entry) in &new.files {
        let before = old.files.get(path).and_then(|it| it.in_tree());
        if let Some(((old_tree, before), (new_tree, after))) = before.zip(entry.in_tree()) {
            roots.push((path.as_path(), graph.node(before, after)));
            trees = Some((old_tree, new_tree));
        }
    }
    let touched = trees.map(|trees| graph.touched(trees)).unwrap_or_default();
    roots.into_iter().filter(|(_, node)| !touched.contains(node)).map(|(path, _)| path).collect()
}

/// Each node is an old file and the new one that stands in its place.
#[derive(Default)]
struct Graph {
    nodes: Vec<(Source, Source)>,
    by_names: HashMap<(String, String), usize>,
    importers: Vec<Vec<usize>>,
}

impl Graph {
    fn node(&mut self, old: &Source, new: &Source) -> usize {
        *self.by_names.entry((old.name.clone(), new.name.clone())).or_insert_with(|| {
            self.nodes.push((old.clone(), new.clone()));
            self.importers.push(Vec::new());
            self.nodes.len() - 1
        })
    }

    fn touched(mut self, trees: (&Tree, &Tree)) -> HashSet<usize> {
        let (mut pending, mut next) = (Vec::new(), 0);
        while next < self.nodes.len() {
            if !self.follow(next, trees) {
                pending.push(next);
            }
            next += 1;
        }
        let mut touched = HashSet::new();
        while let Some(node) = pending.pop() {
            if touched.insert(node) {
                pending.extend(&self.importers[node]);
            }
        }
        touched
    }

    /// Adds the imports of a node, and says whether it is the same on both sides apart from them.
    fn follow(&mut self, node: usize, (old_tree, new_tree): (&Tree, &Tree)) -> bool {
        let (old, new) = self.nodes[node].clone();
        if old.bytes != new.bytes {
            return false;
        }
        for need in new_tree.needs(&new).iter().flat_map(|it| &it.all) {
            match (old_tree.find(need, &old.name), new_tree.find(need, &new.name)) {
                (Ok(before), Ok(after)) if before.len() == after.len() => {
                    for (before, after) in before.iter().zip(&after) {
                        let import = self.node(&before.source, &after.source);
                        self.importers[import].push(node);
                    }
                }
                _ => return false,
            }
        }
        true
    }
}
