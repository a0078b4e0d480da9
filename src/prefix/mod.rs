//! Schema-ID prefixes and headers: finding them, writing them, and mapping their IDs.

mod frame;
mod id;
mod id_map;
mod layout;
mod map_end;
mod selector;

pub use frame::{Part, Prefix, Strength};
pub use id::SchemaId;
pub use id_map::{IdMap, IdMapError, Mapped};
pub use layout::{Kind, Layout, NoLayout, Placement, Selects, WithoutLength};
pub use map_end::MapEnd;
pub use selector::Selector;
