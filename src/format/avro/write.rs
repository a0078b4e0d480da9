//! Writes JSON values in Avro's binary encoding.

use std::collections::HashMap;
use std::iter::empty;

use serde_json::Value;

use super::meaning::{self, put_sized};
use super::schema::{Extent, Field, Kind, Logical, Node, Schema, Tagging, Union};
use crate::format::json::{Form, Given, Position, Pull};
use crate::format::{EncodeError, Style, TypeId, fit};
use crate::wire::varint::{self, write_zigzag};
use crate::wire::{Limit, count};

type Written = Result<(), EncodeError>;

/// Appends the value in `text`. After a misfit, `out` holds a part of it.
pub fn write(
    schema: &Schema,
    root: TypeId,
    style: Style,
    text: &[u8],
    out: &mut Vec<u8>,
) -> Written {
    let dialect = if style == Style::Spec { Dialect::Spec } else { Dialect::Plain };
    out.resize(out.len() + schema.read_offset as usize, 0);
    Pull::write(text, out, |json, out| Writer::new(schema, dialect, out).value(root, json))
}

/// The bytes of a field's default.
pub fn default_bytes(schema: &Schema, ty: TypeId, default: &Value) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = Vec::new();
    Writer::new(schema, Dialect::Default, &mut bytes).default(ty, default)?;
    Ok(bytes)
}

/// Whether a default fits its type. The defaults that it leans on are checked in their own turn.
pub fn check_default(schema: &Schema, ty: TypeId, default: &Value) -> Written {
    let mut scratch = Vec::new();
    let writer = Writer::new(schema, Dialect::Default, &mut scratch);
    Writer { fills_defaults: false, ..writer }.default(ty, default)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Plain,
    Spec,
    /// As a schema writes a default: like `Spec`, but no union is tagged.
    Default,
}

/// The outcome of each search for a branch, within the outermost one.
type Searches = HashMap<(TypeId, Position), Result<usize, EncodeError>>;

struct Writer<'a> {
    schema: &'a Schema,
    dialect: Dialect,
    out: &'a mut Vec<u8>,
    depth: u64,
    fills_defaults: bool,
    /// Defaults within defaults, which can double at every level.
    nested_defaults: u64,
    /// Without it, nested unions take exponential time.
    searched: Option<Searches>,
}

impl<'a> Writer<'a> {
    fn new(schema: &'a Schema, dialect: Dialect, out: &'a mut Vec<u8>) -> Self {
        let searched = None;
        Self { schema, dialect, out, depth: 0, fills_defaults: true, nested_defaults: 0, searched }
    }

    /// Inlined into the loops of records and maps, so that a string costs no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, id: TypeId, json: &mut Pull<'_>) -> Written {
        let node = &self.schema[id];
        match node.kind {
            Kind::String => put_sized(fit::text(json.scalar()?)?.as_bytes(), self.out),
            _ => self.other(id, node, json)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn other(&mut self, id: TypeId, node: &Node, json: &mut Pull<'_>) -> Written {
        let logical = node.logical.as_ref().filter(|_| self.dialect == Dialect::Plain);
        match &node.kind {
            Kind::Null if json.null()? => {}
            Kind::Null => return Err(json.expected("null")),
            Kind::Boolean => self.out.push(fit::boolean(json.scalar()?)?.into()),
            Kind::Int | Kind::Long => {
                write_zigzag(integer(node, logical.copied(), json.scalar()?)?, self.out)
            }
            Kind::Float => self.out.extend(fit::float::<f32>(json.scalar()?)?.to_le_bytes()),
            Kind::Double => self.out.extend(fit::float::<f64>(json.scalar()?)?.to_le_bytes()),
            Kind::String => self.value(id, json)?,
            Kind::Bytes => put_sized(&self.bytes(logical.copied(), None, json)?, self.out),
            Kind::Fixed(size) => {
                let bytes = self.bytes(logical.copied(), Some(*size), json)?;
                if bytes.len() as u64 != *size {
                    let (size, found) = (count(*size, "byte"), bytes.len());
                    return Err(EncodeError::new(format_args!("expected {size}, found {found}")));
                }
                self.out.extend(bytes);
            }
            Kind::Enum(symbols) => {
                let value = json.scalar()?;
                let index = value.text().and_then(|symbol| symbols.position(symbol));
                let known = symbols.symbols.iter().map(|symbol| symbol.name.as_str());
                let index = index.ok_or_else(|| EncodeError::expected(one_of(known), value))?;
                write_zigzag(index as i64, self.out);
            }
            Kind::Union(union) => self.union(id, union, json)?,
            Kind::Record(_) if logical.is_some() && json.form() != Form::Object => {
                let number = fit::decimal(json.scalar()?)?;
                write_zigzag(number.scale.into(), self.out);
                put_sized(&number.unscaled.to_signed_bytes_be(), self.out);
            }
            Kind::Record(fields) => self.nested(|w| w.record(node, fields, json))?,
            &Kind::Array(items) => self.block(|w| json.items(|json| w.value(items, json)))?,
            &Kind::Map(values) => self.block(|w| {
                json.entries(|json, key| {
                    put_sized(key.as_bytes(), w.out);
                    w.value(values, json)
                })
            })?,
        }
        Ok(())
    }

    fn nested<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T, EncodeError>,
    ) -> Result<T, EncodeError> {
        Limit::Nesting.check(self.depth + 1).map_err(EncodeError::new)?;
        self.depth += 1;
        let outcome = write(self);
        self.depth -= 1;
        outcome
    }

    #[inline(never)]
    fn bytes(
        &self,
        logical: Option<Logical>,
        size: Option<u64>,
        json: &mut Pull<'_>,
    ) -> Result<Vec<u8>, EncodeError> {
        match (logical, self.dialect) {
            (Some(Logical::Duration), _) => meaning::duration_to_bytes(json).map(Vec::from),
            (Some(logical), _) => meaning::to_bytes(logical, size, json.scalar()?),
            (None, Dialect::Plain) => fit::bytes(json.scalar()?),
            (None, _) => {
                let value = json.scalar()?;
                let bytes = fit::text(value)?.chars().map(u8::try_from).collect::<Result<_, _>>();
                bytes
                    .map_err(|_| EncodeError::expected("bytes, as characters up to \\u00ff", value))
            }
        }
    }

    /// An array or a map: one block of the items that `write` counts, if any, and the end.
    fn block(&mut self, write: impl FnOnce(&mut Self) -> Result<usize, EncodeError>) -> Written {
        let start = self.out.len();
        self.out.push(0);
        if let items @ 1.. = self.nested(write)? {
            // The zigzag form of a count is its double.
            varint::fill_in(2 * items as u64, start, self.out);
            self.out.push(0);
        }
        Ok(())
    }

    #[inline(never)]
    fn record(&mut self, node: &Node, fields: &[Field], json: &mut Pull<'_>) -> Written {
        if node.extent == Extent::Endless {
            return Err(EncodeError::new(format_args!(
                "a record in {} contains itself",
                node.name
            )));
        }
        let (owner, names) = (node.name.as_str(), fields.iter().map(|field| &field.name));
        let mut given = if self.dialect == Dialect::Default {
            // Java lets a default have members to spare.
            let mut members = json.members()?;
            members.retain(|member| names.clone().any(|name| name.as_str() == member));
            members.into_fields(owner, names, empty())?
        } else {
            json.fields(owner, names, empty())?
        };
        let mut due = 0;
        while let Some(place) = given.next(json)? {
            for field in &fields[due..place] {
                self.absent(field)?;
            }
            self.value(fields[place].ty, json).map_err(|misfit| misfit.in_member(given.name()))?;
            due = place + 1;
        }
        fields[due..].iter().try_for_each(|field| self.absent(field))
    }

    #[inline(never)]
    fn absent(&mut self, field: &Field) -> Written {
        let is_in_default = self.dialect == Dialect::Default;
        let value = match &field.default {
            Some(_) if !self.fills_defaults => return Ok(()),
            Some(default) if default.is_valid => Ok(&default.json),
            _ if self.schema.is_nullable(field.ty) && !is_in_default => Ok(&Value::Null),
            Some(_) => Err(EncodeError::new("this field is missing, and its default is invalid")),
            None => Err(EncodeError::new("this field is missing, and has no default")),
        };
        self.nested_defaults += u64::from(is_in_default);
        let written = value.and_then(|value| self.default(field.ty, value));
        written.map_err(|misfit| misfit.in_member(field.name.as_str()))
    }

    fn default(&mut self, ty: TypeId, value: &Value) -> Written {
        Limit::EmptyItems.check(self.nested_defaults).map_err(EncodeError::new)?;
        // Positions in one text say nothing of another.
        let outer = (std::mem::replace(&mut self.dialect, Dialect::Default), self.searched.take());
        let written = Pull::of_value(value, |json| self.value(ty, json));
        (self.dialect, self.searched) = outer;
        written
    }

    fn union(&mut self, id: TypeId, union: &Union, json: &mut Pull<'_>) -> Written {
        let (schema, dialect, form) = (self.schema, self.dialect, json.form());
        let tagged = |tag: &str| tagged_branch(schema, dialect, union, tag);
        if form == Form::Object && json.tagged(tagged, |json, it| self.branch(union, it, json))? {
            return Ok(());
        }
        if dialect == Dialect::Spec && form != Form::Null {
            let names = self.branch_names(union);
            return Err(json.expected(format_args!("{{\"branch\": value}} with {names}")));
        }
        // Without tags, the form of a value tells its branch.
        let is_settled =
            form == Form::Null || (dialect == Dialect::Plain && union.tagging != Tagging::Always);
        let has_form = |&branch: &TypeId| Form::usual(&schema[branch]) == form;
        if is_settled && let Some(index) = union.branches.iter().position(has_form) {
            return self.branch(union, index, json);
        }
        let (key, is_outermost) = ((id, json.position()), self.searched.is_none());
        if let Some(outcome) = self.searched.get_or_insert_default().get(&key).cloned() {
            return self.branch(union, outcome?, json);
        }
        let outcome = json.carefully(|json| self.search(union, json));
        match &mut self.searched {
            Some(searched) if !is_outermost => _ = searched.insert(key, outcome.clone()),
            searched => *searched = None,
        }
        outcome.map(drop)
    }

    /// Writes the value as the first branch that takes it, and returns that branch.
    #[inline(never)]
    fn search(&mut self, union: &Union, json: &mut Pull<'_>) -> Result<usize, EncodeError> {
        let (schema, position) = (self.schema, json.position());
        let value = json.scalar()?;
        let node = |index: usize| &schema[union.branches[index]];
        let has_form = |index| Form::usual(node(index)) == value.form();
        let mut order: Vec<_> = (0..union.branches.len()).collect();
        if self.dialect == Dialect::Plain {
            let loses_its_sign = |index| is_negative_zero(value) && reluctance(node(index)) == 0;
            order.sort_by_key(|&it| (!has_form(it), loses_its_sign(it), reluctance(node(it))));
        }
        let (start, mut closest) = (self.out.len(), None::<EncodeError>);
        let takes_values = |index| !matches!(node(index).kind, Kind::Null);
        let is_sole = order.iter().filter(|&&index| takes_values(index)).count() == 1;
        // An integer that is too wide for the integer branches must not be rounded by a float's.
        let counts =
            (0..union.branches.len()).any(|it| matches!(node(it).kind, Kind::Int | Kind::Long));
        order.retain(|&index| takes_values(index) && !(counts && rounds(node(index), value)));
        for index in order {
            let Err(misfit) = self.branch(union, index, json.seek(position)) else {
                return Ok(index);
            };
            self.out.truncate(start);
            let is_closer = closest.as_ref().is_none_or(|other| misfit.depth() > other.depth());
            if is_closer && (is_sole || misfit.depth() > 0) {
                closest = Some(misfit);
            }
        }
        Err(closest.unwrap_or_else(|| json.seek(position).expected(self.branch_names(union))))
    }

    fn branch(&mut self, union: &Union, index: usize, json: &mut Pull<'_>) -> Written {
        write_zigzag(index as i64, self.out);
        self.value(union.branches[index], json)
    }

    fn branch_names(&self, union: &Union) -> String {
        one_of(union.branches.iter().map(|&branch| self.schema.type_name(branch)))
    }
}

/// The branch that `{"TAG": inner}` names, unless the object could be a bare value.
fn tagged_branch(schema: &Schema, dialect: Dialect, union: &Union, tag: &str) -> Option<usize> {
    let branches = || union.branches.iter().map(|&branch| &schema[branch]);
    let may_be_tagged = match (dialect, union.tagging) {
        (Dialect::Default, _) => false,
        (Dialect::Spec, _) | (_, Tagging::Always) => true,
        _ => branches().all(|branch| Form::usual(branch) != Form::Object),
    };
    let by_short_name = || {
        let mut found = branches().enumerate().filter(|(_, node)| node.short_name() == tag);
        found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
    };
    let by_name = || branches().position(|node| node.name.as_str() == tag).or_else(by_short_name);
    may_be_tagged.then(by_name)?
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

fn is_negative_zero(value: Given<'_>) -> bool {
    fit::float::<f64>(value).is_ok_and(|number| number == 0.0 && number.is_sign_negative())
}

/// Whether `value` is written as an integer, and this type holds only one near it.
fn rounds(node: &Node, value: Given<'_>) -> bool {
    let Given::Number(digits) = value else { return false };
    let nearest = match node.kind {
        Kind::Float => digits.parse::<f32>().map(f64::from),
        Kind::Double => digits.parse(),
        _ => return false,
    };
    !digits.contains(['.', 'e', 'E'])
        && nearest.is_ok_and(|nearest| format!("{nearest:.0}") != digits)
}

/// The value of an int or a long.
#[inline]
fn integer(node: &Node, logical: Option<Logical>, value: Given<'_>) -> Result<i64, EncodeError> {
    match (logical, &node.kind) {
        // No date or time of day that has a text is too large for an int.
        (Some(Logical::Temporal(kind)), _) if value.form() != Form::Number => {
            fit::temporal(kind, value)
        }
        (_, Kind::Int) => fit::integer::<i32>(value).map(i64::from),
        _ => fit::integer(value),
    }
}

fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    format!("one of {}", names.collect::<Vec<_>>().join(", "))
}
