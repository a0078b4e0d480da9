//! From the user's properties, which may be a Java client's or a registry's too, to librdkafka's.

use std::collections::BTreeMap;

use rdkafka::ClientConfig;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::KafkaError as ClientError;
use rdkafka::types::RDKafkaConfRes::RD_KAFKA_CONF_UNKNOWN;

use crate::records::kafka::address::Address;
use crate::system::{Properties, diagnostics};

/// librdkafka's second names. With both set, chance would decide which counts.
const ALIASES: [(&str, &str); 5] = [
    ("metadata.broker.list", "bootstrap.servers"),
    ("request.required.acks", "acks"),
    ("sasl.mechanisms", "sasl.mechanism"),
    ("auto.commit.enable", "enable.auto.commit"),
    ("delivery.timeout.ms", "message.timeout.ms"),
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
    "sasl.jaas.",
    "ssl.truststore.",
    "ssl.keystore.type",
    "ssl.enabled.protocols",
    "ssl.protocol",
];

const SECRET_WORDS: [&str; 6] =
    ["password", "passphrase", "secret", "jaas", ".pem", "oauthbearer.config"];

type Pairs = BTreeMap<String, String>;
type Presets<'a> = [(&'a str, &'a str)];

#[derive(Clone)]
pub struct Settings {
    pub config: ClientConfig,
    secrets: Vec<String>,
}

impl Settings {
    /// The user's properties win over `defaults`, and `fixed` wins over them.
    pub fn new(
        address: &Address,
        properties: &Properties,
        (defaults, fixed): (&Presets<'_>, &Presets<'_>),
    ) -> Result<Self, String> {
        let mut given: Pairs = properties
            .iter()
            .map(|(key, value)| (main_name(key).to_owned(), value.to_owned()))
            .collect();
        translate_java(&mut given)?;
        let is_secret = |key: &str| SECRET_WORDS.iter().any(|word| key.contains(word));
        let secrets = given.iter().filter(|(key, value)| is_secret(key) && !value.is_empty());
        let secrets = secrets.map(|(_, value)| value.clone()).collect();

        let mut config = ClientConfig::new();
        config.set_log_level(RDKafkaLogLevel::Warning);
        let common = [("client.id", "wirelens"), ("socket.timeout.ms", "30000")];
        config.extend(common.iter().chain(defaults).map(owned));
        let mut ignored = Vec::new();
        for (key, value) in &given {
            let is_fixed =
                fixed.iter().any(|(name, _)| name == key) || NEVER.contains(&key.as_str());
            if is_fixed || FOR_OTHERS.iter().any(|start| key.starts_with(start)) {
                continue;
            }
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
        if !address.brokers.is_empty() {
            config.set("bootstrap.servers", &address.brokers);
        }
        if config.get("bootstrap.servers").is_none() {
            return Err("name a broker in the address, or as bootstrap.servers with -F".to_owned());
        }
        Ok(Self { config, secrets })
    }

    /// librdkafka's own words, which may quote a property.
    pub fn redact(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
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
fn is_known(key: &str, value: &str) -> Result<bool, String> {
    match ClientConfig::new().set(key, value).create_native_config() {
        Ok(_) => Ok(true),
        Err(ClientError::ClientConfig(RD_KAFKA_CONF_UNKNOWN, ..)) => Ok(false),
        Err(ClientError::ClientConfig(_, why, ..))
            if why.contains("not supported in this build") =>
        {
            Err(format!("{key} is not supported by this build of the Kafka client"))
        }
        Err(_) if value.starts_with(['"', '\'']) => {
            Err(format!("{key} has its value in quotes, which count as part of it; remove them"))
        }
        Err(_) => Err(format!(
            "{key} has a value that the Kafka client does not take; \
             librdkafka's CONFIGURATION.md lists those it does"
        )),
    }
}

/// Adds librdkafka's spelling of what a Java client's file says.
fn translate_java(given: &mut Pairs) -> Result<(), String> {
    if let Some(jaas) = given.get("sasl.jaas.config").cloned() {
        for (option, key) in [("username", "sasl.username"), ("password", "sasl.password")] {
            if let Some(value) = jaas_option(&jaas, option) {
                given.entry(key.to_owned()).or_insert(value);
            }
        }
    }
    if let Some(algorithm) = given.get_mut("ssl.endpoint.identification.algorithm")
        && algorithm.is_empty()
    {
        "none".clone_into(algorithm);
    }
    let says = |key, word| given.get(key).is_some_and(|value| value.to_uppercase().contains(word));
    if let Some(store) = given.get("ssl.truststore.location")
        && says("security.protocol", "SSL")
        && !given.contains_key("ssl.ca.location")
    {
        if !says("ssl.truststore.type", "PEM") {
            return Err("a Java truststore cannot be read. Export it with \
                        `keytool -list -rfc -keystore STORE > ca.pem`, and add ssl.ca.location=ca.pem"
                .to_owned());
        }
        given.insert("ssl.ca.location".to_owned(), store.clone());
    }
    if given.get("ssl.keystore.location").is_some_and(|path| path.to_lowercase().ends_with(".jks"))
    {
        return Err("a JKS keystore cannot be read. Convert it with `keytool -importkeystore \
                    -srckeystore STORE -destkeystore client.p12 -deststoretype PKCS12`, \
                    and name that as ssl.keystore.location"
            .to_owned());
    }
    Ok(())
}

/// The value of `name="…"`, `name='…'` or `name=…` in a JAAS entry.
fn jaas_option(entry: &str, name: &str) -> Option<String> {
    let mut rest = entry;
    loop {
        let (before, after) = rest.split_once('=')?;
        let after = after.trim_start();
        let (value, behind) = match after.chars().next()? {
            quote @ ('"' | '\'') => after[1..].split_once(quote)?,
            _ => after.split_once([' ', '\t', ';']).unwrap_or((after, "")),
        };
        if before.split_whitespace().next_back() == Some(name) {
            return Some(value.to_owned());
        }
        rest = behind;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(pairs: &[&str]) -> Result<Settings, String> {
        let flags: Vec<_> = pairs.iter().map(ToString::to_string).collect();
        let address = Address::new("127.0.0.1:1", "t").unwrap();
        let fixed = [("acks", "all")];
        Settings::new(&address, &Properties::load(None, &flags).unwrap(), (&[], &fixed))
    }

    #[test]
    fn a_java_clients_file_is_translated() {
        let jaas = "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule \
                    required username='ann' password=\"a username=b;\";";
        let file = [
            jaas,
            "security.protocol=SASL_SSL",
            "ssl.truststore.location=ca.pem",
            "ssl.truststore.type=PEM",
            "key.serializer=org.example.Serializer",
            "basic.auth.user.info=ann:secret",
        ];
        let settings = settings(&file).unwrap();
        assert_eq!(settings.config.get("sasl.username"), Some("ann"));
        assert_eq!(settings.config.get("sasl.password"), Some("a username=b;"));
        assert_eq!(settings.config.get("ssl.ca.location"), Some("ca.pem"));
        assert_eq!(settings.redact("refused a username=b;"), "refused ***");
    }

    #[test]
    fn no_spelling_overrides_a_fixed_property() {
        let given = ["topic.request.required.acks=0", "metadata.broker.list=elsewhere:9092"];
        let config = settings(&given).unwrap().config;
        let native = config.create_native_config().unwrap();
        assert_eq!(native.get("request.required.acks").unwrap(), "-1");
        assert_eq!(native.get("metadata.broker.list").unwrap(), "127.0.0.1:1");
    }

    #[test]
    fn a_bad_value_is_not_shown() {
        let error = settings(&["security.protocol=hunter2"]).err().unwrap();
        assert!(error.contains("security.protocol") && !error.contains("hunter2"), "{error}");
    }
}
