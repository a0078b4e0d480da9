//! Keeps the cost of a violation linear in the payload.
//!
//! Where no branch of a `oneOf` or `anyOf` fits, the validator collects the errors of them all. If
//! the branches refer to more branches, those multiply with each level of the payload. Nobody reads
//! them, so a reference within a branch is restated in a form that says only yes or no.

use jsonschema::Draft;
use serde_json::{Map, Value, json};

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
/// Their values are data, however much they look like schemas.
const LITERALS: [&str; 4] = ["const", "default", "enum", "examples"];
/// Their members have names that the author chose.
const BY_NAME: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

pub fn hide_errors_behind_references(document: &mut Value, draft: Draft) {
    visit(document, draft, false);
}

fn visit(schema: &mut Value, draft: Draft, is_in_branch: bool) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|it| visit(it, draft, is_in_branch)),
        Value::Object(keywords) => {
            for (keyword, value) in keywords.iter_mut() {
                let keyword = keyword.as_str();
                let is_in_branch = is_in_branch || matches!(keyword, "oneOf" | "anyOf");
                match value {
                    _ if LITERALS.contains(&keyword) => {}
                    Value::Object(named) if BY_NAME.contains(&keyword) => {
                        named.values_mut().for_each(|it| visit(it, draft, is_in_branch));
                    }
                    _ => visit(value, draft, is_in_branch),
                }
            }
            if is_in_branch {
                restate(keywords, draft);
            }
        }
        _ => {}
    }
}

fn restate(keywords: &mut Map<String, Value>, draft: Draft) {
    if matches!(draft, Draft::Draft4 | Draft::Draft6 | Draft::Draft7) {
        // These drafts ignore the keywords beside a reference.
        if let Some(target) = keywords.get("$ref").filter(|it| it.is_string()).cloned() {
            keywords.retain(|keyword, _| keyword == "definitions" || keyword == "$defs");
            keywords.insert("not".to_owned(), json!({"not": {"$ref": target}}));
        }
        return;
    }
    for keyword in REFERENCES {
        let Some(target) = keywords.shift_remove(keyword) else { continue };
        // Unlike `not`, `if` tells `unevaluatedProperties` what the target has evaluated.
        let same = json!({"if": {keyword: target}, "else": false});
        if let Value::Array(all) = keywords.entry("allOf").or_insert_with(|| json!([])) {
            all.push(same);
        }
    }
}
