//! A record's loss, in the terms of the gate's findings.

use crate::compat::Rule;
use crate::decode::consumer::{Consumer, Harm, Loss};
use crate::detect::Reading;
use crate::format::json::{Violation, step};

pub struct Symptom {
    pub harm: Harm,
    /// The full paths that a finding about it may have, from the innermost.
    pub places: Vec<String>,
    /// How many of those are its own, and not of what holds it.
    own: usize,
    /// The reader stopped here, and may have met more.
    pub hides_the_rest: bool,
}

impl Symptom {
    pub fn all(consumer: &Consumer, written: &Reading<'_>) -> Vec<Self> {
        let losses = consumer.losses(written);
        match losses.first().and_then(|_| consumer.violations(written)) {
            Some(violations) => violations.iter().flat_map(Self::of_violation).collect(),
            None => losses.iter().map(Self::of_loss).collect(),
        }
    }

    /// Whether a finding of this rule can cause it, at the place with this index.
    pub fn suits(&self, rule: Rule, place: usize) -> bool {
        let is_about_presence =
            matches!(rule, Rule::RequiredFieldMissing | Rule::PropertyNotAllowed);
        // That a reader passes over a field is no loss to it, and matters only to the field's number.
        (rule == Rule::NumberNotReserved) == (self.harm == Harm::Ignored)
            && (place < self.own || !is_about_presence)
    }

    fn of_loss(Loss { harm, written, read, .. }: &Loss) -> Self {
        let levels = (0..read.len().max(written.len())).rev();
        let members = levels.flat_map(|level| [written.get(level), read.get(level)]).flatten();
        let places = members.map(|(owner, member)| format!("{owner}.{member}")).collect();
        Self { harm: *harm, places, own: 2, hides_the_rest: *harm == Harm::Refused }
    }

    /// One for each property that it names, since a finding is about one.
    fn of_violation(violation: &Violation) -> Vec<Self> {
        let keyword = format!("#{}", violation.schema_pointer);
        let parent = |path: &String| Some(path.rsplit_once('/')?.0.to_owned());
        let symptom = |property: Option<&String>| {
            let declared = parent(&keyword).zip(property);
            let declared =
                declared.map(|(object, name)| format!("{object}/properties{}", step(name)));
            let places =
                declared.into_iter().chain(std::iter::successors(Some(keyword.clone()), parent));
            Self {
                harm: Harm::Refused,
                places: places.collect(),
                own: 1 + usize::from(property.is_some()),
                hides_the_rest: false,
            }
        };
        match &violation.properties[..] {
            [] => vec![symptom(None)],
            names => names.iter().map(Some).map(symptom).collect(),
        }
    }
}
