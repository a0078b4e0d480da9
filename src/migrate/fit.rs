//! One version in the form that the target can hold.

use serde_json::{Value, json};

use super::compare::{references, substance};
use super::loss::Loss;
use super::naming::Renaming;
use super::survey::Snapshot;
use crate::format::Model;
use crate::registry::{
    Abilities, Definition, Metadata, RegistryError, Resolved, SchemaType, Version, subject,
};

/// Why the target cannot hold a version.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("{0}")]
    Name(String),
    #[error(transparent)]
    Unresolved(#[from] RegistryError),
    #[error("of Pulsar's types, only AVRO can move to another kind of registry")]
    PulsarType,
    #[error("the target takes no {} schemas", .0.name())]
    Type(SchemaType),
    #[error("the target has no references, and these cannot be inlined: {0}")]
    Uninlined(String),
    /// In the words of the target's own rules.
    #[error("{0}")]
    Schema(String),
}

/// Why the target cannot have a subject of this name, if it cannot.
pub fn name_fault(name: &str, target: &Abilities) -> Option<String> {
    let (context, bare) = subject::split(name);
    if context != subject::DEFAULT_CONTEXT && !target.contexts {
        return Some("the target has no contexts; --target-context . removes them".to_owned());
    }
    (target.name_fault)(bare).map(|why| format!("{why}; --rename OLD=NEW gives it another name"))
}

/// Says which name stands for two schemas among the references, if one does. Clients differ in
/// which of the two they take, so nothing tells what a record was written with.
pub fn ambiguity(resolved: &Resolved, source: &Snapshot) -> Option<String> {
    let content = |(subject, number): &(String, i64)| {
        let definition = &source.get(subject)?.version(*number)?.definition;
        Some((&definition.text, references(definition, subject)))
    };
    let (name, [(a, m), (b, n)]) =
        resolved.rivals.iter().find(|(_, [first, other])| content(first) != content(other))?;
    Some(format!(
        "{name} stands for both {a}@{m} and {b}@{n}, and clients differ in which they use"
    ))
}

/// The schema with its references inlined if the target has none, or why it cannot be stored.
pub fn definition(
    definition: &Definition,
    resolved: &Resolved,
    ambiguity: Option<&str>,
    target: &Abilities,
) -> Result<Definition, Unfit> {
    let schema_type = definition.schema_type;
    if !target.types.contains(&schema_type) {
        return Err(match schema_type {
            SchemaType::Pulsar => Unfit::PulsarType,
            SchemaType::Avro | SchemaType::Protobuf | SchemaType::Json => Unfit::Type(schema_type),
        });
    }
    let fitted = if definition.references.is_empty() || target.references.contains(&schema_type) {
        definition.clone()
    } else {
        Definition::new(schema_type, inline(definition, resolved, ambiguity)?)
    };
    (target.schema_fault)(&fitted, &resolved.imports)
        .map_or(Ok(fitted), |why| Err(Unfit::Schema(why)))
}

fn inline(
    definition: &Definition,
    resolved: &Resolved,
    ambiguity: Option<&str>,
) -> Result<String, Unfit> {
    // Its imports stay, and the target's `schema_fault` knows which of them its clients have.
    if definition.schema_type == SchemaType::Protobuf {
        return Ok(definition.text.to_string());
    }
    let refusal = |why: &str| Unfit::Uninlined(why.to_owned());
    ambiguity.map_or(Ok(()), |why| Err(refusal(why)))?;
    let schema = resolved.compile().map_err(|error| refusal(&error.message))?;
    if let Model::Json(json) = &schema.model {
        return json.standalone_json().map_err(refusal);
    }
    schema.for_container().ok_or_else(|| refusal("it has no single root type"))
}

/// Points the references of a schema that moves from the subject `old` at the renamed subjects.
pub fn rename_references(definition: &mut Definition, old: &str, renaming: &Renaming) {
    let new = renaming.apply(old);
    for reference in &mut definition.references {
        let renamed = renaming.apply(&reference.subject_from(old));
        // The spelling is part of a schema's GUID, so it stays where it can.
        if reference.subject_from(&new) != renamed {
            reference.subject = subject::relative(subject::context_of(&new), &renamed);
        }
    }
}

/// Takes off the metadata and the rule set that the target has no place for, and says what went.
pub fn shed(
    version: &mut Version,
    target: &Abilities,
    keeps_ids: bool,
) -> Vec<(Loss, &'static str)> {
    let properties = version.metadata.as_mut().and_then(|it| it.get_mut("properties"));
    if let Some(Value::Object(properties)) = properties.filter(|_| !keeps_ids) {
        // It repeats the version's number, which is now the target's to choose.
        properties.shift_remove("confluent:version");
    }
    let weigh = |value: &Option<Value>| value.as_ref().and_then(substance);
    let (metadata, rule_set) = (weigh(&version.metadata), weigh(&version.rule_set));
    let mut losses = Vec::new();
    let what = match target.metadata {
        Metadata::All => "",
        Metadata::Properties => {
            let properties = metadata.as_ref().and_then(|it| it.get("properties"));
            version.metadata = properties.map(|properties| json!({ "properties": properties }));
            "the target has no place for tags, or for marking properties as sensitive"
        }
        Metadata::None => {
            version.metadata = None;
            "the target has no place for metadata"
        }
    };
    losses.extend((weigh(&version.metadata) != metadata).then_some((Loss::Metadata, what)));
    if !target.rule_sets {
        version.rule_set = None;
        losses.extend(rule_set.map(|_| (Loss::Rules, "the target has no rule sets")));
    }
    losses
}
