//! Why a payload fails. A hint is given only where the repaired bytes then read cleanly, or the
//! evidence is unmistakable. Nothing is ever repaired for the user.

mod case;
mod framing;
mod identity;
mod transport;

pub use case::Case;

use super::hint::Hint;

type Test = fn(&Case<'_>) -> Option<Hint>;

/// Tests in one group can all be right at once. A group is tried only if those before it found
/// nothing, since the later ones explain less: almost any fault can pass for a cut.
const GROUPS: [&[Test]; 6] = [
    &[transport::text_encoded, transport::compressed, identity::by_magic],
    &[transport::trailing_newline, transport::crlf],
    &[transport::utf8_damage, framing::other_prefix, framing::message_index],
    &[framing::length_prefix, framing::several_records],
    &[identity::other_schema, identity::other_format],
    &[transport::truncated],
];

pub fn diagnose(case: &Case<'_>) -> Vec<Hint> {
    let hints = |group: &&[Test]| group.iter().filter_map(|test| test(case)).collect::<Vec<_>>();
    GROUPS.iter().map(hints).find(|hints| !hints.is_empty()).unwrap_or_default()
}
