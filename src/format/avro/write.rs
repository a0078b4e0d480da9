//! Writes JSON values in Avro's binary encoding.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::form::Form;
use super::meaning::{self, put_sized};
use super::schema::{Extent, Field, Kind, Logical, Node, Schema, Tagging, Union};
use crate::format::{EncodeError, Style, TypeId, fit};
use crate::wire::varint::write_zigzag;
use crate::wire::{Limit, count};

/// Appends one value. After a misfit, `out` holds a part of it.
pub fn write(
    schema: &Schema,
    root: TypeId,
    style: Style,
    value: &Value,
    out: &mut Vec<u8>,
) -> Result<(), EncodeError> {
    let dialect = if style == Style::Spec { Dialect::Spec } else { Dialect::Plain };
    out.resize(out.len() + schema.read_offset as usize, 0);
    Writer::new(schema, dialect, out).value(root, value)
}

/// The bytes of a field's default.
pub fn default_bytes(schema: &Schema, ty: TypeId, default: &Value) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = Vec::new();
    Writer::new(schema, Dialect::Default, &mut bytes).value(ty, default)?;
    Ok(bytes)
}

/// Whether a default fits its type. The defaults that it leans on are checked in their own turn.
pub fn check_default(schema: &Schema, ty: TypeId, default: &Value) -> Result<(), EncodeError> {
    let mut scratch = Vec::new();
    let writer = Writer::new(schema, Dialect::Default, &mut scratch);
    Writer { fills_defaults: false, ..writer }.value(ty, default)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Plain,
    Spec,
    /// As a schema writes a default: like `Spec`, but no union is tagged.
    Default,
}

struct Writer<'a> {
    schema: &'a Schema,
    dialect: Dialect,
    out: &'a mut Vec<u8>,
    depth: u64,
    fills_defaults: bool,
    /// Defaults within defaults, which can double at every level.
    nested_defaults: u64,
    /// The outcome of each search for a branch. Without it, nested unions take exponential time.
    searched: HashMap<(TypeId, *const Value), Result<usize, EncodeError>>,
}

impl<'a> Writer<'a> {
    fn new(schema: &'a Schema, dialect: Dialect, out: &'a mut Vec<u8>) -> Self {
        let searched = HashMap::new();
        Self { schema, dialect, out, depth: 0, fills_defaults: true, nested_defaults: 0, searched }
    }

    fn value(&mut self, id: TypeId, value: &Value) -> Result<(), EncodeError> {
        let node = &self.schema[id];
        let logical = node.logical.filter(|_| self.dialect == Dialect::Plain);
        match &node.kind {
            Kind::Null if value.is_null() => {}
            Kind::Null => return Err(EncodeError::expected("null", value)),
            Kind::Boolean => self.out.push(fit::boolean(value)?.into()),
            Kind::Int | Kind::Long => write_zigzag(integer(node, logical, value)?, self.out),
            Kind::Float => self.out.extend(fit::float::<f32>(value)?.to_le_bytes()),
            Kind::Double => self.out.extend(fit::float::<f64>(value)?.to_le_bytes()),
            Kind::String => put_sized(fit::text(value)?.as_bytes(), self.out),
            Kind::Bytes => put_sized(&self.bytes(logical, None, value)?, self.out),
            Kind::Fixed(size) => {
                let bytes = self.bytes(logical, Some(*size), value)?;
                if bytes.len() as u64 != *size {
                    let (size, found) = (count(*size, "byte"), bytes.len());
                    return Err(EncodeError::new(format_args!("expected {size}, found {found}")));
                }
                self.out.extend(bytes);
            }
            Kind::Enum(symbols) => {
                let index = value.as_str().and_then(|symbol| symbols.position(symbol));
                let known = symbols.symbols.iter().map(|symbol| symbol.name.as_str());
                let index = index.ok_or_else(|| EncodeError::expected(one_of(known), value))?;
                write_zigzag(index as i64, self.out);
            }
            Kind::Union(union) => self.union(id, union, value)?,
            Kind::Record(_) if logical.is_some() && !value.is_object() => {
                let number = fit::decimal(value)?;
                write_zigzag(number.scale.into(), self.out);
                put_sized(&number.unscaled.to_signed_bytes_be(), self.out);
            }
            Kind::Record(fields) => self.nested(|w| w.record(node, fields, fit::object(value)?))?,
            Kind::Array(items) => self.nested(|w| w.array(*items, fit::list(value)?))?,
            Kind::Map(values) => self.nested(|w| w.map(*values, fit::object(value)?))?,
        }
        Ok(())
    }

    fn nested(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        Limit::Nesting.check(self.depth + 1).map_err(EncodeError::new)?;
        self.depth += 1;
        let outcome = write(self);
        self.depth -= 1;
        outcome
    }

    fn bytes(
        &self,
        logical: Option<Logical>,
        size: Option<u64>,
        value: &Value,
    ) -> Result<Vec<u8>, EncodeError> {
        match (logical, self.dialect) {
            (Some(logical), _) => meaning::to_bytes(logical, size, value),
            (None, Dialect::Plain) => fit::bytes(value),
            (None, _) => {
                let bytes = fit::text(value)?.chars().map(u8::try_from).collect::<Result<_, _>>();
                bytes
                    .map_err(|_| EncodeError::expected("bytes, as characters up to \\u00ff", value))
            }
        }
    }

    fn array(&mut self, ty: TypeId, items: &[Value]) -> Result<(), EncodeError> {
        self.open_block(items.len());
        for (index, item) in items.iter().enumerate() {
            self.value(ty, item).map_err(|misfit| misfit.in_item(index))?;
        }
        self.out.push(0);
        Ok(())
    }

    fn map(&mut self, ty: TypeId, entries: &Map<String, Value>) -> Result<(), EncodeError> {
        self.open_block(entries.len());
        for (key, value) in entries {
            put_sized(key.as_bytes(), self.out);
            self.value(ty, value).map_err(|misfit| misfit.in_member(key))?;
        }
        self.out.push(0);
        Ok(())
    }

    fn open_block(&mut self, items: usize) {
        if items > 0 {
            write_zigzag(items as i64, self.out);
        }
    }

    fn record(
        &mut self,
        node: &Node,
        fields: &[Field],
        members: &Map<String, Value>,
    ) -> Result<(), EncodeError> {
        if node.extent == Extent::Endless {
            return Err(EncodeError::new(format_args!(
                "a record in {} contains itself",
                node.name
            )));
        }
        // Java lets a default have members to spare.
        if self.dialect != Dialect::Default {
            refuse_unknown_members(node, fields, members)?;
        }
        for field in fields {
            let written = match members.get(field.name.as_str()) {
                Some(value) => self.value(field.ty, value),
                None => self.absent(field),
            };
            written.map_err(|misfit| misfit.in_member(field.name.as_str()))?;
        }
        Ok(())
    }

    fn absent(&mut self, field: &Field) -> Result<(), EncodeError> {
        let is_in_default = self.dialect == Dialect::Default;
        let value = match &field.default {
            Some(_) if !self.fills_defaults => return Ok(()),
            Some(default) if default.is_valid => &default.json,
            _ if self.schema.is_nullable(field.ty) && !is_in_default => &Value::Null,
            Some(_) => {
                return Err(EncodeError::new("this field is missing, and its default is invalid"));
            }
            None => return Err(EncodeError::new("this field is missing, and has no default")),
        };
        self.nested_defaults += u64::from(is_in_default);
        Limit::EmptyItems.check(self.nested_defaults).map_err(EncodeError::new)?;
        let outer = std::mem::replace(&mut self.dialect, Dialect::Default);
        let written = self.value(field.ty, value);
        self.dialect = outer;
        written
    }

    fn union(&mut self, id: TypeId, union: &Union, value: &Value) -> Result<(), EncodeError> {
        if let Some((index, tag, inner)) = self.tag(union, value) {
            return self.branch(union, index, inner).map_err(|misfit| misfit.in_member(tag));
        }
        let form = Form::of_value(value);
        if self.dialect == Dialect::Spec && form != Form::Null {
            let what = format!("{{\"branch\": value}} with {}", self.branch_names(union));
            return Err(EncodeError::expected(what, value));
        }
        // Without tags, the form of a value tells its branch.
        let is_settled = form == Form::Null
            || (self.dialect == Dialect::Plain && union.tagging != Tagging::Always);
        let has_form = |&branch: &TypeId| Form::usual(&self.schema[branch]) == form;
        if is_settled && let Some(index) = union.branches.iter().position(has_form) {
            return self.branch(union, index, value);
        }
        let key = (id, std::ptr::from_ref(value));
        if let Some(outcome) = self.searched.get(&key) {
            return self.branch(union, outcome.clone()?, value);
        }
        let outcome = self.search(union, value);
        self.searched.insert(key, outcome.clone());
        outcome.map(drop)
    }

    /// The branch that `{"Branch": inner}` names, unless the object could be a bare value.
    fn tag<'v>(&self, union: &Union, value: &'v Value) -> Option<(usize, &'v str, &'v Value)> {
        let (tag, inner) = value.as_object().filter(|members| members.len() == 1)?.iter().next()?;
        let branches = || union.branches.iter().map(|&branch| &self.schema[branch]);
        let is_bare = match (self.dialect, union.tagging) {
            (Dialect::Default, _) => true,
            (Dialect::Spec, _) | (_, Tagging::Always) => false,
            _ => branches().any(|branch| Form::usual(branch) == Form::Object),
        };
        let by_short_name = || {
            let mut found = branches().enumerate().filter(|(_, node)| node.short_name() == tag);
            found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
        };
        let index = branches().position(|node| node.name.as_str() == tag).or_else(by_short_name);
        index.filter(|_| !is_bare).map(|index| (index, tag.as_str(), inner))
    }

    /// Writes `value` as the first branch that takes it, and returns that branch.
    fn search(&mut self, union: &Union, value: &Value) -> Result<usize, EncodeError> {
        let schema = self.schema;
        let node = |index: usize| &schema[union.branches[index]];
        let has_form = |index| Form::usual(node(index)) == Form::of_value(value);
        let mut order: Vec<_> = (0..union.branches.len()).collect();
        if self.dialect == Dialect::Plain {
            order.sort_by_key(|&index| (!has_form(index), reluctance(node(index))));
        }
        let (start, mut closest) = (self.out.len(), None::<EncodeError>);
        let takes_values = |index| !matches!(node(index).kind, Kind::Null);
        let is_sole = order.iter().filter(|&&index| takes_values(index)).count() == 1;
        // An integer that is too wide for the integer branches must not be rounded by a float's.
        let counts =
            (0..union.branches.len()).any(|it| matches!(node(it).kind, Kind::Int | Kind::Long));
        order.retain(|&index| takes_values(index) && !(counts && rounds(node(index), value)));
        for index in order {
            let Err(misfit) = self.branch(union, index, value) else { return Ok(index) };
            self.out.truncate(start);
            let is_closer = closest.as_ref().is_none_or(|other| misfit.depth() > other.depth());
            if is_closer && (is_sole || misfit.depth() > 0) {
                closest = Some(misfit);
            }
        }
        Err(closest.unwrap_or_else(|| EncodeError::expected(self.branch_names(union), value)))
    }

    fn branch(&mut self, union: &Union, index: usize, value: &Value) -> Result<(), EncodeError> {
        write_zigzag(index as i64, self.out);
        self.value(union.branches[index], value)
    }

    fn branch_names(&self, union: &Union) -> String {
        one_of(union.branches.iter().map(|&branch| self.schema.type_name(branch)))
    }
}

/// Branches that would round a bare value, or take text for base64, are tried last.
fn reluctance(node: &Node) -> u8 {
    match node.kind {
        Kind::Bytes | Kind::Fixed(_) if node.logical.is_none() => 1,
        Kind::Double => 1,
        Kind::Float => 2,
        _ => 0,
    }
}

/// Whether `value` is written as an integer, and this type holds only one near it.
fn rounds(node: &Node, value: &Value) -> bool {
    let digits = value.as_number().map(|number| number.as_str());
    let Some(digits) = digits.filter(|text| !text.contains(['.', 'e', 'E'])) else { return false };
    let nearest = match node.kind {
        Kind::Float => digits.parse::<f32>().map(f64::from),
        Kind::Double => digits.parse(),
        _ => return false,
    };
    nearest.is_ok_and(|nearest| format!("{nearest:.0}") != digits)
}

/// The value of an int or a long.
fn integer(node: &Node, logical: Option<Logical>, value: &Value) -> Result<i64, EncodeError> {
    match (logical, &node.kind) {
        // No date or time of day that has a text is too large for an int.
        (Some(Logical::Temporal(kind)), _) if !value.is_number() => fit::temporal(kind, value),
        (_, Kind::Int) => fit::integer::<i32>(value).map(i64::from),
        _ => fit::integer(value),
    }
}

pub fn refuse_unknown_members(
    node: &Node,
    fields: &[Field],
    members: &Map<String, Value>,
) -> Result<(), EncodeError> {
    let names = || fields.iter().map(|field| field.name.as_str());
    let is_in_order = names().eq(members.keys().map(String::as_str));
    if is_in_order || names().filter(|&name| members.contains_key(name)).count() == members.len() {
        return Ok(());
    }
    let unknown = members.keys().find(|&member| names().all(|name| name != member));
    unknown.map_or(Ok(()), |member| {
        Err(EncodeError::unknown_member(member, node.name.as_str(), names()))
    })
}

fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    format!("one of {}", names.collect::<Vec<_>>().join(", "))
}
