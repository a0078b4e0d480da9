//! The types that travel. Names, enums, unions and the difference of text from bytes do not.

use super::schema::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum WireType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    Double,
    String,
    Uuid,
    List,
    Set,
    Map,
    Struct,
}

impl WireType {
    /// The wire type of a value, which is never of a typedef or a service.
    #[inline]
    pub fn of(kind: &Type) -> Self {
        match kind {
            Type::Bool => Self::Bool,
            Type::I8 => Self::I8,
            Type::I16 => Self::I16,
            Type::I32 | Type::Enum(_) => Self::I32,
            Type::I64 => Self::I64,
            Type::Double => Self::Double,
            Type::String | Type::Binary => Self::String,
            Type::Uuid => Self::Uuid,
            Type::List(_) => Self::List,
            Type::Set(_) => Self::Set,
            Type::Map(..) => Self::Map,
            Type::Struct(_) | Type::Typedef(_) | Type::Service(_) => Self::Struct,
        }
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::List | Self::Set | Self::Map | Self::Struct)
    }
}
