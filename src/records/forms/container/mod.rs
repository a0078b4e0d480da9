//! Avro object container files.

mod codec;
mod layout;
mod read;
mod value;
mod write;

pub use codec::Codec;
pub use layout::{Embedded, MAGIC};
pub use read::Container;
pub use value::ContainerValue;
pub use write::ContainerWriter;
