//! Moves subjects from one registry to another, and proves that nothing was lost.
//!
//! A survey reads the source. From that follows the goal: what the target should hold. The plan
//! sets the goal against a survey of the target, and apply does what the plan finds wanting.
//! Verifying is planning again, and finding nothing to do. A push is the same, from a folder's files.

mod apply;
mod claims;
mod compare;
mod error;
mod fit;
mod global;
mod goal;
mod id_file;
mod journal;
mod latest;
mod layers;
mod loss;
mod matching;
mod meaning;
mod migration;
mod naming;
mod plan;
mod planner;
mod pool;
mod push;
mod sample;
mod setup;
mod shortfall;
mod strays;
mod surplus;
mod survey;
mod verify;
mod warnings;

pub use apply::Applied;
pub use error::MigrateError;
pub use loss::{Finding, Loss, Terms};
pub use matching::Action;
pub use migration::Migration;
pub use naming::{Renaming, Selection, parse_format};
pub use plan::{Plan, Row, Temporary};
pub use pool::{Pool, Tick};
pub use push::{Push, PushAction, Pushed};
pub use sample::Sample;
pub use verify::Verification;
