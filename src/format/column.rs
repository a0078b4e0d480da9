//! What a schema says of one field of a row.

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub is_optional: bool,
    /// An array, a struct, or a long number or bit string, which has no small bound on its size.
    pub is_bulky: bool,
    /// In plain JSON.
    pub default: Option<Value>,
}
