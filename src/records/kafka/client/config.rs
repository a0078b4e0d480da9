//! From the user's properties, which may be a Java client's or a registry's too, to librdkafka's.

use std::collections::BTreeMap;
use std::sync::{Arc, Once};

use rdkafka::ClientConfig;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::KafkaError as ClientError;
use rdkafka::types::RDKafkaConfRes::RD_KAFKA_CONF_UNKNOWN;

use super::login::Login;
use crate::login::LoginError;
use crate::system::{Endpoint, diagnostics};

/// librdkafka's second names. With both set, chance would decide which counts.
const ALIASES: [(&str, &str); 7] = [
    ("metadata.broker.list", "bootstrap.servers"),
    ("request.required.acks", "acks"),
    ("sasl.mechanisms", "sasl.mechanism"),
    ("auto.commit.enable", "enable.auto.commit"),
    ("delivery.timeout.ms", "message.timeout.ms"),
    ("sasl.oauthbearer.client.credentials.client.id", "sasl.oauthbearer.client.id"),
    ("sasl.oauthbearer.client.credentials.client.secret", "sasl.oauthbearer.client.secret"),
];

/// What makes sense for an application, but would have this client act in its name.
const NEVER: [&str; 4] =
    ["transactional.id", "group.instance.id", "group.remote.assignor", "interceptor.classes"];

/// Beginnings of the keys that are known to be for others.
const FOR_OTHERS: [&str; 16] = [
    "schema.registry.",
    "basic.auth.",
    "bearer.auth.",
    "auto.register.",
    "use.latest.",
    "specific.",
    "key.",
    "value.",
    "kcat.",
    "kafkacat.",
    "max.poll.records",
    "apicurio.",
    "http.",
    "retries.",
    "ssl.enabled.protocols",
    "ssl.protocol",
];

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    Login(#[from] LoginError),
    #[error("name a broker in the address, or as bootstrap.servers with -F")]
    NoBroker,
    #[error("{0} is not supported by this build of the Kafka client")]
    NotBuilt(String),
    #[error("{0} has its value in quotes, which count as part of it; remove them")]
    Quoted(String),
    #[error(
        "{0} has a value that the Kafka client does not accept; see librdkafka's CONFIGURATION.md"
    )]
    Value(String),
}

#[derive(Clone)]
pub struct Settings {
    pub config: ClientConfig,
    pub login: Arc<Login>,
    /// Whether the user asked for librdkafka's log.
    pub shows_log: bool,
}

impl Settings {
    /// `fixed` wins over the user's properties.
    pub fn new(endpoint: &Endpoint, fixed: &[(&str, &str)]) -> Result<Self, SettingsError> {
        if endpoint.address().is_empty() {
            return Err(SettingsError::NoBroker);
        }
        note_unshared_flags(endpoint);
        let given = endpoint.iter().map(|(key, value)| owned(&(main_name(key), value)));
        let mut given: BTreeMap<_, _> = given.collect();
        given.retain(|key, _| {
            let is_fixed =
                fixed.iter().any(|(name, _)| name == key) || NEVER.contains(&key.as_str());
            !is_fixed && !FOR_OTHERS.iter().any(|start| key.starts_with(start))
        });
        let login = Arc::new(Login::new(&mut given, endpoint)?);

        let mut config = ClientConfig::new();
        let shows_log = given.get("debug").is_some_and(|contexts| !contexts.is_empty());
        config.set_log_level(if shows_log {
            RDKafkaLogLevel::Debug
        } else {
            RDKafkaLogLevel::Info
        });
        config.set("client.id", "wirelens").set("socket.timeout.ms", "30000");
        let mut ignored = Vec::new();
        for (key, value) in &given {
            if is_known(key, value)? {
                config.set(key, value);
            } else {
                ignored.push(key.as_str());
            }
        }
        if !ignored.is_empty() {
            diagnostics::warning(format_args!(
                "the Kafka client does not know, and ignores: {}",
                ignored.join(", ")
            ));
        }
        config.extend(fixed.iter().map(owned));
        config.set("allow.auto.create.topics", "false");
        config.set("bootstrap.servers", endpoint.address().join(","));
        Ok(Self { config, login, shows_log })
    }

    /// librdkafka's own words, which may quote a property.
    pub fn redact(&self, text: &str) -> String {
        self.login.redact(text)
    }
}

fn note_unshared_flags(endpoint: &Endpoint) {
    static SAID: Once = Once::new();
    let is_for_brokers = |key: &&str| !FOR_OTHERS.iter().any(|start| key.starts_with(start));
    let keys: Vec<_> =
        endpoint.unshared_flags().iter().map(String::as_str).filter(is_for_brokers).collect();
    if !keys.is_empty() {
        SAID.call_once(|| {
            diagnostics::note(format_args!(
                "-X sets {} for the source alone; --target-property is for the target",
                keys.join(", ")
            ));
        });
    }
}

fn owned(&(key, value): &(&str, &str)) -> (String, String) {
    (key.to_owned(), value.to_owned())
}

/// kcat writes `topic.` before the properties that librdkafka keeps by topic.
fn main_name(key: &str) -> &str {
    let is_global = key.starts_with("topic.metadata.") || key == "topic.blacklist";
    let key = key.strip_prefix("topic.").filter(|_| !is_global).unwrap_or(key);
    ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, name)| name)
}

/// Asks librdkafka. A value that it refuses is an error.
fn is_known(key: &str, value: &str) -> Result<bool, SettingsError> {
    let error = match ClientConfig::new().set(key, value).create_native_config() {
        Ok(_) => return Ok(true),
        Err(ClientError::ClientConfig(RD_KAFKA_CONF_UNKNOWN, ..)) => return Ok(false),
        Err(ClientError::ClientConfig(_, why, ..))
            if why.contains("not supported in this build") =>
        {
            SettingsError::NotBuilt
        }
        Err(_) if value.starts_with(['"', '\'']) => SettingsError::Quoted,
        Err(_) => SettingsError::Value,
    };
    Err(error(key.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::Properties;

    fn settings(pairs: &[&str]) -> Result<Settings, SettingsError> {
        let flags: Vec<_> = pairs.iter().map(ToString::to_string).collect();
        let properties = Properties::of_one_side(None, &flags).unwrap();
        Settings::new(&properties.cluster("127.0.0.1:1"), &[("acks", "all")])
    }

    #[test]
    fn a_password_from_jaas_is_redacted() {
        let jaas = "sasl.jaas.config=a.PlainLoginModule required username='ann' password=\"a b;\";";
        let settings =
            settings(&[jaas, "security.protocol=SASL_SSL", "sasl.mechanism=PLAIN"]).unwrap();
        assert_eq!(settings.config.get("sasl.password"), Some("a b;"));
        assert_eq!(settings.redact("ann: refused a b;"), "ann: refused ***");
    }

    #[test]
    fn no_spelling_overrides_a_fixed_property() {
        let given = ["topic.request.required.acks=0", "metadata.broker.list=elsewhere:9092"];
        let native = settings(&given).unwrap().config.create_native_config().unwrap();
        assert_eq!(native.get("request.required.acks").unwrap(), "-1");
        assert_eq!(native.get("metadata.broker.list").unwrap(), "127.0.0.1:1");
    }

    #[test]
    fn a_bad_value_is_not_repeated() {
        let error = settings(&["security.protocol=hunter2"]).err().unwrap().to_string();
        assert!(error.contains("security.protocol") && !error.contains("hunter2"), "{error}");
    }
}
