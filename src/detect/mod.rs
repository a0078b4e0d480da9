//! From a record to its verdict: which prefix, schema and format it has, how certain that is, and
//! what is wrong with it. Every command asks here, so no two can disagree.

mod bad_record;
mod candidates;
mod choices;
mod contest;
mod detector;
mod diagnosis;
mod error;
mod evidence;
mod fit;
mod given_schema;
pub mod header;
mod hint;
mod identify;
mod key;
mod lengths;
mod measure;
mod query;
mod reading;
mod text;
mod verdict;
mod window;

#[cfg(test)]
mod tests;

pub use bad_record::BadRecord;
pub use choices::{Choices, PrefixChoice};
pub use contest::check;
pub use detector::Detector;
pub use error::RunError;
pub use hint::{Cause, Hint};
pub use identify::{Candidate, Identification, Specimen, identify};
pub use query::Query;
pub use reading::{Label, NoPlan, Reading};
pub use text::as_text;
pub use verdict::{Certainty, Doubt, Verdict};
pub use window::Window;
