//! What any kind of credentials does for a request.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::message::Request;
use super::transport::{Failure, Transport};
use crate::login::LoginError;
use crate::registry::error::{RegistryError, Result};

pub fn cannot_log_in(error: LoginError) -> RegistryError {
    RegistryError::Setup(error.to_string())
}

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

pub fn header_map<'h>(headers: impl Iterator<Item = (&'h str, &'h str)>) -> Result<HeaderMap> {
    let parse = |(name, value): (&str, &str)| {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        let why =
            || format!("the value for the {name} header has a line break or control character");
        header.ok_or_else(|| RegistryError::Setup(why()))
    };
    headers.map(parse).collect()
}

pub fn take_user_info(url: &mut Url) -> Option<String> {
    let escaped = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_password(None).and_then(|()| url.set_username("")).ok()?;
    (escaped != ":").then(|| percent_decode_str(&escaped).decode_utf8_lossy().into_owned())
}

pub fn basic(user_info: &str) -> (String, String) {
    ("authorization".to_owned(), format!("Basic {}", STANDARD.encode(user_info)))
}
