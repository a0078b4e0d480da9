//! Which schemas are compared with which.

mod gate;
mod moves;
mod run;

pub use gate::Gate;
