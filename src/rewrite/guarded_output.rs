//! An output that loses nothing of a record in silence.

use crate::detect::{RunError, header};
use crate::prefix::Part;
use crate::records::{Output, Record};
use crate::system::diagnostics::warn_once;

pub struct GuardedOutput {
    pub output: Output,
}

impl GuardedOutput {
    pub const fn new(output: Output) -> Self {
        Self { output }
    }

    #[inline]
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), RunError> {
        let has_metadata = record.key.is_some() || !record.meta.headers.is_empty();
        if has_metadata && !self.output.form().keeps_metadata() {
            self.consent_to_loss(record)?;
        }
        Ok(self.output.write(record)?)
    }

    /// A form without keys and headers may lose those, with a warning, but never a value's ID.
    #[cold]
    fn consent_to_loss(&self, record: &Record<'_>) -> Result<(), RunError> {
        let form = self.output.form();
        if record.value.is_some() && matches!(header::prefix(record.meta, Part::Value), Ok(Some(_)))
        {
            return Err(RunError::Usage(format!(
                "{}: its schema ID is in a header, which the {form} form would lose; \
                 use --write records, or --place prefix",
                record.place
            )));
        }
        warn_once!("the {form} form has no keys or headers; --write records keeps them");
        Ok(())
    }
}
