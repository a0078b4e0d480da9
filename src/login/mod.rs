//! What brokers and registries share of logging in: JAAS, certificates, tokens and AWS's keys.

#[cfg(feature = "aws")]
pub mod aws;
mod error;
pub mod jaas;
#[cfg(feature = "keystores")]
mod keystore;
#[cfg(not(feature = "keystores"))]
#[path = "keystore_absent.rs"]
mod keystore;
pub mod pulsar;
pub mod tls;
mod token;

pub use error::LoginError;
pub use token::Token;
