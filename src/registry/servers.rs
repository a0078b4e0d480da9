//! The kinds of server that may hold a registry, and which of them this build can talk to.

use url::Url;

use super::api::Registry;
use super::error::Result;
use crate::system::{Endpoint, Properties};

/// An API that is reached by a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Api {
    Confluent,
    Apicurio,
    Pulsar,
}

impl Api {
    #[cfg(feature = "http")]
    pub fn connect(self, url: Url, endpoint: &Endpoint) -> Result<Box<dyn Registry>> {
        Ok(match self {
            Self::Confluent => Box::new(super::confluent::Confluent::new(url, endpoint)?),
            Self::Apicurio => Box::new(super::apicurio::Apicurio::new(url, endpoint)?),
            Self::Pulsar => Box::new(super::pulsar::Pulsar::new(url, endpoint)?),
        })
    }

    #[cfg(not(feature = "http"))]
    pub fn connect(self, _: Url, _: &Endpoint) -> Result<Box<dyn Registry>> {
        let missing = crate::system::feature::MissingFeature::HTTP;
        let way_round =
            "If SCHEMA_REGISTRY_URL or a properties file names it, -r '' leaves it out.";
        Err(super::error::RegistryError::Setup(format!("{missing}\n{way_round}")))
    }
}

#[cfg(feature = "aws")]
pub fn glue(place: &str, properties: &Properties) -> Result<Box<dyn Registry>> {
    Ok(Box::new(super::glue::Glue::new(place, properties)?))
}

#[cfg(not(feature = "aws"))]
pub fn glue(_: &str, _: &Properties) -> Result<Box<dyn Registry>> {
    let missing = crate::system::feature::MissingFeature::AWS;
    Err(super::error::RegistryError::Setup(missing.to_string()))
}
