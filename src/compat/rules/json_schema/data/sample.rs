//! Values that a writer probably accepts, from which witnesses are chosen.

use std::cell::Cell;

use serde_json::{Map, Value, json};

use super::gap::Step;
use super::pattern;
use super::writer::Writer;
use crate::compat::rules::json_schema::keyword::{Patterns, Types, divides};
use crate::compat::rules::json_schema::sub::{Sub, strings};
use crate::compat::witness::evidence::SAMPLE_SIZE;

/// A name that no object is likely to declare.
pub const OTHER_NAME: &str = "another name";
/// How many listed values, branches or optional properties are tried.
const BREADTH: usize = 12;
/// How deep the values go that a schema cannot do without.
const DEPTH: u32 = 32;
const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

pub struct Sampler<'p> {
    patterns: &'p Patterns,
    allowance: Cell<usize>,
}

impl<'p> Sampler<'p> {
    pub fn new(patterns: &'p Patterns) -> Self {
        Self { patterns, allowance: Cell::new(10 * SAMPLE_SIZE) }
    }

    /// Values of each type, at the writer's limits and just beyond those of `reader`.
    pub fn variety<'a>(&self, writer: &Writer<'a>, reader: &Writer<'a>, depth: u32) -> Vec<Value> {
        if let Some(mut values) = writer.values() {
            values.sort_by_cached_key(|value| {
                reader.all("enum").any(|it| it.as_array().is_some_and(|it| it.contains(value)))
            });
            return values.into_iter().take(BREADTH).cloned().collect();
        }
        if let Some(sum) = writer.sums.first().filter(|_| depth > 0) {
            return writer
                .cases(sum)
                .iter()
                .take(BREADTH)
                .flat_map(|case| self.variety(case, reader, depth - 1))
                .collect();
        }
        let of_type = |types| match types {
            Types::STRING => texts(writer, reader),
            Types::INTEGER | Types::FRACTION => numbers(writer, reader, types),
            Types::OBJECT => self.objects(writer, reader),
            Types::ARRAY => self.arrays(writer, reader, depth),
            Types::BOOLEAN => vec![json!(true), json!(false)],
            _ => vec![Value::Null],
        };
        writer.types.each().flat_map(of_type).collect()
    }

    /// The least that a value can be; `None` if that is endless or huge.
    fn blank(&self, writer: &Writer, depth: u32) -> Option<Value> {
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        let depth = depth.checked_sub(1)?;
        if let Some(values) = writer.values() {
            return values.first().copied().cloned();
        }
        if let Some(sum) = writer.sums.first() {
            let mut cases = writer.cases(sum);
            cases.sort_by_key(|case| case.types.meets(Types::OBJECT));
            return cases.iter().find_map(|case| self.blank(case, depth));
        }
        let example = writer.parts.iter().find_map(|part| part.value["examples"].get(0)).cloned();
        // Keywords without a `type` still say what their author had in mind.
        let scopes = writer
            .parts
            .iter()
            .flat_map(|part| part.keywords().filter_map(|(it, _)| part.draft.scope(it)));
        let meant =
            scopes.fold(
                writer.types,
                |types, scope| if types.meets(scope) { types & scope } else { types },
            );
        example.or_else(|| {
            meant.each().chain(writer.types.each()).find_map(|types| match types {
                Types::STRING => texts(writer, writer).into_iter().next(),
                Types::INTEGER | Types::FRACTION => {
                    numbers(writer, writer, types).into_iter().next()
                }
                Types::OBJECT => self.object(writer, Map::new(), depth),
                Types::ARRAY => self.array(writer, 0, depth).map(Value::Array),
                Types::BOOLEAN => Some(json!(false)),
                _ => Some(Value::Null),
            })
        })
    }

    /// The least value of `writer` that has `value` at the end of `step`.
    pub fn around(&self, writer: &Writer, step: &Step, value: Value) -> Option<Value> {
        match step {
            Step::Same => Some(value),
            Step::Member(name) => {
                let chosen = writer.sums.first().and_then(|sum| {
                    writer.cases(sum).into_iter().find(|case| case.types.meets(Types::OBJECT))
                });
                self.object(
                    chosen.as_ref().unwrap_or(writer),
                    Map::from_iter([(name.clone(), value)]),
                    DEPTH,
                )
            }
            &Step::Item(index) => {
                let mut items = self.array(writer, index as u64 + 1, DEPTH)?;
                *items.get_mut(index)? = value;
                Some(items.into())
            }
        }
    }

    /// `members`, and whatever else the object cannot do without.
    fn object(
        &self,
        writer: &Writer,
        mut members: Map<String, Value>,
        depth: u32,
    ) -> Option<Value> {
        let dependent =
            ["dependencies", "dependentRequired"].into_iter().flat_map(|it| writer.members(it));
        let mut needed: Vec<_> = writer.required().collect();
        for (name, list) in dependent {
            if members.contains_key(name) || needed.contains(&name) {
                needed.extend(strings(list.value));
            }
        }
        for name in needed {
            self.add(writer, &mut members, name, depth)?;
        }
        self.fill(writer, &mut members, writer.size("Properties").0, depth);
        Some(members.into())
    }

    fn add(
        &self,
        writer: &Writer,
        members: &mut Map<String, Value>,
        name: &str,
        depth: u32,
    ) -> Option<()> {
        if !members.contains_key(name) {
            members
                .insert(name.to_owned(), self.blank(&writer.property(name, self.patterns), depth)?);
        }
        Some(())
    }

    fn fill(&self, writer: &Writer, members: &mut Map<String, Value>, size: u64, depth: u32) {
        if members.len() as u64 >= size {
            return;
        }
        let declared = writer.members("properties").into_iter().map(|(name, _)| name.to_owned());
        for name in declared.chain((1..=size.min(SAMPLE_SIZE as u64)).map(|n| format!("name{n}"))) {
            if (members.len() as u64) < size {
                self.add(writer, members, &name, depth);
            }
        }
    }

    fn objects(&self, writer: &Writer, reader: &Writer) -> Vec<Value> {
        let Some(Value::Object(least)) = self.object(writer, Map::new(), DEPTH) else {
            return Vec::new();
        };
        let mut objects = vec![least.clone()];
        let declared = writer.members("properties");
        let optional =
            declared.iter().map(|(name, _)| *name).filter(|&name| !least.contains_key(name));
        for name in optional.take(BREADTH).chain([OTHER_NAME]) {
            let mut members = least.clone();
            objects.extend(self.add(writer, &mut members, name, DEPTH).map(|()| members));
        }
        if let Some(too_many) = reader.size("Properties").1.checked_add(1) {
            let mut members = least;
            self.fill(writer, &mut members, too_many, DEPTH);
            objects.push(members);
        }
        objects.into_iter().map(Value::Object).collect()
    }

    fn array(&self, writer: &Writer, length: u64, depth: u32) -> Option<Vec<Value>> {
        let contained = writer.children("contains").next();
        let length = length.max(writer.size("Items").0).max(contained.iter().count() as u64);
        let item = |index| contained.iter().fold(writer.item(index), Writer::with);
        let length = usize::try_from(length).ok().filter(|&length| length <= SAMPLE_SIZE)?;
        (0..length).map(|index| self.blank(&item(index), depth)).collect()
    }

    fn arrays<'a>(&self, writer: &Writer<'a>, reader: &Writer<'a>, depth: u32) -> Vec<Value> {
        let most = reader
            .all("maxContains")
            .filter_map(Value::as_u64)
            .chain([reader.size("Items").1])
            .min();
        let lengths = [Some(0), Some(1), Some(2), most.and_then(|most| most.checked_add(1))];
        let mut arrays: Vec<_> =
            lengths.into_iter().flatten().filter_map(|it| self.array(writer, it, DEPTH)).collect();
        if depth > 0 {
            let contained = Writer::of(reader.children("contains"));
            let item = writer.children("contains").fold(writer.item(0), |item, it| item.with(&it));
            let items = self.variety(&item, &contained, depth - 1);
            arrays.extend(items.iter().take(BREADTH).map(|item| vec![item.clone()]));
            arrays
                .extend(lengths[3].map(|length| items.into_iter().take(length as usize).collect()));
        }
        arrays.into_iter().map(Value::Array).collect()
    }
}

fn texts(writer: &Writer, reader: &Writer) -> Vec<Value> {
    let (least, most) = writer.size("Length");
    let lengths = [least.max(1), least, reader.size("Length").1.saturating_add(1), most];
    let lengths =
        lengths.into_iter().filter(|&it| it <= 10 * SAMPLE_SIZE as u64).map(|it| it as usize);
    let mut texts: Vec<_> = writer
        .all("format")
        .filter_map(Value::as_str)
        .filter_map(formatted)
        .map(str::to_owned)
        .collect();
    for pattern in writer.all("pattern").filter_map(Value::as_str) {
        texts.extend(
            lengths.clone().chain([0, 8]).map(|stretch| pattern::example(pattern, stretch)),
        );
        // A pattern that is not anchored lets a text grow at that end.
        let least = pattern::example(pattern, 0);
        let padded = |width| [format!("{least:a<width$}"), format!("{least:a>width$}")];
        texts.extend(lengths.clone().flat_map(padded));
    }
    texts.extend(
        lengths.flat_map(|length| ["a", "0", "A", "?"].map(|letter| letter.repeat(length))),
    );
    texts.retain(|text| (least..=most).contains(&(text.chars().count() as u64)));
    texts.into_iter().map(Value::String).collect()
}

fn formatted(format: &str) -> Option<&'static str> {
    Some(match format {
        "date-time" => "2024-01-02T03:04:05Z",
        "date" => "2024-01-02",
        "time" => "03:04:05Z",
        "duration" => "P1D",
        "email" | "idn-email" => "a@example.com",
        "uri" | "iri" => "urn:example:a",
        "uuid" => "00000000-0000-0000-0000-000000000000",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "json-pointer" => "/a",
        _ => return None,
    })
}

fn numbers<'a>(writer: &Writer<'a>, reader: &Writer<'a>, types: Types) -> Vec<Value> {
    let limits = |part: &Sub| BOUNDS.map(|keyword| part.get(keyword).and_then(Value::as_f64));
    let limits = writer.parts.iter().chain(&reader.parts).flat_map(limits).flatten();
    let unit = writer.all("multipleOf").find_map(Value::as_f64);
    let unit = unit.unwrap_or(if types == Types::INTEGER { 1.0 } else { 0.5 });
    let near =
        |limit: f64| [0.0, 1.0, -1.0, 2.0].map(|steps| ((limit / unit).round() + steps) * unit);
    let spelt =
        |number: f64| if number.fract() == 0.0 { json!(number as i128) } else { json!(number) };
    let is_allowed = |&number: &f64| {
        let tests = [f64::ge, f64::le, f64::gt, f64::lt];
        BOUNDS.iter().zip(tests).all(|(keyword, test)| {
            writer.all(keyword).filter_map(Value::as_f64).all(|it| test(&number, &it))
        })
    };
    let numbers = [0.0].into_iter().chain(limits).flat_map(near).filter(is_allowed).map(spelt);
    numbers
        .filter(|it| {
            Types::of(it) == types && writer.all("multipleOf").all(|unit| divides(unit, it))
        })
        .collect()
}
