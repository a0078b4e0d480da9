//! Why a payload fails. A hint is given only where following it leads to a sound reading, or the
//! evidence is unmistakable. Nothing is ever repaired for the user.

mod case;
mod framing;
mod identity;
mod transport;
mod wrapping;

pub use case::Case;
pub use wrapping::wrapped;

use super::hint::Hint;
use crate::wire::FaultKind;

type Test = fn(&Case<'_>) -> Option<Hint>;

/// Tests in one group can all be right at once. A group is tried only if those before it found
/// nothing, since the later ones explain less: almost any fault can pass for a cut.
const GROUPS: [&[Test]; 6] = [
    &[|case| wrapped(case.query), identity::by_magic],
    &[transport::trailing_newline, transport::crlf],
    &[transport::utf8_damage, framing::other_prefix, framing::message_index],
    &[framing::length_prefix, framing::several_records],
    &[identity::other_version, identity::other_type, identity::other_format],
    &[transport::truncated],
];

pub fn diagnose(case: &Case<'_>) -> Vec<Hint> {
    // A payload over a limit may be sound, and each test would run into that limit again.
    if case.fault.kind() == FaultKind::Limit {
        return Vec::new();
    }
    let mut hints = Vec::new();
    for group in GROUPS {
        for hint in group.iter().filter_map(|test| test(case)) {
            hints.push(hint);
        }
        if !hints.is_empty() {
            break;
        }
    }
    hints
}
