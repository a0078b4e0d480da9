//! Warnings: what the specification frowns on, but registries hold and payloads are written with.

use std::collections::HashSet;

use super::build::Draft;
use super::schema::{Extent, Field, Kind, Node, Schema, split_name};
use super::{logical, write};
use crate::format::Diagnostic;
use crate::format::json::document::Place;

const ON_TYPES: [&str; 6] = ["doc", "aliases", "default", "logicalType", "precision", "scale"];
const ON_FIELDS: [&str; 3] = ["doc", "aliases", "order"];
/// From Avro's own compiler, Sqoop and Hive.
const OF_TOOLS: [&str; 5] = ["javaAnnotation", "columnName", "sqlType", "tableName", "maxLength"];

/// Records the schema's warnings, and marks the defaults that do not fit.
pub fn review(Draft { mut schema, places }: Draft<'_>) -> Schema {
    let mut review = Review::default();
    let mut invalid = Vec::new();
    for (id, (node, &place)) in schema.nodes.iter().zip(&places).enumerate() {
        review.node(node, place);
        let Kind::Record(fields) = &node.kind else { continue };
        let declared = place.get("fields").and_then(|list| list.items().ok()).into_iter().flatten();
        for (index, (field, place)) in fields.iter().zip(declared).enumerate() {
            review.field(field, place);
            if let Some(default) = &field.default
                && let Err(misfit) = write::check_default(&schema, field.ty, &default.json)
            {
                let (name, why) = (&field.name, misfit.message);
                let message = format!("the default of {}.{name} is unusable: {why}", node.name);
                review.warn(place.get("default").unwrap_or(place), message);
                invalid.push((id, index));
            }
        }
    }
    for (id, index) in invalid {
        if let Kind::Record(fields) = &mut schema.nodes[id].kind
            && let Some(default) = &mut fields[index].default
        {
            default.is_valid = false;
        }
    }
    schema.warnings = review.warnings;
    schema
}

#[derive(Default)]
struct Review {
    warnings: Vec<Diagnostic>,
    said: HashSet<String>,
}

impl Review {
    /// Each message is given once, at its first place.
    fn warn(&mut self, place: Place<'_>, message: String) {
        if self.said.insert(message.clone()) {
            self.warnings.push(place.diagnose(message));
        }
    }

    fn node(&mut self, node: &Node, place: Place<'_>) {
        let at = |member| place.get(member).unwrap_or(place);
        self.attributes(node.attributes.keys(), &ON_TYPES, place);
        if let (Err(why), None) = (logical::from_avro(node), node.logical) {
            self.warn(at("logicalType"), format!("{why}; it is read as {}", node.kind.keyword()));
        }
        if node.lacks_scale() {
            let message = "this Connect Decimal has no scale parameter; it is read as bytes";
            self.warn(place, message.to_owned());
        }
        if node.is_named() {
            let (namespace, name) = split_name(node.name.as_str());
            self.name(name, at("name"));
            for part in namespace.split_terminator('.') {
                self.name(part, place.get("namespace").unwrap_or(at("name")));
            }
        }
        if node.extent == Extent::Endless {
            let message = "a record here contains itself without a union, array or map between";
            self.warn(at("name"), format!("{message}, so it can hold no finite value"));
        }
        if let Kind::Enum(symbols) = &node.kind {
            symbols
                .symbols
                .iter()
                .for_each(|symbol| self.name(symbol.name.as_str(), at("symbols")));
            if symbols.default.is_none() && node.attributes.contains_key("default") {
                let message = format!("the default of {} is not one of its symbols", node.name);
                self.warn(at("default"), message);
            }
        }
    }

    fn field(&mut self, field: &Field, place: Place<'_>) {
        self.name(field.name.as_str(), place);
        match place.get("logicalType") {
            Some(place) => {
                let message = "logicalType means nothing on a field; move it into the field's type";
                self.warn(place, message.to_owned());
            }
            None => self.attributes(field.attributes.keys(), &ON_FIELDS, place),
        }
    }

    /// An attribute with a prefix, as in `connect.name` or `confluent:tags`, is some tool's, and no
    /// slip. Nor are the few that well-known tools write without one.
    fn attributes<'k>(
        &mut self,
        names: impl Iterator<Item = &'k String>,
        known: &[&str],
        place: Place<'_>,
    ) {
        for name in names.filter(|name| !known.contains(&name.as_str())) {
            if !name.contains(['.', '-', ':', '/', '@', '$'])
                && !name.starts_with('_')
                && !OF_TOOLS.contains(&name.as_str())
            {
                self.warn(place, format!("Avro gives the attribute {name:?} no meaning here"));
            }
        }
    }

    fn name(&mut self, name: &str, place: Place<'_>) {
        let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
        if !starts_well || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            let rule = "letters, digits and _, with no digit first";
            self.warn(
                place,
                format!("{name:?} is not an Avro name ({rule}); some libraries refuse it"),
            );
        }
    }
}
