//! What Protobuf and Thrift schemas have in common.

use std::collections::HashSet;
use std::ops::{Index, RangeInclusive};

use serde_json::Value;

use super::integer::Integer;
use crate::compat::rules::methods::Method;
use crate::format::protobuf::Utf8;
use crate::format::{Location, TypeId};

/// An index into [`Model::types`].
pub type Id = usize;

pub struct Model {
    /// Otherwise Thrift.
    pub is_protobuf: bool,
    pub types: Vec<Type>,
    /// The one type that payloads have, if that is known. Nothing is declared then.
    pub root: Option<Id>,
    /// The records and enums of the file itself.
    pub declared: Vec<Id>,
    /// The records that it extends, wherever they are declared.
    pub extended: Vec<Id>,
    /// The package, or each language's namespace.
    pub packages: Vec<Package>,
    /// Their payloads are records that stand for a call or a reply.
    pub methods: Vec<Method<Id>>,
    /// The file as a whole.
    pub location: Location,
}

pub struct Type {
    /// For a record or an enum, without its package.
    pub name: String,
    /// Values of different wire types never reach each other's fields.
    pub wire: &'static str,
    pub shape: Shape,
}

pub enum Shape {
    Integer(Integer),
    Float {
        bits: u32,
    },
    Text(Utf8),
    Bytes,
    Uuid,
    Enum(Enum),
    Record(Record),
    /// Also a set, which has a wire type of its own.
    List(Id),
    Map(Id, Id),
}

/// What records and enums share.
pub struct Definition {
    pub full_name: String,
    /// Empty in Thrift, where names are those of a file.
    pub package: String,
    pub location: Location,
    pub reserved_numbers: Vec<RangeInclusive<i64>>,
    pub reserved_names: Vec<String>,
}

pub struct Record {
    pub definition: Definition,
    /// In the format's own schema. `None` if `--type` cannot name it, so no witness starts here.
    pub type_id: Option<TypeId>,
    /// In order of number.
    pub fields: Vec<Field>,
    /// Thrift's: all its fields are then in one unnamed oneof.
    pub is_union: bool,
    pub json: JsonForm,
}

/// How JSON holds a record. Only Protobuf's well-known types are not objects.
pub enum JsonForm {
    Object,
    /// The value of its only field.
    Wrapped,
    /// A form of its own, with an example.
    Special(Value),
}

pub struct Enum {
    pub definition: Definition,
    pub values: Vec<Member>,
    /// A reader drops a number that it lacks.
    pub closed: bool,
}

/// A field or an enum value, as far as pairing goes.
pub struct Member {
    pub name: String,
    pub number: i64,
    pub location: Location,
}

pub struct Field {
    pub member: Member,
    pub json_name: String,
    pub ty: Id,
    pub presence: Presence,
    pub oneof: Option<String>,
    /// Between group tags, which is a wire type of its own.
    pub delimited: bool,
    /// What an unset field reads as, unless that is the zero of its type.
    pub default: Option<String>,
    /// The number comes from the field's position.
    pub implicit_number: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    Unlabelled,
}

pub struct Package {
    /// `package`, or the language that a namespace is for.
    pub label: String,
    pub name: String,
    pub location: Location,
}

impl Index<Id> for Model {
    type Output = Type;

    fn index(&self, id: Id) -> &Type {
        &self.types[id]
    }
}

impl Model {
    pub fn record(&self, id: Id) -> Option<&Record> {
        if let Shape::Record(record) = &self[id].shape { Some(record) } else { None }
    }

    pub fn enumeration(&self, id: Id) -> Option<&Enum> {
        if let Shape::Enum(enumeration) = &self[id].shape { Some(enumeration) } else { None }
    }

    pub fn definition(&self, id: Id) -> Option<&Definition> {
        self.record(id).map(|r| &r.definition).or(self.enumeration(id).map(|e| &e.definition))
    }

    /// The package, and the name within it.
    pub fn qualified(&self, id: Id) -> (&str, &str) {
        (self.definition(id).map_or("", |it| &it.package), &self[id].name)
    }

    /// The types in a record's fields and their containers, other than itself and those `seen`.
    pub fn held_by(&self, owner: Id, seen: &mut HashSet<Id>) -> Vec<Id> {
        let fields = self.record(owner).into_iter().flat_map(|record| &record.fields);
        let mut pending: Vec<_> = fields.map(|field| field.ty).collect();
        let mut held = Vec::new();
        while let Some(id) = pending.pop() {
            match self[id].shape {
                _ if id == owner || !seen.insert(id) => {}
                Shape::List(item) => pending.push(item),
                Shape::Map(key, value) => pending.extend([key, value]),
                _ => held.push(id),
            }
        }
        held
    }

    /// As a schema would spell it with its typedefs replaced.
    pub fn describe(&self, id: Id) -> String {
        self.describe_to(id, 4)
    }

    fn describe_to(&self, id: Id, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "…".to_owned() };
        let (name, inner) = (&self[id].name, |id| self.describe_to(id, depth));
        match self[id].shape {
            Shape::List(item) if self.is_protobuf => format!("repeated {}", inner(item)),
            Shape::List(item) => format!("{name}<{}>", inner(item)),
            Shape::Map(key, value) => format!("map<{}, {}>", inner(key), inner(value)),
            Shape::Enum(_) => format!("enum {name}"),
            _ => name.clone(),
        }
    }
}

impl Record {
    /// One that no schema declares.
    pub fn synthetic(definition: Definition, fields: Vec<Field>) -> Self {
        Self { definition, type_id: None, fields, is_union: false, json: JsonForm::Object }
    }
}

impl Definition {
    /// One that reserves nothing.
    pub fn new(full_name: &str, package: &str, location: &Location) -> Self {
        Self {
            full_name: full_name.to_owned(),
            package: package.to_owned(),
            location: location.clone(),
            reserved_numbers: Vec::new(),
            reserved_names: Vec::new(),
        }
    }

    pub fn reserves(&self, number: i64) -> bool {
        self.reserved_numbers.iter().any(|range| range.contains(&number))
    }
}

impl Field {
    /// One that no schema declares, for a value that is judged as if a record held it.
    pub fn synthetic(name: &str, number: i64, ty: Id, location: &Location) -> Self {
        Self {
            member: Member { name: name.to_owned(), number, location: location.clone() },
            json_name: String::new(),
            ty,
            presence: Presence::Required,
            oneof: None,
            delimited: false,
            default: None,
            implicit_number: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.member.name
    }

    pub fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }
}

impl AsRef<Member> for Member {
    fn as_ref(&self) -> &Member {
        self
    }
}

impl AsRef<Member> for Field {
    fn as_ref(&self) -> &Member {
        &self.member
    }
}
