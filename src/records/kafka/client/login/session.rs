//! What the clients of one cluster need of their login while they run.

use std::error::Error;

use rdkafka::client::OAuthToken;

use super::certificates;
use super::pairs::Pairs;
use super::sasl::Sasl;
use super::tokens::Tokens;
use crate::login::LoginError;
use crate::login::jaas::Jaas;
use crate::system::{Endpoint, secret};

const SECRET_WORDS: [&str; 8] = [
    "password",
    "passphrase",
    "secret",
    "jaas",
    "key.pem",
    "keystore.key",
    "oauthbearer.config",
    "access.token",
];

/// Beginnings of the keys that have done their work once the login is translated.
const TRANSLATED: [&str; 9] = [
    "config.providers",
    "sasl.client.",
    "sasl.jaas.",
    "sasl.login.",
    "sasl.oauthbearer.header.",
    "sasl.oauthbearer.jwt.",
    "ssl.keystore.",
    "ssl.truststore.",
    "token.command",
];

pub struct Login {
    sasl: Option<Sasl>,
    /// The longest first, as one may hold another.
    secrets: Vec<String>,
    withheld: Option<String>,
}

impl Login {
    /// Leaves in `given` only librdkafka's spelling of the login. A first token is fetched here,
    /// so that a failure shows before any connection is tried.
    pub fn new(given: &mut Pairs, endpoint: &Endpoint) -> Result<Self, LoginError> {
        refuse_placeholders(given)?;
        let jaas = Jaas::parse(given.get("sasl.jaas.config").map(String::as_str))?;
        let sasl = Sasl::translate(given, &jaas, endpoint.address())?;
        let mut secrets: Vec<_> = secrets(given).chain(secrets(&jaas.options)).collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        certificates::translate(given)?;
        certificates::probe_where_vendored(given);
        given.retain(|key, _| !TRANSLATED.iter().any(|start| key.starts_with(start)));
        Ok(Self { sasl, secrets, withheld: endpoint.withheld() })
    }

    /// Whether a client logs in only once it has been polled, and has asked for [`Self::token`].
    pub fn needs_callback(&self) -> bool {
        self.tokens().is_some()
    }

    /// For librdkafka, which asks again before a token runs out.
    pub fn token(&self) -> Result<OAuthToken, Box<dyn Error>> {
        Ok(self.tokens().ok_or("this login cannot renew its token")?.next()?)
    }

    /// librdkafka's or a server's own words, which may quote a secret.
    pub fn redact(&self, text: &str) -> String {
        let token = self.tokens().map(Tokens::last);
        let secrets = token.iter().chain(&self.secrets);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }

    fn tokens(&self) -> Option<&Tokens> {
        self.sasl.as_ref()?.tokens.as_ref()
    }

    /// What to check when no broker lets the client in. `is_refused` if the login itself failed.
    pub fn advice(&self, is_refused: bool) -> String {
        let advice = match &self.sasl {
            Some(sasl) if is_refused => format!("Check {}.", sasl.settings),
            Some(sasl) => format!("Check the address, security.protocol, {}.", sasl.settings),
            None => "Check the address, security.protocol, and for TLS the ssl.* settings.".into(),
        };
        self.withheld.iter().fold(advice, |advice, why| format!("{advice}\nHeld back: {why}."))
    }
}

fn secrets(pairs: &Pairs) -> impl Iterator<Item = String> {
    let found = pairs.iter().filter_map(|(key, value)| {
        let key = key.to_ascii_lowercase();
        let is_secret = SECRET_WORDS.iter().any(|word| key.contains(word));
        if is_secret { Some(value.as_str()) } else { secret::user_info(value) }
    });
    found.filter(|secret| !secret.is_empty()).map(str::to_owned)
}

/// Java fills in `${file:…}` and its like, which would otherwise be sent as they stand.
fn refuse_placeholders(given: &Pairs) -> Result<(), LoginError> {
    let placeholder = given.iter().find(|(_, value)| value.contains("${"));
    match placeholder.filter(|_| given.contains_key("config.providers")) {
        Some((key, _)) => Err(LoginError::unsupported(
            key,
            "config.providers are not supported; put the value itself in the file, or pass it \
             with -X",
        )),
        None => Ok(()),
    }
}
