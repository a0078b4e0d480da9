//! What a type looks like from outside: its form in plain JSON, and its extent in bytes.

use super::schema::{Extent, Kind, Logical, Node, Schema, Tagging};
use crate::format::TypeId;
use crate::format::json::Form;

impl Form {
    /// The form that a union's branch usually has.
    pub fn usual(node: &Node) -> Self {
        match (node.logical, &node.kind) {
            (Some(Logical::Duration), _) => Self::Object,
            (Some(Logical::Temporal(_) | Logical::VariableScaleDecimal), _) => Self::Text,
            (_, Kind::Null) => Self::Null,
            (_, Kind::Boolean) => Self::Boolean,
            (_, Kind::Int | Kind::Long | Kind::Float | Kind::Double) => Self::Number,
            (_, Kind::Bytes | Kind::String | Kind::Fixed(_) | Kind::Enum(_)) => Self::Text,
            (_, Kind::Array(_)) => Self::List,
            (_, Kind::Map(_) | Kind::Record(_) | Kind::Union(_)) => Self::Object,
        }
    }

    /// The form of a float that is not finite, or of a date or time that is out of range.
    fn unusual(node: &Node) -> Option<Self> {
        match (node.logical, &node.kind) {
            (Some(Logical::Temporal(_)), _) => Some(Self::Number),
            (_, Kind::Float | Kind::Double) => Some(Self::Text),
            _ => None,
        }
    }
}

pub fn tagging(schema: &Schema, branches: &[TypeId]) -> Tagging {
    let mut taken = Vec::new();
    for form in branches.iter().map(|&branch| Form::usual(&schema[branch])) {
        if taken.contains(&form) {
            return Tagging::Always;
        }
        taken.push(form);
    }
    let mut unusual = branches.iter().filter_map(|&branch| Form::unusual(&schema[branch]));
    match unusual.any(|form| taken.contains(&form)) {
        false => Tagging::Never,
        // An occasional tag would itself pass for that object.
        true if taken.contains(&Form::Object) => Tagging::Always,
        true => Tagging::Unusual,
    }
}

/// Sets every node's extent. A record is settled once all its fields are, so those that are
/// never settled contain themselves, or a record that does.
pub fn measure(nodes: &mut [Node]) {
    let mut holders = vec![Vec::new(); nodes.len()];
    let mut unsettled = vec![0_usize; nodes.len()];
    for (id, node) in nodes.iter_mut().enumerate() {
        node.extent = Extent::Endless;
        if let Kind::Record(fields) = &node.kind {
            unsettled[id] = fields.len();
            fields.iter().for_each(|field| holders[field.ty.0].push(id));
        }
    }
    let mut ready: Vec<_> = (0..nodes.len()).filter(|&id| unsettled[id] == 0).collect();
    while let Some(id) = ready.pop() {
        nodes[id].extent = match &nodes[id].kind {
            Kind::Null | Kind::Fixed(0) => Extent::Empty(1),
            Kind::Record(fields) => fields.iter().fold(Extent::Empty(1), |sum, field| {
                match (sum, nodes[field.ty.0].extent) {
                    (Extent::Empty(sum), Extent::Empty(n)) => Extent::Empty(sum.saturating_add(n)),
                    _ => Extent::Bytes,
                }
            }),
            _ => Extent::Bytes,
        };
        for &holder in &holders[id] {
            unsettled[holder] -= 1;
            if unsettled[holder] == 0 {
                ready.push(holder);
            }
        }
    }
}
