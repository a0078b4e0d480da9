//! The registry's own comparison of Protobuf schemas: messages by name, fields by number.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::refusal::Refusal;
use crate::compat::mode::Direction;
use crate::format::protobuf::{Field, Kind, Label, Message, Scalar, Schema, Syntax};
use crate::format::{Location, Origin, TypeId};

struct Checker<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    direction: Direction,
    pairs: Vec<(TypeId, TypeId)>,
    seen: HashSet<(TypeId, TypeId)>,
    refusals: Vec<Refusal>,
}

pub fn refusals((old, new): (&Schema, &Schema), direction: Direction) -> Vec<Refusal> {
    let (writer, reader) = direction.orient(old, new);
    let (pairs, seen, refusals) = (Vec::new(), HashSet::new(), Vec::new());
    let mut checker = Checker { writer, reader, direction, pairs, seen, refusals };
    let files = (writer.package_location(), reader.package_location());
    if writer.package() != reader.package() {
        checker.refuse("PACKAGE_CHANGED", ("", "package"), (&files.0, &files.1));
    }
    let offered = top_messages(reader, &[Origin::Own, Origin::Bundled]);
    checker.siblings(&top_messages(writer, &[Origin::Own]), &offered, &files.1);
    // The other side may be source, which imports the files that a descriptor set holds.
    for id in top_messages(writer, &[Origin::Bundled]) {
        checker.siblings(&[id], reader.find(&writer[id].full_name).as_slice(), &files.1);
    }
    let mut at = 0;
    while let Some(&(written, read)) = checker.pairs.get(at) {
        checker.message(&writer[written], &reader[read]);
        at += 1;
    }
    checker.refusals
}

fn top_messages(schema: &Schema, origins: &[Origin]) -> Vec<TypeId> {
    let files = schema.declarations().filter(|(origin, _)| origins.contains(origin));
    files.flat_map(|(_, file)| &file.messages).copied().collect()
}

impl Checker<'_> {
    fn refuse(&mut self, code: &str, path: (&str, &str), places: (&Location, &Location)) {
        self.refusals.push(Refusal::new(code, self.direction, path, places));
    }

    fn enqueue(&mut self, written: TypeId, read: TypeId) {
        if self.seen.insert((written, read)) {
            self.pairs.push((written, read));
        }
    }

    fn siblings(&mut self, written: &[TypeId], read: &[TypeId], parent: &Location) {
        let (writer, reader) = (self.writer, self.reader);
        // A descriptor set may have one name in several packages.
        let names = |&id: &TypeId| {
            [((false, local_name(&reader[id])), id), ((true, &*reader[id].full_name), id)]
        };
        let by_name: HashMap<_, _> = read.iter().flat_map(names).collect();
        for &id in written.iter().filter(|&&id| !writer[id].is_map_entry) {
            let name = local_name(&writer[id]);
            match by_name.get(&(true, &*writer[id].full_name)).or(by_name.get(&(false, name))) {
                Some(&other) => self.enqueue(id, other),
                None => self.refuse(
                    "MESSAGE_REMOVED",
                    (&writer[id].package, name),
                    (&writer[id].location, parent),
                ),
            }
        }
    }

    fn message(&mut self, from: &Message, to: &Message) {
        let (written, read) = (examined(self.writer, from), examined(self.reader, to));
        let groups: HashSet<_> =
            from.fields.iter().filter(|it| is_group(self.writer, it)).map(|it| it.kind).collect();
        let nested = from.nested.iter().filter(|&&id| !groups.contains(&Kind::Message(id)));
        self.siblings(&nested.copied().collect::<Vec<_>>(), &to.nested, &to.location);
        let package: &str = &self.direction.pick(to, from).package;
        let path = |field: &Field| format!("{}.{}", local_name(to), field.name);
        let is_required = |field: &Field| field.label == Some(Label::Required);
        let surviving: HashSet<_> = written
            .values()
            .filter(|it| read.contains_key(&it.number))
            .filter_map(|it| it.oneof)
            .collect();
        let survives = |index: usize| {
            surviving.contains(&index)
                || to.oneofs.iter().any(|it| it.name == from.oneofs[index].name)
        };
        for field in written.values() {
            let (code, named, place) = match read.get(&field.number) {
                Some(other) => {
                    let named = self.direction.orient(field, other).1;
                    (self.types(field, other), named, &other.location)
                }
                None if is_required(field) => (Some("REQUIRED_FIELD_REMOVED"), field, &to.location),
                None => (
                    field.oneof.is_some_and(survives).then_some("ONEOF_FIELD_REMOVED"),
                    field,
                    &to.location,
                ),
            };
            code.into_iter().for_each(|code| {
                self.refuse(code, (package, &path(named)), (&field.location, place))
            });
        }
        let mut origins = vec![Vec::new(); to.oneofs.len()];
        for field in read.values() {
            match (written.get(&field.number), field.oneof) {
                (Some(before), Some(oneof)) => origins[oneof].push(before.oneof),
                (None, _) if is_required(field) => {
                    self.refuse(
                        "REQUIRED_FIELD_ADDED",
                        (package, &path(field)),
                        (&from.location, &field.location),
                    );
                }
                _ => {}
            }
        }
        for (oneof, origins) in to.oneofs.iter().zip(origins) {
            let code = match origins.iter().filter(|origin| origin.is_none()).count() {
                2.. => "MULTIPLE_FIELDS_MOVED_TO_ONEOF",
                _ if origins.windows(2).any(|two| two[0] != two[1]) => {
                    "FIELD_MOVED_TO_EXISTING_ONEOF"
                }
                _ => continue,
            };
            let path = format!("{}.{}", local_name(to), oneof.name);
            self.refuse(code, (package, &path), (&from.location, &oneof.location));
        }
    }

    /// The first difference between two fields of one number that is not allowed.
    fn types(&mut self, from: &Field, to: &Field) -> Option<&'static str> {
        let (writer, reader) = (self.writer, self.reader);
        match (from.kind, to.kind) {
            (Kind::Message(a), Kind::Message(b)) => {
                match (writer[a].key_and_value(), reader[b].key_and_value()) {
                    (Some(a), Some(b)) => self.entry_part(a.0, b.0).or(self.entry_part(a.1, b.1)),
                    (None, None) if local_name(&writer[a]) == local_name(&reader[b]) => {
                        self.enqueue(a, b);
                        None
                    }
                    (None, None) => Some("FIELD_NAMED_TYPE_CHANGED"),
                    _ => Some("FIELD_KIND_CHANGED"),
                }
            }
            (Kind::Message(_), _) | (_, Kind::Message(_)) => Some("FIELD_KIND_CHANGED"),
            (a, b) if family(a) != family(b) => Some("FIELD_SCALAR_KIND_CHANGED"),
            (kind, _) => {
                let relabelled = from.label.zip(to.label).is_some_and(|(a, b)| a != b);
                (relabelled && family(kind) != Scalar::String)
                    .then_some("FIELD_NUMERIC_LABEL_CHANGED")
            }
        }
    }

    fn entry_part(&mut self, from: &Field, to: &Field) -> Option<&'static str> {
        let unlabelled = |field: &Field| Field { label: None, ..field.clone() };
        self.types(&unlabelled(from), to)
    }
}

/// The registry looks at neither extensions nor proto2 groups.
fn examined<'a>(schema: &Schema, message: &'a Message) -> BTreeMap<u32, &'a Field> {
    let fields = message.fields.iter().filter(|it| !it.is_extension && !is_group(schema, it));
    fields.map(|field| (field.number, field)).collect()
}

fn is_group(schema: &Schema, field: &Field) -> bool {
    field.delimited && schema.syntax() == Syntax::Proto2
}

fn local_name(message: &Message) -> &str {
    let name = message.full_name.strip_prefix(&message.package);
    name.unwrap_or(&message.full_name).trim_start_matches('.')
}

/// One scalar stands for each group of those that the registry takes to be interchangeable.
fn family(kind: Kind) -> Scalar {
    use Scalar::*;
    match kind {
        Kind::Scalar(Sint32 | Sint64) => Sint64,
        Kind::Scalar(Fixed32 | Sfixed32) => Fixed32,
        Kind::Scalar(Fixed64 | Sfixed64) => Fixed64,
        Kind::Scalar(String | Bytes) => String,
        Kind::Scalar(float @ (Float | Double)) => float,
        _ => Int64,
    }
}
