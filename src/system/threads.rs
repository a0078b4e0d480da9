//! Threads whose stack is deep enough for the nesting that the limits allow.

use std::thread::Builder;

use crate::wire::Limit;

const BASE_STACK: u64 = 8 << 20;
const STACK_A_DATA_LEVEL: u64 = 16 << 10;
const STACK_A_SCHEMA_LEVEL: u64 = 64 << 10;

/// Use this for every thread that reads payloads or schemas.
pub fn builder() -> Builder {
    let data = Limit::Nesting.max().saturating_mul(STACK_A_DATA_LEVEL);
    let schemas = Limit::SchemaNesting.max().saturating_mul(STACK_A_SCHEMA_LEVEL);
    let size = BASE_STACK.saturating_add(data).saturating_add(schemas);
    Builder::new().stack_size(size.try_into().unwrap_or(usize::MAX))
}
