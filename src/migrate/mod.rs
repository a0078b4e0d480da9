//! Moves subjects from one registry to another, and proves that nothing was lost.
//!
//! A survey reads the source. From that follows the goal: what the target should hold. The plan
//! sets the goal against a survey of the target, and apply does what the plan finds wanting.
//! Verifying is planning again, and finding nothing to do.

mod apply;
mod compare;
mod error;
mod fit;
mod goal;
mod id_file;
mod journal;
mod layers;
mod loss;
mod matching;
mod meaning;
mod migration;
mod naming;
mod plan;
mod pool;
mod sample;
mod setup;
mod survey;
mod verify;
mod warnings;

pub use apply::Applied;
pub use error::MigrateError;
pub use loss::{Finding, Loss, Terms};
pub use matching::Action;
pub use migration::Migration;
pub use naming::{Renaming, Selection, parse_format};
pub use plan::{Plan, Row};
pub use pool::{Pool, Tick};
pub use sample::Sample;
pub use verify::Verification;
