//! Where OAUTHBEARER's token comes from. Java says it with classes and JAAS options.

use url::Url;

use super::pairs::Pairs;
use super::tokens::Origin;
use crate::login::jaas::Jaas;
use crate::login::{LoginError, tls};

pub const SETTINGS: &str =
    "sasl.oauthbearer.token.endpoint.url, and the client's ID, secret, scope and extensions";

const METHOD: &str = "sasl.oauthbearer.method";
const ISSUER: &str = "sasl.oauthbearer.token.endpoint.url";
const EXTENSIONS: &str = "sasl.oauthbearer.extensions";
const UNSECURED: &str = "enable.sasl.oauthbearer.unsecure.jwt";

/// The packages whose classes do what librdkafka's OIDC does.
const KNOWN_CLASSES: [&str; 2] = ["org.apache.kafka.", "io.strimzi.kafka.oauth.client."];

/// Strimzi's options that change the grant in a way that librdkafka cannot.
const OTHER_GRANTS: [&str; 4] =
    ["oauth.audience", "oauth.refresh.token", "oauth.password.grant.", "oauth.client.assertion"];

const USE_A_COMMAND: &str = "wirelens cannot get an OAuth token this way; pass --token-command with a command that prints one";

/// `None` if librdkafka gets the token itself, from the properties that `given` has afterwards.
pub fn translate(given: &mut Pairs, jaas: &Jaas) -> Result<Option<Origin>, LoginError> {
    let says = |key, word: &str| given.get(key).is_some_and(|it| it.eq_ignore_ascii_case(word));
    if says(UNSECURED, "true") {
        return Ok(None);
    }
    if !says(METHOD, "oidc") {
        refuse_the_unknown(given, jaas)?;
        if let Some(token) = jaas.get("oauth.access.token") {
            return Ok(Some(Origin::Fixed(token.to_owned())));
        }
        let issuer = given.get(ISSUER).and_then(|url| Url::parse(url).ok());
        let file =
            issuer.filter(|url| url.scheme() == "file").and_then(|it| it.to_file_path().ok());
        if let Some(path) = file.or(jaas.get("oauth.access.token.location").map(Into::into)) {
            return Ok(Some(Origin::File(path)));
        }
        if let Some(name) = jaas.get("unsecuredLoginStringClaim_sub") {
            given.insert(UNSECURED.to_owned(), "true".to_owned());
            given.insert("sasl.oauthbearer.config".to_owned(), format!("principal={name}"));
            return Ok(None);
        }
        if !given.contains_key(ISSUER) {
            let by = "sasl.mechanism=OAUTHBEARER".to_owned();
            let needs = "sasl.oauthbearer.token.endpoint.url, or --token-command";
            return Err(LoginError::Incomplete { by, needs });
        }
    }
    given.insert(METHOD.to_owned(), "oidc".to_owned());
    if let Some((_, extensions)) = extensions(given, jaas) {
        given.insert(EXTENSIONS.to_owned(), extensions);
    }
    if given.values().any(|class| class.ends_with(".JwtBearerJwtRetriever")) {
        let grant = "urn:ietf:params:oauth:grant-type:jwt-bearer";
        given.insert("sasl.oauthbearer.grant.type".to_owned(), grant.to_owned());
    }
    // The issuer has a truststore of its own, among the options.
    let option = |key: &str| jaas.get(key).or(jaas.get(&format!("oauth.{key}"))).map(Into::into);
    if let Some(pem) = tls::trust(&option)?.filter(|_| !given.contains_key("https.ca.location")) {
        given.entry("https.ca.pem".to_owned()).or_insert(pem);
    }
    Ok(None)
}

/// The setting that gives any, and librdkafka's list of them.
pub fn extensions(given: &Pairs, jaas: &Jaas) -> Option<(&'static str, String)> {
    if let Some(list) = given.get(EXTENSIONS) {
        return (!list.is_empty()).then(|| (EXTENSIONS, list.clone()));
    }
    let pairs = jaas.options.iter().filter_map(|(option, value)| {
        let name =
            option.strip_prefix("extension_").or(option.strip_prefix("oauth.sasl.extension."));
        Some(format!("{}={}", name?, value.replace('\\', "\\\\").replace(',', "\\,")))
    });
    let list = pairs.collect::<Vec<_>>().join(",");
    (!list.is_empty()).then_some(("extension_* in sasl.jaas.config", list))
}

fn refuse_the_unknown(given: &Pairs, jaas: &Jaas) -> Result<(), LoginError> {
    let is_known = |class: &str| {
        class.is_empty() || KNOWN_CLASSES.iter().any(|package| class.starts_with(package))
    };
    let class = given.iter().find(|(key, class)| {
        key.starts_with("sasl.") && key.ends_with(".class") && !is_known(class)
    });
    let is_other = |option: &&String| OTHER_GRANTS.iter().any(|start| option.starts_with(start));
    let option = jaas.options.keys().find(is_other).map(|it| format!("{it} in sasl.jaas.config"));
    match class.map(|(key, class)| format!("{key}={class}")).or(option) {
        Some(setting) => Err(LoginError::unsupported(setting, USE_A_COMMAND)),
        None => Ok(()),
    }
}
