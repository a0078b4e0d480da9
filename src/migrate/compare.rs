//! Whether what a registry holds is what it should.

use serde_json::Value;

use super::loss::{Loss, Terms};
use super::meaning::Meaning;
use crate::format::Bundle;
use crate::registry::{Definition, Found, Version};

/// All that an ID stands for.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    definition: &'a Definition,
    metadata: &'a Option<Value>,
    rule_set: &'a Option<Value>,
}

impl<'a> From<&'a Version> for Content<'a> {
    fn from(Version { definition, metadata, rule_set, .. }: &'a Version) -> Self {
        Self { definition, metadata, rule_set }
    }
}

impl<'a> From<&'a Found> for Content<'a> {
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
}

impl Expected<'_> {
    /// How `found` differs, in words that follow "it", if it does.
    pub fn difference<'f>(&self, found: impl Into<Content<'f>>) -> Option<String> {
        let (wanted, found) = (Content::from(self.version), found.into());
        let (ours, theirs) = (wanted.definition, found.definition);
        if ours.schema_type != theirs.schema_type {
            return Some(format!(
                "is {}, not {}",
                theirs.schema_type.name(),
                ours.schema_type.name()
            ));
        }
        if ours.text != theirs.text {
            let [ours, theirs] = [ours, theirs].map(|it| Meaning::of(it, self.imports));
            if ours != theirs {
                let place = ours.difference(&theirs);
                let at = if place.is_empty() { "" } else { ", differing at " };
                return Some(format!("is another schema{at}{place}"));
            }
        }
        if references(ours, self.subject) != references(theirs, self.subject) {
            return Some("has other references".to_owned());
        }
        self.annex(Loss::Metadata, "metadata", wanted.metadata, found.metadata)
            .or_else(|| self.annex(Loss::Rules, "rule set", wanted.rule_set, found.rule_set))
    }

    fn annex(
        &self,
        loss: Loss,
        what: &str,
        ours: &Option<Value>,
        theirs: &Option<Value>,
    ) -> Option<String> {
        let advice = format!("--allow-loss {loss} accepts that");
        match [ours, theirs].map(|it| it.as_ref().and_then(substance)) {
            [ours, theirs] if ours == theirs => None,
            [Some(_), Some(_)] => Some(format!("differs in its {what}")),
            _ if self.terms.allow(loss) => None,
            [Some(_), None] => Some(format!("lacks the {what}; {advice}")),
            [None, _] => Some(format!("has the target's own {what}; {advice}")),
        }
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
