//! A registry's base URL with its credentials, through which every request goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;
use url::{Position, Url};

use super::auth::{self, Basic};
use super::credentials::{Credentials, cannot_log_in, header_map, take_user_info};
use super::message::{Reply, Request};
use super::options::Options;
use super::retry::Retries;
use super::transport::{Failure, Outlook, Transport};
use crate::registry::error::{RegistryError, Result};
use crate::system::Endpoint;

const MOST_REDIRECTS: usize = 5;

pub struct Http {
    /// The servers of one registry, of which there is at least one.
    nodes: Vec<Node>,
    /// The node to try first: the last that answered.
    preferred: AtomicUsize,
    withheld: Option<String>,
    transport: Transport,
    retries: Retries,
}

struct Node {
    /// Without credentials, a query or a slash at the end.
    base: String,
    credentials: Arc<dyn Credentials>,
}

impl Http {
    /// `base` stands for the first of the endpoint's URLs, and gives the others their path.
    /// Credentials in a URL win over the endpoint's properties.
    pub fn new(base: Url, endpoint: &Endpoint) -> Result<Self> {
        let configured = auth::configured(&Options(endpoint.clone())).map_err(cannot_log_in)?;
        let others = endpoint.address().iter().skip(1).filter_map(|url| Url::parse(url).ok());
        let servers = std::iter::once(base.clone()).chain(others).map(|mut url| {
            url.set_path(base.path());
            let own = take_user_info(&mut url).map(|user_info| Arc::new(Basic(Some(user_info))));
            (url, own.map_or(configured.clone(), |own| own))
        });
        Self::of_servers(servers.collect(), endpoint)
    }

    pub fn with_credentials(
        base: Url,
        endpoint: &Endpoint,
        credentials: Box<dyn Credentials>,
    ) -> Result<Self> {
        Self::of_servers(vec![(base, credentials.into())], endpoint)
    }

    fn of_servers(servers: Vec<(Url, Arc<dyn Credentials>)>, endpoint: &Endpoint) -> Result<Self> {
        let options = Options(endpoint.clone());
        let home = servers.iter().map(|(url, _)| url.origin()).collect();
        let node = |(url, credentials): (Url, _)| Node {
            base: url[..Position::AfterPath].trim_end_matches('/').to_owned(),
            credentials,
        };
        Ok(Self {
            nodes: servers.into_iter().map(node).collect(),
            preferred: AtomicUsize::new(0),
            withheld: endpoint.withheld(),
            retries: Retries::new(&options)?,
            transport: Transport::new(home, options)?,
        })
    }

    pub fn base(&self) -> &str {
        &self.nodes[0].base
    }

    /// The last reply, whatever its status. Writes are retried too, so each must be repeatable.
    pub fn send(&self, request: &Request) -> Result<Reply> {
        let route = request.path.split('?').next().unwrap_or_default();
        // URLs resolve such segments, even escaped, so the request would reach something else.
        if route.split('/').any(|segment| matches!(segment, "." | "..")) {
            return Err(RegistryError::failed(self.base(), "no URL can hold a name such as `..`"));
        }
        self.retries.run(|| self.ask_any(request))
    }

    /// Goes on to the next node while one is down.
    fn ask_any(&self, request: &Request) -> std::result::Result<Reply, Failure> {
        let (mut at, mut untried) = (self.preferred.load(Relaxed), self.nodes.len() - 1);
        loop {
            let outcome = self.follow(&self.nodes[at], request);
            let is_down = match &outcome {
                Ok(reply) => matches!(reply.status, 500 | 502..=504),
                Err(failure) => failure.outlook != Outlook::Lasting,
            };
            if !is_down || untried == 0 {
                self.preferred.store(at, Relaxed);
                return outcome;
            }
            (at, untried) = ((at + 1) % self.nodes.len(), untried - 1);
        }
    }

    /// Follows redirects. Once one leaves the registry's own servers, no credentials go along.
    fn follow(&self, node: &Node, request: &Request) -> std::result::Result<Reply, Failure> {
        let mut url = Url::parse(&format!("{}{}", node.base, request.path))
            .map_err(|error| RegistryError::failed(&node.base, error))?;
        let mut at_home = true;
        for _ in 0..=MOST_REDIRECTS {
            at_home &= self.transport.is_home(&url);
            let proof = if at_home {
                node.credentials.headers(&self.transport, &url, request)?
            } else {
                Vec::new()
            };
            let own = request.headers.iter().map(|(name, value)| (*name, value.as_str()));
            let proof = proof.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            let headers = header_map(own.chain(proof.clone()))?;
            let mut reply =
                self.transport.exchange(&request.method, &url, headers, &request.body)?;
            match next_hop(request, &url, &reply) {
                Some(next) => url = next,
                None => {
                    reply.advice = self.advice(node, &reply, at_home);
                    if matches!(reply.status, 400..=403) {
                        reply.secrets = proof.flat_map(secrets_in).collect();
                    }
                    return Ok(reply);
                }
            }
        }
        Err(RegistryError::failed(format_args!("{} {url}", request.method), "too many redirects")
            .into())
    }

    fn advice(&self, node: &Node, reply: &Reply, at_home: bool) -> Option<String> {
        Some(match (reply.status, reply.retry_after) {
            (401 | 403, _) if at_home => match &self.withheld {
                Some(withheld) => format!("{}\nHeld back: {withheld}.", node.credentials.advice()),
                None => node.credentials.advice().to_owned(),
            },
            (401 | 403, _) => format!(
                "{} redirected here, and credentials never follow to another host: give this \
                 host's address instead",
                node.base
            ),
            (_, Some(wait)) => format!("the server asks to wait {} s", wait.as_secs()),
            _ => return None,
        })
    }
}

/// A token, or a login both encoded and as its password.
fn secrets_in((name, value): (&str, &str)) -> impl Iterator<Item = String> {
    let is_proof = name.eq_ignore_ascii_case("authorization");
    let token = value.split_once(' ').filter(|_| is_proof).map(|(_, token)| token.to_owned());
    let login = value.strip_prefix("Basic ").and_then(|encoded| STANDARD.decode(encoded).ok());
    let login = login.and_then(|bytes| String::from_utf8(bytes).ok());
    let password = login.and_then(|login| Some(login.split_once(':')?.1.to_owned()));
    token.into_iter().chain(password).filter(|secret| !secret.is_empty())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_does_not_repeat_the_login() {
        let reply = Reply {
            request: "GET /".to_owned(),
            status: 401,
            body: br#"{"message":"no YW5uOnNlc2FtZQ==, which is ann:sesame"}"#.into(),
            retry_after: None,
            location: None,
            advice: None,
            secrets: secrets_in(("Authorization", "Basic YW5uOnNlc2FtZQ==")).collect(),
        };
        assert!(reply.refusal().to_string().contains("no ***, which is ann:***"));
    }
}
