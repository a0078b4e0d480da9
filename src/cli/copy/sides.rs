//! What SOURCE and TARGET stand for. No other place reads those two arguments.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::flags::Args;
use crate::records::{Address, Cluster};
use crate::registry;
use crate::rewrite::copy::Side;
use crate::schemas::Catalog;
use crate::system::Properties;

/// A side as the user has named it. Nothing is opened yet.
pub struct Named {
    place: Place,
    properties: Properties,
    registry: Option<String>,
}

enum Place {
    Topics(Address),
    File(PathBuf),
}

/// The source and the target.
pub fn resolve(args: &Args) -> anyhow::Result<[Named; 2]> {
    let [from, to] = [Place::parse(&args.source)?, Place::parse(&args.target)?];
    let shared = args.client.load()?;
    let has_own = args.target_config.is_some() || !args.target_property.is_empty();
    let source = match &args.source_config {
        Some(file) => Properties::of_one_side(Some(file), &[])?,
        None => shared.clone(),
    };
    let target = match has_own {
        true => Properties::of_one_side(args.target_config.as_deref(), &args.target_property)?,
        false => shared,
    };
    let source = source.at(&args.source)?;
    let old = args.edits.registry.clone().or(registry::configured_address(&source));
    // Properties that both sides share name only the source's.
    let own = if has_own { target.clone() } else { Properties::default() };
    let new = registry::configured_address(&own.at(&args.target)?);
    let target = target.at(&args.target)?;
    let new = args.edits.target_registry.clone().or(new);
    Ok([
        Named { place: from, properties: source, registry: old },
        Named { place: to, properties: target, registry: new },
    ])
}

impl Named {
    pub fn topic(address: &Address, properties: &Properties) -> Self {
        Self {
            place: Place::Topics(address.clone()),
            properties: properties.clone(),
            registry: None,
        }
    }

    pub const fn file(&self) -> Option<&PathBuf> {
        if let Place::File(path) = &self.place { Some(path) } else { None }
    }

    pub const fn address(&self) -> Option<&Address> {
        if let Place::Topics(address) = &self.place { Some(address) } else { None }
    }

    pub const fn has_registry(&self) -> bool {
        self.registry.is_some()
    }

    pub fn registry(&self) -> Option<&str> {
        self.registry.as_deref()
    }

    pub const fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Empty without a registry.
    pub fn catalog(&self) -> anyhow::Result<Arc<Catalog>> {
        let registries = self.registry.iter().map(|it| registry::open(it, &self.properties));
        Ok(Arc::new(Catalog::new(registries.collect::<Result<_, _>>()?, None)))
    }

    pub fn open_source(&self) -> anyhow::Result<Side> {
        self.open(false)
    }

    pub fn open_target(&self) -> anyhow::Result<Side> {
        if let Place::Topics(address) = &self.place {
            let is_one = address.topic.is_empty() || address.only_topic().is_some();
            ensure!(is_one, "only the source can be a glob; leave the topic out of the target");
        }
        self.open(true)
    }

    fn open(&self, is_target: bool) -> anyhow::Result<Side> {
        let address = match &self.place {
            Place::File(path) => return Ok(Side::file(path, is_target)?),
            Place::Topics(address) => address,
        };
        ensure!(
            address.position.is_none(),
            "{address}: copy works on whole topics; remove the partition and offset from this \
             address"
        );
        Ok(Side::cluster(Cluster::connect(address, &self.properties)?, false))
    }
}

impl Place {
    /// An error does not repeat `text`, which may hold a password.
    fn parse(text: &str) -> anyhow::Result<Self> {
        if let Some(address) = Address::parse_cluster(text) {
            return Ok(Self::Topics(address?));
        }
        // Such as `new:9092`, which must not become a file's name. `C:` is a drive.
        let head = text.split(['/', '\\']).next().unwrap_or_default();
        if head.len() > 2 && head.contains(':') {
            bail!(
                "expected kafka://HOST:PORT/TOPIC, @PROFILE/TOPIC or a file; if a file's name \
                 looks like an address, start it with ./"
            );
        }
        Ok(Self::File(text.into()))
    }
}
