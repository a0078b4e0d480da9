//! From files to the model. protox parses and prost-reflect resolves names. Neither knows editions,
//! so they are given proto2, and features are resolved here.

mod binary;
mod builtin;
mod edition;
mod features;
mod file;
mod link;
mod load;
mod pool;
mod tokens;

pub(super) use link::{Declared, Model};
pub(super) use load::{Files, left_out};
pub(super) use pool::describe;
