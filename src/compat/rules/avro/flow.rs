//! What becomes of a value that one Avro type writes and another reads, down to the named types.

use serde_json::{Value, json};

use super::sample::{Sampler, Within};
use crate::compat::rule::Rule;
use crate::compat::witness::walk::Reached;
use crate::format::TypeId;
use crate::format::avro::matching::{names_match, promotes, takers};
use crate::format::avro::{Kind, Logical, Node, Schema};

pub struct Harm {
    pub rule: Rule,
    /// Completes "readers …".
    pub predicate: String,
    within: Vec<Within>,
    written: TypeId,
}

impl Harm {
    pub fn sample(&self, sampler: &Sampler) -> Option<Value> {
        let value = match self.rule {
            Rule::BytesToText => json!("\u{ff}"),
            _ => sampler.striking(self.written)?,
        };
        Some(sampler.wrap(&self.within, value))
    }
}

pub struct Flow<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    is_json: bool,
    within: Vec<Within>,
    pub harms: Vec<Harm>,
    pub reached: Vec<Reached<Schema>>,
    /// The unnamed types whose attributes differ.
    pub annotated: Vec<(TypeId, TypeId)>,
}

impl<'a> Flow<'a> {
    pub fn of(
        (writer, written): (&'a Schema, TypeId),
        (reader, read): (&'a Schema, TypeId),
        is_json: bool,
    ) -> Self {
        let (within, harms, reached, annotated) = Default::default();
        let mut flow = Self { writer, reader, is_json, within, harms, reached, annotated };
        flow.any(written, read);
        flow
    }

    fn harm(&mut self, rule: Rule, written: TypeId, predicate: impl Into<String>) {
        let within = self.within.clone();
        self.harms.push(Harm { rule, predicate: predicate.into(), within, written });
    }

    fn any(&mut self, written: TypeId, read: TypeId) {
        let (writer, reader) = (self.writer, self.reader);
        let is_union = |node: &Node| matches!(node.kind, Kind::Union(_));
        let sources = writer.branches(&written);
        let takers = match is_union(&reader[read]) {
            true => takers(writer, written, reader, read),
            false => vec![None; sources.len()],
        };
        for (&source, taker) in sources.iter().zip(takers) {
            let depth = self.within.len();
            self.within.extend(is_union(&writer[written]).then_some(Within::Branch(source)));
            // Java gives a record to any other that its fields fit. No other reader does.
            let node = &writer[source];
            let taker = taker.filter(|&it| !node.is_named() || names_match(node, &reader[it]));
            match taker.or_else(|| self.counterpart(source, sources, reader.branches(&read))) {
                Some(target) => {
                    self.one(source, target, taker.is_some() || !is_union(&reader[read]))
                }
                None => {
                    let predicate = match node.kind {
                        Kind::Null => "refuse null".to_owned(),
                        _ => format!("refuse a value of type {}", describe(writer, source)),
                    };
                    self.harm(Rule::UnionBranchMissing, source, predicate);
                }
            }
            self.within.truncate(depth);
        }
    }

    /// The branch that was meant to take `source`, so that the finding names the real cause.
    fn counterpart(
        &self,
        source: TypeId,
        sources: &[TypeId],
        targets: &[TypeId],
    ) -> Option<TypeId> {
        let (writer, reader) = (self.writer, self.reader);
        let node = &writer[source];
        let is_kin = |from: &Node, to: &Node| {
            from.kind.keyword() == to.kind.keyword() && (!from.is_named() || names_match(from, to))
        };
        let takes =
            |&id: &TypeId| is_kin(node, &reader[id]) || promotes(&node.kind, &reader[id].kind);
        if let Some(target) = targets.iter().copied().find(takes) {
            return Some(target);
        }
        let is_value = |node: &Node| !matches!(node.kind, Kind::Null);
        let is_free =
            |&id: &TypeId| !sources.iter().any(|&from| is_kin(&writer[from], &reader[id]));
        let mut free = targets.iter().copied().filter(|&id| is_value(&reader[id])).filter(is_free);
        let only = free.next().filter(|_| is_value(node) && free.next().is_none())?;
        let is_alone = sources.iter().filter(|&&id| is_value(&writer[id])).count() == 1;
        (is_alone || node.kind.keyword() == reader[only].kind.keyword()).then_some(only)
    }

    /// Neither type is a union.
    fn one(&mut self, written: TypeId, read: TypeId, found: bool) {
        let (from, to) = (&self.writer[written], &self.reader[read]);
        let is_kin = from.kind.keyword() == to.kind.keyword();
        if !from.is_named() && from.attributes != to.attributes {
            self.annotated.push((written, read));
        }
        let mut inside = |step, written, read| {
            self.within.push(step);
            self.any(written, read);
            self.within.pop();
        };
        match (&from.kind, &to.kind) {
            (&Kind::Array(written), &Kind::Array(read)) => inside(Within::Item, written, read),
            (&Kind::Map(written), &Kind::Map(read)) => inside(Within::Value, written, read),
            _ if is_kin && from.is_named() => {
                self.reached.push(Reached { written, read, within: self.within.clone(), found });
            }
            (from, to) if !is_kin && !promotes(from, to) => {
                let (from, to) = (describe(self.writer, written), describe(self.reader, read));
                return self.harm(
                    Rule::TypeMismatch,
                    written,
                    format!("cannot read {from} as {to}"),
                );
            }
            (Kind::String, Kind::Bytes) | (Kind::Bytes, Kind::String) if self.is_json => {
                let predicate = "refuse or misread the value, as JSON holds bytes in base64";
                return self.harm(Rule::TypeMismatch, written, predicate);
            }
            (Kind::Bytes, Kind::String) => {
                self.harm(Rule::BytesToText, written, "refuse or garble bytes that are not UTF-8");
            }
            (Kind::Int | Kind::Long, Kind::Float) | (Kind::Long, Kind::Double) => {
                let bits = if matches!(to.kind, Kind::Float) { 24 } else { 53 };
                self.harm(Rule::Rounding, written, format!("round numbers beyond 2^{bits}"));
            }
            _ => {}
        }
        if let Some(bits) =
            connect_bits(to).filter(|&bits| connect_bits(from).is_none_or(|it| it > bits))
        {
            self.harm(
                Rule::IntegerRange,
                written,
                format!("alter values that do not fit in int{bits}"),
            );
        }
        if let Some((rule, predicate)) = change_of_meaning(from, to) {
            self.harm(rule, written, predicate);
        }
    }
}

fn change_of_meaning(from: &Node, to: &Node) -> Option<(Rule, String)> {
    use Logical::{Bits, Decimal};
    let (before, after) = (meaning(from), meaning(to));
    let rule = match (from.logical, to.logical) {
        _ if before == after => return None,
        (Some(Decimal { scale: a, .. }), Some(Decimal { scale: b, .. })) if a != b => {
            let predicate = format!("put the decimal point at scale {b} in numbers of scale {a}");
            return Some((Rule::DecimalScale, predicate));
        }
        (Some(Decimal { precision: a, .. }), Some(Decimal { precision: b, .. })) => {
            let digits = b.filter(|&b| a.is_none_or(|a| b < a))?;
            let predicate = format!("may round or refuse numbers of more than {digits} digits");
            return Some((Rule::MeaningChanged, predicate));
        }
        _ if is_about_time(from) && is_about_time(to) => Rule::UnitChanged,
        // Plain bytes may have held such numbers all along. Text has not.
        (_, Some(_)) if matches!((&from.kind, &to.kind), (Kind::String, Kind::Bytes)) => {
            Rule::UnitChanged
        }
        (Some(Bits { .. }), Some(Bits { .. })) | (None, _) | (_, None) => Rule::MeaningChanged,
        _ => Rule::UnitChanged,
    };
    let say = |meaning: Option<String>, node: &Node| {
        meaning.unwrap_or_else(|| format!("a plain {}", node.kind.keyword()))
    };
    Some((rule, format!("take {} for {}", say(before, from), say(after, to))))
}

/// Debezium has more types for time than have a number to convert, such as `ZonedTimestamp`.
fn is_about_time(node: &Node) -> bool {
    matches!(node.logical, Some(Logical::Temporal(_) | Logical::Elapsed(_)))
        || meaning(node).is_some_and(|name| name.starts_with("io.debezium.time."))
}

/// Connect's two small integers travel in an int.
fn connect_bits(node: &Node) -> Option<u32> {
    let name = node.attributes.get("connect.type").filter(|_| matches!(node.kind, Kind::Int))?;
    name.as_str()?.strip_prefix("int")?.parse().ok().filter(|&bits| bits < 32)
}

/// The logical type, or a name by which Connect gives an unnamed type a meaning.
fn meaning(node: &Node) -> Option<String> {
    let connect = || node.attributes.get("connect.name")?.as_str().filter(|_| !node.is_named());
    node.logical.map(|logical| logical.to_string()).or_else(|| connect().map(str::to_owned))
}

/// A type in a few words: `[null, array<Item>]`, `long (timestamp-millis)`.
pub fn describe(schema: &Schema, id: TypeId) -> String {
    let node = &schema[id];
    let name = match &node.kind {
        &Kind::Array(inner) | &Kind::Map(inner) => {
            format!("{}<{}>", node.kind.keyword(), describe(schema, inner))
        }
        Kind::Union(union) => {
            let branches: Vec<_> = union.branches.iter().map(|&it| describe(schema, it)).collect();
            format!("[{}]", branches.join(", "))
        }
        Kind::Enum(_) | Kind::Fixed(_) => format!("{} {}", node.kind.keyword(), node.short_name()),
        _ => connect_bits(node).map_or(node.short_name().to_owned(), |bits| format!("int{bits}")),
    };
    meaning(node).map_or(name.clone(), |meaning| format!("{name} ({meaning})"))
}
