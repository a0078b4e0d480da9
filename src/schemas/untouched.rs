//! The files that are the same in two folders, together with all that they use of their imports.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::folder::Folder;
use super::tree::Tree;
use crate::format::{Declaration, Source};

/// Nothing is compiled for this, so its cost is that of parsing each file.
pub fn untouched<'f>(old: &Folder, new: &'f Folder) -> HashSet<&'f Path> {
    let pairs = new.files.iter().filter_map(|(path, entry)| {
        Some((path.as_path(), old.files.get(path)?.in_tree()?, entry.in_tree()?))
    });
    let pairs: Vec<_> = pairs.collect();
    let Some(&(_, (old, _), (new, _))) = pairs.first() else { return HashSet::new() };
    let mut graph = Graph { old, new, nodes: Vec::new(), by_names: HashMap::new() };
    let roots: Vec<_> =
        pairs.iter().map(|&(path, old, new)| (path, graph.node(old.1, new.1))).collect();
    let touched = graph.touched();
    roots.into_iter().filter(|(_, node)| !touched.contains(node)).map(|(path, _)| path).collect()
}

struct Graph<'t> {
    old: &'t Tree,
    new: &'t Tree,
    nodes: Vec<Node>,
    by_names: HashMap<(String, String), usize>,
}

/// An old file, and the new one that stands in its place.
struct Node {
    old: Source,
    new: Source,
    importers: Vec<usize>,
}

impl Graph<'_> {
    fn node(&mut self, old: &Source, new: &Source) -> usize {
        *self.by_names.entry((old.name.clone(), new.name.clone())).or_insert_with(|| {
            self.nodes.push(Node { old: old.clone(), new: new.clone(), importers: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// The nodes so far are the folders' own files, each of which is judged if it differs.
    fn touched(mut self) -> HashSet<usize> {
        let own_files = self.nodes.len();
        // What is wholly changed touches all its importers, and an edit only the users of names.
        let (mut wholly, mut edited, mut next) = (Vec::new(), Vec::new(), 0);
        while let Some(Node { old, new, .. }) = self.nodes.get(next) {
            let differs = old.bytes != new.bytes;
            if !self.follow_imports(next) || (differs && next >= own_files) {
                wholly.push(next);
            } else if differs {
                edited.push(next);
            }
            next += 1;
        }
        let mut names = vec![Declaration::ANYTHING.to_owned()];
        let mut declarations = Vec::new();
        for at in self.with_importers(edited.clone()) {
            let node = &self.nodes[at];
            if node.importers.is_empty() && node.old.bytes != node.new.bytes {
                continue;
            }
            let declared = self.new.declarations(&node.new);
            match declared.and_then(|it| Some((self.altered_names(node, &it)?, it))) {
                Some((altered, declared)) => {
                    names.extend(altered);
                    declarations.extend(declared.into_iter().map(|it| (at, it)));
                }
                None => wholly.push(at),
            }
        }
        let mut touched = self.with_importers(wholly);
        touched.extend(edited.into_iter().chain(users(names, &declarations)));
        touched
    }

    /// Adds the imports of a node, and says whether both sides find as many.
    fn follow_imports(&mut self, at: usize) -> bool {
        let (old, new) = (self.nodes[at].old.clone(), self.nodes[at].new.clone());
        for need in self.new.needs(&new).iter().flat_map(|it| &it.all) {
            match (self.old.find(need, &old.name), self.new.find(need, &new.name)) {
                (Ok(before), Ok(after)) if before.len() == after.len() => {
                    for (before, after) in before.iter().zip(&after) {
                        let import = self.node(&before.source, &after.source);
                        self.nodes[import].importers.push(at);
                    }
                }
                _ => return false,
            }
        }
        true
    }

    fn with_importers(&self, mut pending: Vec<usize>) -> HashSet<usize> {
        let mut all = HashSet::new();
        while let Some(at) = pending.pop() {
            if all.insert(at) {
                pending.extend(&self.nodes[at].importers);
            }
        }
        all
    }

    /// Of the declarations that only one side has. `None` if the file as a whole has changed.
    fn altered_names(&self, node: &Node, after: &[Declaration]) -> Option<Vec<String>> {
        if node.old.bytes == node.new.bytes {
            return Some(Vec::new());
        }
        let before = self.old.declarations(&node.old)?;
        let mut surplus = HashMap::<_, isize>::new();
        for (side, weight) in [(&before[..], -1), (after, 1)] {
            side.iter()
                .for_each(|it| *surplus.entry((&it.content, &it.names)).or_default() += weight);
        }
        let altered = surplus.into_iter().filter(|&(_, count)| count != 0);
        let names = altered.map(|((_, names), _)| (!names.is_empty()).then(|| names.clone()));
        Some(names.collect::<Option<Vec<_>>>()?.concat())
    }
}

/// The nodes that mention one of `names`, or a declaration that does, and so on.
fn users(names: Vec<String>, declarations: &[(usize, Declaration)]) -> Vec<usize> {
    let mut by_mention = HashMap::<_, Vec<_>>::new();
    for (at, (_, declaration)) in declarations.iter().enumerate() {
        declaration.mentions.iter().for_each(|it| by_mention.entry(it).or_default().push(at));
    }
    let (mut pending, mut reached): (Vec<_>, _) = (names.iter().collect(), HashSet::new());
    while let Some(name) = pending.pop() {
        for at in by_mention.remove(name).into_iter().flatten().filter(|&at| reached.insert(at)) {
            pending.extend(&declarations[at].1.names);
        }
    }
    reached.into_iter().map(|at| declarations[at].0).collect()
}
