//! What a row says of how its value was read, so that `encode --meta` can write it back.

use crate::detect::{NoPlan, Reading};
use crate::format::{Plan, Style, connect, thrift};
use crate::prefix::{Kind, Layout, Selector, Selects};

/// The least integer that a double cannot hold. A program that rounds such numbers rounds this too.
pub const PRECISION_CHECK: u64 = (1 << 53) + 1;

#[derive(Clone, Copy)]
pub struct Recipe<'r, 'a> {
    pub reading: &'r Reading<'a>,
    /// The JSON is what a consumer with another schema sees.
    pub is_resolved: bool,
    pub is_unwrapped: bool,
}

impl Recipe<'_, '_> {
    #[inline]
    pub fn format(self) -> &'static str {
        self.reading.plan.as_ref().map_or("container", |plan| plan.format_name())
    }

    /// What the row lacks to stand for the payload. A bad one's row has its bytes.
    #[inline]
    pub fn inexact(self, style: Style, is_bad: bool) -> Option<&'static str> {
        let reading = self.reading;
        if self.is_unwrapped {
            return Some("it lacks the layers that --unwrap took off");
        }
        if is_bad {
            return None;
        }
        if self.is_resolved {
            return Some("it has only what --reader-schema shows");
        }
        let plan = match reading.plan {
            Ok(plan) => plan,
            Err(NoPlan::Container) => return Some("the value is a container"),
            Err(NoPlan::NoSchema | NoPlan::NoId { .. } | NoPlan::Broken(_)) => return None,
        };
        if let Some(prefix) = reading.prefix {
            let layout = prefix.layout;
            let has_path = matches!(reading.selector, Some((Selector::Path { .. }, _)));
            let is_usual = || {
                let usual =
                    Layout::choose(layout.kind, layout.placement(), prefix.id, plan.format());
                usual.is_ok_and(|usual| std::ptr::eq(usual, layout))
            };
            if has_path && layout.selects != Selects::ByPath
                || matches!(layout.kind, Kind::Cloudera | Kind::Azure) && !is_usual()
            {
                return Some("its prefix is of a variant that wirelens does not write");
            }
        }
        if matches!(plan, Plan::Protobuf(Some(_)))
            && style == Style::Spec
            && reading.fit(plan).unknown > 0
        {
            return Some("it has unknown fields, which this JSON leaves out");
        }
        wrapping(plan, style, reading.body().rest())
    }
}

/// What stands around the value in `body`, if that is not in its JSON.
#[inline]
fn wrapping(plan: Plan<'_>, style: Style, body: &[u8]) -> Option<&'static str> {
    let hides_envelope = style == Style::Plain
        && (matches!(plan, Plan::Connect(_))
            || matches!(plan, Plan::Json(None)) && connect::is_envelope(body));
    if hides_envelope {
        return Some("it lacks Connect's envelope, which --json spec keeps");
    }
    let is_framed = matches!(plan, Plan::Thrift(..)) && thrift::is_framed(body);
    is_framed.then_some("it lacks Thrift's frame")
}

/// Whether `json` has as many digits in a row as [`PRECISION_CHECK`] has.
#[inline]
pub fn may_have_wide_number(json: &[u8]) -> bool {
    const DIGITS: usize = PRECISION_CHECK.ilog10() as usize + 1;
    // Such a run covers a whole block of half its length.
    let (blocks, _) = json.as_chunks::<{ DIGITS / 2 }>();
    let is_digit = |byte: &&u8| byte.is_ascii_digit();
    let mut starts = (0..).step_by(DIGITS / 2).zip(blocks);
    starts.any(|(at, block)| {
        block.iter().fold(true, |all, byte| all & byte.is_ascii_digit()) && {
            let before = json[..at].iter().rev().take(DIGITS).take_while(is_digit).count();
            before + json[at..].iter().take(DIGITS).take_while(is_digit).count() >= DIGITS
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_number_is_seen_wherever_it_stands() {
        for indent in 0..20 {
            let json = |n: u64| format!("{}{n}", " ".repeat(indent));
            assert!(may_have_wide_number(json(PRECISION_CHECK).as_bytes()));
            assert!(!may_have_wide_number(json(PRECISION_CHECK / 10).as_bytes()));
        }
    }
}
