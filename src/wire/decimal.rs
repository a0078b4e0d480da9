//! Decimals, between a big-endian two's-complement integer with a scale, and exact text.

use num_bigint::BigInt;

use super::fault::Fault;
use super::limit::{Limit, OverLimit};
use super::number;
use super::page::Page;
use super::span::Span;
use super::value::Value;

/// The value for a sink, unless it has no digits or its text would be out of all proportion.
#[inline]
pub fn value(span: Span, unscaled: &[u8], scale: i32) -> Result<Value<'_>, Fault> {
    if unscaled.is_empty() {
        let message = "expected a decimal, found no bytes, which Java refuses; zero is the byte 00";
        return Err(Fault::invalid(span, message));
    }
    let size = (unscaled.len() as u64).max(scale.unsigned_abs().into());
    Limit::DecimalSize.check(size).map_err(|over| Fault::over_limit(span, over))?;
    Ok(Value::Decimal { unscaled, scale })
}

/// Appends `unscaled` × 10^-`scale`, with all the digits of its scale.
pub fn write(unscaled: &[u8], scale: i32, out: &mut Vec<u8>) {
    write_on(unscaled, scale, &mut Page::new(out, 0));
}

pub(super) fn write_on(unscaled: &[u8], scale: i32, out: &mut Page) {
    let (mut small, large);
    let text = if unscaled.len() <= 16 {
        let sign = if unscaled.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
        let n = unscaled.iter().fold(sign, |n: i128, &byte| (n << 8) | i128::from(byte));
        if let (Ok(n), 1..=8) = (i64::try_from(n), scale) {
            let places = scale.unsigned_abs();
            return out.fill(number::ROOM, |room| number::fixed_point(n, places, room));
        }
        small = itoa::Buffer::new();
        small.format(n)
    } else {
        large = BigInt::from_signed_bytes_be(unscaled).to_string();
        &large
    };
    let digits = text.trim_start_matches('-').as_bytes();
    out.extend(&text.as_bytes()[..text.len() - digits.len()]);
    let places = scale.unsigned_abs() as usize;
    if scale <= 0 {
        out.extend(digits);
        out.repeat(b'0', if digits == b"0" { 0 } else { places });
        return;
    }
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    out.extend(if whole.is_empty() { b"0" } else { whole });
    out.extend(b".");
    out.repeat(b'0', places - fraction.len());
    out.extend(fraction);
}

/// An exact decimal number: `unscaled` × 10^-`scale`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub unscaled: BigInt,
    pub scale: i32,
}

#[derive(Debug, thiserror::Error)]
pub enum DecimalError {
    #[error("expected a decimal such as \"12.50\", found {0:?}")]
    Syntax(String),
    #[error("it has more decimal places than the scale of {0} holds")]
    TooFine(i32),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

impl Decimal {
    /// Reads `-12.50` or `1.25e3`, keeping the scale as written.
    pub fn parse(text: &str) -> Result<Self, DecimalError> {
        let unlike = || DecimalError::Syntax(text.to_owned());
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let unsigned = whole.strip_prefix(['-', '+']).unwrap_or(whole);
        if !unsigned.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Err(unlike());
        }
        let exponent = exponent.parse::<i32>().map_err(|_| unlike())?;
        let scale = fraction.len() as i64 - i64::from(exponent);
        // A byte holds less than three digits.
        let size = scale.unsigned_abs().max(number.len() as u64 / 3);
        Limit::DecimalSize.check(size)?;
        Ok(Self {
            unscaled: format!("{whole}{fraction}").parse().map_err(|_| unlike())?,
            scale: scale.try_into().map_err(|_| unlike())?,
        })
    }

    /// The same number's unscaled integer at another scale. It fails rather than round.
    pub fn at_scale(&self, scale: i32) -> Result<BigInt, DecimalError> {
        let shift = scale.abs_diff(self.scale);
        Limit::DecimalSize.check(shift.into())?;
        let factor = BigInt::from(10).pow(shift);
        if scale >= self.scale {
            Ok(&self.unscaled * factor)
        } else if &self.unscaled % &factor == BigInt::ZERO {
            Ok(&self.unscaled / factor)
        } else {
            Err(DecimalError::TooFine(scale))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts are those of Java's `BigDecimal.toPlainString`.
    #[test]
    fn bytes_and_text_convert_both_ways() {
        let mut large = [0; 17];
        large[0] = 1;
        for (bytes, scale, text) in [
            (&[0x30, 0x39][..], 2, "123.45"),
            (&[0xff, 0x6a], 2, "-1.50"),
            (&[0xff], 3, "-0.001"),
            (&[0], 2, "0.00"),
            (&[0x80, 0, 0, 0, 0, 0, 0, 0], 8, "-92233720368.54775808"),
            (&[0xff], 9, "-0.000000001"),
            (&[12], -2, "1200"),
            (&large, 1, "34028236692093846346337460743176821145.6"),
        ] {
            let mut out = Vec::new();
            write(bytes, scale, &mut out);
            assert_eq!(out, text.as_bytes());
            let unscaled = Decimal::parse(text).unwrap().at_scale(scale).unwrap();
            assert_eq!(unscaled.to_signed_bytes_be(), bytes);
        }
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        assert!(Decimal::parse("0.125").unwrap().at_scale(2).is_err());
        for text in ["", "-", ".", "1,5", "1_0", "1.-5", "1e999999999"] {
            assert!(Decimal::parse(text).is_err(), "{text}");
        }
    }
}
