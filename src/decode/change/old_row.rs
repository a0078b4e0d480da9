//! Which values of an event's `before` were ever in the row.
//!
//! PostgreSQL sends only the columns of the table's replica identity: its primary key, an index's
//! columns, or all. Debezium fills the others with null, the column's default or its type's zero,
//! and the event does not say which those are.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::format::Column;

pub type Row = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ReplicaIdentity {
    /// An old row has only its primary key
    Default,
    /// An old row is whole
    Full,
}

pub struct OldRow<'e, 'c> {
    pub before: &'e Row,
    /// `None` for a delete.
    pub after: Option<&'e Row>,
    pub key: Option<&'e Row>,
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
        let declared = self.columns.unwrap_or_default().iter();
        let declared: HashMap<_, _> = declared.map(|it| (it.name.as_str(), it)).collect();
        let names = || self.before.keys().map(String::as_str);
        let is_key = |name: &&str| self.key.is_some_and(|key| key.contains_key(*name));
        let (filler_like, real): (Vec<_>, Vec<_>) =
            names().partition(|name| may_be_filler(&self.before[*name], declared.get(name)));
        let beside_key = |names: &[&'e str]| -> Vec<_> {
            names.iter().copied().filter(|name| !is_key(name)).collect()
        };
        let all_beside_key = || beside_key(&names().collect::<Vec<_>>());
        // With no key at hand, it is taken to be one column.
        let shows_only_the_key = match self.key {
            Some(_) => real.iter().all(is_key),
            None => real.len() <= 1 && filler_like.len() > 1 && self.after.is_none(),
        };
        // No replica identity but FULL has a column that may be null.
        let is_optional = |name: &&str| declared.get(name).is_some_and(|it| it.is_optional);
        let is_kept = |after: &Row, name: &str| after.get(name) == self.before.get(name);
        match (stated, self.after) {
            (Some(ReplicaIdentity::Full), _) => Fillers::None,
            (Some(ReplicaIdentity::Default), _) if self.key.is_some() => {
                Fillers::Likely(all_beside_key())
            }
            (Some(ReplicaIdentity::Default), _) if real.len() <= 1 => Fillers::Likely(filler_like),
            (Some(ReplicaIdentity::Default), _) => Fillers::Possible(names().collect()),
            _ if real.iter().any(|name| is_optional(name) && !is_key(name)) => Fillers::None,
            (_, Some(_)) if shows_only_the_key && self.is_from_debezium_2_or_later => {
                Fillers::Possible(beside_key(&filler_like))
            }
            _ if shows_only_the_key => Fillers::Likely(beside_key(&filler_like)),
            // Under the other identities, an update has an old row only if it changes the identity.
            (_, Some(after)) if real.iter().all(|name| is_kept(after, name)) => Fillers::None,
            // Any value may be a default that only the schema would tell.
            (_, None) if self.columns.is_none() => {
                let is_sure = |name: &&str| is_key(name) && real.contains(name);
                Fillers::Possible(names().filter(|name| !is_sure(name)).collect())
            }
            _ => Fillers::Possible(filler_like),
        }
    }
}

fn may_be_filler(value: &Value, column: Option<&&Column>) -> bool {
    match column {
        // Converters write a default in place of a null too.
        Some(Column { default: Some(default), .. }) if is_same(default, value) => true,
        Some(Column { is_optional: true, .. }) => value.is_null(),
        _ => is_zero(value),
    }
}

fn is_same(default: &Value, value: &Value) -> bool {
    default == value || default.is_f64() && default.as_f64() == value.as_f64()
}

/// Null, or a type's zero: with its schema, and as its bare bytes in base64.
fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::Array(items) => items.is_empty(),
        // A point's coordinates are repeated in its `wkb`.
        Value::Object(members) => members.iter().all(|(name, it)| name == "wkb" || is_zero(it)),
        Value::String(text) => {
            ["{}", "AA=="].contains(&text.as_str())
                || text.trim_start_matches("1970-01-01").chars().all(|c| "0.:TZ".contains(c))
        }
    }
}
