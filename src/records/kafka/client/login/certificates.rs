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

/// An OpenSSL that is built in looks for the system's CAs in `/usr/local/ssl`, where no system has
/// them. So librdkafka is to search the usual places, unless something names others.
pub fn probe_where_vendored(given: &mut Pairs) {
    let is_set = |variable| std::env::var_os(variable).is_some();
    if cfg!(all(feature = "vendored", unix)) && !is_set("SSL_CERT_FILE") && !is_set("SSL_CERT_DIR")
    {
        probe(given);
    }
}

fn probe(given: &mut Pairs) {
    for client in ["ssl", "https"] {
        if !given.contains_key(&format!("{client}.ca.pem")) {
            given.entry(format!("{client}.ca.location")).or_insert_with(|| "probe".to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_systems_authorities_never_join_those_that_the_user_named() {
        for named in ["ssl.ca.pem", "ssl.ca.location"] {
            let mut given = Pairs::from([(named.to_owned(), "own".to_owned())]);
            probe(&mut given);
            let pairs: Vec<_> = given.iter().map(|(key, value)| format!("{key}={value}")).collect();
            assert_eq!(pairs, ["https.ca.location=probe".to_owned(), format!("{named}=own")]);
        }
    }
}
