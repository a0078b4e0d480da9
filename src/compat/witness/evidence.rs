//! Witnesses: a judge proposes a value, and it counts only if writing it with one schema and
//! reading it with the other really shows the break.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde_json::Value;

use crate::compat::change::{Effect, Route, Witness};
use crate::compat::criteria::Criteria;
use crate::compat::mode::Direction;
use crate::compat::rule::{Rule, RuleSet, Severity};
use crate::format::{Format, Plan, ReaderSchema, Schema, Style, TypeId, json};
use crate::wire::{Cursor, FaultKind, JsonSink, Trace};

/// The most values that a sample may hold, as shared types can make the smallest one huge.
pub const SAMPLE_SIZE: usize = 2_000;
/// The most records that a sample may lie inside.
const SAMPLE_DEPTH: usize = 100;
/// Witnesses tried for one pair of schemas, so that the work stays linear in their size.
const ATTEMPTS: usize = 500;
/// The values in all those attempts, as a witness for one field of a wide record holds them all.
const VALUES: usize = 50_000;
/// The most characters of a value that an outcome quotes.
const QUOTED: usize = 80;

/// A value that should show a break.
pub struct Probe<'a> {
    /// The writer's type and the reader's.
    pub roots: (TypeId, TypeId),
    pub value: Value,
    pub style: Style,
    /// The fields that lead to the place of the break, as the writer and the reader name them.
    pub trail: Vec<(&'a str, &'a str)>,
    pub focus: Focus<'a>,
}

/// What to look at in the value that shows a break.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    /// A field of that value, as the writer and the reader name it.
    pub field: Option<(&'a str, &'a str)>,
    /// Another field that a refusal may name and still be about this break.
    pub also_blamed: Option<&'a str>,
    /// The reader cannot do without the field, so to skip it is to refuse the payload.
    pub is_required: bool,
}

impl Probe<'_> {
    pub fn allows_depth(depth: usize) -> Option<()> {
        (depth <= SAMPLE_DEPTH).then_some(())
    }
}

/// What the reader makes of a payload.
enum Reading {
    Value(Value),
    Refusal(String),
    /// Our reader stops at a field of another wire type, to explain it. Libraries skip the field.
    Skip(String),
}

pub struct Evidence<'a> {
    old: &'a Schema,
    new: &'a Schema,
    criteria: &'a Criteria,
    attempts: Cell<usize>,
    values: Cell<usize>,
    /// By direction and root.
    readers: RefCell<HashMap<(Direction, TypeId), ReaderSchema>>,
}

impl<'a> Evidence<'a> {
    /// Only the breaks that `criteria` ask about get a witness.
    pub fn new((old, new): (&'a Schema, &'a Schema), criteria: &'a Criteria) -> Self {
        let (attempts, values, readers) = Default::default();
        Self { old, new, criteria, attempts, values, readers }
    }

    pub fn format(&self) -> Option<Format> {
        self.new.format()
    }

    /// Whether to look for a witness of `effect`. Each yes counts as an attempt.
    pub fn wants(&self, effect: &Effect) -> bool {
        let severity = effect.rule.severity().min(self.criteria.severities.of(effect.rule));
        (severity == Severity::Breaking
            || (self.criteria.is_sampled && effect.uncountable().is_none()))
            && self.criteria.asks_about(effect)
            && self.values.get() < VALUES
            && self.attempts.replace(self.attempts.get() + 1) < ATTEMPTS
    }

    /// Counts a value that is about to be tried. `None` if too many have been.
    pub fn spend(&self, value: &Value) -> Option<()> {
        (self.values.replace(self.values.get() + size(value)) < VALUES).then_some(())
    }

    pub fn prove<'p>(&self, effect: Effect, probe: impl FnOnce() -> Option<Probe<'p>>) -> Effect {
        if !self.wants(&effect) {
            return effect;
        }
        let through_json =
            !(effect.rule.is_in(&[RuleSet::Data]) && self.criteria.rules.contains(&RuleSet::Data));
        let witness = probe().and_then(|probe| self.try_out(&effect, &probe, through_json));
        effect.shown_by(witness)
    }

    fn try_out(&self, effect: &Effect, probe: &Probe, through_json: bool) -> Option<Witness> {
        self.spend(&probe.value)?;
        let direction = effect.direction;
        let (writer, reader) = direction.orient(self.old, self.new);
        let rooted = |schema: &Schema, root| Schema { root: Some(root), ..schema.clone() };
        let (writer, reader) = (rooted(writer, probe.roots.0), rooted(reader, probe.roots.1));
        let (writing, reading) = (Plan::of(&writer).ok()?, Plan::of(&reader).ok()?);
        let mut payload = Vec::new();
        writing.write(probe.style, &probe.value, &mut payload).ok()?;
        let Reading::Value(written) = read(writing, Style::Plain, &payload)? else { return None };
        // It has every field that reads as zero when it is unset.
        self.spend(&written);
        let (route, result) = if through_json {
            (Route::ProtoJson, read_through_json(writing, reading, &payload))
        } else {
            let mut readers = self.readers.borrow_mut();
            let known = readers.entry((direction, probe.roots.1));
            let consumer = known.or_insert_with(|| ReaderSchema::new(reader.clone(), true));
            consumer.with_plan(Some(&writer), writing, |plan| {
                let plan = plan.ok()?;
                let route =
                    if matches!(plan, Plan::Resolved(_)) { Route::Resolved } else { Route::Direct };
                Some((route, read(plan, Style::Plain, &payload)))
            })?
        };
        Some(Witness {
            outcome: outcome(effect.rule, probe, &written, &result?)?,
            writer_type: writing.type_name().map(str::to_owned),
            reader_type: reading.type_name().map(str::to_owned),
            format: writing.format().filter(|&format| format != Format::Json)?,
            payload,
            written,
            route,
        })
    }
}

fn read(plan: Plan, style: Style, payload: &[u8]) -> Option<Reading> {
    let mut text = Vec::new();
    if plan.read(style, &mut Cursor::new(payload), &mut JsonSink::new(&mut text)).is_ok() {
        return json::parse(&text).ok().map(Reading::Value);
    }
    let trace = Trace::of(payload, |sink| plan.read(style, &mut Cursor::new(payload), sink));
    let traced = trace.fault.as_ref()?;
    let reason = match trace.path(traced.entry) {
        path if path.is_empty() => traced.fault.message().to_owned(),
        path => format!("{path}: {}", traced.fault.message()),
    };
    let is_skipped = traced.fault.kind() == FaultKind::Retyped;
    Some(if is_skipped { Reading::Skip(reason) } else { Reading::Refusal(reason) })
}

fn read_through_json(writing: Plan, reading: Plan, payload: &[u8]) -> Option<Reading> {
    let Reading::Value(sent) = read(writing, Style::Spec, payload)? else { return None };
    let mut parsed = Vec::new();
    match reading.write(Style::Spec, &sent, &mut parsed) {
        Ok(()) => read(reading, Style::Plain, &parsed),
        Err(misfit) => Some(Reading::Refusal(misfit.to_string())),
    }
}

/// Says what happened, if it is the break that the probe was made for.
fn outcome(rule: Rule, probe: &Probe, written: &Value, reading: &Reading) -> Option<String> {
    let names: Vec<_> = probe.trail.iter().map(|(written, _)| *written).collect();
    let sent = follow(written, &names);
    let wrote = match (sent, names.join(".")) {
        (Some(value), path) if path.is_empty() => format!("wrote {}", quote(value)),
        (Some(value), path) => format!("wrote {path} = {}", quote(value)),
        (None, path) => format!("wrote no {path}"),
    };
    match reading {
        Reading::Refusal(reason) | Reading::Skip(reason) => {
            let fate = match reading {
                Reading::Skip(_) if probe.focus.is_required => "lacks a required field and refuses",
                Reading::Skip(_) => "skips",
                Reading::Refusal(_) | Reading::Value(_) => "refuses",
            };
            // ProtoJSON spells a name in camel case.
            let fold = |text: &str| text.replace('_', "").to_lowercase();
            let words = fold(reason);
            let named = |name: &str| {
                words.split(|c: char| !c.is_alphanumeric()).any(|word| word == fold(name))
            };
            let blamed =
                probe.trail.last().is_none_or(|(written, read)| named(written) || named(read));
            (blamed || probe.focus.also_blamed.is_some_and(named))
                .then(|| format!("{wrote}, and the reader {fate} it: {reason}"))
        }
        // A name is in no payload, so only a refusal can show that it matters.
        Reading::Value(_) if matches!(rule, Rule::NameMismatch | Rule::NamespaceInUnion) => None,
        Reading::Value(value) => {
            let names: Vec<_> = probe.trail.iter().map(|(_, read)| *read).collect();
            match (sent, follow(value, &names)) {
                (Some(_), None) => Some(format!("{wrote}, reads nothing")),
                (Some(sent), Some(got)) if alone(sent) != alone(got) => {
                    Some(format!("{wrote}, reads {}", quote(got)))
                }
                _ => None,
            }
        }
    }
}

/// The value at the end of these fields. Between them lie only lists, maps and unions that hold
/// one thing, and a well-known type ends the way early.
fn follow<'v>(value: &'v Value, names: &[&str]) -> Option<&'v Value> {
    let Some((name, rest)) = names.split_first() else { return Some(value) };
    match value {
        Value::Object(members) => match members.get(*name) {
            Some(member) => follow(member, rest),
            None if members.len() == 1 => {
                follow(members.values().find(|it| has_object(it))?, names)
            }
            None => None,
        },
        Value::Array(items) if has_object(value) => {
            items.iter().filter(|it| has_object(it)).find_map(|item| follow(item, names))
        }
        Value::Array(items) if items.is_empty() => None,
        _ => Some(value),
    }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 0,
    }
}

fn has_object(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(has_object))
}

/// A value and a list of just that value are the same data.
fn alone(value: &Value) -> &Value {
    match value.as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => value,
    }
}

pub fn quote(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
