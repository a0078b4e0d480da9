//! jq expressions over the row that `decode --meta` prints.

mod compare;
mod expression;
mod reach;
#[cfg(test)]
mod tests;

pub use expression::{Expression, Failure};
