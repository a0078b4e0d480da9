//! One Glue registry, with what moto's lacks: lists in pages, and checks that take time and can fail.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::http::{Request, Response};
use super::schemas;
use super::server::Service;

const PAGE: usize = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glue {
    exists: bool,
    pub schemas: BTreeMap<String, Schema>,
    /// How many times a version is reported as pending before its status shows.
    pub polls: u32,
    /// By the schema's ARN.
    pub tags: BTreeMap<String, Value>,
    /// By version ID: how many times it was asked after.
    asked: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    format: String,
    pub compatibility: String,
    pub checkpoint: u64,
    /// The text and the status of each.
    pub versions: Vec<(String, &'static str)>,
}

impl Service for Glue {
    fn handle(&mut self, request: &Request) -> Response {
        let signature = request.header("authorization").unwrap_or_default();
        let operation = request.header("x-amz-target").unwrap_or_default();
        let outcome = if signature.contains("/glue/aws4_request") {
            self.call(operation.trim_start_matches("AWSGlue."), &request.json())
        } else {
            Err("AccessDenied")
        };
        match outcome {
            Ok(output) => Response::json(200, output),
            Err(kind) => Self::error(kind),
        }
    }
}

impl Glue {
    pub fn error(kind: &str) -> Response {
        Response::json(400, json!({ "__type": format!("{kind}Exception"), "message": kind }))
    }

    pub fn arn(name: &str) -> String {
        format!("arn:aws:glue:us-east-1:123456789012:schema/events/{name}")
    }

    pub fn version_id(name: &str, number: usize) -> String {
        format!("{:08x}-0000-4000-8000-{number:012x}", crc32c::crc32c(name.as_bytes()))
    }

    fn call(&mut self, operation: &str, input: &Value) -> Result<Value, &'static str> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let name = text(input["SchemaId"].get("SchemaName").unwrap_or(&input["SchemaName"]));
        let definition = text(&input["SchemaDefinition"]);
        let schema = self.schemas.get_mut(&name).ok_or("EntityNotFound");
        match operation {
            "CreateRegistry" if std::mem::replace(&mut self.exists, true) => Err("AlreadyExists"),
            "CreateRegistry" | "QuerySchemaVersionMetadata" => Ok(json!({})),
            _ if !self.exists => Err("EntityNotFound"),
            "GetRegistry" => Ok(json!({})),
            "GetTags" => Ok(json!({ "Tags": self.tags.get(&text(&input["ResourceArn"])) })),
            "ListSchemas" => {
                let start = text(&input["NextToken"]).parse().unwrap_or(0);
                let names = self.schemas.keys().skip(start).take(PAGE);
                let page: Value = names.map(|name| json!({ "SchemaName": name })).collect();
                let next = (start + PAGE < self.schemas.len()).then(|| (start + PAGE).to_string());
                Ok(json!({ "Schemas": page, "NextToken": next }))
            }
            "CreateSchema" if schema.is_ok() => Err("AlreadyExists"),
            "CreateSchema" => {
                let (format, compatibility) =
                    (text(&input["DataFormat"]), text(&input["Compatibility"]));
                schemas::reprint(&format, &definition, &[], false).ok_or("InvalidInput")?;
                let versions = vec![(definition, "AVAILABLE")];
                self.schemas.insert(
                    name.clone(),
                    Schema { format, compatibility, checkpoint: 1, versions },
                );
                Ok(json!({ "SchemaVersionId": Self::version_id(&name, 1) }))
            }
            "RegisterSchemaVersion" => {
                let number = schema?.register(definition)?;
                Ok(json!({ "SchemaVersionId": Self::version_id(&name, number) }))
            }
            "GetSchema" => schema.map(|Schema { compatibility, checkpoint, versions, .. }| {
                json!({
                    "SchemaArn": Self::arn(&name),
                    "Compatibility": compatibility,
                    "SchemaCheckpoint": checkpoint,
                    "LatestSchemaVersion": versions.len(),
                })
            }),
            "UpdateSchema" if input["SchemaVersionNumber"].is_null() => Err("InvalidInput"),
            "UpdateSchema" => {
                let (schema, number) = (schema?, &input["SchemaVersionNumber"]["VersionNumber"]);
                schema.compatibility = text(&input["Compatibility"]);
                schema.checkpoint = number.as_u64().unwrap_or(schema.versions.len() as u64);
                Ok(json!({}))
            }
            "GetSchemaVersion" => {
                let number = input["SchemaVersionNumber"]["VersionNumber"].as_u64();
                let by_number = number.map(|number| Self::version_id(&name, number as usize));
                self.version(by_number.unwrap_or(text(&input["SchemaVersionId"])))
            }
            _ => Err("InvalidInput"),
        }
    }

    fn version(&mut self, id: String) -> Result<Value, &'static str> {
        let mut all = self.schemas.iter().flat_map(|(name, schema)| {
            (1..)
                .zip(&schema.versions)
                .map(move |(number, version)| (name, schema, number, version))
        });
        let found = all.find(|(name, _, number, _)| Self::version_id(name, *number) == id);
        let (name, schema, number, (text, status)) = found.ok_or("EntityNotFound")?;
        let asked = self.asked.entry(id.clone()).or_default();
        *asked += 1;
        Ok(json!({
            "SchemaVersionId": id,
            "SchemaDefinition": text,
            "DataFormat": schema.format,
            "SchemaArn": Self::arn(name),
            "VersionNumber": number,
            "Status": if *asked <= self.polls { "PENDING" } else { status },
        }))
    }
}

impl Schema {
    /// A version that fails its check still uses up a number.
    fn register(&mut self, text: String) -> Result<usize, &'static str> {
        schemas::reprint(&self.format, &text, &[], false).ok_or("InvalidInput")?;
        if let Some(known) = self.versions.iter().position(|(other, _)| *other == text) {
            return Ok(known + 1);
        }
        let (latest, _) = self.versions.iter().rfind(|(_, status)| *status == "AVAILABLE").unwrap();
        let passes = schemas::allows(&self.compatibility, &self.format, latest, &text);
        self.versions.push((text, if passes { "AVAILABLE" } else { "FAILURE" }));
        Ok(self.versions.len())
    }
}
