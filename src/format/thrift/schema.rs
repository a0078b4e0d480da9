//! A compiled Thrift schema: the types of one file and of all that it includes.

use std::collections::HashSet;

use crate::format::{Compiled, Diagnostic, Location, TypeId};
use crate::wire::Name;

/// Types refer to each other by [`TypeId`], and no reference leads to a typedef: each is replaced
/// by its target.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub(super) nodes: Vec<Node>,
    /// The named types and services; the first `own` are the file's own.
    pub(super) declared: Vec<TypeId>,
    pub(super) own: usize,
    pub(super) namespaces: Vec<Namespace>,
    pub(super) warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub location: Location,
    pub kind: Type,
}

/// The plain tag lets the reader match on it in one instruction.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Type {
    Bool,
    I8,
    I16,
    I32,
    I64,
    Double,
    String,
    Binary,
    Uuid,
    List(TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
    Enum(Enum),
    Struct(Struct),
    Typedef(TypeId),
    Service(Service),
}

#[derive(Clone, Debug)]
pub struct Enum {
    /// By number. Where names share a number, the one declared first comes first.
    pub values: Vec<EnumValue>,
}

#[derive(Clone, Debug)]
pub struct EnumValue {
    pub name: Name,
    pub number: i32,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKind {
    Struct,
    Union,
    Exception,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub kind: StructKind,
    /// By id, the order in which Apache's libraries write them.
    pub fields: Vec<Field>,
    /// How many of the fields are required.
    pub(super) required: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requiredness {
    Required,
    /// Also every member of a union, whatever its label.
    Optional,
    Unlabelled,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub id: i16,
    /// The id comes from the field's position: -1, -2 and so on.
    pub implicit_id: bool,
    pub name: Name,
    pub type_id: TypeId,
    pub requiredness: Requiredness,
    /// In plain JSON, with constants replaced by their values.
    pub default: Option<serde_json::Value>,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Service {
    /// Following this always ends.
    pub extends: Option<TypeId>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub oneway: bool,
    /// The struct that a call holds.
    pub arguments: TypeId,
    /// The struct that a reply holds: `success` with id 0 unless it is void, and what it throws.
    pub result: TypeId,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Namespace {
    /// A language, or `*`.
    pub scope: String,
    pub name: String,
    pub location: Location,
}

impl Schema {
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The namespaces of the file itself.
    pub fn namespaces(&self) -> &[Namespace] {
        &self.namespaces
    }

    /// Every struct, enum, typedef and service: the file's own first, in declaration order.
    pub fn declared(&self) -> &[TypeId] {
        &self.declared
    }

    /// Those of [`Self::declared`] that stand in the file itself.
    pub fn own(&self) -> &[TypeId] {
        &self.declared[..self.own]
    }

    /// What a payload can be: a struct, a container that a typedef names, or a service's message.
    pub fn types(&self) -> Vec<TypeId> {
        let is_root = |&id: &TypeId| {
            let kind = self.get(self.resolve(id));
            kind.is_container() || matches!(kind, Type::Struct(_) | Type::Service(_))
        };
        self.declared.iter().copied().filter(is_root).collect()
    }

    /// The only struct of the file that no other uses. Exceptions count only if nothing else does.
    pub fn default_type(&self) -> Option<TypeId> {
        let own = self.own().iter();
        let mut structs: Vec<_> = own.filter_map(|&id| Some((id, self.as_struct(id)?))).collect();
        let mut used = HashSet::new();
        for &(owner, body) in &structs {
            let mut pending: Vec<_> = body.fields.iter().map(|field| field.type_id).collect();
            while let Some(id) = pending.pop() {
                if id != owner && used.insert(id) {
                    match *self.get(id) {
                        Type::List(item) | Type::Set(item) => pending.push(item),
                        Type::Map(key, value) => pending.extend([key, value]),
                        _ => {}
                    }
                }
            }
        }
        if structs.iter().any(|(_, body)| body.kind != StructKind::Exception) {
            structs.retain(|(_, body)| body.kind != StructKind::Exception);
        }
        structs.retain(|(id, _)| !used.contains(id));
        if let [(only, _)] = structs[..] { Some(only) } else { None }
    }

    /// `Order` in the file itself, `common.Money` from an include, `list<Item>` as written.
    pub fn type_name(&self, id: TypeId) -> &str {
        &self.nodes[id.0].name
    }

    /// Where the type is declared; a base type is declared nowhere.
    pub fn location(&self, id: TypeId) -> &Location {
        &self.nodes[id.0].location
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> &Type {
        &self.nodes[id.0].kind
    }

    /// The target of a typedef, and any other type itself.
    #[inline]
    pub fn resolve(&self, id: TypeId) -> TypeId {
        if let Type::Typedef(target) = *self.get(id) { target } else { id }
    }

    #[inline]
    pub fn as_struct(&self, id: TypeId) -> Option<&Struct> {
        if let Type::Struct(body) = self.get(id) { Some(body) } else { None }
    }

    pub fn as_service(&self, id: TypeId) -> Option<&Service> {
        if let Type::Service(service) = self.get(id) { Some(service) } else { None }
    }

    /// The functions of a service, and then those that it inherits.
    pub fn functions(&self, service: TypeId) -> impl Iterator<Item = &Function> {
        std::iter::successors(self.as_service(service), |service| self.as_service(service.extends?))
            .flat_map(|service| &service.functions)
    }
}

impl Type {
    pub fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(..))
    }

    /// Whether a map with such keys is a JSON object, rather than a list of pairs.
    pub fn is_scalar(&self) -> bool {
        !self.is_container() && !matches!(self, Self::Struct(_))
    }
}

impl Enum {
    #[inline]
    pub fn by_number(&self, number: i32) -> Option<&EnumValue> {
        // Most enums count from 0, with no gap and no alias.
        let at = |place: usize| self.values.get(place).filter(|value| value.number == number);
        if let Some(value) = at(number as usize)
            && at((number as usize).wrapping_sub(1)).is_none()
        {
            return Some(value);
        }
        let first = self.values.partition_point(|value| value.number < number);
        at(first)
    }

    pub fn by_name(&self, name: &str) -> Option<&EnumValue> {
        self.values.iter().find(|value| value.name.as_str() == name)
    }
}

impl Struct {
    pub(super) fn new(kind: StructKind, mut fields: Vec<Field>) -> Self {
        fields.sort_by_key(|field| field.id);
        let required = fields.iter().filter(|field| field.is_required()).count();
        Self { kind, fields, required }
    }

    /// Where the field with this id stands in `fields`.
    #[inline]
    pub fn position(&self, id: i16) -> Option<usize> {
        self.fields.binary_search_by_key(&id, |field| field.id).ok()
    }

    /// The field with this id. `next` is where the one after the last found stands, and as
    /// fields mostly come in order, where to look first.
    #[inline(always)]
    pub(super) fn find(&self, id: i16, next: &mut usize) -> Option<&Field> {
        let index = match self.fields.get(*next) {
            Some(field) if field.id == id => *next,
            _ if self.fields.get(*next + 1).is_some_and(|field| field.id == id) => *next + 1,
            _ => self.position(id)?,
        };
        *next = index + 1;
        self.fields.get(index)
    }

    pub fn by_name(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.as_str() == name)
    }
}

impl Field {
    #[inline]
    pub fn is_required(&self) -> bool {
        self.requiredness == Requiredness::Required
    }
}

impl Compiled for Schema {
    fn warnings(&self) -> &[Diagnostic] {
        self.warnings()
    }

    fn named_types(&self) -> Vec<(TypeId, &str)> {
        self.types().into_iter().map(|id| (id, self.type_name(id))).collect()
    }

    fn root(&self) -> Option<TypeId> {
        self.default_type()
    }

    fn declares(&self, id: TypeId) -> bool {
        self.own().contains(&id)
    }
}
