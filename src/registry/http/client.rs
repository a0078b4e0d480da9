//! A registry's base URL with its credentials, through which every request goes.

use reqwest::Method;
use url::Url;

use super::auth::{self, Credentials};
use super::message::{Reply, Request};
use super::options::Options;
use super::retry::Retries;
use super::transport::{Failure, Transport};
use crate::registry::error::{RegistryError, Result};
use crate::system::Properties;

const MOST_REDIRECTS: usize = 5;

pub struct Http {
    /// Without credentials, a query or a slash at the end.
    base: String,
    credentials: Box<dyn Credentials>,
    transport: Transport,
    retries: Retries,
}

impl Http {
    /// With the credentials in `base`, or else those in `properties`.
    pub fn new(mut base: Url, properties: &Properties) -> Result<Self> {
        let credentials = auth::configured(&mut base, &Options(properties.clone()))?;
        Self::with_credentials(base, properties, credentials)
    }

    pub fn with_credentials(
        mut base: Url,
        properties: &Properties,
        credentials: Box<dyn Credentials>,
    ) -> Result<Self> {
        base.set_query(None);
        base.set_fragment(None);
        let options = Options(properties.clone());
        Ok(Self {
            retries: Retries::new(&options)?,
            transport: Transport::new(&base, options)?,
            base: base.as_str().trim_end_matches('/').to_owned(),
            credentials,
        })
    }

    pub fn base(&self) -> &str {
        &self.base
    }

    /// The last reply, whatever its status. Writes are retried too, so each must be repeatable.
    pub fn send(&self, request: &Request) -> Result<Reply> {
        let route = request.path.split('?').next().unwrap_or_default();
        // URLs resolve such segments, even escaped, so the request would reach something else.
        if route.split('/').any(|segment| matches!(segment, "." | "..")) {
            return Err(RegistryError::failed(&self.base, "no URL can hold a name such as `..`"));
        }
        let url = Url::parse(&format!("{}{}", self.base, request.path))
            .map_err(|error| RegistryError::failed(&self.base, error))?;
        self.retries.run(|| self.follow(request, url.clone()))
    }

    /// Follows redirects. Once one leaves the registry's own origin, no credentials go along.
    fn follow(&self, request: &Request, mut url: Url) -> std::result::Result<Reply, Failure> {
        let mut at_home = true;
        for _ in 0..=MOST_REDIRECTS {
            at_home &= self.transport.is_home(&url);
            let proof = if at_home {
                self.credentials.headers(&self.transport, &url, request)?
            } else {
                Vec::new()
            };
            let own = request.headers.iter().map(|(name, value)| (*name, value.as_str()));
            let proof = proof.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            let headers = auth::header_map(own.chain(proof))?;
            let mut reply =
                self.transport.exchange(&request.method, &url, headers, &request.body)?;
            match next_hop(request, &url, &reply) {
                Some(next) => url = next,
                None => {
                    reply.advice = self.advice(&reply, at_home);
                    return Ok(reply);
                }
            }
        }
        Err(RegistryError::failed(format_args!("{} {url}", request.method), "too many redirects")
            .into())
    }

    fn advice(&self, reply: &Reply, at_home: bool) -> Option<String> {
        Some(match (reply.status, reply.retry_after) {
            (401 | 403, _) if at_home => self.credentials.advice().to_owned(),
            (401 | 403, _) => format!(
                "{} redirected here, and credentials never follow to another host: give this \
                 host's address instead",
                self.base
            ),
            (_, Some(wait)) => format!("the server asks to wait {} s", wait.as_secs()),
            _ => return None,
        })
    }
}

/// Only 307 and 308 promise that a write may be sent on as it is.
fn next_hop(request: &Request, from: &Url, reply: &Reply) -> Option<Url> {
    let follows = matches!(reply.status, 307 | 308)
        || (matches!(reply.status, 301..=303) && request.method == Method::GET);
    let mut next = from.join(reply.location.as_ref().filter(|_| follows)?).ok()?;
    next.set_password(None).and_then(|()| next.set_username("")).ok()?;
    let is_downgrade = from.scheme() == "https" && next.scheme() != "https";
    (!is_downgrade).then_some(next)
}
