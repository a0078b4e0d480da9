//! Values behind lengths, in an input that was said to have nothing between its values.
//!
//! A length may pass for Thrift: 28 is a list of one struct, and each zero an empty struct.

use super::contest::check;
use super::detector::Detector;
use super::fit::Fit;
use crate::format::{Format, Sequence};
use crate::records::{Form, Meta};
use crate::wire::{Cursor, Fault, Span};

/// So many values in a row do not read behind lengths by chance.
const TELLING_VALUES: usize = 4;

/// The values at the start of an input, as a form with lengths would have them.
pub struct Lengths {
    form: Form,
    /// Where the last of them ends.
    pub end: usize,
    /// Whether each is as its schema's own writer would write it.
    pub are_clean: bool,
}

impl Lengths {
    /// `None` unless the first values all read so. An error asks for the bytes that tell.
    #[cold]
    pub fn find(detector: &Detector, bytes: &[u8], is_all: bool) -> Result<Option<Self>, Fault> {
        match Self::of(Form::Delimited, detector, bytes, is_all)? {
            None => Self::of(Form::Len32, detector, bytes, is_all),
            found => Ok(found),
        }
    }

    fn of(
        form: Form,
        detector: &Detector,
        bytes: &[u8],
        is_all: bool,
    ) -> Result<Option<Self>, Fault> {
        let (mut cursor, mut found, mut are_clean) = (Cursor::new(bytes), None, true);
        for _ in 0..TELLING_VALUES {
            if cursor.is_at_end() && is_all {
                break;
            }
            let length = match form {
                Form::Len32 => cursor.array("").map(|length| u32::from_be_bytes(length).into()),
                _ => cursor.varint(""),
            };
            let value = match length.and_then(|length| cursor.take(length, "")) {
                Ok(value) => value,
                Err(cut)
                    if !is_all && (found.is_some() || opens_a_value(detector, cursor.rest())) =>
                {
                    return Err(cut);
                }
                Err(_) => return Ok(None),
            };
            let Some((Fit { fault: None, .. }, is_clean)) = fit(detector, value) else {
                return Ok(None);
            };
            are_clean &= is_clean;
            found = Some(Self { form, end: cursor.offset(), are_clean });
        }
        Ok(found)
    }

    pub fn refusal(&self) -> Fault {
        let form = self.form;
        let otherwise = match form {
            Form::Delimited => ", or if they are lists, name the list's type with --type",
            _ => "",
        };
        let why =
            format_args!("each value seems to follow its length; pass --read {form}{otherwise}");
        Fault::invalid(Span::at(0), why)
    }
}

pub fn is_clean(detector: &Detector, value: &[u8]) -> bool {
    fit(detector, value).is_some_and(|(_, is_clean)| is_clean)
}

fn opens_a_value(detector: &Detector, bytes: &[u8]) -> bool {
    let is_cut = |fit: &Fit| fit.fault.as_ref().is_some_and(Fault::is_truncated);
    let may_fit = |fit: &Fit| fit.declared > 0 || detector.choices.schema.is_none();
    // A binary struct has the high byte of a field's ID there, and must not wait for a frame.
    (!matches!(bytes, [0, 1..=0xff, ..]) && Sequence::Unknown.is_too_soon(bytes))
        || fit(detector, bytes).is_some_and(|(fit, _)| is_cut(&fit) && may_fit(&fit))
}

/// How `value` reads, and if that is clean. `None` unless its own bytes would show where it ends.
fn fit(detector: &Detector, value: &[u8]) -> Option<(Fit, bool)> {
    let reading = detector.query(Meta::NONE, value).judge(check).ok()?.reading;
    let plan = *reading.plan.as_ref().ok()?;
    let fit = plan.format().is_some_and(Format::ends_itself).then(|| reading.fit(plan))?;
    let is_clean = fit.is_clean(plan);
    Some((fit, is_clean))
}
