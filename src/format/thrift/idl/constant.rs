//! Evaluates default values to plain JSON.

use serde_json::{Map, Value};

use super::files::{File, Scopes};
use super::syntax::Literal;
use crate::format::thrift::schema::{Enum, Schema, Struct, Type};
use crate::format::{Diagnostic, TypeId};
use crate::wire::ByteSpelling;
use crate::wire::{Limit, OverLimit};

/// Roughly the bytes that constants may expand to in one schema. A constant that names another
/// twice doubles it, so a short file could otherwise fill the memory.
const EXPANSION_BUDGET: usize = 32 << 20;

type Evaluated = Result<Value, ConstantError>;

#[derive(Debug, thiserror::Error)]
pub enum ConstantError {
    #[error("the file's constants expand too far")]
    TooLarge,
    #[error(transparent)]
    TooDeep(#[from] OverLimit),
    #[error("nothing is named {0}")]
    UnknownName(String),
    #[error("expected a value of {0}")]
    OtherType(String),
    #[error("expected a field's name as the key")]
    KeyIsNoName,
    #[error("there is no field {0}")]
    UnknownField(String),
}

pub struct Constants<'a> {
    types: &'a Scopes<'a, TypeId>,
    /// Each with the file in which its own names are looked up.
    values: Scopes<'a, (usize, &'a Literal)>,
    spent: usize,
    depth: u64,
}

impl<'a> Constants<'a> {
    pub fn new(files: &'a [File], types: &'a Scopes<'a, TypeId>) -> Result<Self, Diagnostic> {
        let mut values = Scopes::new(files);
        for (index, file) in files.iter().enumerate() {
            for (name, literal) in &file.document.constants {
                values.declare(index, name, (index, literal))?;
            }
        }
        Ok(Self { types, values, spent: 0, depth: 0 })
    }

    /// The value of `literal`, which stands in `file`, as a value of the type `id`.
    pub fn evaluate(
        &mut self,
        schema: &Schema,
        file: usize,
        literal: &Literal,
        id: TypeId,
    ) -> Evaluated {
        let text = if let Literal::Text(text) = literal { text.len() } else { 0 };
        self.spent += size_of::<Value>() + text;
        if self.spent > EXPANSION_BUDGET {
            return Err(ConstantError::TooLarge);
        }
        Limit::SchemaNesting.check(self.depth)?;
        self.depth += 1;
        let value = self.convert(schema, file, literal, id);
        self.depth -= 1;
        value
    }

    fn convert(
        &mut self,
        schema: &Schema,
        file: usize,
        literal: &Literal,
        id: TypeId,
    ) -> Evaluated {
        match (literal, schema.get(id)) {
            (Literal::Reference(name), kind) => {
                if let Some((file, literal)) = self.values.find(file, name) {
                    return self.evaluate(schema, file, literal, id);
                }
                let number = self.enum_number(schema, file, name, kind);
                let number = number.ok_or_else(|| ConstantError::UnknownName(name.clone()))?;
                self.evaluate(schema, file, &Literal::Integer(number.into()), id)
            }
            (Literal::List(items), &Type::List(item) | &Type::Set(item)) => {
                items.iter().map(|literal| self.evaluate(schema, file, literal, item)).collect()
            }
            (Literal::Map(pairs), &Type::Map(key, value)) => {
                self.map(schema, file, pairs, key, value)
            }
            // Apache's compiler takes either kind of empty brackets for any container.
            (Literal::List(items), &Type::Map(key, value)) if items.is_empty() => {
                self.map(schema, file, &[], key, value)
            }
            (Literal::Map(pairs), Type::List(_) | Type::Set(_)) if pairs.is_empty() => {
                Ok(Value::Array(Vec::new()))
            }
            (Literal::Map(pairs), Type::Struct(body)) => self.structure(schema, file, pairs, body),
            (_, kind) => scalar(literal, kind)
                .ok_or_else(|| ConstantError::OtherType(schema.type_name(id).to_owned())),
        }
    }

    /// `Status.PAID`, `common.Status.PAID`, or a bare `PAID` where the type is that enum.
    fn enum_number(&self, schema: &Schema, file: usize, name: &str, kind: &Type) -> Option<i32> {
        let (kind, name) = match name.rsplit_once('.') {
            Some((owner, name)) => {
                let owner = self.types.find(file, owner);
                (owner.map_or(kind, |id| schema.get(schema.resolve(id))), name)
            }
            None => (kind, name),
        };
        let Type::Enum(values) = kind else { return None };
        Some(values.by_name(name)?.number)
    }

    fn map(
        &mut self,
        schema: &Schema,
        file: usize,
        pairs: &[(Literal, Literal)],
        key_type: TypeId,
        value_type: TypeId,
    ) -> Evaluated {
        let pairs = pairs.iter().map(|(key, value)| {
            let key = self.evaluate(schema, file, key, key_type)?;
            Ok((key, self.evaluate(schema, file, value, value_type)?))
        });
        if schema.get(key_type).is_scalar() {
            let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            pairs.map(|pair| pair.map(|(key, value)| (name(key), value))).collect()
        } else {
            pairs.map(|pair| pair.map(|(key, value)| vec![key, value])).collect()
        }
    }

    fn structure(
        &mut self,
        schema: &Schema,
        file: usize,
        pairs: &[(Literal, Literal)],
        body: &Struct,
    ) -> Evaluated {
        let mut members = Map::new();
        for (key, value) in pairs {
            let (Literal::Text(name) | Literal::Reference(name)) = key else {
                return Err(ConstantError::KeyIsNoName);
            };
            let field =
                body.by_name(name).ok_or_else(|| ConstantError::UnknownField(name.clone()))?;
            members.insert(name.clone(), self.evaluate(schema, file, value, field.type_id)?);
        }
        Ok(members.into())
    }
}

fn scalar(literal: &Literal, kind: &Type) -> Option<Value> {
    Some(match (literal, kind) {
        (&Literal::Integer(n), Type::Bool) => (n != 0).into(),
        (&Literal::Integer(n), Type::I8) => i8::try_from(n).ok()?.into(),
        (&Literal::Integer(n), Type::I16) => i16::try_from(n).ok()?.into(),
        (&Literal::Integer(n), Type::I32) => i32::try_from(n).ok()?.into(),
        (&Literal::Integer(n), Type::I64) => n.into(),
        (&Literal::Integer(n), Type::Double) => (n as f64).into(),
        (&Literal::Integer(n), Type::Enum(values)) => enum_value(values, n.try_into().ok()?),
        (&Literal::Double(x), Type::Double) if x.is_finite() => x.into(),
        (Literal::Text(text), Type::String) => text.as_str().into(),
        (Literal::Text(text), Type::Binary) => ByteSpelling::chosen().spell(text.as_bytes()).into(),
        (Literal::Text(text), Type::Uuid) => uuid::Uuid::try_parse(text).ok()?.to_string().into(),
        _ => return None,
    })
}

fn enum_value(values: &Enum, number: i32) -> Value {
    values.by_number(number).map_or(number.into(), |value| value.name.as_str().into())
}
