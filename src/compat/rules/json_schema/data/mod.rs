//! Whether a reader accepts every document that a writer does. Each of the reader's keywords must
//! follow from the writer's; one that cannot be shown to is a finding.

mod arrays;
mod assertions;
mod branches;
mod checker;
mod connect;
mod gap;
mod judge;
mod objects;
mod opaque;
mod pattern;
mod roots;
mod sample;
mod subschema;
mod witness;
mod writer;

pub use judge::judge;
