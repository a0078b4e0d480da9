//! A private CA and a client certificate.

use reqwest::blocking::ClientBuilder;
use reqwest::{Certificate, Identity};

use super::options::{OWN, Options};
use crate::login::LoginError;
use crate::login::tls::{self, CERTIFICATE_KEYS, Lookup, TRUST_KEYS};

type Result<T> = std::result::Result<T, LoginError>;

/// Trusts the configured CA beside the system's: one properties file often serves a broker with
/// a private CA and a registry with a public one.
pub fn trust(builder: ClientBuilder, options: &Options) -> Result<ClientBuilder> {
    let Some((key, pem)) = load(options, &TRUST_KEYS, tls::trust)? else {
        return Ok(builder);
    };
    let certificates = Certificate::from_pem_bundle(pem.as_bytes());
    let lacks = |_| LoginError::Lacks { key, what: "certificate" };
    Ok(builder.tls_certs_merge(certificates.map_err(lacks)?))
}

pub fn identify(builder: ClientBuilder, options: &Options) -> Result<ClientBuilder> {
    let Some((key, own)) = load(options, &CERTIFICATE_KEYS, tls::identity)? else {
        return Ok(builder);
    };
    let identity = Identity::from_pem((own.chain + &own.key).as_bytes());
    Ok(builder.identity(identity.map_err(|_| LoginError::Lacks { key, what: "usable key" })?))
}

/// Reads by whichever of `keys` wins, and only by that one.
fn load<T>(
    options: &Options,
    keys: &[&'static str],
    read: fn(Lookup<'_>) -> Result<Option<T>>,
) -> Result<Option<(&'static str, T)>> {
    let found = keys.iter().filter_map(|&key| Some((key, options.find(key)?)));
    let found = found.min_by_key(|(_, found)| (found.rank, !found.key.starts_with(OWN)));
    let Some((chosen, is_own)) = found.map(|(key, found)| (key, found.key.starts_with(OWN))) else {
        return Ok(None);
    };
    let get = |key: &str| {
        let found = options.find(key).filter(|_| key == chosen || !keys.contains(&key))?;
        // The brokers' key does not go with a keystore of the registry's own.
        let is_foreign = is_own && !found.key.starts_with(OWN) && !key.ends_with(".password");
        (!is_foreign).then(|| found.value.to_owned())
    };
    match read(&get) {
        // What the brokers' settings name need not suit the registry, which may well do without.
        Err(_) if !is_own && options.0.get("security.protocol").is_some() => Ok(None),
        outcome => Ok(outcome?.map(|read| (chosen, read))),
    }
}
