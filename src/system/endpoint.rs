//! An address together with the properties, credentials among them, that may be used there.

use std::collections::BTreeMap;

pub(super) type Pairs = BTreeMap<String, String>;

/// Properties can be read only through one of these, which `Properties` makes, so that no
/// client sees credentials that are another server's. Values may be secrets: there is no `Debug`.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) address: Vec<String>,
    /// One for each source of properties. The first wins.
    pub(super) layers: Vec<Pairs>,
    pub(super) withheld: Vec<String>,
    pub(super) unshared_flags: Vec<String>,
}

/// A property that was found.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a str,
    /// A setting from a source that wins over another has the lower rank.
    pub rank: usize,
}

impl Endpoint {
    pub(super) const fn new(address: Vec<String>, layers: Vec<Pairs>) -> Self {
        Self { address, layers, withheld: Vec::new(), unshared_flags: Vec::new() }
    }

    /// The keys of `-X` that have gone to another cluster, only because that one came first.
    pub fn unshared_flags(&self) -> &[String] {
        &self.unshared_flags
    }

    /// The brokers of one cluster, or the URLs of one registry.
    pub fn address(&self) -> &[String] {
        &self.address
    }

    /// `spellings` are names of one property, of which the first wins within a source.
    pub fn find(&self, spellings: &[&str]) -> Option<Setting<'_>> {
        self.layers.iter().enumerate().find_map(|(rank, layer)| {
            let (key, value) = spellings.iter().find_map(|&key| layer.get_key_value(key))?;
            Some(Setting { key, value, rank })
        })
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.find(&[key]).map(|setting| setting.value)
    }

    /// Gives the source of `setting` one more property, unless it has its own.
    pub fn add_beside(&mut self, setting: Setting<'_>, key: &str, value: &str) {
        if let Some(layer) = self.layers.get_mut(setting.rank) {
            layer.entry(key.to_owned()).or_insert_with(|| value.to_owned());
        }
    }

    /// Every property, in such an order that a later one wins.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.layers.iter().rev().flatten().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Which credentials were kept from this server, and why, for when it turns the client away.
    pub fn withheld(&self) -> Option<String> {
        (!self.withheld.is_empty()).then(|| self.withheld.join("; "))
    }
}
