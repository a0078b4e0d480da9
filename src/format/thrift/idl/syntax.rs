//! One IDL file as it is written, before any name is looked up.

use crate::format::thrift::schema::{Requiredness, StructKind};

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub offset: usize,
    pub line: u32,
}

/// An identifier or the content of a string.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Document {
    /// The offset at which each statement starts.
    pub statements: Vec<usize>,
    pub includes: Vec<Word>,
    /// Scope and name.
    pub namespaces: Vec<(String, Word)>,
    pub constants: Vec<(Word, Literal)>,
    pub definitions: Vec<(Word, Definition)>,
}

#[derive(Debug)]
pub enum Definition {
    Typedef(TypeName),
    Enum(Vec<(Word, Option<i64>)>),
    Struct(StructKind, Vec<Field>),
    Service { extends: Option<Word>, functions: Vec<Function> },
}

#[derive(Debug)]
pub enum TypeName {
    /// A base type or a declared one.
    Named(Word),
    List(Box<Self>),
    Set(Box<Self>),
    Map(Box<Self>, Box<Self>),
}

#[derive(Debug)]
pub struct Field {
    pub id: Option<i64>,
    pub requiredness: Requiredness,
    pub type_name: TypeName,
    pub name: Word,
    pub default: Option<Literal>,
}

#[derive(Debug)]
pub struct Function {
    pub oneway: bool,
    pub returns: Option<TypeName>,
    pub name: Word,
    pub arguments: Vec<Field>,
    pub throws: Vec<Field>,
}

#[derive(Debug)]
pub enum Literal {
    /// Also `true` and `false`.
    Integer(i64),
    Double(f64),
    Text(String),
    /// A constant or an enum value.
    Reference(String),
    List(Vec<Self>),
    Map(Vec<(Self, Self)>),
}
