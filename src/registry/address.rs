//! From an address to the registry that it names.

use url::Url;

use super::api::Registry;
use super::confluent::Confluent;
use super::error::{RegistryError, Result};
use crate::system::Properties;

const FORMS: &str = "http(s)://HOST:PORT, apicurio+http(s)://HOST:PORT, glue://REGION/REGISTRY, \
                     pulsar+http(s)://HOST:PORT/TENANT/NAMESPACE, or a folder";

/// Makes no request, and builds no client until the first one.
pub fn open(address: &str, properties: &Properties) -> Result<Box<dyn Registry>> {
    let address = address.trim();
    let (scheme, _) = address.split_once("://").unwrap_or_default();
    Ok(match scheme.to_ascii_lowercase().as_str() {
        "http" | "https" => Box::new(Confluent::new(parse(address)?, properties)?),
        _ => return Err(RegistryError::Setup(format!("a registry's address is {FORMS}"))),
    })
}

/// The error leaves the address out, as it may hold a password.
fn parse(address: &str) -> Result<Url> {
    let fail = |why: &str| RegistryError::Setup(format!("the registry's address {why}"));
    if address.contains(",http") {
        return Err(fail("is a list; give just one of its URLs"));
    }
    let escape = "is not a valid URL; in a password, write / as %2F, # as %23 and ? as %3F";
    match Url::parse(address) {
        // An unescaped password can pass for a port and a path, which messages would show.
        Ok(url) if url.username().is_empty() && address.contains('@') => Err(fail(escape)),
        Ok(url) => Ok(url),
        Err(_) if address.contains('@') => Err(fail(escape)),
        Err(error) => Err(fail(&format!("is not a valid URL: {error}"))),
    }
}
