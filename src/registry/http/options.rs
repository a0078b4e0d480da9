//! The client properties that concern registries.

use std::time::Duration;

use crate::registry::error::{RegistryError, Result};
use crate::system::Properties;

#[derive(Clone)]
pub struct Options(pub Properties);

impl Options {
    /// `key` may also be spelled `schema.registry.key`, which wins, as Kafka's own settings share
    /// the file; and in the environment `SCHEMA_REGISTRY_KEY`.
    pub fn get(&self, key: &str) -> Option<String> {
        let long = format!("schema.registry.{key}");
        let variable = long.to_ascii_uppercase().replace('.', "_");
        self.0.get(&[&long, key], &[&variable]).filter(|value| !value.is_empty())
    }

    pub fn number(&self, key: &str, default: u32) -> Result<u32> {
        let wrong = |_| RegistryError::Setup(format!("the property {key} takes a whole number"));
        self.get(key).map_or(Ok(default), |value| value.trim().parse().map_err(wrong))
    }

    pub fn milliseconds(&self, key: &str, default: u32) -> Result<Duration> {
        Ok(Duration::from_millis(self.number(key, default)?.into()))
    }
}
