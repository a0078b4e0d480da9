//! Client properties, and whose they are. Each source of them (`-X`, `-F`, a profile, the
//! environment) has credentials for one registry and one cluster: those that it names, or else the
//! first that asks.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use url::Url;

use super::endpoint::{Endpoint, Pairs};
use super::profiles::{self, ProfileError, Profiles, Service};
use super::properties_file::{self, BROKERS, FileError, REGISTRY_URL};
use super::{paths, secret};

const PULSAR_LOGIN: &str = "authparams";
const COMMAND_LINE: &str = "the command line";

/// Beginnings of the keys that only a producer or a group's member heeds. Typed for one run, they
/// can only be meant for its target.
const FOR_WRITERS: [&str; 16] = [
    "acks",
    "batch.",
    "compression.",
    "delivery.timeout.ms",
    "enable.idempotence",
    "heartbeat.interval.ms",
    "linger.ms",
    "message.send.max.retries",
    "message.timeout.ms",
    "partitioner",
    "queue.buffering.",
    "request.required.acks",
    "request.timeout.ms",
    "retries",
    "session.timeout.ms",
    "transaction.timeout.ms",
];

/// Values may be secrets, so there is no `Debug`. Clones agree on whose credentials are whose.
#[derive(Clone, Default)]
pub struct Properties {
    /// Those that flags name. The first wins.
    given: Vec<Arc<Source>>,
    /// For its own servers, it takes the place of the environment.
    profile: Option<Arc<Chosen>>,
    environment: Vec<Arc<Source>>,
    /// Why `KCAT_CONFIG` is not among those, which matters only once a cluster is asked for.
    unread: Option<Arc<FileError>>,
}

/// A profile in use.
struct Chosen {
    brokers: Option<String>,
    registry: Option<String>,
    source: Source,
}

#[derive(Debug, thiserror::Error)]
pub enum PropertiesError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("KCAT_CONFIG: {0}")]
    Kcat(Arc<FileError>),
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error("-X takes KEY=VALUE, such as -X security.protocol=SSL")]
    Flag,
}

struct Source {
    name: String,
    pairs: Pairs,
    /// By [`Credential`]: the servers that asked first.
    first: [OnceLock<Servers>; 4],
}

#[derive(Clone, Copy)]
enum Credential {
    Cluster,
    RegistryLogin,
    /// Apart from the login, which a registry may have in its own address.
    RegistryCertificate,
    PulsarAdmin,
}

/// The members of an address, each in one spelling and without credentials.
#[derive(Clone)]
struct Servers(Vec<String>);

impl Properties {
    /// `flags`, then `file`, then the environment, which without a file has kcat's.
    pub fn load(file: Option<&Path>, flags: &[String]) -> Result<Self, PropertiesError> {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            let name = name.to_str()?.strip_prefix("SCHEMA_REGISTRY_")?;
            let key = format!("schema.registry.{}", name.to_ascii_lowercase().replace('_', "."));
            Some((key, value.into_string().ok().filter(|value| !value.is_empty())?))
        });
        let mut properties = Self::of_one_side(file, flags)?;
        properties.environment.push(Source::new("the environment", variables.collect()).into());
        let kcats = std::env::var_os("KCAT_CONFIG").filter(|it| file.is_none() && !it.is_empty());
        match kcats.map(|path| properties_file::read(Path::new(&path))) {
            Some(Ok(pairs)) => {
                properties.environment.push(Source::new("KCAT_CONFIG", pairs).into())
            }
            Some(Err(error)) => properties.unread = Some(error.into()),
            None => {}
        }
        Ok(properties)
    }

    /// For the source or the target alone, of which the environment says nothing.
    pub fn of_one_side(file: Option<&Path>, flags: &[String]) -> Result<Self, PropertiesError> {
        let flags = flags.iter().map(|flag| {
            let (key, value) = flag.split_once('=').ok_or(PropertiesError::Flag)?;
            Ok((key.trim().to_ascii_lowercase(), value.to_owned()))
        });
        let flags = flags.collect::<Result<_, PropertiesError>>()?;
        let mut sources = vec![Source::new(COMMAND_LINE, flags)];
        if let Some(path) = file {
            sources.push(Source::new(&path.to_string_lossy(), properties_file::read(path)?));
        }
        Ok(Self { given: sources.into_iter().map(Arc::new).collect(), ..Self::default() })
    }

    /// With those of the profile that `address` names, if it names one, in place of any other's.
    pub fn at(&self, address: &str) -> Result<Self, ProfileError> {
        let Some(name) = profiles::name_in(address) else { return Ok(self.clone()) };
        let profile = Profiles::of_user()?.get(name)?;
        let file = profile.properties.as_deref().unwrap_or(Path::new(name));
        let chosen = Chosen {
            brokers: profile.address(Service::Cluster)?,
            registry: profile.address(Service::Registry)?,
            source: Source::new(&file.to_string_lossy(), profile.pairs()?),
        };
        Ok(Self { profile: Some(chosen.into()), ..self.clone() })
    }

    /// Those that have a say at a profile's own servers, or else at any others. The first wins.
    fn sources(&self, is_at_profile: bool) -> Vec<&Source> {
        let rest: Vec<&Source> = match &self.profile {
            Some(profile) if is_at_profile => vec![&profile.source],
            _ => self.environment.iter().map(Arc::as_ref).collect(),
        };
        self.given.iter().map(Arc::as_ref).chain(rest).collect()
    }

    fn sources_for(&self, servers: &Servers, credential: Credential) -> Vec<&Source> {
        let own = self.profile.as_ref().and_then(|profile| match credential {
            Credential::Cluster => profile.brokers.as_deref(),
            Credential::RegistryLogin
            | Credential::RegistryCertificate
            | Credential::PulsarAdmin => profile.registry.as_deref(),
        });
        self.sources(own.is_some_and(|own| Servers::of(members(own), credential).include(servers)))
    }

    /// The registry to use where no flag gives one.
    pub fn registry_address(&self) -> Option<&str> {
        fn first(sources: &[Arc<Source>]) -> Option<&str> {
            sources.iter().find_map(|source| source.get(&[REGISTRY_URL]))
        }
        first(&self.given).or_else(|| match &self.profile {
            Some(profile) => profile.registry.as_deref(),
            None => first(&self.environment),
        })
    }

    pub fn has_profile_registry(&self) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.registry.is_some())
    }

    /// The registry at `urls`. Timeouts, CAs and the like hold for any registry.
    pub fn registry(&self, urls: &[Url]) -> Endpoint {
        self.web_server(urls, None)
    }

    /// Pulsar's admin API at `urls`, which also takes the login of Pulsar's client.conf.
    pub fn pulsar_admin(&self, urls: &[Url]) -> Endpoint {
        self.web_server(urls, Some(Credential::PulsarAdmin))
    }

    fn web_server(&self, urls: &[Url], own_login: Option<Credential>) -> Endpoint {
        let address: Vec<_> = urls.iter().map(Url::to_string).collect();
        let servers = Servers::of(address.iter().map(String::as_str), Credential::RegistryLogin);
        let has_login =
            urls.iter().all(|url| !url.username().is_empty() || url.password().is_some());
        let sources = self.sources_for(&servers, Credential::RegistryLogin);
        let mut endpoint = without_credentials(&sources, address);
        for (source, layer) in sources.iter().zip(&mut endpoint.layers) {
            let login = (!has_login).then_some(Credential::RegistryLogin);
            let credentials = [login, own_login, Some(Credential::RegistryCertificate)];
            for credential in credentials.into_iter().flatten() {
                let pairs = source.pairs.iter().filter(|(key, _)| credential.includes(key));
                match source.withholds(credential, &servers) {
                    None => layer.extend(pairs.map(|(key, value)| (key.clone(), value.clone()))),
                    Some(why) if pairs.count() > 0 => endpoint.withheld.push(why),
                    Some(_) => {}
                }
            }
        }
        endpoint.withheld.dedup();
        endpoint
    }

    /// For a registry that finds its credentials elsewhere, as Glue does.
    pub fn without_credentials(&self, address: Vec<String>) -> Endpoint {
        without_credentials(&self.sources(true), address)
    }

    /// Like [`Self::cluster`], but `brokers` may name a profile.
    pub fn kafka(&self, brokers: &str) -> Result<Endpoint, PropertiesError> {
        if let Some(error) = self.unread.clone().filter(|_| profiles::name_in(brokers).is_none()) {
            return Err(PropertiesError::Kcat(error));
        }
        Ok(self.at(brokers)?.cluster(&Profiles::resolve(brokers, Service::Cluster)?))
    }

    /// The cluster at `brokers`, or if that is empty at `bootstrap.servers`. A source holds for it
    /// whole or not at all, since its protocol is of no use without its login. But see [`FOR_WRITERS`].
    pub fn cluster(&self, brokers: &str) -> Endpoint {
        let configured = || self.sources(false).into_iter().find_map(|it| it.get(&BROKERS));
        let brokers = Some(brokers).filter(|brokers| !brokers.is_empty()).or_else(configured);
        let address: Vec<_> = members(brokers.unwrap_or_default()).map(str::to_owned).collect();
        let servers = Servers::of(address.iter().map(String::as_str), Credential::Cluster);
        let mut endpoint = Endpoint::new(address, Vec::new());
        for source in self.sources_for(&servers, Credential::Cluster) {
            let Some(why) = source.withholds(Credential::Cluster, &servers) else {
                endpoint.layers.push(source.pairs.clone());
                continue;
            };
            endpoint.withheld.extend(source.has(Credential::Cluster).then_some(why));
            if source.name == COMMAND_LINE {
                let is_for_writers = |key: &str| FOR_WRITERS.iter().any(|it| key.starts_with(it));
                let (ours, others): (Pairs, Pairs) =
                    source.pairs.clone().into_iter().partition(|(key, _)| is_for_writers(key));
                endpoint.layers.push(ours);
                if source.get(&BROKERS).is_none() {
                    endpoint.unshared_flags.extend(others.into_keys());
                }
            }
        }
        endpoint
    }
}

fn without_credentials(sources: &[&Source], address: Vec<String>) -> Endpoint {
    let layer = |source: &&Source| {
        let mut pairs = source.pairs.clone();
        pairs.retain(|key, _| !Credential::OF_REGISTRIES.iter().any(|it| it.includes(key)));
        pairs
    };
    Endpoint::new(address, sources.iter().map(layer).collect())
}

/// Whether two lists of brokers have one in common, however each spells it.
pub fn share_a_broker(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|list| Servers::of(members(list), Credential::Cluster));
    one.0.iter().any(|broker| other.0.contains(broker))
}

impl Source {
    fn new(name: &str, pairs: Pairs) -> Self {
        let names_file =
            |key: &str| [".location", ".keytab", ".file"].iter().any(|end| key.ends_with(end));
        for (_, path) in pairs.iter().filter(|(key, _)| names_file(key)) {
            paths::keep(Path::new(path), "a certificate or a key");
        }
        Self { name: name.to_owned(), pairs, first: Default::default() }
    }

    fn get(&self, spellings: &[&str]) -> Option<&str> {
        spellings.iter().find_map(|&key| self.pairs.get(key)).map(String::as_str)
    }

    fn has(&self, credential: Credential) -> bool {
        self.pairs.keys().any(|key| credential.includes(key))
    }

    /// Why `servers` may not have this source's `credential`, or `None` if it is theirs.
    fn withholds(&self, credential: Credential, servers: &Servers) -> Option<String> {
        let keys = credential.address_keys();
        let named = self.get(keys).map(|address| Servers::of(members(address), credential));
        let named = named.filter(|named| !named.0.is_empty());
        if named.as_ref().is_some_and(|named| named.include(servers)) {
            return None;
        }
        let is_brokers_alone = named.is_none() && self.get(&BROKERS).is_some();
        if matches!(credential, Credential::PulsarAdmin) && is_brokers_alone {
            let name = &self.name;
            return Some(format!("the authParams from {name} need a webServiceUrl beside them"));
        }
        let (owner, reason) = match named.filter(|_| self.has(credential)) {
            Some(named) => (named, format!("its {}", keys[0])),
            None => {
                let first = self.first[credential as usize].get_or_init(|| servers.clone());
                (first.clone(), format!("the first in this command, as it has no {}", keys[0]))
            }
        };
        (!owner.include(servers)).then(|| {
            let (name, owner) = (&self.name, owner.0.join(","));
            format!("the credentials from {name} go only to {owner} ({reason})")
        })
    }
}

impl Credential {
    const OF_REGISTRIES: [Self; 3] =
        [Self::RegistryLogin, Self::RegistryCertificate, Self::PulsarAdmin];

    const fn address_keys(self) -> &'static [&'static str] {
        match self {
            Self::Cluster => &BROKERS,
            Self::RegistryLogin | Self::RegistryCertificate => &[REGISTRY_URL],
            Self::PulsarAdmin => &["webserviceurl"],
        }
    }

    fn includes(self, key: &str) -> bool {
        let is_login = |key: &str| {
            (key.starts_with("sasl.") && !key.starts_with("sasl.mechanism"))
                || key == "token.command"
        };
        let is_certificate =
            |key: &str| key.starts_with("ssl.key") || key.starts_with("ssl.certificate.");
        let short = key.strip_prefix("schema.registry.").unwrap_or(key);
        match self {
            Self::Cluster => is_login(key) || is_certificate(key) || key == PULSAR_LOGIN,
            // A registry can be told to inherit the brokers' login.
            Self::RegistryLogin => {
                short.starts_with("basic.auth.")
                    || short.starts_with("bearer.auth.")
                    || is_login(short)
            }
            Self::RegistryCertificate => is_certificate(short),
            Self::PulsarAdmin => short == PULSAR_LOGIN,
        }
    }
}

impl Servers {
    fn of<'a>(members: impl Iterator<Item = &'a str>, credential: Credential) -> Self {
        // Pulsar's lists have the scheme once, at the start.
        let mut last_scheme = "http".to_owned();
        let server = |member: &str| {
            let member = member.to_ascii_lowercase();
            let (scheme, rest) = member.split_once("://").unwrap_or((&last_scheme, &member));
            last_scheme = scheme.to_owned();
            let scheme = match credential {
                // A broker may have a listener's name before it, which the client ignores.
                Credential::Cluster => "kafka",
                Credential::RegistryLogin
                | Credential::RegistryCertificate
                | Credential::PulsarAdmin => last_scheme.rsplit('+').next().unwrap_or_default(),
            };
            let Ok(url) = Url::parse(&format!("{scheme}://{rest}")) else {
                return secret::hide_user_info(&member, &member);
            };
            format!("{scheme}://{}:{}", host(&url), url.port_or_known_default().unwrap_or(9092))
        };
        Self(members.map(server).collect())
    }

    fn include(&self, others: &Self) -> bool {
        others.0.iter().all(|server| self.0.contains(server))
    }
}

/// In one spelling.
pub fn host(url: &Url) -> &str {
    match url.host_str().unwrap_or_default().trim_end_matches('.') {
        "localhost" => "127.0.0.1",
        host => host,
    }
}

/// The members of a list. A comma in a URL's password parts nothing.
pub fn members(list: &str) -> impl Iterator<Item = &str> {
    let has_password = list.contains('@');
    let mut rest = Some(list);
    let parts = std::iter::from_fn(move || {
        let text = rest?;
        let starts_member = |&at: &usize| {
            let scheme = text[at + 1..].trim_start().split_once("://").map(|(scheme, _)| scheme);
            let is_scheme = |c: char| c.is_ascii_alphabetic() || c == '+';
            !has_password || scheme.is_some_and(|scheme| scheme.chars().all(is_scheme))
        };
        let comma = text.match_indices(',').map(|(at, _)| at).find(starts_member);
        rest = comma.map(|at| &text[at + 1..]);
        Some(text[..comma.unwrap_or(text.len())].trim())
    });
    parts.filter(|member| !member.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(pairs: &[&str]) -> Properties {
        let flags: Vec<_> = pairs.iter().map(ToString::to_string).collect();
        Properties::of_one_side(None, &flags).unwrap()
    }

    fn registry_gets(properties: &Properties, address: &str, key: &str) -> bool {
        let urls: Vec<_> = members(address).map(|url| Url::parse(url).unwrap()).collect();
        properties.registry(&urls).get(key).is_some()
    }

    #[test]
    fn a_named_registry_is_known_in_any_spelling_and_no_other_is() {
        let properties = given(&[
            "schema.registry.url=apicurio+https://A.example/x, https://u:p,q@localhost:8081",
            "bearer.auth.token=t",
            "max.retries=1",
        ]);
        for (address, is_named) in [
            ("https://b.example", false),
            ("http://a.example", false),
            ("https://a.example:444", false),
            ("https://a.example,https://b.example", false),
            ("https://a.example:443/contexts/.c", true),
            ("https://127.0.0.1:8081,https://a.example", true),
        ] {
            assert_eq!(registry_gets(&properties, address, "bearer.auth.token"), is_named);
            assert!(registry_gets(&properties, address, "max.retries"));
        }
    }

    #[test]
    fn a_login_in_the_address_leaves_the_other_one_for_the_next_registry() {
        let properties = given(&["bearer.auth.token=t", "ssl.key.location=k"]);
        let gets = |address| {
            ["bearer.auth.token", "ssl.key.location"]
                .map(|key| registry_gets(&properties.clone(), address, key))
        };
        assert_eq!(gets("https://u:p@a"), [false, true]);
        assert_eq!(gets("https://b"), [true, false]);
        assert_eq!(gets("https://c"), [false, false]);
        assert_eq!(gets("https://b/contexts/.other"), [true, false]);
    }

    #[test]
    fn pulsars_login_goes_to_the_admin_api_that_it_names() {
        let gets = |properties: &Properties, url| {
            properties.pulsar_admin(&[Url::parse(url).unwrap()]).get(PULSAR_LOGIN).is_some()
        };
        let named = given(&["webServiceUrl=https://a:8443,b:8443/", "authParams=token:t"]);
        assert_eq!(
            ["https://c:8443", "http://b:8443", "https://b:8443"].map(|at| gets(&named, at)),
            [false, false, true]
        );
        assert!(!registry_gets(&named, "https://a:8443", PULSAR_LOGIN));
        let brokers = given(&["brokerServiceUrl=pulsar://a:6650", "authParams=token:t"]);
        assert!(!gets(&brokers, "https://a"));
    }

    #[test]
    fn a_login_goes_to_one_cluster() {
        let gets = |properties: &Properties, brokers| {
            properties.cluster(brokers).get("sasl.password").is_some()
        };
        let named = given(&["metadata.broker.list=SASL_SSL://A:9092, b:9093", "sasl.password=p"]);
        assert_eq!(
            ["c", "a,c", "a", "b:9093", ""].map(|at| gets(&named, at)),
            [false, false, true, true, true]
        );
        let unnamed = given(&["sasl.password=p"]);
        assert_eq!(["a,b", "c", "b"].map(|at| gets(&unnamed, at)), [true, false, true]);
    }
}
