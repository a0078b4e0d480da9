//! What the user lets through.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::prefix::Part;
use crate::wire::{Bearing, NoPath, PathPattern, Trace};

/// `PATH` in the value, `key:` or `key:PATH`, or `header:NAME`.
#[derive(Clone, Debug)]
pub enum Keep {
    Path(Part, PathPattern),
    WholeKey,
    Header(String),
}

pub struct KeepList {
    /// Each with whether any record had it.
    items: Vec<(Keep, AtomicBool)>,
    /// The names of headers, and of JSON members that no schema declares.
    pub names: bool,
}

/// How much of an entry is let through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kept {
    Nothing,
    /// Its key, which the user has spelt out on the way to a value.
    Name,
    All,
}

impl KeepList {
    pub fn new(items: Vec<Keep>, names: bool) -> Self {
        Self { items: items.into_iter().map(|it| (it, AtomicBool::new(false))).collect(), names }
    }

    /// The first that no record had.
    pub fn unmatched(&self) -> Option<&Keep> {
        self.items.iter().find(|(_, is_matched)| !is_matched.load(Relaxed)).map(|(it, _)| it)
    }

    pub(super) fn has_whole_key(&self) -> bool {
        self.any(|it| matches!(it, Keep::WholeKey))
    }

    pub(super) fn has_path_in(&self, part: Part) -> bool {
        self.items.iter().any(|(it, _)| matches!(it, Keep::Path(own, _) if *own == part))
    }

    pub(super) fn has_header(&self, name: &str) -> bool {
        self.any(|it| matches!(it, Keep::Header(own) if own == name))
    }

    /// For each entry of `trace`, whose paths start at `root`.
    pub(super) fn entries(&self, part: Part, trace: &Trace, root: usize) -> Vec<Kept> {
        let mut kept = vec![Kept::Nothing; trace.entries.len()];
        self.any(|it| {
            let Keep::Path(own, path) = it else { return false };
            let bearings = if *own == part { path.bearings(trace, root) } else { Vec::new() };
            for (kept, bearing) in kept.iter_mut().zip(&bearings) {
                *kept = (*kept).max(match bearing {
                    Bearing::Within => Kept::All,
                    Bearing::Above { is_spelt_out: true } => Kept::Name,
                    Bearing::Above { is_spelt_out: false } | Bearing::Apart => Kept::Nothing,
                });
            }
            bearings.contains(&Bearing::Within)
        });
        kept
    }

    /// Asks of every item, and remembers those that match.
    fn any(&self, mut matches: impl FnMut(&Keep) -> bool) -> bool {
        let matching = self.items.iter().filter(|(it, _)| matches(it));
        matching.map(|(_, is_matched)| is_matched.store(true, Relaxed)).count() > 0
    }
}

impl FromStr for Keep {
    type Err = NoPath;

    fn from_str(text: &str) -> Result<Self, NoPath> {
        Ok(match text.split_once(':') {
            Some(("header", name)) => Self::Header(name.to_owned()),
            Some(("key", "")) => Self::WholeKey,
            Some(("key", path)) => Self::Path(Part::Key, path.parse()?),
            _ => Self::Path(Part::Value, text.parse()?),
        })
    }
}

impl Display for Keep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(Part::Value, path) => path.fmt(f),
            Self::Path(Part::Key, path) => write!(f, "key:{path}"),
            Self::WholeKey => f.write_str("key:"),
            Self::Header(name) => write!(f, "header:{name}"),
        }
    }
}
