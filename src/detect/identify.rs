//! Which of many schemas wrote some payloads. Each type is put through the detector as if the user
//! had named it, and the types that read every payload are ranked by how they fit.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::choices::Choices;
use super::contest::check;
use super::detector::Detector;
use super::error::RunError;
use super::reading::Reading;
use crate::format::{Format, MemberNames, Plan, Schema, TypeId};
use crate::records::Meta;
use crate::schemas::{Catalog, NamedSchema};

/// A key or a value, with the headers that may say how it is framed.
pub struct Specimen {
    pub meta: Meta,
    pub payload: Vec<u8>,
}

pub struct Identification {
    /// The types that read every payload as their own writer would write it, best first.
    pub candidates: Vec<Candidate>,
    /// Where there is no candidate: the types that read some payloads, or some of their fields.
    pub nearest: Vec<Candidate>,
    pub schemas: usize,
    pub types: usize,
    pub payloads: usize,
}

pub struct Candidate {
    /// As `--schema` takes it.
    pub schema: String,
    pub type_name: Option<String>,
    pub format: &'static str,
    /// The bytes cannot tell it from the first; or it is the first, and that holds of another.
    pub is_tied: bool,
    pub evidence: Evidence,
}

/// What the payloads say of one type, summed over those that it reads.
#[derive(Default)]
pub struct Evidence {
    /// The payloads in which it knows every field.
    pub payloads: usize,
    pub unknown_fields: u64,
    /// What is legal, but not what this type's writer would write.
    pub oddities: u64,
    /// How many fewer fields it explains than the best type of its format with as many
    /// oddities. It takes for bytes what that one reads as a message.
    pub shortfall: u64,
    /// The fields that both the bytes and the type name.
    named_fields: u64,
    /// Proves nothing, and only orders the types that are tied.
    naturalness: i64,
}

impl Evidence {
    /// Less is likelier.
    const fn objections(&self) -> (u64, u64) {
        (self.oddities, self.shortfall)
    }
}

/// Ranks the types of `schemas`, of which the earlier is preferred in a tie. `choices` may narrow
/// them to one type's name or one format.
pub fn identify(
    choices: &Choices,
    schemas: &[NamedSchema],
    specimens: &[Specimen],
) -> Result<Identification, RunError> {
    let no_registry = Arc::new(Catalog::new(Vec::new(), None));
    let mut suspects = Vec::new();
    for NamedSchema { name, schema } in schemas {
        let Some(schema) = narrowed(schema, choices) else { continue };
        let names = Arc::new(schema.member_names());
        // Among several files, an imported type is tried once, in the file that declares it.
        let roots = match choices.type_name {
            Some(_) => vec![schema.root],
            None => schema.roots(schemas.len() == 1),
        };
        suspects.extend(roots.into_iter().map(|root| {
            let mut own = Choices::new(choices.part, no_registry.clone());
            // That there is a name makes the root win over a message index.
            (own.prefix, own.type_name) = (choices.prefix, Some(String::new()));
            own.schema = Some(Schema { root, ..schema.clone() });
            Suspect { name, root, names: names.clone(), detector: Detector::new(own) }
        }));
    }
    let try_all = |patience| -> Result<Vec<_>, RunError> {
        suspects.iter().filter_map(|it| it.examine(specimens, patience).transpose()).collect()
    };
    let candidates = ranked(try_all(Patience::UntilMisfit)?);
    let mut nearest = if candidates.is_empty() { try_all(Patience::ToTheEnd)? } else { Vec::new() };
    nearest.sort_by_key(|Candidate { evidence: it, .. }| {
        (Reverse(it.payloads), Reverse(it.named_fields), it.unknown_fields)
    });
    let (schemas, types, payloads) = (schemas.len(), suspects.len(), specimens.len());
    Ok(Identification { candidates, nearest, schemas, types, payloads })
}

/// `None` if it has no such type, or cannot describe such a format.
fn narrowed(schema: &Schema, choices: &Choices) -> Option<Schema> {
    let mut schema = schema.clone();
    if let Some(name) = &choices.type_name {
        schema = schema.with_type(name).ok()?;
    }
    choices.format.into_iter().try_fold(schema, |schema, format| schema.with_format(format).ok())
}

fn ranked(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut most = HashMap::new();
    for Candidate { format, evidence, .. } in &candidates {
        let most = most.entry((*format, evidence.oddities)).or_insert(0);
        *most = evidence.named_fields.max(*most);
    }
    for Candidate { format, evidence, .. } in &mut candidates {
        evidence.shortfall = most[&(*format, evidence.oddities)] - evidence.named_fields;
    }
    candidates.sort_by_key(|it| (it.evidence.objections(), Reverse(it.evidence.naturalness)));
    let least = candidates.first().map(|first| first.evidence.objections());
    let level = candidates.partition_point(|it| Some(it.evidence.objections()) == least);
    candidates[..level].iter_mut().for_each(|it| it.is_tied = level > 1);
    candidates
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Patience {
    UntilMisfit,
    ToTheEnd,
}

/// One type of one schema.
struct Suspect<'s> {
    name: &'s str,
    root: Option<TypeId>,
    names: Arc<MemberNames>,
    detector: Detector,
}

impl Suspect<'_> {
    fn examine(
        &self,
        specimens: &[Specimen],
        patience: Patience,
    ) -> Result<Option<Candidate>, RunError> {
        let (mut evidence, mut taken) = (Evidence::default(), None);
        for (earlier, Specimen { meta, payload }) in specimens.iter().enumerate() {
            let verdict = self.detector.query(meta, payload).judge(check)?;
            if let (None, Ok(plan)) = (&verdict.fault, &verdict.reading.plan)
                && self.weigh(&verdict.reading, *plan, &mut evidence)
            {
                taken.get_or_insert(plan.format_name());
            }
            if patience == Patience::UntilMisfit && evidence.payloads == earlier {
                return Ok(None);
            }
        }
        Ok(taken.map(|format| Candidate {
            schema: self.name.to_owned(),
            type_name: self.type_name().map(str::to_owned),
            format,
            is_tied: false,
            evidence,
        }))
    }

    fn type_name(&self) -> Option<&str> {
        Plan::of(self.detector.choices.schema.as_ref()?).ok()?.type_name()
    }

    /// Adds what a sound reading shows. False if nothing in it speaks of this type.
    fn weigh(&self, reading: &Reading<'_>, plan: Plan<'_>, evidence: &mut Evidence) -> bool {
        let Some(schema) = reading.schema else { return false };
        // A fingerprint leads to its own type, and Kafka's long keys to none.
        let is_another = plan.type_name().is_some_and(|name| Some(name) != self.type_name());
        let fit = reading.fit(plan);
        if is_another || plan.is_plain() || fit.fault.is_some() || fit.is_foreign() {
            return false;
        }
        let named_fields = match plan.format() {
            Some(Format::Json) => match self.names.count_in(reading.body().rest()) {
                0 if fit.declared > 0 && !self.names.is_empty() => return false,
                known => known,
            },
            // Only a format that can be read without a schema says which field each value is.
            format => format.and_then(Plan::guess).map_or(0, |_| fit.declared.into()),
        };
        let is_misnamed = (reading.selector.as_ref().zip(self.root))
            .is_some_and(|((selector, _), root)| !selector.messages(schema).contains(&root));
        let prefix = reading.prefix.filter(|prefix| prefix.is_convincing());
        evidence.payloads += usize::from(fit.is_clean(plan));
        evidence.unknown_fields += u64::from(fit.unknown);
        evidence.oddities += u64::from(fit.overridden + fit.odd_values) + u64::from(is_misnamed);
        evidence.named_fields += named_fields;
        evidence.naturalness += fit.naturalness + prefix.map_or(0, |it| it.len() as i64);
        true
    }
}
