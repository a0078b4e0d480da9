//! The features that decide what is on the wire, and how a scope inherits them.

use prost_types::UninterpretedOption;

use super::tokens;
use crate::format::protobuf::model::{Presence, Syntax, Utf8};

#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub presence: Presence,
    pub closed_enums: bool,
    pub packed: bool,
    pub delimited: bool,
    pub utf8: Utf8,
}

#[derive(Debug, thiserror::Error)]
#[error("features.{feature} cannot be {value:?}; it is one of {}", names.join(", "))]
pub struct BadFeature {
    feature: String,
    value: String,
    names: Vec<&'static str>,
}

impl Features {
    pub fn of(syntax: Syntax) -> Self {
        let editions = Self {
            presence: Presence::Explicit,
            closed_enums: false,
            packed: true,
            delimited: false,
            utf8: Utf8::Verified,
        };
        match syntax {
            Syntax::Editions => editions,
            Syntax::Proto3 => Self { presence: Presence::Implicit, ..editions },
            Syntax::Proto2 => {
                Self { closed_enums: true, packed: false, utf8: Utf8::Assumed, ..editions }
            }
        }
    }

    /// These features, as changed by the options of a scope within.
    pub fn within(mut self, options: &[UninterpretedOption]) -> Result<Self, BadFeature> {
        for option in options {
            match plain_name(option)[..] {
                ["packed"] => self.packed = is_true(option),
                ["features", feature] => self.set(feature, option.identifier_value())?,
                ["features"] => {
                    let tokens = tokens::split(option.aggregate_value());
                    for [feature, colon, value] in tokens.array_windows() {
                        if colon.text == ":" {
                            self.set(feature.text, value.text)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(self)
    }

    fn set(&mut self, feature: &str, value: &str) -> Result<(), BadFeature> {
        let flag = |no, yes| choose(feature, value, &[(no, false), (yes, true)]);
        match feature {
            "field_presence" => {
                let choices = [
                    ("EXPLICIT", Presence::Explicit),
                    ("IMPLICIT", Presence::Implicit),
                    ("LEGACY_REQUIRED", Presence::Required),
                ];
                self.presence = choose(feature, value, &choices)?;
            }
            "enum_type" => self.closed_enums = flag("OPEN", "CLOSED")?,
            "repeated_field_encoding" => self.packed = flag("EXPANDED", "PACKED")?,
            "message_encoding" => self.delimited = flag("LENGTH_PREFIXED", "DELIMITED")?,
            "utf8_validation" => {
                let choices = [("VERIFY", Utf8::Verified), ("NONE", Utf8::Waived)];
                self.utf8 = choose(feature, value, &choices)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn choose<T: Copy>(
    feature: &str,
    value: &str,
    choices: &[(&'static str, T)],
) -> Result<T, BadFeature> {
    let chosen = choices.iter().find(|&&(name, _)| name == value);
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names = choices.iter().map(|&(name, _)| name).collect();
        BadFeature { feature: feature.to_owned(), value: value.to_owned(), names }
    })
}

/// The parts of an option's name; none if it is a custom option.
pub fn plain_name(option: &UninterpretedOption) -> Vec<&str> {
    let is_custom = option.name.iter().any(|part| part.is_extension);
    option.name.iter().filter(|_| !is_custom).map(|part| part.name_part.as_str()).collect()
}

pub fn is_true(option: &UninterpretedOption) -> bool {
    option.identifier_value() == "true"
}
