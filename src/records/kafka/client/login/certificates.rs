//! Keystores and truststores, as the PEM text that librdkafka takes.

use super::pairs::Pairs;
use crate::login::LoginError;
use crate::login::tls::{self, Identity};

pub fn translate(given: &mut Pairs) -> Result<(), LoginError> {
    if let Some(algorithm) = given.get_mut("ssl.endpoint.identification.algorithm")
        && algorithm.is_empty()
    {
        "none".clone_into(algorithm);
    }
    if !given.get("security.protocol").is_some_and(|name| name.to_uppercase().ends_with("SSL")) {
        return Ok(());
    }
    let get = |key: &str| given.get(key).filter(|value| !value.is_empty()).cloned();
    // This one OpenSSL reads itself, with its own kinds of certificate and its hashed folders.
    let trust = if get("ssl.ca.location").is_some() { None } else { tls::trust(&get)? };
    let identity = tls::identity(&get)?;
    if let Some(authorities) = trust {
        given.insert("ssl.ca.pem".to_owned(), authorities);
    }
    if let Some(Identity { chain, key }) = identity {
        given.retain(|key, _| !key.starts_with("ssl.key.") && !key.starts_with("ssl.certificate."));
        given.insert("ssl.certificate.pem".to_owned(), chain);
        given.insert("ssl.key.pem".to_owned(), key);
    }
    Ok(())
}
