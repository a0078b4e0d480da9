//! `diff --sample`: how many real records each finding hits.
//!
//! A [`Consumer`](super::Consumer) with the new schema says what each record loses, as it does for
//! `scan --reader-schema`, and each loss is put down to a finding.

mod attribution;
mod sample;
mod symptom;

pub use sample::count_hits;
