//! The rules for Pulsar's scalar schemas, whose payloads carry no type and allow no promotion.

use crate::compat::change::{Changes, Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::format::Location;
use crate::format::pulsar::Primitive;

pub fn primitives(
    (old, new): (Primitive, Primitive),
    files: (&Location, &Location),
    changes: &mut Changes,
) {
    if old == new {
        return;
    }
    let summary = format_args!("{} became {}", old.name(), new.name());
    let site = Site::new(Rule::Changed, "(root)", summary, files);
    changes.note(&site);
    for direction in Direction::BOTH {
        let (rule, predicate) = match direction.orient(old, new) {
            (Primitive::String, Primitive::Bytes) => continue,
            (Primitive::Bytes, Primitive::String) => {
                (Rule::BytesToText, "refuse or garble bytes that are not UTF-8".to_owned())
            }
            (from, to) => {
                (Rule::TypeMismatch, format!("refuse or misread {} as {}", from.name(), to.name()))
            }
        };
        let effect = Effect::on_readers(rule, direction, predicate);
        changes
            .add(&site, effect.fixed_by("Keep the type, and publish the new one on a new topic."));
    }
}
