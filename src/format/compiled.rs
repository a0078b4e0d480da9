//! What a compiled schema tells of itself. Each language answers in its own folder.

use std::collections::HashSet;

use super::diagnostic::Diagnostic;
use super::kind::TypeId;

/// The defaults are those of a language whose schemas have one type, with no name.
pub trait Compiled {
    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }

    /// What `--type` may name, with each one's full name.
    fn named_types(&self) -> Vec<(TypeId, &str)> {
        Vec::new()
    }

    /// The type of a payload, where the schema settles it.
    fn root(&self) -> Option<TypeId> {
        None
    }

    /// False for a type that it only imports.
    fn declares(&self, _: TypeId) -> bool {
        true
    }

    /// The names of its members at any depth, if it can describe a payload of JSON.
    fn member_names(&self) -> HashSet<String> {
        HashSet::new()
    }
}
