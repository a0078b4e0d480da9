//! What a registry can hold, so that a migration knows its losses before it writes.

use super::model::{Definition, SchemaType};
use crate::format::Bundle;

#[derive(Clone, Copy)]
pub struct Abilities {
    /// What messages call this kind of registry.
    pub product: &'static str,
    /// It is not there, and the first write makes it.
    pub is_yet_to_be_made: bool,
    pub ids: Ids,
    /// A subject must be in IMPORT mode while IDs are chosen.
    pub import_mode: bool,
    /// A schema has one of Confluent's GUIDs beside its ID.
    pub guids: bool,
    /// It may be of a release that keeps each schema to one ID.
    pub may_refuse_second_ids: bool,
    pub types: &'static [SchemaType],
    /// The types whose schemas may refer to other subjects.
    pub references: &'static [SchemaType],
    pub contexts: bool,
    pub soft_deletes: bool,
    /// Registering a schema again hard-deletes the soft-deleted versions that had it.
    pub purges_deleted_twins: bool,
    /// A soft-deleted version that is registered under its own ID and number is live again.
    pub revives_in_place: bool,
    /// It takes an Avro schema for one that it has, whatever their docs, aliases, enum defaults
    /// and metadata.
    pub overlooks_annotations: bool,
    /// The versions of one subject may differ in type.
    pub type_changes: bool,
    pub metadata: Metadata,
    pub rule_sets: bool,
    /// Confluent's config beyond the level.
    pub other_settings: bool,
    pub disabled_level: bool,
    pub sets_global_level: bool,
    /// A subject that is set to NONE has the global level instead.
    pub none_inherits: bool,
    /// It refuses a version that breaks the level, and keeps one that another refers to.
    pub enforces_rules: bool,
    /// A version that the level refuses leaves a trace, so it must not be tried.
    pub refusals_leave_traces: bool,
    /// Why a name cannot be a subject's, if it cannot.
    pub name_fault: fn(&str) -> Option<&'static str>,
    /// Why a schema, which had these imports in the source, cannot be stored, if it cannot.
    pub schema_fault: fn(&Definition, &Bundle) -> Option<String>,
}

/// Which IDs and version numbers a writer may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ids {
    Assigned,
    /// Those that fit Confluent's prefix.
    Numbers,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metadata {
    None,
    Properties,
    All,
}

impl Abilities {
    pub const COMMON_TYPES: &[SchemaType] =
        &[SchemaType::Avro, SchemaType::Protobuf, SchemaType::Json];

    /// The least that any registry does. Each states what it adds.
    pub const fn basic(product: &'static str) -> Self {
        Self {
            product,
            is_yet_to_be_made: false,
            ids: Ids::Assigned,
            import_mode: false,
            guids: false,
            may_refuse_second_ids: false,
            types: Self::COMMON_TYPES,
            references: &[],
            contexts: false,
            soft_deletes: false,
            purges_deleted_twins: false,
            revives_in_place: false,
            overlooks_annotations: false,
            type_changes: false,
            metadata: Metadata::None,
            rule_sets: false,
            other_settings: false,
            disabled_level: false,
            sets_global_level: false,
            none_inherits: false,
            enforces_rules: true,
            refusals_leave_traces: false,
            name_fault: |_| None,
            schema_fault: |_, _| None,
        }
    }
}
