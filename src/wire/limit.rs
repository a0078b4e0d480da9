//! Every limit on input, in one table. `--limit NAME=VALUE` changes one for the whole process.

use std::sync::atomic::{AtomicU64, Ordering};

const MIB: u64 = 1 << 20;

/// A bound on what input may ask of memory, stack or time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    RecordSize,
    InflatedSize,
    Nesting,
    SchemaNesting,
    EmptyItems,
    ImportDepth,
    ReplySize,
    MissingIds,
    DecimalSize,
    Spans,
}

/// Values set by flag, by `Limit as usize`. Zero stands for the default.
static CHOSEN: [AtomicU64; Limit::ALL.len()] = [const { AtomicU64::new(0) }; Limit::ALL.len()];

impl Limit {
    pub const ALL: [Self; 10] = [
        Self::RecordSize,
        Self::InflatedSize,
        Self::Nesting,
        Self::SchemaNesting,
        Self::EmptyItems,
        Self::ImportDepth,
        Self::ReplySize,
        Self::MissingIds,
        Self::DecimalSize,
        Self::Spans,
    ];

    /// The name in `--limit`, the default, and what is counted.
    #[inline]
    const fn row(self) -> (&'static str, u64, &'static str) {
        match self {
            Self::RecordSize => ("record-size", 256 * MIB, "bytes in one record"),
            Self::InflatedSize => ("inflated-size", 64 * MIB, "bytes after decompression"),
            Self::Nesting => ("nesting", 1_000, "levels of nested data"),
            Self::SchemaNesting => ("schema-nesting", 200, "levels of nesting in a schema"),
            Self::EmptyItems => ("empty-items", 1_000_000, "values that take no bytes"),
            Self::ImportDepth => ("import-depth", 100, "levels of imports"),
            Self::ReplySize => ("reply-size", 64 * MIB, "bytes in a registry's reply"),
            Self::MissingIds => ("missing-ids", 1_000, "requests for absent IDs in five minutes"),
            Self::DecimalSize => ("decimal-size", 131_072, "bytes or places in a decimal"),
            Self::Spans => ("spans", 1_000_000, "spans in one annotated payload"),
        }
    }

    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn counts(self) -> &'static str {
        self.row().2
    }

    #[inline]
    pub fn max(self) -> u64 {
        match CHOSEN[self as usize].load(Ordering::Relaxed) {
            0 => self.row().1,
            chosen => chosen,
        }
    }

    pub fn set(self, max: u64) {
        CHOSEN[self as usize].store(max, Ordering::Relaxed);
    }

    #[inline]
    pub fn check(self, amount: u64) -> Result<(), OverLimit> {
        if amount > self.max() { Err(OverLimit(self)) } else { Ok(()) }
    }
}

/// Input asked for more than a [`Limit`] allows.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("more than {} {}; if that is right, raise it with --limit {}=N", .0.max(), .0.counts(), .0.name())]
pub struct OverLimit(pub Limit);
