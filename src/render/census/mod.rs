//! What `scan` found, as tables or as JSON.

mod findings;
mod json;
mod text;

pub use findings::Findings;
pub use json::json;
pub use text::text;
