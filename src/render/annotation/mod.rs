//! An annotated payload, as the hexdump view or as JSON.

mod bits;
mod heading;
mod json;
mod lines;
mod page;
mod rows;
mod text;
mod view;

pub use json::JsonView;
pub use page::TextOptions;
pub use text::TextView;
pub use view::View;
