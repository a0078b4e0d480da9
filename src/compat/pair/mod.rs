//! Which schemas are compared with which.

mod gate;
pub mod judge;
mod moves;
mod run;

pub use gate::Gate;
