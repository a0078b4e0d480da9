//! Pulsar's admin API for the schemas of the namespace `public/default`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::http::{Request, Response};
use super::schemas;
use super::server::Service;

#[derive(Default)]
pub struct Pulsar {
    /// Each topic's versions, as the API describes them.
    pub topics: BTreeMap<String, Vec<Value>>,
    pub strategies: BTreeMap<String, String>,
    /// A broker without them answers 405.
    pub has_topic_policies: bool,
    /// Topics that nobody has made. They take schemas, but no policies.
    pub unmade: Vec<String>,
    /// Non-persistent topics, each with whether it is partitioned.
    pub fleeting: BTreeMap<String, bool>,
}

impl Service for Pulsar {
    fn handle(&mut self, request: &Request) -> Response {
        let path = request.segments();
        let response = match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["admin", "v2", area, "public", "default", rest @ ..] => {
                self.route(request, area, rest)
            }
            ["admin", "v2", "brokers", "configuration", "runtime"] => {
                Some(Response::json(200, json!({ "schemaCompatibilityStrategy": "FULL" })))
            }
            _ => None,
        };
        response.unwrap_or_else(|| Response::json(404, json!({ "reason": "Not found" })))
    }
}

impl Pulsar {
    fn route(&mut self, request: &Request, area: &str, path: &[&str]) -> Option<Response> {
        let body = match (request.method.as_str(), area, path) {
            ("GET", "namespaces", ["topics"]) => {
                let partitions = |topic| [0, 1].map(|n| format!("{topic}-partition-{n}"));
                let names = self.persistent().flat_map(partitions);
                let names = names.chain(["persistent://public/default/__change_events".into()]);
                let has_all = request.query("mode").as_deref() == Some("ALL");
                names.chain(self.non_persistent(false).filter(|_| has_all)).collect()
            }
            ("GET", "persistent", ["partitioned"]) => self.persistent().collect(),
            ("GET", "non-persistent", ["partitioned"]) => self.non_persistent(true).collect(),
            ("GET", "namespaces", ["schemaCompatibilityStrategy"]) => json!("UNDEFINED"),
            ("GET", "namespaces", ["schemaAutoUpdateCompatibilityStrategy"]) => {
                return Some(Response::text(204, ""));
            }
            (method, "persistent", [topic, "schemaCompatibilityStrategy"]) => {
                let topic = topic.to_string();
                let strategy = match method {
                    _ if !self.has_topic_policies => return Some(Response::text(405, "")),
                    _ if self.unmade.contains(&topic) => return None,
                    "GET" => self.strategies.get(&topic).cloned(),
                    "PUT" => {
                        self.strategies.insert(topic, request.json().as_str()?.into()).and(None)
                    }
                    _ => self.strategies.remove(&topic).and(None),
                };
                let Some(strategy) = strategy else {
                    return Some(Response::text(if method == "GET" { 200 } else { 204 }, ""));
                };
                json!(strategy)
            }
            ("GET", "schemas", [topic, "schemas"]) => {
                json!({ "getSchemaResponses": self.topics.get(*topic).unwrap_or(&Vec::new()) })
            }
            ("GET", "schemas", [topic, "schema", version]) => {
                self.topics.get(*topic)?.get(version.parse::<usize>().ok()?)?.clone()
            }
            ("POST", "schemas", [topic, "schema"]) => {
                return Some(self.upload(topic, &request.json()));
            }
            _ => return None,
        };
        Some(Response::json(200, body))
    }

    fn persistent(&self) -> impl Iterator<Item = String> {
        let names = self.topics.keys().filter(|name| !self.fleeting.contains_key(*name));
        names.map(|name| format!("persistent://public/default/{name}"))
    }

    fn non_persistent(&self, partitioned: bool) -> impl Iterator<Item = String> {
        let topics = self.fleeting.iter().filter(move |(_, it)| **it == partitioned);
        topics.map(|(name, _)| format!("non-persistent://public/default/{name}"))
    }

    fn upload(&mut self, topic: &str, body: &Value) -> Response {
        let (kind, text) = (&body["type"], body["schema"].as_str().unwrap());
        if kind == "AVRO" && schemas::reprint("AVRO", text, &[], false).is_none() {
            return Response::text(422, "");
        }
        let strategy = self.strategies.get(topic).map_or("FULL", String::as_str);
        let versions = self.topics.entry(topic.to_owned()).or_default();
        let is_it =
            |it: &Value| it["type"] == *kind && gist(it["data"].as_str().unwrap()) == gist(text);
        let known = versions.iter().position(is_it);
        let number = known.unwrap_or(versions.len());
        if known.is_none() {
            let fits = |old: &Value| {
                let old_text = old["data"].as_str().unwrap();
                strategy == "ALWAYS_COMPATIBLE"
                    || (old["type"] == *kind && schemas::allows(strategy, "AVRO", old_text, text))
            };
            if !versions.last().is_none_or(fits) {
                return Response::text(409, "");
            }
            let properties = &body["properties"];
            versions.push(
                json!({ "version": number, "type": kind, "data": text, "properties": properties }),
            );
        }
        Response::json(200, json!({ "version": { "version": number } }))
    }
}

/// The broker compares with Avro's `Schema.equals`, which sees no docs, aliases or enum defaults.
fn gist(text: &str) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(members) => {
                members.retain(|name, _| name != "doc" && name != "aliases");
                if members.contains_key("symbols") {
                    members.remove("default");
                }
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut schema = text.parse().unwrap_or_else(|_| json!(text));
    strip(&mut schema);
    schema
}
