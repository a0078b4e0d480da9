//! What a form's reader may draw on when an input is opened.

use std::sync::Arc;

use super::error::InputError;
use super::forms::concat::{Concat, Measure};
use super::forms::container::{Container, Embedded};
use super::forms::segment::{Segment, Transactions};
use super::forms::wrapped::IsSound;
use super::origin::Origin;
use super::stream::{Framing, Stream};

/// What the job's schemas can tell a form about where a record ends.
#[derive(Clone, Default)]
pub struct Clues {
    pub measure: Option<Measure>,
    pub is_sound: Option<IsSound>,
}

pub struct Opening<'a> {
    pub stream: &'a mut Stream,
    pub origin: &'a Origin,
    pub clues: &'a Clues,
    /// Those of all segments, with this input's index among them.
    pub transactions: Option<(Arc<Transactions>, usize)>,
    /// Set by a form whose input starts with its schema.
    pub embedded: Option<Arc<Embedded>>,
}

pub type Opened = Result<Box<dyn Framing>, InputError>;

impl Opening<'_> {
    pub fn concat(&self) -> Opened {
        Ok(Box::new(Concat::new(self.clues.measure.clone().ok_or(InputError::NoMeasure)?)))
    }

    pub fn container(&mut self) -> Opened {
        let container = Container::open(self.stream)?;
        self.embedded = container.embedded();
        Ok(Box::new(container))
    }

    pub fn segment(&self) -> Opened {
        Ok(Box::new(Segment::new(self.origin.path(), self.transactions.clone())))
    }
}
