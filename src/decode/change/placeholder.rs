//! What Debezium writes for a large value that did not change, and that the database did not send.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigInt;

use crate::decode::skim::{Snippet, compact};
use crate::format::Column;
use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::wire::temporal::Temporal::{Date, LocalTimestamp, Time, Timestamp};
use crate::wire::temporal::Unit::{Micros, Millis, Nanos};

/// The default placeholder in a UUID array: the version-3 UUID of those bytes.
const DEFAULT_AS_UUID: &str = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

/// It takes the shape of its column's type.
pub struct Placeholder {
    text: String,
    base64: String,
    /// As a decimal and as a bit string, unless so few bytes could be a real value.
    digits: Option<[String; 2]>,
}

impl Placeholder {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let digits = (bytes.len() >= 8).then(|| {
            let bits = BigInt::from_signed_bytes_le(bytes).to_str_radix(2);
            [BigInt::from_signed_bytes_be(bytes).to_string(), bits]
        });
        Self { text: text.to_owned(), base64: STANDARD.encode(text), digits }
    }

    pub(super) fn is(&self, value: Snippet<'_>) -> bool {
        let text = &*self.text;
        if value.json().len() < text.len() {
            return false;
        }
        if let Some(found) = value.as_str() {
            // An hstore comes as JSON in a string, unless the connector is told otherwise.
            let is_hstore =
                || compact(found.as_bytes()).is_some_and(|it| self.is(Snippet::new(&it)));
            return found == text
                || found == self.base64
                || self.is_spelt_by(&found)
                || found.starts_with('{') && found.contains(text) && is_hstore();
        }
        let (mut members, mut items) = (value.members(), value.items());
        if let Some((name, value)) = members.next() {
            return name == text && value.is(text) && members.next().is_none();
        }
        match (items.next(), items.next()) {
            (Some(only), None) if only.is(DEFAULT_AS_UUID) => text == DEFAULT_PLACEHOLDER,
            (Some(only), None) if only.as_str().is_some() => self.is(only),
            (Some(_), _) => {
                value.items().zip(text.bytes()).all(counts) && value.items().count() == text.len()
            }
            (None, _) => false,
        }
    }

    fn is_spelt_by(&self, number: &str) -> bool {
        let digits = number.bytes().filter(|&it| it != b'.').skip_while(|&it| it == b'0');
        number.starts_with(|c: char| c.is_ascii_digit())
            && self.digits.iter().flatten().any(|spelling| digits.clone().eq(spelling.bytes()))
    }
}

/// Debezium has no placeholder for most arrays, and for `numeric` and `varbit` without a length.
/// It writes null, in whose place a converter may put the default. Without a schema, any column may
/// be of those types.
pub fn may_stand_in(value: Snippet<'_>, column: Option<&Column>) -> bool {
    column.map_or(value.is_null(), |column| {
        let is_default = || column.default.as_ref().is_some_and(|it| *it == value.to_value());
        column.is_bulky && (value.is_null() || is_default())
    })
}

/// Whether an item is this number, or the date or time that lies so many ticks from zero.
fn counts((item, byte): (Snippet<'_>, u8)) -> bool {
    let Some(text) = item.as_str() else { return item.json().parse() == Ok(byte) };
    let in_units =
        [Millis, Micros, Nanos].map(|unit| [Time, Timestamp, LocalTimestamp].map(|it| it(unit)));
    let mut kinds = in_units.into_iter().flatten().chain([Date]);
    kinds.any(|kind| kind.format(byte.into()).is_some_and(|shown| shown.as_str() == text))
}
