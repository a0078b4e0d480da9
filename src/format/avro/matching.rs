//! Which part of a reader's schema takes which part of a writer's. Where the specification is
//! silent or Java's decoder departs from it, this follows the decoder, which most consumers run.

use std::collections::HashMap;

use super::schema::{Field, Kind, Node, Schema};
use crate::format::TypeId;

/// Whether two named types go by one name: namespaces do not count, the reader's aliases do.
pub fn names_match(writer: &Node, reader: &Node) -> bool {
    writer.short_name() == reader.short_name() || is_known_as(writer, reader)
}

fn is_known_as(writer: &Node, reader: &Node) -> bool {
    writer.name == reader.name || reader.aliases.iter().any(|alias| alias == writer.name.as_str())
}

/// Whether a reader takes values of another primitive type.
pub fn promotes(writer: &Kind, reader: &Kind) -> bool {
    matches!(
        (writer, reader),
        (Kind::Int, Kind::Long)
            | (Kind::Int | Kind::Long, Kind::Float)
            | (Kind::Int | Kind::Long | Kind::Float, Kind::Double)
            | (Kind::String, Kind::Bytes)
            | (Kind::Bytes, Kind::String)
    )
}

/// The writer's fields, by index, that go to one field of the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    None,
    One(usize),
    /// By its name and an alias, or by two aliases. No value can be read.
    Several(usize, usize),
}

/// What feeds each of the reader's fields. An alias takes a field even from one of that name.
pub fn feeds(writer: &[Field], reader: &[Field]) -> Vec<Feed> {
    let fields = || reader.iter().enumerate();
    let names = fields().map(|(index, field)| (field.name.as_str(), index));
    let aliases =
        fields().flat_map(|(index, field)| field.aliases.iter().map(move |a| (&**a, index)));
    let takers: HashMap<_, _> = names.chain(aliases).collect();
    let mut feeds = vec![Feed::None; reader.len()];
    for (index, field) in writer.iter().enumerate() {
        if let Some(&taker) = takers.get(field.name.as_str()) {
            feeds[taker] = match feeds[taker] {
                Feed::None => Feed::One(index),
                Feed::One(first) | Feed::Several(first, _) => Feed::Several(first, index),
            };
        }
    }
    feeds
}

/// For each of `writer.branches(written)`, the branch of the reader's `union` that takes it.
pub fn takers(
    writer: &Schema,
    written: TypeId,
    reader: &Schema,
    union: TypeId,
) -> Vec<Option<TypeId>> {
    let (sources, targets) = (writer.branches(&written), reader.branches(&union));
    let is_unchanged = matches!(writer[written].kind, Kind::Union(_))
        && sources.len() == targets.len()
        && sources
            .iter()
            .zip(targets)
            .all(|(&w, &r)| is_same_but_for_namespace(&writer[w], &reader[r]));
    let taker = |(index, &source): (usize, &TypeId)| {
        let source = &writer[source];
        let first =
            |test: &dyn Fn(&Node) -> bool| targets.iter().copied().find(|&r| test(&reader[r]));
        let is_kin = |target: &Node| source.kind.keyword() == target.kind.keyword();
        let is_record = |target: &Node| is_kin(target) && matches!(target.kind, Kind::Record(_));
        let fits = |target: &Node| record_fits(writer, source, reader, target);
        first(&|target| is_kin(target) && is_known_as(source, target))
            .or_else(|| is_unchanged.then(|| targets[index]))
            .or_else(|| first(&|target| names_match(source, target) && fits(target)))
            .or_else(|| first(&fits))
            // It will fail, but at the field that is to blame.
            .or_else(|| first(&|target| is_record(target) && names_match(source, target)))
            .or_else(|| first(&|target| promotes(&source.kind, &target.kind)))
    };
    sources.iter().enumerate().map(taker).collect()
}

fn is_same_but_for_namespace(writer: &Node, reader: &Node) -> bool {
    writer.short_name() == reader.short_name()
        && match (&writer.kind, &reader.kind) {
            (Kind::Fixed(w), Kind::Fixed(r)) => w == r,
            (Kind::Enum(w), Kind::Enum(r)) => {
                w.symbols.iter().map(|s| &s.name).eq(r.symbols.iter().map(|s| &s.name))
            }
            (Kind::Record(w), Kind::Record(r)) => {
                w.iter().map(|f| &f.name).eq(r.iter().map(|f| &f.name))
            }
            (w, r) => w.keyword() == r.keyword(),
        }
}

/// Whether both are records, and each field of `target` has a default or a feed of a likely type.
fn record_fits(writer: &Schema, source: &Node, reader: &Schema, target: &Node) -> bool {
    let (Kind::Record(written), Kind::Record(wanted)) = (&source.kind, &target.kind) else {
        return false;
    };
    feeds(written, wanted).into_iter().zip(wanted).all(|(feed, field)| match feed {
        Feed::None => field.default.is_some(),
        Feed::One(index) => {
            let source = &writer[written[index].ty];
            let takes = |&target: &TypeId| is_likely(source, &reader[target]);
            matches!(source.kind, Kind::Union(_)) || reader.branches(&field.ty).iter().any(takes)
        }
        Feed::Several(..) => false,
    })
}

/// Whether a reader takes this type, as far as can be told without looking inside either.
pub(super) fn is_likely(writer: &Node, reader: &Node) -> bool {
    match (&writer.kind, &reader.kind) {
        (Kind::Fixed(w), Kind::Fixed(r)) => w == r && names_match(writer, reader),
        (Kind::Enum(_), Kind::Enum(_)) => names_match(writer, reader),
        (w, r) => w.keyword() == r.keyword() || promotes(w, r),
    }
}
