//! Formats whose fields travel by number: Protobuf and Thrift. Each is restated in one model, so
//! that pairing, the rules and the samples exist once.

mod enums;
mod fields;
mod flow;
mod integer;
mod judge;
mod members;
mod model;
mod outline;
mod pairing;
mod protobuf;
mod protojson;
mod sample;
mod thrift;

pub use judge::judge;
pub use model::Model;
