//! One file a form, or a family of forms.

pub mod base64;
pub mod concat;
pub mod hex;
pub mod hexdump;
pub mod lines;
pub mod records;
pub mod sized;
pub mod whole;
