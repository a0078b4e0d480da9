//! Records without their data.
//!
//! Nothing is taken out of a copy. A `stencil` starts as filler, and is given only those bytes that
//! a reader has shown to be structure. Its blanks get `placeholder`s, which know nothing of what
//! they replace, and a `search` picks those under which the detector finds the original's fault.

mod booleans;
mod keep;
mod misread;
mod placeholder;
mod redactor;
mod search;
mod stencil;

#[cfg(test)]
mod tests;

pub use keep::{Keep, KeepList};
pub use redactor::Redactor;
