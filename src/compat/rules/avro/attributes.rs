//! Attributes such as `avro.java.string`, which change no byte. A registry still takes the schema
//! for another, so a producer that may not register it finds no ID.

use serde_json::{Map, Value};

use crate::compat::change::Site;
use crate::compat::witness::evidence::quote;
use crate::compat::witness::walk::Walk;
use crate::format::avro::Schema;

/// These have rules of their own.
const JUDGED: [&str; 3] = ["aliases", "default", "connect.default"];

type Attributes = Map<String, Value>;

/// Lists each difference at `site`, under a summary of its own.
pub fn note(walk: &mut Walk<Schema>, site: &Site, (written, read): (&Attributes, &Attributes)) {
    let (old, new) = walk.direction.orient(written, read);
    for name in old.keys().chain(new.keys()).filter(|name| !JUDGED.contains(&name.as_str())) {
        let change = match (old.get(name), new.get(name)) {
            (None, Some(new)) => format!("added: {}", quote(new)),
            (Some(old), None) => format!("removed: {}", quote(old)),
            (Some(old), Some(new)) if old != new => format!("{} became {}", quote(old), quote(new)),
            _ => continue,
        };
        let summary =
            format!("{name} {change}; the same bytes, but a registry treats it as a new schema");
        walk.changes.note(&Site { summary, ..site.clone() });
    }
}
