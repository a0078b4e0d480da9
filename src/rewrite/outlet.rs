//! An output that loses nothing of a record in silence.

use crate::detect::{InspectError, header};
use crate::prefix::Side;
use crate::records::{Output, Record};

pub struct Outlet {
    pub output: Output,
    /// Taken when it is first used.
    warn: Option<fn(String)>,
}

impl Outlet {
    pub const fn new(output: Output, warn: fn(String)) -> Self {
        Self { output, warn: Some(warn) }
    }

    #[inline]
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), InspectError> {
        let has_metadata = record.key.is_some() || !record.meta.headers.is_empty();
        if has_metadata && !self.output.form().keeps_metadata() {
            self.consent_to_loss(record)?;
        }
        Ok(self.output.write(record)?)
    }

    /// A form without keys and headers may lose those, with a warning, but never a value's ID.
    #[cold]
    fn consent_to_loss(&mut self, record: &Record<'_>) -> Result<(), InspectError> {
        let form = self.output.form();
        if record.value.is_some() && matches!(header::prefix(record.meta, Side::Value), Ok(Some(_)))
        {
            return Err(InspectError::Usage(format!(
                "{}: its schema ID is in a header, which the {form} form would lose; \
                 use --write records, or --place prefix",
                record.place
            )));
        }
        if let Some(warn) = self.warn.take() {
            warn(format!("the {form} form has no keys or headers; --write records keeps them"));
        }
        Ok(())
    }
}
