//! Credentials: basic, a bearer token, or OAuth's client-credentials grant.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use reqwest::Method;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde::Deserialize;
use url::{Url, form_urlencoded};

use super::message::Request;
use super::options::Options;
use super::transport::{Failure, Outlook, Transport};
use crate::registry::error::{RegistryError, Result};

/// Assumed of a token that does not say how long it lasts.
const DEFAULT_TOKEN_LIFE: u32 = 300;

pub type Headers = Vec<(String, String)>;

/// The headers that prove who sends a request.
pub trait Credentials: Send + Sync {
    fn headers(
        &self,
        transport: &Transport,
        url: &Url,
        request: &Request,
    ) -> std::result::Result<Headers, Failure>;

    /// What to do when the server turns these credentials away.
    fn advice(&self) -> &'static str;
}

/// Those in `url` win, and are taken out of it.
pub fn configured(url: &mut Url, options: &Options) -> Result<Box<dyn Credentials>> {
    if let Some(user_info) = take_user_info(url) {
        return Ok(Box::new(Fixed(vec![basic(&user_info)])));
    }
    if let Some(issuer) = options.get("bearer.auth.issuer.endpoint.url") {
        return Ok(Box::new(OAuth::new(&issuer, options)?));
    }
    if let Some(token) = options.get("bearer.auth.token") {
        return Ok(Box::new(Fixed(bearer(token.trim(), options))));
    }
    let source = options.get("basic.auth.credentials.source").unwrap_or_default();
    let user_info = if source.eq_ignore_ascii_case("SASL_INHERIT") {
        let (user, password) =
            (require(options, "sasl.username")?, require(options, "sasl.password")?);
        Some(format!("{user}:{password}"))
    } else {
        options.get("basic.auth.user.info")
    };
    if user_info.as_ref().is_some_and(|user_info| !user_info.contains(':')) {
        return Err(RegistryError::Setup("basic.auth.user.info takes USER:PASSWORD".to_owned()));
    }
    Ok(Box::new(Fixed(user_info.as_deref().map(basic).into_iter().collect())))
}

pub fn header_map<'h>(headers: impl Iterator<Item = (&'h str, &'h str)>) -> Result<HeaderMap> {
    let parse = |(name, value): (&str, &str)| {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        let why =
            || format!("the value for the {name} header has a line break or control character");
        header.ok_or_else(|| RegistryError::Setup(why()))
    };
    headers.map(parse).collect()
}

fn take_user_info(url: &mut Url) -> Option<String> {
    let escaped = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_password(None).and_then(|()| url.set_username("")).ok()?;
    (escaped != ":").then(|| percent_decode_str(&escaped).decode_utf8_lossy().into_owned())
}

fn require(options: &Options, key: &str) -> Result<String> {
    let missing = || RegistryError::Setup(format!("the registry's credentials also need {key}"));
    options.get(key).ok_or_else(missing)
}

fn basic(user_info: &str) -> (String, String) {
    ("authorization".to_owned(), format!("Basic {}", STANDARD.encode(user_info)))
}

/// With the headers by which Confluent Cloud routes a token.
fn bearer(token: &str, options: &Options) -> Headers {
    let headers = [
        ("authorization", Some(format!("Bearer {token}"))),
        ("target-sr-cluster", options.get("bearer.auth.logical.cluster")),
        ("confluent-identity-pool-id", options.get("bearer.auth.identity.pool.id")),
    ];
    headers.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

struct Fixed(Headers);

impl Credentials for Fixed {
    fn headers(
        &self,
        _: &Transport,
        _: &Url,
        _: &Request,
    ) -> std::result::Result<Headers, Failure> {
        Ok(self.0.clone())
    }

    fn advice(&self) -> &'static str {
        if self.0.is_empty() {
            "no credentials were sent: set basic.auth.user.info or bearer.auth.token with -X or -F"
        } else {
            "check the credentials, and what they are allowed to do"
        }
    }
}

struct OAuth {
    issuer: Url,
    client: (String, String),
    options: Options,
    /// The current token, and when to replace it.
    token: Mutex<Option<(String, Instant)>>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    /// Seconds, which some issuers write as a string.
    #[serde(default)]
    expires_in: serde_json::Value,
}

impl OAuth {
    fn new(issuer: &str, options: &Options) -> Result<Self> {
        let mut issuer = Url::parse(issuer).map_err(|error| {
            RegistryError::Setup(format!("bearer.auth.issuer.endpoint.url is not a URL: {error}"))
        })?;
        take_user_info(&mut issuer);
        let id = require(options, "bearer.auth.client.id")?;
        let secret = require(options, "bearer.auth.client.secret")?;
        let client = basic(&format!("{id}:{secret}"));
        Ok(Self { issuer, client, options: options.clone(), token: Mutex::default() })
    }

    fn fetch(&self, transport: &Transport) -> std::result::Result<(String, Instant), Failure> {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "client_credentials");
        form.extend_pairs(self.options.get("bearer.auth.scope").map(|scope| ("scope", scope)));
        let headers = [
            (self.client.0.as_str(), self.client.1.as_str()),
            ("accept", "application/json"),
            ("content-type", "application/x-www-form-urlencoded"),
        ];
        let (headers, body) = (header_map(headers.into_iter())?, form.finish());
        let reply = transport.exchange(&Method::POST, &self.issuer, headers, body.as_bytes())?;
        if reply.status >= 500 || reply.status == 429 {
            return Err(Failure { error: reply.refusal(), outlook: Outlook::Passing });
        }
        // The parser's own message could quote the token.
        let reply = reply.success()?;
        let grant: Grant = serde_json::from_slice(&reply.body)
            .map_err(|_| RegistryError::failed(&reply.request, "the reply has no access_token"))?;
        let seconds = grant.expires_in.to_string().trim_matches('"').parse();
        let life = Duration::from_secs(seconds.unwrap_or(DEFAULT_TOKEN_LIFE).into());
        Ok((grant.access_token, Instant::now() + life.mul_f64(0.8)))
    }
}

impl Credentials for OAuth {
    fn headers(
        &self,
        via: &Transport,
        _: &Url,
        _: &Request,
    ) -> std::result::Result<Headers, Failure> {
        let mut current = self.token.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = current.take().filter(|(_, stale)| Instant::now() < *stale);
        let (token, _) = current.insert(fresh.map_or_else(|| self.fetch(via), Ok)?);
        Ok(bearer(token, &self.options))
    }

    fn advice(&self) -> &'static str {
        "the OAuth token was turned away: check bearer.auth.scope, bearer.auth.logical.cluster \
         and bearer.auth.identity.pool.id"
    }
}
