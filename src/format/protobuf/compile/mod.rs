//! From files to the model. protox parses; it knows no editions, so it is given proto2, and
//! features are resolved here. Each file is linked by itself, once for all schemas that share a cache.

mod binary;
mod blocks;
mod builtin;
mod check;
mod edition;
mod edits;
mod features;
mod file;
mod link;
mod load;
mod names;
mod needs;
mod pool;
mod tokens;
mod unit;

pub(super) use blocks::Blocks;
pub use builtin::has as is_built_in;
pub(super) use load::Files;
pub use needs::{declarations, imports};
pub(super) use pool::describe;
pub(super) use unit::{Declared, Unit};
