//! The login in Pulsar's client.conf, which serves its brokers and its admin API alike.

use std::path::Path;

use super::error::LoginError;
use super::token::Token;
use crate::system::{Endpoint, paths};

/// As an [`Endpoint`] has it. Messages spell it as Pulsar does.
pub const PARAMETERS_KEY: &str = "authparams";
pub const PARAMETERS: &str = "authParams";
const PLUGIN: &str = "authPlugin";

pub enum Method {
    Anonymous,
    Certificate,
    Token(String),
    TokenFile(String),
}

impl Method {
    /// `advice` says what takes the place of a plugin that is not built in.
    pub fn of(endpoint: &Endpoint, advice: &'static str) -> Result<Self, LoginError> {
        let plugin = get(endpoint, PLUGIN).and_then(|class| class.rsplit('.').next());
        Ok(match (plugin, get(endpoint, PARAMETERS)) {
            (Some("AuthenticationTls"), _) => Self::Certificate,
            (None | Some("AuthenticationToken"), Some(parameters)) => Self::token(parameters),
            (None | Some("AuthenticationDisabled"), _) => Self::Anonymous,
            (Some(_), _) => return Err(LoginError::unsupported(PLUGIN, advice)),
        })
    }

    /// `token:TOKEN`, `file:PATH`, `{"token": TOKEN}` or the token alone, as in Java's client.
    fn token(parameters: &str) -> Self {
        match parameters.strip_prefix("file:") {
            Some(path) => {
                let path = path.strip_prefix("//").unwrap_or(path);
                keep(path);
                Self::TokenFile(path.to_owned())
            }
            None => Self::Token(parameter(parameters, "token").unwrap_or(parameters).to_owned()),
        }
    }
}

pub fn token_in(path: &str) -> Result<Token, LoginError> {
    let unreadable =
        |error| LoginError::Unreadable { key: PARAMETERS, path: path.to_owned(), error };
    Token::from_text(PARAMETERS, &std::fs::read(path).map_err(unreadable)?)
}

/// `endpoint`, with Pulsar's certificates under the names that Kafka has for them.
pub fn with_certificates(endpoint: &Endpoint) -> Endpoint {
    let mut translated = endpoint.clone();
    for (key, setting, member) in [
        ("ssl.ca.location", "tlstrustcertsfilepath", None),
        ("ssl.certificate.location", PARAMETERS_KEY, Some("tlsCertFile")),
        ("ssl.key.location", PARAMETERS_KEY, Some("tlsKeyFile")),
    ] {
        let Some(found) = endpoint.find(&[setting]) else { continue };
        let path = member.map_or(Some(found.value), |name| parameter(found.value, name));
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            keep(path);
            translated.add_beside(found, key, path);
        }
    }
    translated
}

fn get<'e>(endpoint: &'e Endpoint, key: &str) -> Option<&'e str> {
    endpoint.get(&key.to_ascii_lowercase()).filter(|value| !value.is_empty())
}

/// One of `NAME:VALUE,…`, with or without JSON's braces and quotes.
fn parameter<'p>(parameters: &'p str, name: &str) -> Option<&'p str> {
    let bare = |text: &'p str| text.trim_matches(['{', '}', '"', ' ']);
    let mut pairs = parameters.split(',').filter_map(|pair| pair.split_once(':'));
    pairs.find(|&(key, _)| bare(key) == name).map(|(_, value)| bare(value))
}

fn keep(path: &str) {
    paths::keep(Path::new(path), "a certificate or a token");
}
