//! Requests and replies.

use std::fmt::Display;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::registry::error::{RegistryError, Result};

/// How much of a server's own words an error repeats.
const EXPLANATION_LENGTH: usize = 400;

/// `text` as one segment of a path, or as a value in a query.
pub fn segment(text: &str) -> impl Display {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED)
}

pub struct Request {
    pub method: Method,
    /// Below the registry's base, with the query, and already escaped.
    pub path: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn get(path: impl Into<String>) -> Self {
        Self { method: Method::GET, path: path.into(), headers: Vec::new(), body: Vec::new() }
    }

    pub fn delete(path: impl Into<String>) -> Self {
        Self { method: Method::DELETE, ..Self::get(path) }
    }

    pub fn post(path: impl Into<String>, body: &Value) -> Self {
        let headers = vec![("content-type", "application/json".to_owned())];
        Self { method: Method::POST, path: path.into(), headers, body: body.to_string().into() }
    }

    pub fn put(path: impl Into<String>, body: &Value) -> Self {
        Self { method: Method::PUT, ..Self::post(path, body) }
    }

    #[must_use]
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.retain(|(other, _)| *other != name);
        self.headers.push((name, value.into()));
        self
    }
}

pub struct Reply {
    /// The method and URL, for messages.
    pub request: String,
    pub status: u16,
    pub body: Vec<u8>,
    pub(super) retry_after: Option<Duration>,
    pub(super) location: Option<String>,
    /// What to do about this status, where the client knows.
    pub(super) advice: Option<String>,
    /// What the request held in proof, which a gateway's refusal may repeat.
    pub(super) secrets: Vec<String>,
}

impl Reply {
    pub const fn is_success(&self) -> bool {
        matches!(self.status, 200..300)
    }

    pub fn success(self) -> Result<Self> {
        if self.is_success() { Ok(self) } else { Err(self.refusal()) }
    }

    pub fn json<T: DeserializeOwned>(self) -> Result<T> {
        let reply = self.success()?;
        serde_json::from_slice(&reply.body).map_err(|error| {
            let why =
                format!("this is not a reply of the registry's API ({error}); check the address");
            RegistryError::failed(&reply.request, why)
        })
    }

    /// Like [`Self::json`], for APIs in which any 404 means that the thing is not there.
    pub fn json_if_found<T: DeserializeOwned>(self) -> Result<Option<T>> {
        if self.status == 404 { Ok(None) } else { self.json().map(Some) }
    }

    /// A member of an error's body, as text.
    pub fn member(&self, name: &str) -> Option<String> {
        match serde_json::from_slice::<Value>(&self.body).ok()?.get_mut(name)?.take() {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        }
    }

    /// For the reply to a new version, which most registries refuse as incompatible with a 409.
    pub fn compatible(self) -> Result<Self> {
        let is_refused = self.status == 409
            || self.member("name").is_some_and(|name| name == "RuleViolationException");
        if is_refused {
            Err(RegistryError::Incompatible(self.refusal().to_string()))
        } else {
            Ok(self)
        }
    }

    pub fn refusal(&self) -> RegistryError {
        let members =
            ["message", "Message", "title", "reason", "error_description", "error", "__type"];
        let standard = || {
            let status = reqwest::StatusCode::from_u16(self.status).ok()?;
            status.canonical_reason().map(str::to_owned)
        };
        let explanation = members.iter().find_map(|name| self.member(name)).or_else(standard);
        // After its first line, AWS's refusal of a signature repeats the session token.
        let first_line = explanation.as_deref().and_then(|text| text.lines().next());
        let hide = |line: String, secret: &String| line.replace(secret, "***");
        let first_line = self.secrets.iter().fold(first_line.unwrap_or_default().to_owned(), hide);
        let mut message: String = first_line.chars().take(EXPLANATION_LENGTH).collect();
        if let Some(advice) = &self.advice {
            message = format!("{}; {advice}", message.trim_end_matches('.'));
        }
        RegistryError::Refused { request: self.request.clone(), status: self.status, message }
    }
}
