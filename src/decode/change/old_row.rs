//! Which values of an event's `before` were ever in the row.
//!
//! PostgreSQL sends only the columns of the table's replica identity: its primary key, an index's
//! columns, or all. Debezium fills the others with null, the column's default or its type's zero,
//! and the event does not say which those are.

use serde_json::Value;

use super::row::Row;
use crate::decode::skim::Snippet;
use crate::format::Column;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ReplicaIdentity {
    /// An old row has only its primary key
    Default,
    /// An old row is whole
    Full,
}

pub struct OldRow<'e, 'c> {
    pub before: &'e Row<'e>,
    /// `None` for a delete.
    pub after: Option<&'e Row<'e>>,
    pub key: Option<&'e Row<'e>>,
    /// `None` where events come without their schema.
    pub columns: Option<&'c [Column]>,
    /// Debezium 1 could send an update's old key alone.
    pub is_from_debezium_2_or_later: bool,
}

/// The columns whose old values are not to be believed.
pub enum Fillers<'e> {
    None,
    /// Fillers, unless the row really held nothing but defaults and zeros.
    Likely(Vec<&'e str>),
    /// Fillers under one replica identity and real under another.
    Possible(Vec<&'e str>),
}

impl<'e> OldRow<'e, '_> {
    pub fn fillers(&self, stated: Option<ReplicaIdentity>) -> Fillers<'e> {
        let names = || self.before.iter().map(|(name, _)| name);
        let is_key = |name: &&str| self.key.is_some_and(|key| key.get(name).is_some());
        let room = || Vec::with_capacity(names().len());
        let (mut filler_like, mut real) = (room(), room());
        for (index, (name, value)) in self.before.iter().enumerate() {
            let declared = self.columns.unwrap_or_default();
            let column = declared.get(index).filter(|it| it.name == name);
            let column = column.or_else(|| declared.iter().find(|it| it.name == name));
            if may_be_filler(value, column) {
                filler_like.push(name);
            } else if column.is_some_and(|it| it.is_optional) && !is_key(&name) && stated.is_none()
            {
                // No replica identity but FULL has a column that may be null.
                return Fillers::None;
            } else {
                real.push(name);
            }
        }
        let beside_key = |names: &[&'e str]| -> Vec<_> {
            names.iter().copied().filter(|name| !is_key(name)).collect()
        };
        let all_beside_key = || beside_key(&names().collect::<Vec<_>>());
        // With no key at hand, it is taken to be one column.
        let shows_only_the_key = match self.key {
            Some(_) => real.iter().all(is_key),
            None => real.len() <= 1 && filler_like.len() > 1 && self.after.is_none(),
        };
        let keeps_the_real = |after| {
            let mut changed = self.before.beside(after).filter(|&(_, old, new)| new != Some(old));
            changed.all(|(name, ..)| filler_like.contains(&name))
        };
        match (stated, self.after) {
            (Some(ReplicaIdentity::Full), _) => Fillers::None,
            (Some(ReplicaIdentity::Default), _) if self.key.is_some() => {
                Fillers::Likely(all_beside_key())
            }
            (Some(ReplicaIdentity::Default), _) if real.len() <= 1 => Fillers::Likely(filler_like),
            (Some(ReplicaIdentity::Default), _) => Fillers::Possible(names().collect()),
            (_, Some(_)) if shows_only_the_key && self.is_from_debezium_2_or_later => {
                Fillers::Possible(beside_key(&filler_like))
            }
            _ if shows_only_the_key => Fillers::Likely(beside_key(&filler_like)),
            // Under the other identities, an update has an old row only if it changes the identity.
            (_, Some(after)) if keeps_the_real(after) => Fillers::None,
            // Any value may be a default that only the schema would tell.
            (_, None) if self.columns.is_none() => {
                let is_sure = |name: &&str| is_key(name) && real.contains(name);
                Fillers::Possible(names().filter(|name| !is_sure(name)).collect())
            }
            _ => Fillers::Possible(filler_like),
        }
    }
}

fn may_be_filler(value: Snippet<'_>, column: Option<&Column>) -> bool {
    match column {
        // Converters write a default in place of a null too.
        Some(Column { default: Some(default), .. }) if is_same(default, value) => true,
        Some(Column { is_optional: true, .. }) => value.is_null(),
        _ => is_zero(value),
    }
}

fn is_same(default: &Value, value: Snippet<'_>) -> bool {
    match default {
        Value::Null => value.is_null(),
        Value::String(text) => value.is(text),
        _ if default.is_f64() => default.as_f64() == value.json().parse().ok(),
        _ => *default == value.to_value(),
    }
}

/// Null, or a type's zero: with its schema, and as its bare bytes in base64.
fn is_zero(value: Snippet<'_>) -> bool {
    match value.json() {
        "null" | "false" | "[]" | r#""{}""# | r#""AA==""# => true,
        text if value.is_string() => {
            let time = text.strip_prefix("\"1970-01-01").unwrap_or(text);
            time.bytes().all(|byte| matches!(byte, b'0' | b'.' | b':' | b'T' | b'Z' | b'"'))
        }
        // A point's coordinates are repeated in its `wkb`.
        _ if value.is_object() => value.members().all(|(name, it)| name == "wkb" || is_zero(it)),
        number => number.starts_with(['0', '-']) && number.parse() == Ok(0.0),
    }
}
