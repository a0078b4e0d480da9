//! What a schema says of one field of a row.

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub is_optional: bool,
    /// In plain JSON.
    pub default: Option<Value>,
}
