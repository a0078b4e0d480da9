//! From files to the model. protox parses and prost-reflect resolves names. Neither knows editions,
//! so they are given proto2, and features are resolved here.

mod binary;
mod builtin;
mod edition;
mod features;
mod file;
mod link;
mod load;
mod needs;
mod pool;
mod tokens;

pub use builtin::has as is_built_in;
pub(super) use link::{Declared, Model};
pub(super) use load::{Files, left_out};
pub use needs::imports;
pub(super) use pool::describe;
