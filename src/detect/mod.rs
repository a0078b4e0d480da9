//! From a record to its reading: which prefix, schema and format it has, and what is wrong with it.

mod candidates;
mod choices;
mod diagnosis;
mod error;
pub mod header;
mod hint;
mod problem;
mod reader;
mod reading;
mod search;

pub use candidates::Candidates;
pub use choices::{Choices, PrefixChoice};
pub use diagnosis::{Case, diagnose};
pub use error::InspectError;
pub use header::as_text;
pub use hint::Hint;
pub use problem::Problem;
pub use reader::Reader;
pub use reading::{Label, Obstacle, Reading};
pub use search::{Found, Query, check};
