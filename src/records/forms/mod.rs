//! One file or folder a form, or a family of forms.

pub mod base64;
pub mod concat;
pub mod container;
mod escapes;
pub mod hex;
pub mod hexdump;
pub mod json;
pub mod kcat;
pub mod lambda;
pub mod lines;
pub mod pulsar;
pub mod records;
pub mod segment;
pub mod sized;
pub mod whole;
pub mod wrapped;
