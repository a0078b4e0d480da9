//! The manners of the API: its bodies, its error codes and its paging.

use std::collections::HashSet;
use std::hash::Hash;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::prefix::SchemaId;
use crate::registry::error::Result;
use crate::registry::http::{Http, Reply, Request, segment};
use crate::registry::model::{Definition, Found, Reference, SchemaType, Version};

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";

/// The reply to a request for a schema, by ID or by version.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub subject: Option<String>,
    pub version: Option<i64>,
    id: Option<i64>,
    guid: Option<String>,
    schema: String,
    schema_type: Option<SchemaType>,
    references: Option<Vec<Reference>>,
    metadata: Option<Value>,
    rule_set: Option<Value>,
}

impl Stored {
    pub fn into_found(mut self) -> Found {
        Found {
            metadata: self.metadata.take(),
            rule_set: self.rule_set.take(),
            subject: self.subject.take(),
            version: self.version,
            definition: self.into_definition(),
        }
    }

    fn into_definition(self) -> Definition {
        Definition {
            schema_type: self.schema_type.unwrap_or_default(),
            text: self.schema.into(),
            references: self.references.unwrap_or_default(),
        }
    }

    pub fn into_version(mut self) -> Option<Version> {
        Some(Version {
            number: self.version?,
            id: SchemaId::Number(self.id?),
            guid: self.guid.take().and_then(|guid| guid.parse().ok()),
            metadata: self.metadata.take(),
            rule_set: self.rule_set.take(),
            deleted: false,
            definition: self.into_definition(),
        })
    }
}

/// The body that registers or looks up `version`. Old servers refuse members they do not know,
/// so none is sent without need.
pub fn submission(version: &Version) -> Value {
    let Definition { schema_type, text, references } = &version.definition;
    let members = [
        ("schema", Some(json!(**text))),
        ("schemaType", (*schema_type != SchemaType::Avro).then(|| json!(schema_type))),
        ("references", (!references.is_empty()).then(|| json!(references))),
        ("metadata", version.metadata.clone()),
        ("ruleSet", version.rule_set.clone()),
    ];
    members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

pub fn send(http: &Http, request: Request) -> Result<Reply> {
    let request = request
        .header("accept", format!("{MEDIA_TYPE}, application/json"))
        .header("confluent-accept-unknown-properties", "true");
    let has_body = !request.body.is_empty();
    http.send(&if has_body { request.header("content-type", MEDIA_TYPE) } else { request })
}

pub fn error_code(reply: &Reply) -> Option<u32> {
    reply.member("error_code")?.parse().ok()
}

/// Whether the registry says that the thing is not there. A bare 404 is about the route instead,
/// and taking it for a miss would make a mistyped address look like an empty registry.
pub fn is_miss(reply: &Reply) -> bool {
    reply.status == 404 && error_code(reply).is_some_and(|code| code > 40400)
}

/// For the reply to a probe: a passing fault must not make a server pass for another.
pub fn settled(reply: Reply) -> Result<Reply> {
    if matches!(reply.status, 429 | 500 | 502..=504) { Err(reply.refusal()) } else { Ok(reply) }
}

pub fn find<T: DeserializeOwned>(http: &Http, path: &str) -> Result<Option<T>> {
    let reply = send(http, Request::get(path))?;
    if is_miss(&reply) { Ok(None) } else { reply.json().map(Some) }
}

/// A whole list. Servers cut pages short without saying so, and some ignore paging, so only a
/// page with nothing new is the end. `path` has a query already.
pub fn list<T: DeserializeOwned + Clone + Eq + Hash>(http: &Http, path: &str) -> Result<Vec<T>> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    let mut page_path = path.to_owned();
    loop {
        let before = all.len();
        let page: Vec<T> = find(http, &page_path)?.unwrap_or_default();
        all.extend(page.into_iter().filter(|item| seen.insert(item.clone())));
        if all.len() == before {
            return Ok(all);
        }
        page_path = format!("{path}&offset={}", all.len());
    }
}

/// `route` for a subject, a context, or with an empty name for the whole registry.
pub fn scoped(route: &str, name: &str) -> String {
    if name.is_empty() { route.to_owned() } else { format!("{route}/{}", segment(name)) }
}
