//! A private CA and a client certificate, from PEM files.

use std::path::Path;

use reqwest::blocking::ClientBuilder;
use reqwest::{Certificate, Identity};

use super::options::Options;
use crate::registry::error::{RegistryError, Result};

const CONVERT: &str = "keytool -importkeystore -srckeystore STORE -destkeystore store.p12 \
                       -deststoretype PKCS12\nopenssl pkcs12 -in store.p12 -nodes -out store.pem";

/// Trusts the configured CA beside the system's: one properties file often serves a broker with
/// a private CA and a registry with a public one.
pub fn trust(builder: ClientBuilder, options: &Options) -> Result<ClientBuilder> {
    let keys = ["ssl.ca.location", "ssl.truststore.location"];
    // `probe` is librdkafka's word for the system's own.
    let found = first_set(options, &keys).filter(|(_, path)| path != "probe");
    let Some((key, path)) = found else {
        return Ok(builder);
    };
    let pem = read_pem(key, &path, "ssl.ca.location")?;
    match Certificate::from_pem_bundle(pem.as_bytes()) {
        Ok(certificates) if !certificates.is_empty() => Ok(builder.tls_certs_merge(certificates)),
        _ => Err(RegistryError::Setup(format!("{key}: {path} holds no certificate"))),
    }
}

pub fn identify(builder: ClientBuilder, options: &Options) -> Result<ClientBuilder> {
    let keys = ["ssl.certificate.location", "ssl.keystore.location"];
    let Some((key, path)) = first_set(options, &keys) else {
        return Ok(builder);
    };
    let mut pem = read_pem(key, &path, "ssl.certificate.location")?;
    if let Some(path) = options.get("ssl.key.location") {
        pem = format!("{pem}\n{}", read_pem("ssl.key.location", &path, "ssl.key.location")?);
    }
    let advice = if pem.contains("ENCRYPTED") {
        "the client's key is encrypted; decrypt it with: openssl pkey -in KEY -out plain.key"
    } else {
        "a client certificate needs ssl.certificate.location, and its key in that file or in \
         ssl.key.location"
    };
    let identity = Identity::from_pem(pem.as_bytes());
    Ok(builder.identity(identity.map_err(|_| RegistryError::Setup(advice.to_owned()))?))
}

fn first_set<'k>(options: &Options, keys: &[&'k str]) -> Option<(&'k str, String)> {
    keys.iter().find_map(|&key| Some((key, options.get(key)?)))
}

fn read_pem(key: &str, path: &str, pem_key: &str) -> Result<String> {
    let bytes = std::fs::read(Path::new(path))
        .map_err(|error| RegistryError::Setup(format!("{key}: cannot read {path}: {error}")))?;
    let text = String::from_utf8_lossy(&bytes);
    if text.contains("-----BEGIN ") {
        return Ok(text.trim_start_matches('\u{feff}').to_owned());
    }
    Err(RegistryError::Setup(format!(
        "{key}: {path} is not a PEM file. Convert a Java keystore as below (for PKCS#12, only \
         the second step), and set {pem_key}=store.pem\n{CONVERT}"
    )))
}
