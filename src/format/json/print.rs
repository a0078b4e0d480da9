//! JSON as text that is safe to show.

use serde_json::Value;

/// `value` on one line. serde_json leaves DEL and the C1 controls as they are, and a terminal
/// would obey them.
pub fn print(value: &Value) -> String {
    let text = value.to_string();
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}
