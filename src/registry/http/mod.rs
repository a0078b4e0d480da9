//! The one place where requests leave the process: credentials, TLS, redirects, retries, limits.

mod auth;
mod bearer;
mod client;
mod credentials;
mod message;
mod options;
mod retry;
mod tls;
mod transport;

pub use client::Http;
#[cfg(feature = "aws")]
pub use credentials::{Credentials, Headers, cannot_log_in};
pub use message::{Reply, Request, segment};
#[cfg(feature = "aws")]
pub use transport::{Failure, Transport};
