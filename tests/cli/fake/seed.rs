//! Schemas for tests, and ways to put them into a fake.

use serde_json::{Value, json};

use super::{Apicurio, Confluent, Manner, Pulsar, Server};

/// The body that registers an Avro record `shop.NAME`, with a field of each type: `a`, `b` and on.
pub fn record(name: &str, types: &[&str]) -> Value {
    let field = |(name, kind): (char, &&str)| json!({ "name": name, "type": kind });
    let fields: Value = ('a'..).zip(types).map(field).collect();
    let schema = json!({ "type": "record", "name": name, "namespace": "shop", "fields": fields });
    json!({ "schema": schema.to_string() })
}

pub fn proto(declarations: &str) -> Value {
    json!({ "schemaType": "PROTOBUF", "schema": format!("syntax = \"proto3\"; {declarations}") })
}

pub fn json_schema(schema: Value) -> Value {
    json!({ "schemaType": "JSON", "schema": schema.to_string() })
}

pub fn with(mut body: Value, member: &str, value: Value) -> Value {
    body[member] = value;
    body
}

/// Adds references, each as its name, subject and version.
pub fn referring(body: Value, references: &[(&str, &str, i64)]) -> Value {
    let reference = |&(name, subject, version): &(&str, &str, i64)| json!({ "name": name, "subject": subject, "version": version });
    with(body, "references", references.iter().map(reference).collect())
}

pub fn confluent(manner: Manner) -> Server<Confluent> {
    Server::start(Confluent::new(manner))
}

impl Server<Confluent> {
    /// Stores a version under this number and ID, whatever the subject's mode and level.
    #[track_caller]
    pub fn put(&self, subject: &str, version: i64, id: i64, body: Value) -> &Self {
        let body = with(with(body, "id", id.into()), "version", version.into());
        let store = &mut self.state().store;
        let (mode, config) = {
            let own = store.subject(subject);
            let unchecked =
                [("compatibilityLevel".to_owned(), json!("NONE"))].into_iter().collect();
            (own.mode.replace("IMPORT".to_owned()), std::mem::replace(&mut own.config, unchecked))
        };
        assert_eq!(store.register(subject, &body), Ok((id, version)));
        let own = store.subject(subject);
        (own.mode, own.config) = (mode, config);
        self
    }

    #[track_caller]
    pub fn soft_delete(&self, subject: &str, version: i64) -> &Self {
        self.state().store.delete(subject, &[version], false).unwrap();
        self
    }

    /// The empty name stands for the whole registry.
    pub fn set_level(&self, subject: &str, level: &str) -> &Self {
        self.state()
            .store
            .subject(subject)
            .config
            .insert("compatibilityLevel".into(), level.into());
        self
    }

    pub fn set_mode(&self, subject: &str, mode: &str) -> &Self {
        self.state().store.subject(subject).mode = Some(mode.to_owned());
        self
    }
}

impl Server<Apicurio> {
    /// Adds the schema of a body such as [`record`] makes, with Apicurio's own references.
    pub fn put(&self, group: &str, artifact: &str, version: &str, body: Value) -> &Self {
        let references = body.get("references").cloned().unwrap_or(json!([]));
        let content = json!({ "content": body["schema"], "references": references });
        let artifact = json!({
            "artifactId": artifact,
            "artifactType": body["schemaType"].as_str().unwrap_or("AVRO"),
            "firstVersion": { "version": version, "content": content },
        });
        self.call("POST", &format!("/apis/registry/v3/groups/{group}/artifacts"), artifact);
        self
    }
}

impl Server<Pulsar> {
    pub fn put(&self, topic: &str, kind: &str, body: Value, properties: Value) -> &Self {
        let mut pulsar = self.state();
        let versions = pulsar.topics.entry(topic.to_owned()).or_default();
        let (version, data) = (versions.len(), &body["schema"]);
        versions.push(
            json!({ "version": version, "type": kind, "data": data, "properties": properties }),
        );
        self
    }
}
