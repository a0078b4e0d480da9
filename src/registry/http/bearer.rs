//! Bearer tokens: a fixed one, a file's, a command's, or one from OAuth's client-credentials grant.

use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use reqwest::Method;
use url::{Url, form_urlencoded};

use super::credentials::{Credentials, Headers, basic, cannot_log_in, header_map, take_user_info};
use super::message::Request;
use super::options::Options;
use super::transport::{Failure, Outlook, Transport};
use crate::login::jaas::Jaas;
use crate::login::{LoginError, Token, pulsar};
use crate::registry::error::RegistryError;

pub const ISSUER: &str = "bearer.auth.issuer.endpoint.url";
pub const COMMAND: &str = "bearer.auth.token.command";
pub const TOKEN: &str = "bearer.auth.token";

pub struct Bearer {
    origin: Origin,
    /// The headers by which Confluent Cloud routes a token.
    routing: Headers,
    /// The current token, and when to replace it.
    current: Mutex<Option<(String, SystemTime)>>,
}

enum Origin {
    Fixed(String),
    /// As Pulsar's `authParams` names it.
    File(String),
    Command(String),
    Issuer(Issuer),
}

struct Issuer {
    url: Url,
    client: (String, String),
    scope: Option<String>,
}

impl Bearer {
    pub fn fixed(token: &str, options: &Options) -> Self {
        Self::new(Origin::Fixed(token.trim().to_owned()), options, &Jaas::default())
    }

    pub fn of_file(path: String, options: &Options) -> Self {
        Self::new(Origin::File(path), options, &Jaas::default())
    }

    pub fn of_command(command: String, options: &Options) -> Self {
        Self::new(Origin::Command(command), options, &Jaas::default())
    }

    /// `inherited` is the brokers' login, if that is to fill in what the registry's leaves out.
    pub fn of_issuer(options: &Options, inherited: Option<&Jaas>) -> Result<Self, LoginError> {
        let get = |key, brokers_key| {
            let theirs = |jaas: &Jaas| options.get(brokers_key).or(jaas.property(brokers_key));
            options.get(key).or_else(|| inherited.and_then(theirs))
        };
        let require = |needs, brokers_key| {
            let by = "the registry's OAuth login".to_owned();
            get(needs, brokers_key).ok_or(LoginError::Incomplete { by, needs })
        };
        let mut url = Url::parse(&require(ISSUER, "sasl.oauthbearer.token.endpoint.url")?)
            .map_err(|_| {
                LoginError::unsupported(ISSUER, "expected a URL, such as https://HOST/token")
            })?;
        take_user_info(&mut url);
        let id = require("bearer.auth.client.id", "sasl.oauthbearer.client.id")?;
        let secret = require("bearer.auth.client.secret", "sasl.oauthbearer.client.secret")?;
        let scope = get("bearer.auth.scope", "sasl.oauthbearer.scope");
        let issuer = Issuer { url, client: basic(&format!("{id}:{secret}")), scope };
        Ok(Self::new(Origin::Issuer(issuer), options, inherited.unwrap_or(&Jaas::default())))
    }

    fn new(origin: Origin, options: &Options, inherited: &Jaas) -> Self {
        let pool = inherited.get("extension_identityPoolId").map(str::to_owned);
        let routing = [
            ("target-sr-cluster", options.get("bearer.auth.logical.cluster")),
            ("confluent-identity-pool-id", options.get("bearer.auth.identity.pool.id").or(pool)),
        ];
        let routing = routing.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        Self { origin, routing: routing.collect(), current: Mutex::default() }
    }

    fn token(&self, transport: &Transport) -> Result<String, Failure> {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((token, _)) = current.as_ref().filter(|(_, due)| SystemTime::now() < *due) {
            return Ok(token.clone());
        }
        let token = match &self.origin {
            Origin::Fixed(token) => return Ok(token.clone()),
            Origin::File(path) => pulsar::token_in(path).map_err(cannot_log_in)?,
            Origin::Command(line) => Token::from_command(COMMAND, line).map_err(cannot_log_in)?,
            Origin::Issuer(issuer) => issuer.grant(transport)?,
        };
        *current = Some((token.value.clone(), token.renewal()));
        Ok(token.value)
    }
}

impl Credentials for Bearer {
    fn headers(&self, transport: &Transport, _: &Url, _: &Request) -> Result<Headers, Failure> {
        let proof = ("authorization".to_owned(), format!("Bearer {}", self.token(transport)?));
        Ok(self.routing.iter().cloned().chain([proof]).collect())
    }

    fn advice(&self) -> &'static str {
        match self.origin {
            Origin::Fixed(_) | Origin::File(_) | Origin::Command(_) => {
                "check the token, and what it is allowed to do"
            }
            Origin::Issuer(_) => {
                "the OAuth token was rejected: check bearer.auth.scope, \
                 bearer.auth.logical.cluster and bearer.auth.identity.pool.id"
            }
        }
    }
}

impl Issuer {
    fn grant(&self, transport: &Transport) -> Result<Token, Failure> {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "client_credentials");
        form.extend_pairs(self.scope.as_ref().map(|scope| ("scope", scope)));
        let headers = [
            (self.client.0.as_str(), self.client.1.as_str()),
            ("accept", "application/json"),
            ("content-type", "application/x-www-form-urlencoded"),
        ];
        let (headers, body) = (header_map(headers.into_iter())?, form.finish());
        let reply = transport.exchange(&Method::POST, &self.url, headers, body.as_bytes())?;
        if reply.status >= 500 || reply.status == 429 {
            return Err(Failure { error: reply.refusal(), outlook: Outlook::Passing });
        }
        let reply = reply.success()?;
        let no_token = || RegistryError::failed(&reply.request, "the reply has no access_token");
        Ok(Token::from_grant(&reply.body).ok_or_else(no_token)?)
    }
}
