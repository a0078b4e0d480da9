//! JSON values that remember where they stand in a schema file.

use indexmap::IndexMap;
use indexmap::map::Slice;
use serde_json::Value;

use super::outline::steps;

#[derive(Clone, Debug)]
pub struct Json {
    /// `None` for a value that was generated and stands nowhere in the file.
    pub offset: Option<usize>,
    pub content: Content,
}

/// In the order of the file. Of members with one name, the last counts.
pub type Members = IndexMap<String, Json>;

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Json>),
    Object(Members),
}

impl Json {
    /// `value`, with all its parts placed at `offset`.
    pub fn placed(value: Value, offset: Option<usize>) -> Self {
        let place = |value| Self::placed(value, offset);
        let content = match value {
            Value::Array(items) => Content::List(items.into_iter().map(place).collect()),
            Value::Object(members) => {
                Content::Object(members.into_iter().map(|(key, v)| (key, place(v))).collect())
            }
            scalar => Content::Scalar(scalar),
        };
        Self { offset, content }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        match &self.content {
            Content::Object(members) => members.get(name),
            _ => None,
        }
    }

    /// The value at `pointer`, or else the innermost one on the way there.
    pub fn nearest(&self, pointer: &str) -> &Self {
        let mut json = self;
        for step in steps(pointer) {
            let item = || json.as_list()?.get(step.parse::<usize>().ok()?);
            let Some(child) = json.get(&step).or_else(item) else { break };
            json = child;
        }
        json
    }

    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn members(&self) -> &Slice<String, Self> {
        match &self.content {
            Content::Object(members) => members.as_slice(),
            _ => Slice::new(),
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), value.to_value())).collect()
            }
        }
    }
}
