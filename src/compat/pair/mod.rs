//! Which schemas are compared with which.

mod error;
mod filing;
mod folders;
mod gate;
mod moves;
mod one_type;
mod run;
mod subjects;
mod versions;

pub use gate::Gate;
