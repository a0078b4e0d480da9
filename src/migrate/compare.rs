//! Whether what a registry holds is what it should.

use serde_json::Value;

use super::loss::{Loss, Terms};
use super::meaning::Meaning;
use crate::format::Bundle;
use crate::registry::{Abilities, Definition, Found, Version};

/// All that an ID stands for.
#[derive(Clone, Copy)]
pub struct SchemaIdentity<'a> {
    definition: &'a Definition,
    metadata: &'a Option<Value>,
    rule_set: &'a Option<Value>,
}

impl<'a> From<&'a Version> for SchemaIdentity<'a> {
    fn from(Version { definition, metadata, rule_set, .. }: &'a Version) -> Self {
        Self { definition, metadata, rule_set }
    }
}

impl<'a> From<&'a Found> for SchemaIdentity<'a> {
    fn from(Found { definition, metadata, rule_set, .. }: &'a Found) -> Self {
        Self { definition, metadata, rule_set }
    }
}

/// A version as it should stand in a subject.
pub struct Expected<'a> {
    pub subject: &'a str,
    pub version: &'a Version,
    pub imports: &'a Bundle,
    pub terms: &'a Terms,
    pub target: &'a Abilities,
    /// The order of its references chooses between two schemas.
    pub is_ambiguous: bool,
}

impl Expected<'_> {
    /// How `found` differs, in words that follow "it", if it does.
    pub fn difference<'f>(&self, found: impl Into<SchemaIdentity<'f>>) -> Option<String> {
        let (wanted, found) = (SchemaIdentity::from(self.version), found.into());
        let (ours, theirs) = (wanted.definition, found.definition);
        if ours.schema_type != theirs.schema_type {
            return Some(format!(
                "is {}, not {}",
                theirs.schema_type.name(),
                ours.schema_type.name()
            ));
        }
        if ours.text != theirs.text {
            let [ours, theirs] =
                [ours, theirs].map(|it| Meaning::to(self.target, it, self.imports));
            if ours != theirs {
                let place = ours.difference(&theirs);
                let at = if place.is_empty() { "" } else { ", differing at " };
                return Some(format!("is another schema{at}{place}"));
            }
        }
        if references(ours, self.subject) != references(theirs, self.subject) {
            return Some("has other references".to_owned());
        }
        // Outside IMPORT mode a target may sort them, which does harm only to an ambiguous schema.
        let [our_names, their_names] =
            [ours, theirs].map(|it| it.references.iter().map(|it| &it.name));
        if (self.terms.keeps_ids || self.is_ambiguous) && our_names.ne(their_names) {
            return Some("has its references in another order".to_owned());
        }
        let mut annexes = self.annexes(found).filter(|_| !self.target.overlooks_annotations);
        annexes.find_map(|(loss, how, is_missing)| match is_missing {
            false => Some(how),
            true if self.terms.allow(loss) => None,
            true => Some(format!("{how}; --allow-loss {loss} accepts that")),
        })
    }

    /// What is lost where `found`, which has no [`Self::difference`], stands for the version.
    pub fn losses(&self, found: &Version) -> Vec<(Loss, String)> {
        let [ours, theirs] = [self.version, found].map(|it| &it.definition);
        let has_other_docs = self.target.overlooks_annotations
            && Meaning::of(ours, self.imports) != Meaning::of(theirs, self.imports);
        let docs = has_other_docs
            .then(|| (Loss::Extras, "has other docs, aliases or enum defaults".to_owned()));
        let all =
            docs.into_iter().chain(self.annexes(found.into()).map(|(loss, how, _)| (loss, how)));
        all.map(|(loss, how)| (loss, format!("its counterpart on the target {how}"))).collect()
    }

    /// How the metadata and the rule set differ, and whether that is because one side has none.
    fn annexes(&self, found: SchemaIdentity<'_>) -> impl Iterator<Item = (Loss, String, bool)> {
        let annexes = [
            (Loss::Metadata, "metadata", [&self.version.metadata, found.metadata]),
            (Loss::Rules, "rule set", [&self.version.rule_set, found.rule_set]),
        ];
        let differences = annexes.map(|(loss, what, pair)| {
            match pair.map(|it| it.as_ref().and_then(substance)) {
                [ours, theirs] if ours == theirs => None,
                [Some(_), Some(_)] => Some((loss, format!("differs in its {what}"), false)),
                [Some(_), None] => Some((loss, format!("lacks the {what}"), true)),
                [None, _] => Some((loss, format!("has the target's own {what}"), true)),
            }
        });
        differences.into_iter().flatten()
    }
}

/// The references of a schema in `subject`, however they are spelled and ordered.
pub fn references(definition: &Definition, subject: &str) -> Vec<(String, String, i64)> {
    let listed = definition.references.iter();
    let mut all: Vec<_> =
        listed.map(|it| (it.name.clone(), it.subject_from(subject), it.version)).collect();
    all.sort();
    all
}

/// `value` without the empty members that servers add or leave out as they please.
pub fn substance(value: &Value) -> Option<Value> {
    let kept: Value = match value {
        Value::Null | Value::Bool(false) => return None,
        Value::Array(items) => items.iter().filter_map(substance).collect(),
        Value::Object(members) => {
            members.iter().filter_map(|(name, it)| Some((name.clone(), substance(it)?))).collect()
        }
        scalar => scalar.clone(),
    };
    let is_empty = kept.as_array().is_some_and(Vec::is_empty)
        || kept.as_object().is_some_and(serde_json::Map::is_empty);
    (!is_empty).then_some(kept)
}
