//! TLS and a token, from Pulsar's own client.conf or from the properties that Kafka has for them.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls_platform_verifier::Verifier;

use crate::login::pulsar::{self, Method, PARAMETERS};
use crate::login::{LoginError, Token, tls};
use crate::system::Endpoint;

const COMMAND: &str = "token.command";
const OTHER_PLUGIN: &str = "only tokens and certificates are built in; pass --token-command";

pub struct Login {
    proof: Proof,
    tls: Option<Arc<ClientConfig>>,
}

enum Proof {
    Configured(Method),
    /// With its last token, and when to ask for the next.
    TokenCommand(String, Mutex<(String, SystemTime)>),
}

impl Login {
    pub fn new(endpoint: &Endpoint, uses_tls: bool) -> Result<Self, LoginError> {
        let endpoint = pulsar::with_certificates(endpoint);
        let setting = |key: &str| endpoint.get(key).filter(|it| !it.is_empty()).map(str::to_owned);
        let proof = match setting(COMMAND) {
            Some(command) => {
                Proof::TokenCommand(command, (String::new(), SystemTime::now()).into())
            }
            None => Proof::Configured(Method::of(&endpoint, OTHER_PLUGIN)?),
        };
        let login = Self { proof, tls: uses_tls.then(|| tls_config(&setting)).transpose()? };
        login.credentials().map(|_| login)
    }

    pub const fn tls(&self) -> Option<&Arc<ClientConfig>> {
        self.tls.as_ref()
    }

    /// The method's name in the protocol, and what goes with it.
    pub fn credentials(&self) -> Result<Option<(&'static str, String)>, LoginError> {
        let token = match &self.proof {
            Proof::Configured(Method::Anonymous) => return Ok(None),
            Proof::Configured(Method::Certificate) => return Ok(Some(("tls", String::new()))),
            Proof::Configured(Method::Token(token)) => token.clone(),
            Proof::Configured(Method::TokenFile(path)) => pulsar::token_in(path)?.value,
            Proof::TokenCommand(command, last) => {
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
