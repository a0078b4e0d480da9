//! Where each value of a JSON text lies, by its pointer.

use std::collections::HashMap;
use std::fmt::Arguments;

use super::read::read;
use crate::wire::{Coding, Cursor, Fault, Role, Shape, Sink, Span, Step, Value};

#[derive(Debug)]
pub struct Outline {
    /// The first is the whole value. Of members with one name, the last is found.
    nodes: Vec<Node>,
    children: HashMap<(usize, String), usize>,
    open: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: usize,
    span: Span,
    has_begun: bool,
}

impl Outline {
    pub fn read(cursor: &mut Cursor) -> Result<Self, Fault> {
        let mut outline = Self { nodes: vec![Node::default()], children: HashMap::new(), open: 0 };
        read(cursor, &mut outline).map(|()| outline)
    }

    /// The value at `pointer`, or else the innermost one on the way there.
    pub fn span(&self, pointer: &str) -> Span {
        let mut node = 0;
        for step in steps(pointer) {
            let Some(&child) = self.children.get(&(node, step)) else { break };
            node = child;
        }
        self.nodes[node].span
    }
}

/// The names and indexes that a JSON pointer consists of.
pub fn steps(pointer: &str) -> impl DoubleEndedIterator<Item = String> {
    let steps = pointer.strip_prefix('/').into_iter().flat_map(|steps| steps.split('/'));
    steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
}

/// The inverse of one of [`steps`], with its slash.
pub fn step(name: &str) -> String {
    format!("/{}", name.replace('~', "~0").replace('/', "~1"))
}

impl Sink for Outline {
    fn begin(&mut self, _: Shape) {
        self.nodes[self.open].has_begun = true;
    }

    fn end(&mut self, _: Shape) {
        self.nodes[self.open].has_begun = false;
    }

    fn enter(&mut self, step: Step<'_>) {
        let name = match step {
            Step::Key(Value::Text(name)) => name.to_owned(),
            Step::Index(index) => index.to_string(),
            _ => String::new(),
        };
        let parent = self.open;
        self.open = self.nodes.len();
        self.nodes.push(Node { parent, ..Node::default() });
        self.children.insert((parent, name), self.open);
    }

    fn leave(&mut self) {
        self.open = self.nodes[self.open].parent;
    }

    fn value(&mut self, span: Span, _: Coding, _: Value<'_>) {
        self.nodes[self.open].span = span;
    }

    /// A container's own tokens are its two brackets.
    fn token(&mut self, span: Span, _: Role, _: Coding, _: Arguments<'_>) {
        let node = &mut self.nodes[self.open];
        if node.has_begun {
            let start = if node.span.is_empty() { span.start } else { node.span.start };
            node.span = Span::new(start, span.end);
        }
    }
}
