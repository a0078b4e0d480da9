//! A document that a validator accepts under the writer's schema and refuses under the reader's.

use serde_json::Value;

use super::gap::{Gap, Lead, Step, Topic};
use super::sample::Sampler;
use super::writer::{Writer, item_of};
use crate::compat::change::{Route, Witness};
use crate::compat::rules::json_schema::keyword::{Patterns, Types};
use crate::compat::witness::evidence::{Evidence, Probe, quote};
use crate::format::Format;
use crate::format::json::{Schema, Violation, step};

/// How many values are tried for one finding.
const CANDIDATES: usize = 100;
/// How far into choices and arrays the values vary.
const VARIETY: u32 = 3;

pub struct Trial<'t, 'a> {
    /// The writer's and the reader's.
    pub schemas: (&'a Schema, &'a Schema),
    pub patterns: &'t Patterns,
    pub writer: &'t Writer<'a>,
    /// The values around that one, innermost first, each with the step into it.
    pub holders: Vec<(&'t Writer<'a>, &'t Step)>,
}

impl<'a> Trial<'_, 'a> {
    pub fn witness(&self, gap: &Gap<'a>, evidence: &Evidence) -> Option<Witness> {
        Probe::allows_depth(self.holders.len())?;
        let mut pointer: String = self.holders.iter().rev().map(|(_, step)| spelt(step)).collect();
        if let (Lead::Inside(step), false) = (&gap.lead, is_dependency(gap)) {
            pointer += &spelt(step);
        }
        self.candidates(gap).into_iter().take(CANDIDATES).find_map(|value| {
            let sampler = Sampler::new(self.patterns);
            let document = self
                .holders
                .iter()
                .try_fold(value, |inner, (holder, step)| sampler.around(holder, step, inner))?;
            evidence.spend(&document)?;
            self.schemas.0.validate(&document).ok()?;
            let violations = self.schemas.1.violations(&document);
            let Violation { pointer, message, .. } =
                violations.iter().find(|it| concerns(it, gap, &pointer))?;
            let place = if pointer.is_empty() { String::new() } else { format!("{pointer}: ") };
            Some(Witness {
                outcome: format!(
                    "wrote {}, and the reader refuses it: {place}{message}",
                    quote(&document)
                ),
                writer_type: None,
                reader_type: None,
                format: Format::Json,
                payload: document.to_string().into_bytes(),
                written: document,
                route: Route::Direct,
            })
        })
    }

    fn candidates(&self, gap: &Gap<'a>) -> Vec<Value> {
        let (sampler, reader) = (Sampler::new(self.patterns), Writer::of([gap.part.clone()]));
        let scope = match gap.topic {
            Topic::Keyword(keyword) => gap.part.draft.scope(keyword).unwrap_or(Types::ANY),
            Topic::ReadersProperty(_) | Topic::Requirement(_) => Types::OBJECT,
            _ => Types::ANY,
        };
        let around = |step: &Step, value| sampler.around(self.writer, step, value);
        match &gap.lead {
            Lead::None => Vec::new(),
            Lead::Values => sampler.variety(&self.writer.within(scope), &reader, VARIETY),
            Lead::Case(case) => sampler.variety(case, &reader, VARIETY),
            Lead::Inside(step) => {
                let (written, read) = match step {
                    Step::Member(name) => (
                        self.writer.property(name, self.patterns),
                        reader.property(name, self.patterns),
                    ),
                    &Step::Item(index) => {
                        (self.writer.item(index), Writer::of(item_of(&gap.part, index)))
                    }
                    Step::Same => (self.writer.clone(), reader),
                };
                sampler
                    .variety(&written, &read, VARIETY)
                    .into_iter()
                    .filter_map(|it| around(step, it))
                    .collect()
            }
            Lead::Names(names) => {
                let names =
                    sampler.variety(names, &Writer::of(gap.part.child("propertyNames")), VARIETY);
                let declared = self.writer.members("properties").into_iter().map(|(name, _)| name);
                let holding = |name: &str| {
                    let written = self.writer.property(name, self.patterns);
                    around(
                        &Step::Member(name.to_owned()),
                        sampler.variety(&written, &written, 0).into_iter().next()?,
                    )
                };
                names
                    .iter()
                    .filter_map(Value::as_str)
                    .chain(declared)
                    .take(CANDIDATES)
                    .filter_map(holding)
                    .collect()
            }
        }
    }
}

fn spelt(way: &Step) -> String {
    match way {
        Step::Same => String::new(),
        Step::Member(name) => step(name),
        Step::Item(index) => format!("/{index}"),
    }
}

fn is_dependency(gap: &Gap) -> bool {
    matches!(gap.topic, Topic::Keyword(keyword) if keyword.starts_with("dependen"))
}

/// Whether the refusal is about this gap, at `pointer`, and not about another change.
fn concerns(violation: &Violation, gap: &Gap, pointer: &str) -> bool {
    let is_within = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|rest: &str| rest.is_empty() || rest.starts_with('/'))
    };
    // These keywords do not say what it is inside them that fails.
    let hides_cause =
        ["anyOf", "oneOf", "additionalItems", "unevaluatedItems"].contains(&&*violation.keyword);
    let is_here = violation.pointer == pointer;
    match (gap.topic, &gap.lead) {
        _ if hides_cause && is_within(pointer, &violation.pointer) => true,
        (Topic::ReadersProperty(name) | Topic::Requirement(name), Lead::Values) => {
            is_here
                && violation.keyword == "required"
                && violation.message.contains(&Value::from(name).to_string())
        }
        (Topic::Keyword("contains" | "minContains" | "maxContains"), _) => {
            is_here && violation.keyword.ends_with("ontains")
        }
        (Topic::Keyword("minimum" | "maximum"), _) => {
            is_here && violation.keyword.ends_with("imum")
        }
        (Topic::Keyword("unevaluatedProperties"), Lead::Values) => {
            violation.keyword == "unevaluatedProperties"
        }
        (Topic::Keyword(keyword), Lead::Values | Lead::Names(_)) => {
            is_here && violation.keyword == keyword
        }
        _ => is_within(&violation.pointer, pointer),
    }
}
