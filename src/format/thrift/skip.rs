//! Finds the end of a struct. The bytes alone tell, which is far quicker than asking the schema.

use super::protocol::{Element, Spelling};
use super::scalar;
use super::wire_type::WireType;
use crate::wire::{Check, Cursor, Fault, seldom_fails};

/// Leaves the cursor behind the struct. If that fails, reading it will say better why.
#[inline(never)]
pub fn structure<P: Spelling>(cursor: &mut Cursor) -> Result<(), Fault> {
    let mut previous_id = 0;
    cursor.descend()?;
    while let Some(header) = P::field(cursor, previous_id)? {
        if header.value.is_none() {
            value::<P>(header.wire_type, cursor)?;
        }
        previous_id = header.id;
    }
    cursor.ascend();
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn value<P: Spelling>(wire_type: WireType, cursor: &mut Cursor) -> Result<(), Fault> {
    match wire_type {
        WireType::Struct => seldom_fails(structure::<P>(cursor)),
        WireType::List | WireType::Set => {
            let (item, count) = P::list(cursor, &mut Check)?;
            seldom_fails(elements::<P>(&[item], count, cursor))
        }
        WireType::Map => {
            let (sides, count) = P::map(cursor, &mut Check)?;
            seldom_fails(elements::<P>(&sides, count, cursor))
        }
        WireType::String => scalar::sized::<P>(cursor, &mut Check).map(drop),
        _ => scalar::read::<P>(wire_type, None, cursor, &mut Check).map(drop),
    }
}

/// Every element takes a byte at least, so the payload bounds this loop.
#[inline(never)]
fn elements<P: Spelling>(each: &[Element], count: usize, cursor: &mut Cursor) -> Result<(), Fault> {
    cursor.descend()?;
    for _ in 0..count {
        for element in each {
            let unknown = || Fault::invalid(element.span, "no such type");
            value::<P>(element.wire_type.ok_or_else(unknown)?, cursor)?;
        }
    }
    cursor.ascend();
    Ok(())
}
