//! From a record to its reading: which prefix, schema and format it has, and what is wrong with it.

mod bad_record;
mod candidates;
mod choices;
mod detector;
mod diagnosis;
mod error;
pub mod header;
mod hint;
mod reading;
mod search;

pub use bad_record::BadRecord;
pub use candidates::Candidates;
pub use choices::{Choices, PrefixChoice};
pub use detector::Detector;
pub use diagnosis::{Case, diagnose};
pub use error::RunError;
pub use header::as_text;
pub use hint::Hint;
pub use reading::{Label, NoPlan, Reading};
pub use search::{Found, Query, check};
