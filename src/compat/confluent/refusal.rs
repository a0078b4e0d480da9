//! One reason for which the registry would not take a schema.

use std::fmt::Display;

use crate::compat::change::{Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::format::Location;

#[derive(Clone, Debug)]
pub struct Refusal {
    /// The registry's own name for it, as its error messages have it.
    pub code: String,
    pub direction: Direction,
    pub site: Site,
}

impl Refusal {
    /// `places` are the writer's and the reader's.
    pub fn new(
        code: &str,
        direction: Direction,
        (namespace, path): (&str, impl Display),
        places: (&Location, &Location),
    ) -> Self {
        let places = direction.orient(places.0, places.1);
        let site = Site::new(Rule::Changed, path, "refused by the registry", places);
        let site = site.within(namespace).abridging(code);
        Self { code: code.to_owned(), direction, site }
    }

    pub fn effect(&self) -> Effect {
        let (direction, code) = (self.direction.name(), &self.code);
        let consequence = format_args!(
            "Confluent's registry does not count it as {direction} compatible: {code}."
        );
        Effect::new(Rule::RegistryRefusal, self.direction, consequence)
    }
}
