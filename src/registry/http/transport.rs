//! One exchange with a server: no retry, no redirect.

use std::io::Read as _;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use reqwest::Method;
use reqwest::blocking::{Client, Response};
use reqwest::header::{HeaderMap, LOCATION, RETRY_AFTER};
use url::{Origin, Url};

use super::message::Reply;
use super::options::Options;
use super::tls;
use crate::registry::error::{RegistryError, Result, with_causes};
use crate::wire::Limit;

pub struct Transport {
    home: Vec<Origin>,
    options: Options,
    connect_timeout: Duration,
    read_timeout: Duration,
    /// By [`Peer`]. Each is built when first needed, as loading the system's CAs is slow.
    clients: [OnceLock<Result<Client>>; 3],
}

#[derive(Clone, Copy)]
enum Peer {
    Plain,
    /// The registry itself, which alone sees the client certificate.
    SecureHome,
    SecureOther,
}

/// An exchange that brought no reply.
pub struct Failure {
    pub error: RegistryError,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Lasting,
    Passing,
    TimedOut,
}

impl From<RegistryError> for Failure {
    fn from(error: RegistryError) -> Self {
        Self { error, outlook: Outlook::Lasting }
    }
}

impl Transport {
    pub fn new(home: Vec<Origin>, options: Options) -> Result<Self> {
        Ok(Self {
            home,
            connect_timeout: options.milliseconds("http.connect.timeout.ms", 5_000)?,
            read_timeout: options.milliseconds("http.read.timeout.ms", 30_000)?,
            options,
            clients: Default::default(),
        })
    }

    pub fn is_home(&self, url: &Url) -> bool {
        self.home.contains(&url.origin())
    }

    pub fn exchange(
        &self,
        method: &Method,
        url: &Url,
        headers: HeaderMap,
        body: &[u8],
    ) -> std::result::Result<Reply, Failure> {
        let request = format!("{method} {url}");
        // Set on the request, the timeout covers the whole body, however slowly it drips.
        let mut builder = self.client(url)?.request(method.clone(), url.clone());
        builder = builder.headers(headers).timeout(self.read_timeout);
        if !body.is_empty() {
            builder = builder.body(body.to_vec());
        }
        let response = builder.send().map_err(|error| {
            let timed_out = error.is_timeout();
            failure(&request, timed_out, &error.without_url())
        })?;
        read(request, response)
    }

    fn client(&self, url: &Url) -> Result<&Client> {
        let peer = match url.scheme() {
            "https" if self.is_home(url) => Peer::SecureHome,
            "https" => Peer::SecureOther,
            _ => Peer::Plain,
        };
        self.clients[peer as usize].get_or_init(|| self.build(peer)).as_ref().map_err(Clone::clone)
    }

    fn build(&self, peer: Peer) -> Result<Client> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but needs no CMake")]
        let provider = rustls::crypto::ring::default_provider();
        // This fails only if a provider is installed already.
        let _ = provider.install_default();
        let builder = Client::builder()
            .user_agent(concat!("wirelens/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(self.connect_timeout);
        let trusting = |builder| tls::trust(builder, &self.options);
        let builder = match peer {
            // Trusting nobody spares the system's CAs, which a small container may not have.
            Peer::Plain => Ok(builder.tls_certs_only([])),
            Peer::SecureHome => trusting(builder).and_then(|it| tls::identify(it, &self.options)),
            Peer::SecureOther => trusting(builder),
        };
        let builder = builder.map_err(|error| RegistryError::Setup(error.to_string()))?;
        builder.build().map_err(|error| {
            let why = with_causes(&error);
            RegistryError::Setup(format!(
                "cannot set up TLS: {why}; ssl.ca.location names a CA file"
            ))
        })
    }
}

fn read(request: String, response: Response) -> std::result::Result<Reply, Failure> {
    let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    let (location, retry_after) = (header(LOCATION), header(RETRY_AFTER));
    let status = response.status().as_u16();
    let within_limit = |size: u64| {
        Limit::ReplySize.check(size).map_err(|over| RegistryError::failed(&request, over))
    };
    within_limit(response.content_length().unwrap_or_default())?;
    let mut body = Vec::new();
    response.take(Limit::ReplySize.max().saturating_add(1)).read_to_end(&mut body).map_err(
        |error| {
            let inner = error.get_ref().and_then(|inner| inner.downcast_ref::<reqwest::Error>());
            failure(&request, inner.is_some_and(reqwest::Error::is_timeout), &error)
        },
    )?;
    within_limit(body.len() as u64)?;
    let retry_after = retry_after.as_deref().and_then(parse_retry_after);
    Ok(Reply { request, status, body, retry_after, location, advice: None, secrets: Vec::new() })
}

/// Seconds, or a date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    value.trim().parse().ok().map(Duration::from_secs).or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
        let date = SystemTime::try_from(date).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

fn failure(request: &str, timed_out: bool, error: &(dyn std::error::Error + 'static)) -> Failure {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    let (outlook, advice) = if timed_out {
        (Outlook::TimedOut, "http.connect.timeout.ms and http.read.timeout.ms allow more time")
    } else if cause.contains("invalid peer certificate") {
        (Outlook::Lasting, "for a private CA, set ssl.ca.location")
    } else if cause.contains("received fatal alert") {
        (Outlook::Lasting, "the server may want ssl.certificate.location and ssl.key.location")
    } else {
        (Outlook::Passing, "check the address, and that the registry is running")
    };
    Failure { error: RegistryError::failed(request, format!("{cause}; {advice}")), outlook }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(parse_retry_after("120"), Some(Duration::from_secs(120)));
        assert_eq!(parse_retry_after("Fri, 31 Dec 1999 23:59:59 GMT"), Some(Duration::ZERO));
        assert!(parse_retry_after("Fri, 01 Jan 2100 00:00:00 GMT").unwrap().as_secs() > 3600);
    }
}
