//! From an address to the registry that it names.

use std::path::Path;

use url::Url;

use super::api::Registry;
use super::error::{RegistryError, Result};
use super::folder::Folder;
use super::read_only::ReadOnly;
use super::servers::{self, Api};
use crate::system::profiles::{ProfileError, Profiles, Service};
use crate::system::{Location, Properties, host, members};

const FORMS: &str = "http(s)://HOST:PORT, apicurio+http(s)://HOST:PORT, glue://REGION/REGISTRY, \
                     pulsar+http(s)://HOST:PORT/TENANT/NAMESPACE, a folder, or @PROFILE";

/// The address to use where no flag gives one.
pub fn configured_address(properties: &Properties) -> Option<String> {
    properties.registry_address().map(str::to_owned)
}

/// Makes no request, and builds no client until the first one.
pub fn open(address: &str, properties: &Properties) -> Result<Box<dyn Registry>> {
    open_with(address, properties, Folder::open)
}

/// Like [`open`], but a folder need not exist yet. It is made at the first write.
pub fn open_target(address: &str, properties: &Properties) -> Result<Box<dyn Registry>> {
    open_with(address, properties, Folder::open_or_empty)
}

/// Every registry is opened here, and so none is written to that a profile calls read-only.
fn open_with(
    named: &str,
    properties: &Properties,
    folder: fn(&Path) -> Result<Folder>,
) -> Result<Box<dyn Registry>> {
    let named = named.trim();
    let setup = |error: ProfileError| RegistryError::Setup(error.to_string());
    let address = Profiles::resolve(named, Service::Registry).map_err(setup)?;
    let registry = connect(address.trim(), &properties.at(named).map_err(setup)?, folder)?;
    let own = places(&address);
    let is_there = |other: &str| places(other).iter().any(|place| own.contains(place));
    Ok(match Profiles::permit_write(named, Service::Registry, is_there) {
        Ok(()) => registry,
        Err(why) => {
            let refusal = RegistryError::failed(registry.address(), why);
            Box::new(ReadOnly { registry, refusal })
        }
    })
}

/// Where an address leads. One server may show a registry under several paths, schemes and APIs,
/// so those do not count.
fn places(address: &str) -> Vec<String> {
    let address = address.trim();
    match address.split_once("://") {
        None => match Location::of(Path::new(address)) {
            Ok(Location::File(folder)) => vec![folder.display().to_string()],
            Ok(Location::Stream(_)) | Err(_) => vec![address.to_owned()],
        },
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("glue") => {
            let glue = servers::glue(rest, &Properties::default());
            glue.iter().map(|glue| glue.address().to_owned()).collect()
        }
        Some(_) => {
            let urls = members(address).filter_map(|member| parse(member).ok());
            urls.map(|url| format!("{}:{}", host(&url), url.port().unwrap_or_default())).collect()
        }
    }
}

fn connect(
    address: &str,
    properties: &Properties,
    folder: fn(&Path) -> Result<Folder>,
) -> Result<Box<dyn Registry>> {
    let unknown = |why: &str| RegistryError::Setup(format!("{why}; an address is {FORMS}"));
    let Some((scheme, rest)) = address.split_once("://") else {
        if address.is_empty() || (names_a_server(address) && !Path::new(address).is_dir()) {
            return Err(unknown("the registry's address has no scheme, such as http://"));
        }
        return Ok(Box::new(folder(Path::new(address))?));
    };
    let scheme = scheme.to_ascii_lowercase();
    let api = match scheme.split_once('+').unwrap_or(("", &scheme)) {
        ("", "http" | "https") => Api::Confluent,
        ("apicurio", "http" | "https") => Api::Apicurio,
        ("pulsar", "http" | "https") => Api::Pulsar,
        ("", "glue") => return servers::glue(rest, properties),
        _ => return Err(unknown("the registry's address has an unknown scheme")),
    };
    let urls = members(address).map(parse).collect::<Result<Vec<_>>>()?;
    let path = |url: &Url| url.path().trim_end_matches('/').to_owned();
    match &urls[..] {
        [first, others @ ..] if others.iter().all(|other| path(other) == path(first)) => {
            let endpoint =
                if api == Api::Pulsar { Properties::pulsar_admin } else { Properties::registry };
            api.connect(first.clone(), &endpoint(properties, &urls))
        }
        _ => Err(RegistryError::Setup(
            "a list of URLs names the servers of one registry, so all need the same path"
                .to_owned(),
        )),
    }
}

/// `HOST:PORT`, anything with `USER:PASSWORD@` and their like, but not `C:\schemas` or
/// `./backup-12:30`.
fn names_a_server(address: &str) -> bool {
    let authority = address.split(['/', '\\']).next().unwrap_or_default();
    let past_a_drive =
        if authority.len() == 2 && authority.ends_with(':') { &address[2..] } else { address };
    authority.split_once(':').is_some_and(|(host, _)| host.len() != 1)
        || past_a_drive.split_once(':').is_some_and(|(_, rest)| rest.contains('@'))
}

/// The error leaves the address out, as it may hold a password.
fn parse(address: &str) -> Result<Url> {
    let fail = |why: &str| RegistryError::Setup(format!("the registry's address {why}"));
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let web = scheme.rsplit('+').next().unwrap_or(scheme).to_ascii_lowercase();
    if !matches!(web.as_str(), "http" | "https") {
        return Err(fail("is a list, in which each URL needs http:// or https://"));
    }
    let escape = "is not a valid URL; in a password, write / as %2F, # as %23 and ? as %3F";
    match Url::parse(&format!("{web}://{rest}")) {
        // An unescaped password can pass for a port and a path, which messages would show.
        Ok(url) if url.username().is_empty() && address.contains('@') => Err(fail(escape)),
        Ok(url) => Ok(url),
        Err(_) if address.contains('@') => Err(fail(escape)),
        Err(error) => Err(fail(&format!("is not a valid URL: {error}"))),
    }
}
