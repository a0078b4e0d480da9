//! Pulsar's admin API for one namespace. A subject is a topic, and versions count from 0.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use url::Url;

use super::abilities::{Abilities, Metadata};
use super::api::Registry;
use super::error::{RegistryError, Result};
use super::http::{Http, Reply, Request, segment};
use super::level::{Level, LevelFault};
use super::model::{Admission, Definition, Found, Registered, SchemaType, Settings, Version};
use super::subject::{pulsar_name, without_partition};
use crate::format::pulsar::READ_OFFSET;
use crate::login::pulsar::with_certificates;
use crate::prefix::SchemaId;
use crate::system::Endpoint;

const STRATEGY: &str = "schemaCompatibilityStrategy";
const OLDER_STRATEGY: &str = "schemaAutoUpdateCompatibilityStrategy";
/// A name that no topic has, and so no policy of its own.
const NO_TOPIC: &str = "__wirelens_no_such_topic";
const EVENTS_TOPIC: &str = "__change_events";
/// The status from a broker that has topic policies turned off.
const NO_TOPIC_POLICIES: u16 = 405;

pub struct Pulsar {
    http: Http,
    address: String,
    /// `TENANT/NAMESPACE`, escaped.
    namespace: String,
    /// The topic of records that do not say theirs.
    topic: Option<String>,
    namespace_checked: OnceLock<()>,
    brokers_level: OnceLock<Result<Level>>,
}

#[derive(Deserialize)]
struct Stored {
    version: i64,
    #[serde(rename = "type")]
    kind: String,
    data: Option<String>,
    properties: Option<Map<String, Value>>,
}

/// A namespace's strategy as it was set before Pulsar 2.5. It holds where no newer one is set.
#[derive(Deserialize)]
enum OlderStrategy {
    AutoUpdateDisabled,
    AlwaysCompatible,
    Backward,
    BackwardTransitive,
    Forward,
    ForwardTransitive,
    Full,
    FullTransitive,
}

impl OlderStrategy {
    const fn level(self) -> Level {
        match self {
            Self::AutoUpdateDisabled => Level::Disabled,
            Self::AlwaysCompatible => Level::None,
            Self::Backward => Level::Backward,
            Self::BackwardTransitive => Level::BackwardTransitive,
            Self::Forward => Level::Forward,
            Self::ForwardTransitive => Level::ForwardTransitive,
            Self::Full => Level::Full,
            Self::FullTransitive => Level::FullTransitive,
        }
    }
}

impl Stored {
    /// Avro stays Avro, so that it can move to another kind of registry.
    fn into_version(self) -> Version {
        if self.kind != "AVRO" {
            return self.into_schema_file();
        }
        let (id, schema) = (SchemaId::Version(self.version), self.data.unwrap_or_default());
        let properties = self.properties.filter(|properties| !properties.is_empty());
        Version {
            metadata: properties.map(|properties| json!({ "properties": properties })),
            ..Version::plain(self.version, id, Definition::new(SchemaType::Avro, schema))
        }
    }

    /// With all that it takes to read a payload, which may be in the properties.
    fn into_readable_version(self) -> Version {
        match &self.properties {
            Some(properties) if properties.contains_key(READ_OFFSET) => self.into_schema_file(),
            _ => self.into_version(),
        }
    }

    fn into_schema_file(self) -> Version {
        let (schema, properties) =
            (self.data.unwrap_or_default(), self.properties.unwrap_or_default());
        let file = json!({ "type": self.kind, "schema": schema, "properties": properties });
        let definition = Definition::new(SchemaType::Pulsar, file.to_string());
        Version::plain(self.version, SchemaId::Version(self.version), definition)
    }
}

impl Pulsar {
    /// The path of `url` is `/TENANT/NAMESPACE`, and may go on to a topic.
    pub fn new(mut url: Url, endpoint: &Endpoint) -> Result<Self> {
        let path = url.path().trim_matches('/').to_owned();
        let (namespace, topic) = match path.split('/').collect::<Vec<_>>()[..] {
            [_, _] => (path.clone(), None),
            [tenant, namespace, topic] => {
                let topic = percent_decode_str(topic).decode_utf8_lossy().into_owned();
                (format!("{tenant}/{namespace}"), Some(topic))
            }
            _ => {
                let form = "a Pulsar address is pulsar+http(s)://HOST:PORT/TENANT/NAMESPACE, with \
                            the admin port, such as pulsar+http://localhost:8080/public/default";
                return Err(RegistryError::Setup(form.to_owned()));
            }
        };
        url.set_path("");
        let http = Http::new(url, &with_certificates(endpoint))?;
        let address = format!("pulsar+{}/{path}", http.base());
        let (namespace_checked, brokers_level) = Default::default();
        Ok(Self { http, address, namespace, topic, namespace_checked, brokers_level })
    }

    /// `TENANT/NAMESPACE/TOPIC`, escaped. A topic's full name has a namespace of its own.
    fn route_of(&self, topic: &str) -> String {
        let path = without_partition(topic.split_once("://").map_or(topic, |(_, path)| path));
        let escaped = path.split('/').map(|part| segment(part).to_string());
        let escaped = escaped.collect::<Vec<_>>().join("/");
        if path.contains('/') { escaped } else { format!("{}/{escaped}", self.namespace) }
    }

    fn schemas(&self, topic: &str, rest: &str) -> String {
        format!("/admin/v2/schemas/{}/{rest}", self.route_of(topic))
    }

    fn strategy_of(&self, topic: &str) -> String {
        format!("/admin/v2/persistent/{}/{STRATEGY}", self.route_of(topic))
    }

    fn stored(&self, topic: &str, number: i64) -> Result<Option<Stored>> {
        self.get(self.schemas(topic, &format!("schema/{number}")))?.json_if_found()
    }

    /// Pulsar gives a topic an empty history even where its namespace is mistyped.
    fn check_namespace(&self) -> Result<()> {
        if self.namespace_checked.get().is_none() {
            let reply = self.policy(STRATEGY)?;
            if reply.status == 404 {
                return Err(reply.refusal());
            }
            self.namespace_checked.get_or_init(|| ());
        }
        Ok(())
    }

    /// Only a superuser may read the broker's configuration. Anyone else learns the strategy from
    /// a compatibility check, which writes nothing.
    fn ask_brokers_level(&self) -> Result<Level> {
        let configured = self.get("/admin/v2/brokers/configuration/runtime".to_owned())?;
        let strategy = match configured.member(STRATEGY) {
            Some(strategy) => Some(strategy),
            None => {
                let schema = json!({ "type": "STRING", "schema": "", "properties": {} });
                let check = Request::post(self.schemas(NO_TOPIC, "compatibility"), &schema);
                self.send(check)?.member(STRATEGY)
            }
        };
        // Pulsar itself takes FULL where the broker's is undefined.
        let level =
            strategy.map(|it| if it == "UNDEFINED" { json!(Level::Full) } else { json!(it) });
        level.and_then(|it| serde_json::from_value(it).ok()).ok_or_else(|| {
            let why = "cannot read the broker's compatibility strategy; set one on the namespace \
                       with `pulsar-admin namespaces set-schema-compatibility-strategy`";
            RegistryError::failed(&self.address, why)
        })
    }

    fn policy(&self, name: &str) -> Result<Reply> {
        self.get(format!("/admin/v2/namespaces/{}/{name}", self.namespace))
    }

    fn get(&self, path: String) -> Result<Reply> {
        self.send(Request::get(path))
    }

    /// Unless it is asked for JSON, Pulsar explains a refusal in HTML. Even then the explanation is
    /// escaped as for HTML, with line breaks that no JSON string may have.
    fn send(&self, request: Request) -> Result<Reply> {
        let mut reply = self.http.send(&request.header("accept", "application/json"))?;
        if !reply.is_success() {
            let text = String::from_utf8_lossy(&reply.body).replace("&quot;", "'");
            reply.body = Vec::from_iter(text.split_whitespace()).join(" ").into_bytes();
        }
        Ok(reply)
    }
}

impl Registry for Pulsar {
    fn address(&self) -> &str {
        &self.address
    }

    fn identity(&self) -> String {
        format!("{}/{}", self.http.base(), self.namespace)
    }

    fn may_have_contexts(&self) -> bool {
        false
    }

    /// Pulsar has no list of schemas, so this has the topics without one too.
    fn subjects(&self, _deleted: bool) -> Result<Vec<String>> {
        let namespace = &self.namespace;
        let mut topics = Vec::new();
        for list in [
            format!("namespaces/{namespace}/topics?mode=ALL"),
            format!("persistent/{namespace}/partitioned"),
            format!("non-persistent/{namespace}/partitioned"),
        ] {
            topics.extend(self.get(format!("/admin/v2/{list}"))?.json::<Vec<String>>()?);
        }
        let is_wanted = |name: &&str| {
            let is_pulsars_own = *name == EVENTS_TOPIC || name.starts_with("__transaction_");
            self.topic.as_deref().map_or(!is_pulsars_own, |only| pulsar_name(only) == *name)
        };
        let names: BTreeSet<_> =
            topics.iter().map(|topic| pulsar_name(topic)).filter(is_wanted).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    fn versions(&self, subject: &str, _deleted: bool) -> Result<Vec<Version>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct History {
            get_schema_responses: Vec<Stored>,
        }
        let history: Option<History> =
            self.get(self.schemas(subject, "schemas"))?.json_if_found()?;
        let mut stored = history.map(|history| history.get_schema_responses).unwrap_or_default();
        if stored.is_empty() {
            self.check_namespace()?;
        }
        stored.sort_by_key(|stored| stored.version);
        Ok(stored.into_iter().map(Stored::into_version).collect())
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        Ok(self.stored(subject, number)?.map(Stored::into_version))
    }

    fn value_subject(&self, _topic: &str) -> Option<String> {
        None
    }

    fn may_have(&self, id: SchemaId) -> bool {
        matches!(id, SchemaId::Version(_))
    }

    fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        let SchemaId::Version(number) = id else {
            return Ok(None);
        };
        let topic = Some(subject).filter(|topic| !topic.is_empty()).or(self.topic.as_deref());
        let topic = topic.ok_or_else(|| {
            let why = "Pulsar numbers schemas by topic, and the input does not name its topic";
            RegistryError::Setup(format!("{why}; add it to the address: {}/TOPIC", self.address))
        })?;
        let name = pulsar_name(topic);
        let subject = if self.route_of(topic) == self.route_of(name) { name } else { topic };
        let version = self.stored(topic, number)?.map(Stored::into_readable_version);
        Ok(version.map(|it| Found::in_subject(subject.to_owned(), it)))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let mut reply = self.get(self.strategy_of(subject))?;
        if reply.status == 404 {
            let topic = self.route_of(subject);
            reply = self.get(format!("/admin/v2/non-persistent/{topic}/{STRATEGY}"))?;
        }
        let level = if matches!(reply.status, 404 | NO_TOPIC_POLICIES) {
            None
        } else {
            strategy_in(reply)?
        };
        Ok(Settings { level, ..Settings::default() })
    }

    fn inherited_level(&self, _subject: &str) -> Result<Option<Level>> {
        if let Some(level) = strategy_in(self.policy(STRATEGY)?)? {
            return Ok(Some(level));
        }
        let reply = self.policy(OLDER_STRATEGY)?;
        let older = if reply.status == 404 { None } else { strategy_in(reply)? };
        let brokers = || self.brokers_level.get_or_init(|| self.ask_brokers_level()).clone();
        older.map(OlderStrategy::level).map_or_else(brokers, Ok).map(Some)
    }

    fn level_fault(&self, subject: &str, _level: Level) -> Result<Option<LevelFault>> {
        Ok(match self.get(self.strategy_of(subject))?.status {
            NO_TOPIC_POLICIES => {
                Some(LevelFault::Unsettable("the target's topic policies are off"))
            }
            404 => Some(LevelFault::Unsettable("the target has no persistent topic of this name")),
            _ => None,
        })
    }

    /// Pulsar judges by the topic's own strategy, and says no with an exception and HTTP 500.
    fn admission(&self, subject: &str, version: &Version, _: Option<i64>) -> Result<Admission> {
        let body = submission(subject, version)?;
        let reply = self.send(Request::post(self.schemas(subject, "compatibility"), &body))?;
        let reason = reply.member("reason").unwrap_or_default();
        Ok(match reply.member("compatibility").as_deref() {
            Some("true") => Admission::Taken,
            Some("false") => Admission::Incompatible,
            _ if reason.contains("InvalidSchemaDataException") => {
                let message = reason.lines().find_map(|line| line.strip_prefix("Message: "));
                Admission::Invalid(message.unwrap_or("it is not valid").to_owned())
            }
            _ if reason.contains("IncompatibleSchemaException") => Admission::Incompatible,
            _ => Admission::Unknown,
        })
    }

    fn abilities(&self) -> Result<Abilities> {
        Ok(Abilities {
            types: &[SchemaType::Avro, SchemaType::Pulsar],
            overlooks_annotations: true,
            type_changes: true,
            metadata: Metadata::Properties,
            disabled_level: true,
            name_fault: |name| {
                (matches!(name, "" | "." | "..") || pulsar_name(name) != name)
                    .then_some("a topic's name has no slash, and does not end in -partition-N")
            },
            ..Abilities::basic("Pulsar")
        })
    }

    fn register(&self, subject: &str, version: &Version, _keep_id: bool) -> Result<Registered> {
        let body = submission(subject, version)?;
        let reply = self.send(Request::post(self.schemas(subject, "schema"), &body))?;
        let answer: Value = reply.compatible()?.json()?;
        let number = answer["version"]["version"].as_i64().or_else(|| answer["version"].as_i64());
        let unnumbered =
            || RegistryError::failed(&self.address, "a reply lacks the version number");
        number
            .map(|number| Registered { id: SchemaId::Version(number), number })
            .ok_or_else(unnumbered)
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        let path = self.strategy_of(subject);
        let reply = self.send(match settings.level {
            None => Request::delete(path),
            Some(Level::None) => Request::put(path, &json!("ALWAYS_COMPATIBLE")),
            Some(Level::Disabled) => Request::put(path, &json!("ALWAYS_INCOMPATIBLE")),
            Some(level) => Request::put(path, &json!(level)),
        })?;
        if matches!(reply.status, 404 | NO_TOPIC_POLICIES) {
            let why = "to get its own level, the topic must exist and topic policies must be on";
            return Err(RegistryError::Unsupported(format!("{}; {why}", reply.refusal())));
        }
        reply.success().map(drop)
    }
}

fn submission(subject: &str, version: &Version) -> Result<Value> {
    let text = &*version.definition.text;
    if version.definition.schema_type != SchemaType::Avro {
        return serde_json::from_str(text).map_err(|error| RegistryError::failed(subject, error));
    }
    let properties = version.metadata.as_ref().and_then(|all| all.get("properties"));
    Ok(json!({ "type": "AVRO", "schema": text, "properties": properties.unwrap_or(&json!({})) }))
}

fn strategy_in<T: DeserializeOwned>(reply: Reply) -> Result<Option<T>> {
    let reply = reply.success()?;
    let is_unset = matches!(reply.body.trim_ascii(), b"" | b"\"UNDEFINED\"");
    if is_unset { Ok(None) } else { reply.json() }
}
