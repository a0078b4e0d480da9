//! The registry trait over Glue's operations. A subject is what Glue calls a schema.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::limits::{name_fault, schema_fault};
use super::signing;
use crate::prefix::SchemaId;
use crate::registry::abilities::Abilities;
use crate::registry::api::Registry;
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Reply, Request};
use crate::registry::level::{Level, LevelFault};
use crate::registry::model::{
    Admission, Definition, Found, Registered, SchemaType, Settings, Version,
};
use crate::system::Properties;

const HIGHEST_VERSION: i64 = 100_000;
const PAGE: u32 = 100;
/// A pending version is asked after at doubling intervals, for about a minute and a half in all.
const FIRST_POLL: Duration = Duration::from_millis(100);
const POLLS: u32 = 10;

pub struct Glue {
    address: String,
    region: String,
    name: String,
    properties: Properties,
    http: OnceLock<Result<Http>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Schema {
    schema_arn: String,
    compatibility: Level,
    /// The oldest version that an `_ALL` level checks against.
    schema_checkpoint: Option<i64>,
    latest_schema_version: i64,
    next_schema_version: Option<i64>,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SchemaVersion {
    schema_version_id: String,
    schema_definition: String,
    data_format: SchemaType,
    schema_arn: String,
    version_number: i64,
    status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Receipt {
    schema_version_id: String,
}

impl Glue {
    /// `place` is `REGION/REGISTRY`, or just `REGION` for the default registry.
    pub fn new(place: &str, properties: &Properties) -> Result<Self> {
        let place = place.trim_end_matches('/');
        let (region, name) = place.split_once('/').unwrap_or((place, "default-registry"));
        let is_region = region.ends_with(|c: char| c.is_ascii_digit())
            && region.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if !is_region || name_fault(name).is_some() {
            let form = "a Glue address is glue://REGION/REGISTRY, such as glue://eu-west-1/events";
            return Err(RegistryError::Setup(form.to_owned()));
        }
        let (region, name) = (region.to_ascii_lowercase(), name.to_owned());
        let address = format!("glue://{region}/{name}");
        Ok(Self { address, region, name, properties: properties.clone(), http: OnceLock::new() })
    }

    fn call(&self, operation: &str, input: &Value) -> Result<Reply> {
        let http = self.http.get_or_init(|| signing::connect(&self.region, &self.properties));
        let request = Request::post("/", input)
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", format!("AWSGlue.{operation}"));
        let mut reply = http.as_ref().map_err(Clone::clone)?.send(&request)?;
        reply.request = format!("{} {operation}", self.address);
        Ok(reply)
    }

    fn find<T: DeserializeOwned>(&self, operation: &str, input: &Value) -> Result<Option<T>> {
        let reply = self.call(operation, input)?;
        if is(&reply, "EntityNotFoundException") { Ok(None) } else { reply.json().map(Some) }
    }

    fn schema_id(&self, subject: &str) -> Value {
        json!({ "RegistryName": self.name, "SchemaName": subject })
    }

    fn schema(&self, subject: &str) -> Result<Option<Schema>> {
        if name_fault(subject).is_some() {
            return Ok(None);
        }
        self.find("GetSchema", &json!({ "SchemaId": self.schema_id(subject) }))
    }

    fn checkpoint(&self, subject: &str) -> Result<i64> {
        Ok(self.schema(subject)?.and_then(|schema| schema.schema_checkpoint).unwrap_or(1))
    }

    /// The version that `input` names, once Glue has checked it, if it passed.
    fn available(&self, input: &Value) -> Result<Option<Version>> {
        for poll in 0..POLLS {
            let Some(found) = self.find::<SchemaVersion>("GetSchemaVersion", input)? else {
                return Ok(None);
            };
            match found.status.as_str() {
                "PENDING" => std::thread::sleep(FIRST_POLL * 2u32.pow(poll)),
                "AVAILABLE" => {
                    let id = found.schema_version_id.parse().map(SchemaId::Glue);
                    let id = id.map_err(|error| RegistryError::failed(&self.address, error))?;
                    let definition = Definition::new(found.data_format, found.schema_definition);
                    return Ok(Some(Version::plain(found.version_number, id, definition)));
                }
                _ => return Ok(None),
            }
        }
        Err(RegistryError::failed(&self.address, format!("still PENDING, so try later: {input}")))
    }

    /// Makes the schema with its first version, and the registry if need be. `None` if the schema
    /// is there already, as after a request that worked but seemed to fail.
    fn create(&self, subject: &str, definition: &Definition) -> Result<Option<Receipt>> {
        let input = json!({
            "RegistryId": { "RegistryName": self.name },
            "SchemaName": subject,
            "DataFormat": definition.schema_type,
            "Compatibility": "NONE",
            "SchemaDefinition": *definition.text,
        });
        let mut reply = self.call("CreateSchema", &input)?;
        if is(&reply, "EntityNotFoundException") {
            let made = self.call("CreateRegistry", &json!({ "RegistryName": self.name }))?;
            if !is(&made, "AlreadyExistsException") {
                made.success()?;
            }
            reply = self.call("CreateSchema", &input)?;
        }
        if is(&reply, "AlreadyExistsException") { Ok(None) } else { reply.json().map(Some) }
    }

    /// Whether the answer to `operation` has anything in its map `member`.
    fn has_any(&self, operation: &str, input: &Value, member: &str) -> Result<bool> {
        let answer: Value = self.call(operation, input)?.json()?;
        Ok(answer[member].as_object().is_some_and(|map| !map.is_empty()))
    }
}

impl Registry for Glue {
    fn address(&self) -> &str {
        &self.address
    }

    fn may_have_contexts(&self) -> bool {
        false
    }

    fn subjects(&self, _deleted: bool) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Page {
            #[serde(default)]
            schemas: Vec<Listed>,
            next_token: Option<String>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Listed {
            schema_name: String,
            schema_status: Option<String>,
        }
        let mut input = json!({ "RegistryId": { "RegistryName": self.name }, "MaxResults": PAGE });
        let (mut names, mut tokens) = (Vec::new(), HashSet::new());
        loop {
            let page: Page = self.call("ListSchemas", &input)?.json()?;
            let stays = |listed: &Listed| listed.schema_status.as_deref() != Some("DELETING");
            names.extend(page.schemas.into_iter().filter(stays).map(|listed| listed.schema_name));
            match page.next_token.filter(|token| !token.is_empty()) {
                None => return Ok(names),
                Some(token) if tokens.insert(token.clone()) => input["NextToken"] = token.into(),
                Some(_) => {
                    return Err(RegistryError::failed(&self.address, "its pagination loops"));
                }
            }
        }
    }

    /// Counts up, since a list of versions has no text and would save no request.
    fn versions(&self, subject: &str, _deleted: bool) -> Result<Vec<Version>> {
        let last = self.schema(subject)?.map_or(0, |schema| {
            let last_used = schema.next_schema_version.unwrap_or(0).saturating_sub(1);
            schema.latest_schema_version.max(last_used).min(HIGHEST_VERSION)
        });
        (1..=last).filter_map(|number| self.version(subject, number).transpose()).collect()
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        let number = json!({ "VersionNumber": number });
        self.available(
            &json!({ "SchemaId": self.schema_id(subject), "SchemaVersionNumber": number }),
        )
    }

    fn value_subject(&self, topic: &str) -> Option<String> {
        Some(topic.to_owned())
    }

    fn may_have(&self, id: SchemaId) -> bool {
        matches!(id, SchemaId::Glue(_) | SchemaId::Uuid(_))
    }

    fn by_id(&self, id: SchemaId, _subject: &str) -> Result<Option<Found>> {
        let (SchemaId::Glue(uuid) | SchemaId::Uuid(uuid)) = id else {
            return Ok(None);
        };
        let input = json!({ "SchemaVersionId": uuid.to_string() });
        Ok(self.find("GetSchemaVersion", &input)?.map(|found: SchemaVersion| {
            let subject = found.schema_arn.rsplit('/').next().map(str::to_owned);
            let definition = Definition::new(found.data_format, found.schema_definition);
            Found::plain(definition, subject, Some(found.version_number))
        }))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let level = self.schema(subject)?.map(|schema| schema.compatibility);
        Ok(Settings { level, ..Settings::default() })
    }

    fn inherited_level(&self, _subject: &str) -> Result<Option<Level>> {
        Ok(None)
    }

    fn level_fault(&self, subject: &str, level: Level) -> Result<Option<LevelFault>> {
        let checkpoint = if level.is_transitive() { self.checkpoint(subject)? } else { 1 };
        Ok((checkpoint > 1).then_some(LevelFault::StartsAt(checkpoint)))
    }

    fn extras(&self, subject: &str, versions: &[Version]) -> Result<Vec<String>> {
        let Some(Schema { schema_arn, description, .. }) = self.schema(subject)? else {
            return Ok(Vec::new());
        };
        let description = description.filter(|text| !text.is_empty());
        let mut extras = Vec::from_iter(description.map(|_| "its description".to_owned()));
        // What the credentials may not read could be there all the same.
        let unread = |what: &str, error| match error {
            RegistryError::Refused { .. } => {
                Ok(format!("any {what}, which cannot be read: {error}"))
            }
            _ => Err(error),
        };
        match self.has_any("GetTags", &json!({ "ResourceArn": schema_arn }), "Tags") {
            Ok(has_tags) => extras.extend(has_tags.then(|| "its tags".to_owned())),
            Err(error) => extras.push(unread("tags", error)?),
        }
        for version in versions {
            let input = json!({ "SchemaVersionId": version.id.to_json() });
            match self.has_any("QuerySchemaVersionMetadata", &input, "MetadataInfoMap") {
                Ok(false) => {}
                Ok(true) => extras.push(format!("the metadata of version {}", version.number)),
                Err(error) => {
                    extras.push(unread("metadata of its versions", error)?);
                    break;
                }
            }
        }
        Ok(extras)
    }

    /// Glue judges a version by its level only once it has it.
    fn admission(
        &self,
        _subject: &str,
        version: &Version,
        _after: Option<i64>,
    ) -> Result<Admission> {
        let Definition { schema_type, text, .. } = &version.definition;
        let input = json!({ "DataFormat": schema_type, "SchemaDefinition": **text });
        let reply = self.call("CheckSchemaVersionValidity", &input)?;
        Ok(match reply.member("Valid").as_deref() {
            Some("false") => Admission::Invalid(reply.member("Error").unwrap_or_default()),
            _ => Admission::Unknown,
        })
    }

    fn abilities(&self) -> Result<Abilities> {
        let own = json!({ "RegistryId": { "RegistryName": self.name } });
        Ok(Abilities {
            is_yet_to_be_made: is(&self.call("GetRegistry", &own)?, "EntityNotFoundException"),
            disabled_level: true,
            refusals_leave_traces: true,
            name_fault,
            schema_fault,
            ..Abilities::basic("Glue")
        })
    }

    fn register(&self, subject: &str, version: &Version, _keep_id: bool) -> Result<Registered> {
        let text = &*version.definition.text;
        let input = json!({ "SchemaId": self.schema_id(subject), "SchemaDefinition": text });
        let receipt: Receipt = match self.find("RegisterSchemaVersion", &input)? {
            Some(receipt) => receipt,
            None => match self.create(subject, &version.definition)? {
                Some(receipt) => receipt,
                None => self.call("RegisterSchemaVersion", &input)?.json()?,
            },
        };
        let id = receipt.schema_version_id;
        let stored = self.available(&json!({ "SchemaVersionId": id }))?.ok_or_else(|| {
            RegistryError::failed(
                &self.address,
                format!("version {id} of {subject} ended in FAILURE"),
            )
        })?;
        Ok(Registered { id: stored.id, number: stored.number })
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        let level = settings.level.unwrap_or(Level::Backward).name().replace("_TRANSITIVE", "_ALL");
        let update = |checkpoint: Value| {
            let input = json!({
                "SchemaId": self.schema_id(subject),
                "Compatibility": level,
                "SchemaVersionNumber": checkpoint,
            });
            self.call("UpdateSchema", &input)
        };
        // Glue wants a checkpoint with every level. A later one would weaken the level, so it moves
        // only if Glue refuses the one that it has, and then `level_fault` tells.
        let mut reply = update(json!({ "VersionNumber": self.checkpoint(subject)? }))?;
        if is(&reply, "InvalidInputException") {
            reply = update(json!({ "LatestVersion": true }))?;
        }
        reply.success().map(drop)
    }
}

fn is(reply: &Reply, exception: &str) -> bool {
    !reply.is_success() && reply.member("__type").is_some_and(|kind| kind.ends_with(exception))
}
