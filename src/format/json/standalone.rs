//! A JSON Schema and the documents that it refers to, as one document.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use super::outline::step;
use super::references::Place;
use super::schema::Schema;

/// Keywords whose values are data, in which `$ref` means nothing.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];
/// Keywords whose members have names of the author's choosing.
const SCHEMAS_BY_NAME: [&str; 6] =
    ["properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"];
/// Keywords that name a schema or its draft. Within another document they would move the base.
const NAMING: [&str; 4] = ["$id", "id", "$anchor", "$schema"];
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$').remove(b'-').remove(b'_').remove(b'.');

impl Schema {
    /// One text that needs no other file: the others stand under `definitions`, and every `$ref`
    /// is a pointer. Fails, with the reason, where that could change what the schema accepts.
    pub fn standalone_json(&self) -> Result<String, &'static str> {
        let root = self.get(&Place::default()).and_then(Value::as_object);
        let root = root.ok_or("the schema is not an object")?;
        let mut stem = "imported".to_owned();
        let own = root.get("definitions").and_then(Value::as_object);
        while own.is_some_and(|own| own.keys().any(|name| name.starts_with(&stem))) {
            stem.push('_');
        }
        let mut whole = Value::Null;
        for document in 0.. {
            let place = Place { document, pointer: String::new() };
            let Some(mut value) = self.get(&place).cloned() else { break };
            let draft = |schema: Option<&Value>| {
                let uri = schema.and_then(Value::as_str).unwrap_or("draft-07/schema");
                uri.rsplit('/').nth(1).map(str::to_owned)
            };
            let declared = value.get("$schema");
            if declared.is_some() && draft(declared) != draft(root.get("$schema")) {
                return Err("they are written in different drafts");
            }
            self.localise(&mut value, place, &stem)?;
            if document == 0 {
                whole = value;
            } else if whole["definitions"].is_object() || whole["definitions"].is_null() {
                whole["definitions"][format!("{stem}{document}")] = value;
            }
        }
        Ok(whole.to_string())
    }

    /// Rewrites the schema, or list of schemas, that stood at `place`.
    fn localise(&self, value: &mut Value, place: Place, stem: &str) -> Result<(), &'static str> {
        let below = |steps: String| Place { pointer: format!("{}{steps}", place.pointer), ..place };
        if let Value::Array(items) = value {
            let mut items = items.iter_mut().enumerate();
            return items
                .try_for_each(|(at, item)| self.localise(item, below(format!("/{at}")), stem));
        }
        let Value::Object(members) = value else { return Ok(()) };
        self.repoint(members, &place, stem)?;
        for (keyword, member) in
            members.iter_mut().filter(|(name, _)| !DATA.contains(&name.as_str()))
        {
            match member {
                Value::Object(named) if SCHEMAS_BY_NAME.contains(&keyword.as_str()) => {
                    for (name, schema) in named {
                        self.localise(schema, below(step(keyword) + &step(name)), stem)?;
                    }
                }
                _ => self.localise(member, below(step(keyword)), stem)?,
            }
        }
        Ok(())
    }

    fn repoint(
        &self,
        members: &mut Map<String, Value>,
        place: &Place,
        stem: &str,
    ) -> Result<(), &'static str> {
        if members.contains_key("$dynamicRef") || members.contains_key("$recursiveRef") {
            return Err("a dynamic reference depends on the document that it is in");
        }
        if *place != Place::default() {
            members.retain(|name, value| !(NAMING.contains(&name.as_str()) && value.is_string()));
        }
        if let Some(Value::String(reference)) = members.get_mut("$ref")
            && let Some(Place { document, pointer }) = self.resolve(place, reference)
        {
            let home = if document == 0 {
                String::new()
            } else {
                format!("/definitions/{stem}{document}")
            };
            *reference = format!("#{home}{}", utf8_percent_encode(&pointer, ESCAPED));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::format::{Bundle, Source};

    fn compile(root: &str, imports: &[(&str, Value)]) -> Schema {
        let source =
            |(name, it): &(&str, Value)| (name.to_string(), Source::new(*name, it.to_string()));
        Schema::compile(&Source::new("root", root), &Bundle(imports.iter().map(source).collect()))
            .unwrap()
    }

    #[test]
    fn it_accepts_what_the_documents_did_together() {
        let root = json!({
            "definitions": { "imported1": { "type": "boolean" } },
            "properties": {
                "enum": { "$ref": "tree.json" },
                "id": { "$ref": "#/definitions/imported1" },
                "marker": { "const": { "$ref": "#" } },
            },
        });
        let tree = json!({
            "$id": "https://example.com/tree.json",
            "definitions": { "a b": { "type": "integer" } },
            "properties": { "id": { "$ref": "#/definitions/a%20b" }, "next": { "$ref": "#" } },
        });
        let apart = compile(&root.to_string(), &[("tree.json", tree)]);
        let together = compile(&apart.standalone_json().unwrap(), &[]);
        for (value, is_valid) in [
            (json!({ "id": true, "enum": { "id": 1, "next": { "id": 2 } } }), true),
            (json!({ "enum": { "next": { "id": true } } }), false),
            (json!({ "id": 1 }), false),
            (json!({ "marker": { "$ref": "#" } }), true),
        ] {
            let verdicts = [&apart, &together].map(|schema| schema.validate(&value).is_ok());
            assert_eq!(verdicts, [is_valid; 2], "{value}");
        }
    }

    #[test]
    fn two_drafts_are_not_mixed() {
        let old = json!({ "$schema": "http://json-schema.org/draft-04/schema#" });
        assert!(
            compile(r#"{"$ref": "old.json"}"#, &[("old.json", old)]).standalone_json().is_err()
        );
    }
}
