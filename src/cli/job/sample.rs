//! Records that a command reads on the side, with schemas that it has come by itself.

use std::sync::Arc;

use super::input::Source;
use super::readers::clues;
use crate::detect::{Choices, Detector};
use crate::format::Schema;
use crate::prefix::Part;
use crate::records::{Form, Input};
use crate::registry::Registry;
use crate::schemas::Catalog;
use crate::system::Properties;

impl Source {
    /// The records, and what reads their values: with a registry's schemas, or else with `schema`.
    pub fn open_values(
        self,
        schema: Option<Schema>,
        registry: Option<Box<dyn Registry>>,
        properties: &Properties,
    ) -> anyhow::Result<(Input, Detector)> {
        let catalog = Catalog::new(registry.into_iter().collect(), None);
        let mut choices = Choices::new(Part::Value, Arc::new(catalog));
        choices.schema = schema;
        let mut detector = Detector::new(choices);
        let mut input = self.open(properties, Some(clues(&detector)), true)?;
        if input.form() == Form::Container {
            detector.choices.schema = None;
        }
        detector.expect(input.form())?;
        detector.survey(&mut input);
        Ok((input, detector))
    }
}
