//! The client properties that concern registries.

use std::time::Duration;

use crate::registry::error::{RegistryError, Result};
use crate::system::{Endpoint, Setting};

pub const OWN: &str = "schema.registry.";

#[derive(Clone)]
pub struct Options(pub Endpoint);

impl Options {
    /// `key` may also be spelled `schema.registry.key`, which wins, as Kafka's own settings share
    /// the file.
    pub fn find(&self, key: &str) -> Option<Setting<'_>> {
        self.0.find(&[&format!("{OWN}{key}"), key]).filter(|found| !found.value.is_empty())
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.find(key).map(|found| found.value.to_owned())
    }

    pub fn number(&self, key: &str, default: u32) -> Result<u32> {
        let wrong = |_| RegistryError::Setup(format!("the property {key} takes a whole number"));
        self.get(key).map_or(Ok(default), |value| value.trim().parse().map_err(wrong))
    }

    pub fn milliseconds(&self, key: &str, default: u32) -> Result<Duration> {
        Ok(Duration::from_millis(self.number(key, default)?.into()))
    }
}
