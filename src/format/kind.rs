//! What all formats share.

/// Which JSON stands for a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// One mapping for every format
    #[default]
    Plain,
    /// The format's own: Avro's JSON encoding, or ProtoJSON
    Spec,
}

/// A type within one compiled schema: an index into that schema's own table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);
