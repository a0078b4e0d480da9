//! TLS and a token, from Pulsar's own client.conf or from the properties that Kafka has for them.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls_platform_verifier::Verifier;

use crate::login::{LoginError, Token, tls};
use crate::system::{Endpoint, paths};

const PLUGIN: &str = "authPlugin";
const PARAMETERS: &str = "authParams";
const COMMAND: &str = "token.command";

pub struct Login {
    method: Method,
    tls: Option<Arc<ClientConfig>>,
}

enum Method {
    Anonymous,
    Certificate,
    Token(String),
    TokenFile(String),
    /// With its last token, and when to ask for the next.
    TokenCommand(String, Mutex<(String, SystemTime)>),
}

impl Login {
    pub fn new(endpoint: &Endpoint, uses_tls: bool) -> Result<Self, LoginError> {
        let get = |key: &str| endpoint.get(&key.to_ascii_lowercase()).filter(|it| !it.is_empty());
        let plugin = get(PLUGIN).and_then(|class| class.rsplit('.').next());
        let parameters = get(PARAMETERS);
        let method = match (get(COMMAND), plugin, parameters) {
            (Some(command), ..) => {
                Method::TokenCommand(command.to_owned(), (String::new(), SystemTime::now()).into())
            }
            (_, Some("AuthenticationTls"), _) => Method::Certificate,
            (_, None | Some("AuthenticationToken"), Some(parameters)) => token(parameters),
            (_, None | Some("AuthenticationDisabled"), _) => Method::Anonymous,
            (_, Some(_), _) => {
                let advice = "only tokens and certificates are built in; pass --token-command";
                return Err(LoginError::unsupported(PLUGIN, advice));
            }
        };
        let parameter = |name| parameter(parameters?, name);
        let setting = |key: &str| {
            let own = || match key {
                "ssl.ca.location" => get("tlsTrustCertsFilePath"),
                "ssl.certificate.location" => parameter("tlsCertFile"),
                "ssl.key.location" => parameter("tlsKeyFile"),
                _ => None,
            };
            get(key).or_else(|| own().inspect(|path| keep(path))).map(str::to_owned)
        };
        let login = Self { method, tls: uses_tls.then(|| tls_config(&setting)).transpose()? };
        login.credentials().map(|_| login)
    }

    pub const fn tls(&self) -> Option<&Arc<ClientConfig>> {
        self.tls.as_ref()
    }

    /// The method's name in the protocol, and what goes with it.
    pub fn credentials(&self) -> Result<Option<(&'static str, String)>, LoginError> {
        let token = match &self.method {
            Method::Anonymous => return Ok(None),
            Method::Certificate => return Ok(Some(("tls", String::new()))),
            Method::Token(token) => token.clone(),
            Method::TokenFile(path) => {
                let unreadable =
                    |error| LoginError::Unreadable { key: PARAMETERS, path: path.clone(), error };
                Token::from_text(PARAMETERS, &std::fs::read(path).map_err(unreadable)?)?.value
            }
            Method::TokenCommand(command, last) => {
                let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
                if last.1 <= SystemTime::now() {
                    let token = Token::from_command(COMMAND, command)?;
                    *last = (token.value.clone(), token.renewal());
                }
                last.0.clone()
            }
        };
        Ok(Some(("token", token)))
    }
}

/// `token:TOKEN`, `file:PATH`, `{"token": TOKEN}` or the token alone, as Java's client takes them.
fn token(parameters: &str) -> Method {
    match parameters.strip_prefix("file:") {
        Some(path) => {
            let path = path.strip_prefix("//").unwrap_or(path);
            keep(path);
            Method::TokenFile(path.to_owned())
        }
        None => Method::Token(parameter(parameters, "token").unwrap_or(parameters).to_owned()),
    }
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

fn tls_config(setting: tls::Lookup<'_>) -> Result<Arc<ClientConfig>, LoginError> {
    let certificates =
        |pem: &str| CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().collect::<Vec<_>>();
    let bad_ca = |_| LoginError::Lacks { key: "tlsTrustCertsFilePath", what: "certificate" };
    let bad_key = || LoginError::Lacks { key: PARAMETERS, what: "usable key" };
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but needs no CMake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let own_cas = certificates(&tls::trust(setting)?.unwrap_or_default());
    let verifier = Verifier::new_with_extra_roots(own_cas, provider.clone()).map_err(bad_ca)?;
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    // rustls calls any verifier but its own dangerous. This is the system's, as for registries.
    let builder = builder.map_err(bad_ca)?.dangerous();
    let builder = builder.with_custom_certificate_verifier(Arc::new(verifier));
    Ok(Arc::new(match tls::identity(setting)? {
        None => builder.with_no_client_auth(),
        Some(own) => {
            let key = PrivateKeyDer::from_pem_slice(own.key.as_bytes()).map_err(|_| bad_key())?;
            builder.with_client_auth_cert(certificates(&own.chain), key).map_err(|_| bad_key())?
        }
    }))
}
