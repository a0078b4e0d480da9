//! The one place where requests leave the process: credentials, TLS, redirects, retries, limits.

mod auth;
mod client;
mod message;
mod options;
mod retry;
mod tls;
mod transport;

pub use auth::{Credentials, Headers};
pub use client::Http;
pub use message::{Reply, Request, segment};
pub use transport::{Failure, Transport};
