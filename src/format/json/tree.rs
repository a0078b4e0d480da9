//! JSON text as a tree of values.

use std::fmt::Arguments;

use serde_json::map::Entry;
use serde_json::{Map, Value as Json};

use super::read::read;
use crate::wire::{Coding, Cursor, Fault, Role, Shape, Sink, Span, Step, Value};

/// Parses one whole value. A member that occurs twice is refused: one of the two would be lost.
pub fn parse(bytes: &[u8]) -> Result<Json, Fault> {
    let mut cursor = Cursor::new(bytes);
    let tree = Tree::read(&mut cursor)?;
    cursor.finish()?;
    tree.repeat.map_or(Ok(tree.value), Err)
}

/// Parses the first value as most consumers do: of members with one name, the last counts.
pub fn parse_keeping_last(bytes: &[u8]) -> Result<Json, Fault> {
    Tree::read(&mut Cursor::new(bytes)).map(|tree| tree.value)
}

/// The sink that builds values. Of members with one name it keeps the last.
#[derive(Default)]
pub struct Tree {
    /// The value that was completed last, and so in the end the whole.
    pub value: Json,
    /// About the first member that repeats a name.
    pub repeat: Option<Fault>,
    open: Vec<Container>,
}

enum Container {
    List(Vec<Json>),
    /// With the name of the member being read.
    Object(Map<String, Json>, String, Span),
}

impl Tree {
    pub fn read(cursor: &mut Cursor) -> Result<Self, Fault> {
        let mut tree = Self::default();
        read(cursor, &mut tree).map(|()| tree)
    }
}

impl Sink for Tree {
    fn begin(&mut self, shape: Shape) {
        self.open.push(match shape {
            Shape::List => Container::List(Vec::new()),
            Shape::Object => Container::Object(Map::new(), String::new(), Span::default()),
        });
    }

    fn end(&mut self, _: Shape) {
        match self.open.pop() {
            Some(Container::List(items)) => self.value = Json::Array(items),
            Some(Container::Object(members, ..)) => self.value = Json::Object(members),
            None => {}
        }
    }

    fn enter(&mut self, step: Step<'_>) {
        if let (Step::Key(Value::Text(key)), Some(Container::Object(_, name, _))) =
            (step, self.open.last_mut())
        {
            key.clone_into(name);
        }
    }

    fn token(&mut self, span: Span, role: Role, _: Coding, _: Arguments<'_>) {
        if let (Role::Key, Some(Container::Object(.., place))) = (role, self.open.last_mut()) {
            *place = span;
        }
    }

    fn leave(&mut self) {
        let value = self.value.take();
        match self.open.last_mut() {
            Some(Container::List(items)) => items.push(value),
            Some(Container::Object(members, name, place)) => {
                match members.entry(std::mem::take(name)) {
                    Entry::Vacant(entry) => {
                        entry.insert(value);
                    }
                    Entry::Occupied(mut entry) => {
                        entry.insert(value);
                        let message = format_args!("the member {:?} occurs twice", entry.key());
                        self.repeat.get_or_insert_with(|| Fault::invalid(*place, message));
                    }
                }
            }
            None => {}
        }
    }

    fn value(&mut self, _: Span, _: Coding, value: Value<'_>) {
        self.value = match value {
            Value::Bool(flag) => flag.into(),
            Value::Text(text) => text.into(),
            // The reader has checked it by the same grammar, and a number may be of any size.
            Value::Json(number) => number.parse().map_or(Json::Null, Json::Number),
            _ => Json::Null,
        };
    }
}
