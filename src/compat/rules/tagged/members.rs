//! What fields and enum values share: where a change to one is, and the rules for their numbers.

use super::model::{Definition, Member, Model};
use crate::compat::change::{Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::witness::walk::{self, Place};
use crate::format::Location;

pub type Walk<'a, 'c> = walk::Walk<'a, 'c, Model>;

impl Walk<'_, '_> {
    /// The site of a change to the type of visit `at`, or to a member of it.
    pub fn site(
        &self,
        (at, member): (usize, Option<&str>),
        kind: Rule,
        summary: &str,
        places: (&Location, &Location),
    ) -> Site {
        let (old, new) = self.types(at);
        let is_swapped = self.old[old].name != self.new[new].name;
        let (owner, field) = match self.visits[at].place {
            // The members of two different types changed only for the field that swaps them.
            Place::Field { at, written, read } if is_swapped => {
                (self.types(at).1, Some(self.direction.pick(read, written)))
            }
            Place::Field { .. } | Place::Root(..) | Place::Visit(_) => (new, None),
        };
        let (namespace, name) = self.new.qualified(owner);
        let path: Vec<_> = [name].into_iter().chain(field).chain(member).collect();
        Site::new(kind, path.join("."), summary, places).within(namespace)
    }

    /// The site of a change to a member that is on both sides.
    pub fn member_site(
        &self,
        at: usize,
        kind: Rule,
        (old, new): (&Member, &Member),
        summary: &str,
    ) -> Site {
        self.site((at, Some(&new.name)), kind, summary, (&old.location, &new.location))
    }

    /// Lists a member that is on one side only, and checks its number against the reserved ones.
    /// `kind` is [`Rule::Added`] or [`Rule::Removed`], and `other` is the side that lacks it.
    /// Also returns what a number that is left free does to old data, for a witness to show.
    pub fn lone_member(
        &mut self,
        at: usize,
        (kind, member, summary): (Rule, &Member, &str),
        other: &Definition,
        number_in_use: bool,
    ) -> (Site, Option<Effect>) {
        let Member { name, number, location } = member;
        let added = kind == Rule::Added;
        let places = if added { (&other.location, location) } else { (location, &other.location) };
        let site = self.site((at, Some(name)), kind, summary, places);
        self.changes.note(&site);
        if added && other.reserves(*number) {
            let consequence =
                format!("Number {number} was reserved, so old data may use it for something else.");
            self.changes.caution(&site, Rule::ReservationDropped, &consequence, None);
        } else if !added && !number_in_use && !other.reserves(*number) {
            let consequence =
                format!("If number {number} is used again, old data will be misread.");
            let fix = match self.new.is_protobuf {
                true => format!("Add `reserved {number};` and reserve the name {name} too."),
                false => {
                    format!("Thrift cannot reserve a number: keep {name} declared, and unused.")
                }
            };
            self.changes.caution(&site, Rule::NumberNotReserved, &consequence, Some(fix.clone()));
            let effect = Effect::new(Rule::NumberNotReserved, self.direction, consequence);
            return (site, (self.direction == Direction::Backward).then(|| effect.fixed_by(fix)));
        }
        (site, None)
    }

    /// Warns of numbers that are neither reserved any more nor in use.
    pub fn reservations(
        &mut self,
        at: usize,
        (old, new): (&Definition, &Definition),
        used: &[i64],
    ) {
        let mut kept = new.reserved_numbers.clone();
        kept.extend(used.iter().map(|&number| number..=number));
        kept.sort_by_key(|range| *range.start());
        for range in &old.reserved_numbers {
            let free = kept.iter().fold(*range.start(), |free, kept| match kept.contains(&free) {
                true => kept.end().saturating_add(1),
                false => free,
            });
            if range.contains(&free) {
                let summary = format!("number {free} is no longer reserved");
                let places = (&old.location, &new.location);
                let site = self.site((at, None), Rule::Changed, &summary, places);
                let consequence = "If it is used again, old data will be misread.";
                self.changes.caution(&site, Rule::ReservationDropped, consequence, None);
            }
        }
    }
}
