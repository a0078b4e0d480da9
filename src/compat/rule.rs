//! Every rule, in one table. `docs/rules.md` explains each, and `fixtures/rules/` has a pair for it.

use std::fmt::{self, Display};
use std::str::FromStr;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::format::Language;

/// A question that `diff` can ask of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum RuleSet {
    /// Would a reader refuse a payload, or drop or alter a value of a field that it knows?
    Data,
    /// Would Confluent's registry refuse the schema?
    Registry,
    /// Would readers of ProtoJSON break?
    Json,
}

impl RuleSet {
    /// Those that have rules for a language.
    pub fn for_language(language: Language) -> &'static [Self] {
        use Language::{Avro, Connect, JsonSchema, Protobuf, Pulsar, Thrift};
        use RuleSet::{Data, Json, Registry};
        const SETS: [(&[Language], &[RuleSet]); 3] = [
            (&[Protobuf], &[Data, Registry, Json]),
            (&[Avro, JsonSchema, Connect, Pulsar], &[Data, Registry]),
            (&[Thrift], &[Data]),
        ];
        SETS.iter().find(|(languages, _)| languages.contains(&language)).map_or(&[], |row| row.1)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Ordered from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Breaking,
    Warning,
    Safe,
}

impl Severity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum UnknownName {
    #[error("{0:?} is not a rule; copy the id from a report")]
    Rule(String),
    #[error("{0:?} is not a set of rules; those are data, registry and json")]
    RuleSet(String),
}

macro_rules! rules {
    ($($rule:ident $id:literal $severity:ident [$($set:ident),*] $fix:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
        #[serde(try_from = "String", into = "&str")]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            /// Waiver files and scripts depend on this name: it never changes.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$rule => $id),* }
            }

            /// Unless the rule is allowed or denied.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity),* }
            }

            pub const fn sets(self) -> &'static [RuleSet] {
                match self { $(Self::$rule => &[$(RuleSet::$set),*]),* }
            }

            /// The advice where a judge has nothing more exact to say.
            pub const fn fix(self) -> &'static str {
                match self { $(Self::$rule => $fix),* }
            }
        }
    };
}

rules! {
    FormatChanged "format-changed" Breaking [Data, Registry, Json]
        "Publish the new format under a new subject or topic.";
    TypeMismatch "type-mismatch" Breaking [Data]
        "Keep the old type, and put the new one in a new field.";
    IntegerRange "integer-range" Breaking [Data]
        "Keep the old type, and put the new one in a new field.";
    EncodingChanged "encoding-changed" Breaking [Data]
        "Keep the old type, and put the new one in a new field.";
    BytesToText "bytes-to-text" Breaking [Data]
        "Keep the old type, or waive this if every value is known to be UTF-8.";
    RepeatedToSingle "repeated-to-single" Breaking [Data]
        "Keep the field as it was, and put the new shape in a new field.";
    MapKeysCollide "map-keys-collide" Breaking [Data]
        "Keep the field as it was, or waive this if no key is ever repeated.";
    NumberMoved "number-moved" Breaking [Data]
        "Restore the old number.";
    RequiredFieldMissing "required-field-missing" Breaking [Data, Json]
        "Make the field optional.";
    OneofMerged "oneof-merged" Breaking [Data, Json]
        "Leave these fields as they were, and put the new arrangement under new numbers.";
    EnumValueRefused "enum-value-refused" Breaking [Data]
        "Keep the value, and stop writing it.";
    UnionBranchMissing "union-branch-missing" Breaking [Data]
        "Keep the branch, and stop writing it.";
    NameMismatch "name-mismatch" Breaking [Data]
        "Keep the old name.";
    FixedSize "fixed-size" Breaking [Data]
        "Keep the old size, and put the new one in a new field.";
    DecimalScale "decimal-scale" Breaking [Data]
        "Keep the old scale, and put the new one in a new field.";
    UnitChanged "unit-changed" Breaking [Data]
        "Keep the old unit, and put the new one in a new field.";
    NamespaceInUnion "namespace-in-union" Breaking [Data]
        "Keep the old namespace.";
    AliasConflict "alias-conflict" Breaking [Data]
        "Remove the alias, or the field that it names.";
    ConstraintTightened "constraint-tightened" Breaking [Data]
        "Keep the constraint as it was, and check the stricter one in the application.";
    PropertyNotAllowed "property-not-allowed" Breaking [Data]
        "Keep it declared, as optional, until no record holds it.";
    OneOfOverlap "one-of-overlap" Breaking [Data]
        "Use anyOf, or give each branch a required property with its own const.";
    CallChanged "call-changed" Breaking [Data, Json]
        "Keep the old method until its last caller is gone, and add the new one beside it.";
    NotJudged "not-judged" Breaking [Data]
        "Review this change, and waive it if it is safe.";

    NumberNotReserved "number-not-reserved" Warning [Data]
        "Reserve the number.";
    ReservationDropped "reservation-dropped" Warning [Data]
        "Keep the number reserved, and give new fields numbers that were never used.";
    EnumValueUnknown "enum-value-unknown" Warning [Data]
        "Make sure that readers handle a value that they do not know.";
    MemberUnknown "member-unknown" Warning [Data]
        "Make sure that readers handle the case where no member is set.";
    ProbableRename "probable-rename" Warning [Data]
        "Add the old name to the field's aliases.";
    DefaultChanged "default-changed" Warning [Data]
        "Keep the old default, or have writers always set the field.";
    Rounding "rounding" Warning [Data]
        "Keep the old type if large values must stay exact.";
    MeaningChanged "meaning-changed" Warning [Data]
        "Check that the stored values already have the new meaning.";
    TextNowChecked "text-now-checked" Warning [Data]
        "Check that all writers put only UTF-8 in this field.";
    PropertyInOpenObject "property-in-open-object" Warning [Data]
        "Check that no writer uses the name for something else.";
    PackageChanged "package-changed" Warning [Data]
        "Keep the old name, unless all code that depends on it changes with it.";
    ServiceChanged "service-changed" Warning [Data]
        "Keep the old method until its last caller is gone, and add the new one beside it.";
    DefinitionRemoved "definition-removed" Warning [Data]
        "Keep it for as long as records of it exist, or other schemas refer to it.";
    BaselineUnreadable "baseline-unreadable" Warning [Data, Registry, Json]
        "Compare with the last version that could be read, if that was ever in use.";

    RegistryRefusal "registry-refusal" Breaking [Registry]
        "Undo this change, or register the schema under a new subject.";

    JsonNameChanged "json-name-changed" Breaking [Json]
        "Keep the old name.";
    JsonNameRemoved "json-name-removed" Breaking [Json]
        "Reserve the name, and have readers ignore unknown names.";
    JsonFormChanged "json-form-changed" Breaking [Json]
        "Keep the old type, and put the new one in a new field.";
    JsonNameUnknown "json-name-unknown" Warning [Json]
        "Have readers ignore unknown names.";

    Added "added" Safe [] "";
    Removed "removed" Safe [] "";
    Renamed "renamed" Safe [] "";
    Changed "changed" Safe [] "";
}

impl Rule {
    /// Whether the cure is to keep the old type and put the new one in another field.
    pub const fn needs_new_field(self) -> bool {
        use Rule::{DecimalScale, EncodingChanged, IntegerRange, TypeMismatch, UnitChanged};
        matches!(self, TypeMismatch | IntegerRange | EncodingChanged | DecimalScale | UnitChanged)
    }

    /// Whether a reader does something to a stored record that tells of it.
    pub const fn shows_in_records(self) -> bool {
        use Rule::{
            CallChanged, EnumValueUnknown, FormatChanged, NotJudged, NumberNotReserved,
            PropertyInOpenObject, Rounding,
        };
        match self.severity() {
            Severity::Breaking => !matches!(self, FormatChanged | CallChanged | NotJudged),
            Severity::Warning => matches!(
                self,
                NumberNotReserved | EnumValueUnknown | Rounding | PropertyInOpenObject
            ),
            Severity::Safe => false,
        }
    }

    pub fn is_in(self, sets: &[RuleSet]) -> bool {
        self.sets().iter().any(|set| sets.contains(set))
    }
}

impl FromStr for RuleSet {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        ValueEnum::from_str(name, true).map_err(|_| UnknownName::RuleSet(name.to_owned()))
    }
}

impl FromStr for Rule {
    type Err = UnknownName;

    fn from_str(id: &str) -> Result<Self, UnknownName> {
        let known = Self::ALL.iter().find(|rule| rule.id().eq_ignore_ascii_case(id.trim()));
        known.copied().ok_or_else(|| UnknownName::Rule(id.to_owned()))
    }
}

impl TryFrom<String> for Rule {
    type Error = UnknownName;

    fn try_from(id: String) -> Result<Self, UnknownName> {
        id.parse()
    }
}

impl From<Rule> for &str {
    fn from(rule: Rule) -> Self {
        rule.id()
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
