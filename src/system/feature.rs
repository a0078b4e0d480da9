//! The cargo features that a build may lack.

/// What to say where one is asked for.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("this wirelens was built without {what}; install it with --features {name}")]
pub struct MissingFeature {
    what: &'static str,
    name: &'static str,
}

impl MissingFeature {
    pub const AVDL: Self = Self { what: "Avro IDL", name: "avdl" };
    pub const AWS: Self = Self { what: "AWS", name: "aws" };
    pub const HTTP: Self = Self { what: "an HTTP client", name: "http" };
    pub const JQ: Self = Self { what: "jq", name: "jq" };
    pub const KAFKA: Self = Self { what: "Kafka", name: "kafka" };
    pub const KERBEROS: Self = Self { what: "Kerberos", name: "kerberos" };
    pub const PULSAR: Self = Self { what: "Pulsar", name: "pulsar" };
}
