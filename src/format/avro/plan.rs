//! Works out once how each of a writer's types turns into a reader's.

use std::collections::HashMap;

use super::matching::{self, Feed};
use super::schema::{Field, Kind, Logical, Node, Schema};
use super::write;
use crate::format::TypeId;
use crate::wire::Name;

/// How to read one of the writer's types as one of the reader's. Pairs link by index.
#[derive(Debug)]
pub struct Pair {
    pub written: TypeId,
    pub wanted: TypeId,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    /// The bytes are those that the reader's type would have written.
    Same,
    /// A number becomes a wider one.
    Widen,
    /// The reader's symbol for each of the writer's.
    Symbols(Vec<Option<usize>>),
    Items(usize),
    Values(usize),
    /// The pair for each branch of the writer's union.
    FromUnion(Vec<usize>),
    /// The value goes into a branch of the reader's union.
    IntoUnion(usize),
    Fields {
        /// For each of the reader's fields.
        origins: Vec<Origin>,
        /// For each of the writer's fields, the reader's that it feeds.
        takers: Vec<Option<usize>>,
    },
    /// A fault, but only for a payload that gets here.
    Refuse {
        field: Option<Name>,
        message: String,
    },
}

#[derive(Debug)]
pub enum Origin {
    Written {
        field: usize,
        pair: usize,
    },
    /// The default, as the reader's type encodes it.
    Default(Vec<u8>),
}

/// All pairs that can be reached from the two roots, whose own pair is the first.
pub fn plan(writer: &Schema, written: TypeId, reader: &Schema, wanted: TypeId) -> Vec<Pair> {
    let mut planner = Planner { writer, reader, pairs: Vec::new(), known: HashMap::new() };
    planner.pair(written, wanted);
    let mut next = 0;
    while let Some(&Pair { written, wanted, ref action }) = planner.pairs.get(next) {
        if matches!(action, Action::Same) {
            planner.pairs[next].action = planner.action(written, wanted);
        }
        next += 1;
    }
    planner.pairs
}

struct Planner<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    /// A pair is `Same` until its turn comes, so no chain of types recurses.
    pairs: Vec<Pair>,
    known: HashMap<(TypeId, TypeId), usize>,
}

impl Planner<'_> {
    fn push(&mut self, written: TypeId, wanted: TypeId, action: Action) -> usize {
        self.pairs.push(Pair { written, wanted, action });
        self.pairs.len() - 1
    }

    fn pair(&mut self, written: TypeId, wanted: TypeId) -> usize {
        let index = *self.known.entry((written, wanted)).or_insert(self.pairs.len());
        if index == self.pairs.len() {
            self.push(written, wanted, Action::Same);
        }
        index
    }

    fn action(&mut self, written: TypeId, wanted: TypeId) -> Action {
        let (writer, reader) = (self.writer, self.reader);
        let (source, target) = (&writer[written], &reader[wanted]);
        let takers = || matching::takers(writer, written, reader, wanted);
        match (&source.kind, &target.kind) {
            (Kind::Union(union), Kind::Union(_)) => {
                let pairs = union.branches.iter().zip(takers()).map(|(&branch, taker)| {
                    let action = self.branch_action(branch, wanted, taker);
                    self.push(branch, wanted, action)
                });
                Action::FromUnion(pairs.collect())
            }
            (Kind::Union(union), _) => {
                Action::FromUnion(union.branches.iter().map(|&w| self.pair(w, wanted)).collect())
            }
            (_, Kind::Union(_)) => self.branch_action(written, wanted, takers().pop().flatten()),
            _ if !matching::is_likely(source, target) => refuse(format!(
                "written as {}, but the reader expects {}",
                spell(source),
                spell(target)
            )),
            (Kind::Array(w), Kind::Array(r)) => Action::Items(self.pair(*w, *r)),
            (Kind::Map(w), Kind::Map(r)) => Action::Values(self.pair(*w, *r)),
            (Kind::Enum(w), Kind::Enum(r)) => {
                let names = r.symbols.iter().map(|symbol| symbol.name.as_str());
                let known: HashMap<_, _> = names.zip(0..).collect();
                let symbols = w.symbols.iter().map(|symbol| known.get(symbol.name.as_str()));
                Action::Symbols(symbols.map(|found| found.copied().or(r.default)).collect())
            }
            (Kind::Record(_), Kind::Record(_))
                if [source.logical, target.logical] == [Some(Logical::VariableScaleDecimal); 2] =>
            {
                Action::Same
            }
            (Kind::Record(w), Kind::Record(r)) => self.fields(w, r),
            (Kind::Int | Kind::Long | Kind::Float, _) if source.name != target.name => {
                Action::Widen
            }
            _ => Action::Same,
        }
    }

    fn branch_action(&mut self, written: TypeId, union: TypeId, taker: Option<TypeId>) -> Action {
        if let Some(branch) = taker {
            return Action::IntoUnion(self.pair(written, branch));
        }
        let branches = self.reader.branches(&union).iter().map(|&id| self.reader.type_name(id));
        let (source, branches) = (spell(&self.writer[written]), branches.collect::<Vec<_>>());
        refuse(format!("written as {source}, but the reader's union is [{}]", branches.join(", ")))
    }

    fn fields(&mut self, written: &[Field], wanted: &[Field]) -> Action {
        let (mut origins, mut takers) = (Vec::new(), vec![None; written.len()]);
        for (feed, field) in matching::feeds(written, wanted).into_iter().zip(wanted) {
            let origin = match (feed, &field.default) {
                (Feed::One(index), _) => {
                    takers[index] = Some(origins.len());
                    Ok(Origin::Written {
                        field: index,
                        pair: self.pair(written[index].ty, field.ty),
                    })
                }
                (Feed::Several(a, b), _) => Err(format!(
                    "the writer has both {} and {}, and the reader's aliases map both to one field",
                    written[a].name, written[b].name
                )),
                (Feed::None, Some(default)) => {
                    write::default_bytes(self.reader, field.ty, &default.json)
                        .map(Origin::Default)
                        .map_err(|misfit| {
                            format!(
                                "not written, and the reader's default is unusable: {}",
                                misfit.message
                            )
                        })
                }
                (Feed::None, None) => {
                    Err("not written, and the reader has no default for it".to_owned())
                }
            };
            match origin {
                Ok(origin) => origins.push(origin),
                Err(message) => return Action::Refuse { field: Some(field.name.clone()), message },
            }
        }
        Action::Fields { origins, takers }
    }
}

fn refuse(message: String) -> Action {
    Action::Refuse { field: None, message }
}

fn spell(node: &Node) -> String {
    match &node.kind {
        Kind::Fixed(size) => format!("fixed {} of size {size}", node.name),
        kind if node.is_named() => format!("{} {}", kind.keyword(), node.name),
        kind => kind.keyword().to_owned(),
    }
}
