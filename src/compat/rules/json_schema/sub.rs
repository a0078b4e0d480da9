//! One subschema, in the place where it is written.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::path::Path;

use serde_json::Value;

use super::keyword::{Draft, is_inert};
use crate::format::Location;
use crate::format::json::{Place, Schema, step};

/// Two are equal if they are the same piece of text, not if they say the same.
#[derive(Clone)]
pub struct Sub<'a> {
    schema: &'a Schema,
    place: Place,
    pub value: &'a Value,
    pub draft: Draft,
    /// Whether `$schema` names that draft. If not, a validator may take it for a later one.
    pub is_declared: bool,
    /// Whether the keywords beside a `$ref` count although the draft is taken to be 7.
    heeds_siblings: bool,
}

impl PartialEq for Sub<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.value, other.value)
    }
}

impl Eq for Sub<'_> {}

impl Hash for Sub<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.value, state);
    }
}

impl<'a> Sub<'a> {
    pub fn root(schema: &'a Schema) -> Self {
        let value = schema.get(&Place::default()).unwrap_or(&Value::Null);
        let declared = Draft::declared_by(value);
        let (draft, is_declared) = (declared.unwrap_or(Draft::Seven), declared.is_some());
        Self { schema, place: Place::default(), value, draft, is_declared, heeds_siblings: false }
    }

    /// This root as validators read it that take a schema without `$schema` for a later draft.
    pub fn heeding_siblings(&self) -> Self {
        Self { heeds_siblings: !self.is_declared, ..self.clone() }
    }

    /// The schema's own document, and those that it refers to.
    pub fn documents(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let schema = self.schema;
        (0..).map_while(|document| schema.get(&Place { document, pointer: String::new() }))
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        other.is_in(self.schema)
    }

    pub fn is_in(&self, schema: &Schema) -> bool {
        std::ptr::eq(self.schema, schema)
    }

    /// A keyword's value, if this draft has the keyword.
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.draft.scope(keyword).and(self.value.get(keyword))
    }

    pub fn keywords(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(keyword, value)| (keyword.as_str(), value))
    }

    /// The strings in a keyword's list.
    pub fn names(&self, keyword: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        strings(self.get(keyword).unwrap_or(&Value::Null))
    }

    fn below(&self, name: &str, value: &'a Value) -> Self {
        let place = Place { pointer: self.place.pointer.clone() + &step(name), ..self.place };
        Self { place, value, ..*self }
    }

    /// The member of this name, whatever the draft.
    pub fn at(&self, name: &str) -> Option<Self> {
        Some(self.below(name, self.value.get(name)?))
    }

    pub fn child(&self, keyword: &str) -> Option<Self> {
        Some(self.below(keyword, self.get(keyword)?))
    }

    pub fn member(&self, keyword: &str, name: &str) -> Option<Self> {
        self.get(keyword)?.get(name)?;
        self.child(keyword)?.at(name)
    }

    /// What a keyword such as `properties` holds.
    pub fn members(&self, keyword: &str) -> Vec<(&'a str, Self)> {
        let Some(holder) = self.child(keyword) else { return Vec::new() };
        holder.keywords().map(|(name, value)| (name, holder.below(name, value))).collect()
    }

    pub fn element(&self, index: usize) -> Option<Self> {
        Some(self.below(&index.to_string(), self.value.get(index)?))
    }

    /// What this holds, if it is a list.
    pub fn elements(&self) -> Vec<Self> {
        (0..).map_while(|index| self.element(index)).collect()
    }

    /// What a keyword such as `oneOf` holds.
    pub fn branches(&self, keyword: &str) -> Vec<Self> {
        self.child(keyword).map(|list| list.elements()).unwrap_or_default()
    }

    /// Where its `$ref` leads.
    pub fn target(&self) -> Option<Self> {
        let place = self.schema.resolve(&self.place, self.get("$ref")?.as_str()?)?;
        let document =
            self.schema.get(&Place { document: place.document, pointer: String::new() })?;
        let declared = Draft::declared_by(document);
        let draft = declared.unwrap_or(self.draft);
        let heeds_siblings = self.heeds_siblings && declared.is_none();
        Some(Self {
            schema: self.schema,
            value: self.schema.get(&place)?,
            place,
            draft,
            is_declared: self.is_declared || declared.is_some(),
            heeds_siblings,
        })
    }

    /// Past the references that stand for their target alone. Up to draft 7, all do.
    pub fn resolved(&self) -> Self {
        let (mut sub, mut seen) = (self.clone(), HashSet::new());
        while sub.get("$ref").is_some()
            && ((sub.draft < Draft::Y2019 && !sub.heeds_siblings)
                || sub.keywords().all(|(keyword, _)| keyword == "$ref" || is_inert(keyword)))
            && seen.insert(sub.clone())
            && let Some(target) = sub.target()
        {
            sub = target;
        }
        sub
    }

    /// The `$ref` that leads here from where `other` stands in the other schema, if there is one.
    pub fn reference_in_place_of(&self, other: &Self) -> Option<Self> {
        let place = other.place.clone();
        let reference = Self { value: self.schema.get(&place)?, place, ..*self };
        (reference != *self && reference.resolved() == *self).then_some(reference)
    }

    /// `#/properties/id`, after the file's name if that is not the schema's own.
    pub fn path(&self) -> String {
        let file = (self.place.document > 0).then(|| self.location().file);
        let name = file.as_deref().and_then(|file| Path::new(file).file_name()).unwrap_or_default();
        // The name of a registry's reference ends in its version.
        let name = name.to_string_lossy();
        format!(
            "{}#{}",
            name.rsplit_once('@').map_or(&*name, |(subject, _)| subject),
            self.place.pointer
        )
    }

    /// The path of what lies, or would lie, at the end of these steps.
    pub fn path_to(&self, steps: &[&str]) -> String {
        steps.iter().fold(self.path(), |path, name| path + &step(name))
    }

    pub fn location(&self) -> Location {
        self.location_of(&[])
    }

    /// Of what lies at the end of these steps, or else of the last thing on the way.
    pub fn location_of(&self, steps: &[&str]) -> Location {
        let pointer =
            steps.iter().fold(self.place.pointer.clone(), |path, name| path + &step(name));
        self.schema.location(&Place { pointer, ..self.place })
    }
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
