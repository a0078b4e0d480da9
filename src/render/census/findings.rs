//! A census, together with what the user has asked of it.

use std::collections::BTreeMap;

use crate::decode::{Census, Group, Listing, Suspect, Suspects, Tally};
use crate::records::{Lag, Position};

pub struct Findings<'a> {
    pub census: &'a Census,
    /// If the groups are versions: those that are expected, or none if any is.
    pub expected_versions: Option<&'a [String]>,
    /// Where the consumer group stands that the read began at, if it did.
    pub lags: &'a [Lag],
    /// Whether flags chose among the records that were read.
    pub is_selective: bool,
    /// What to try if a partition lags, and no bad record was found in it.
    pub next_step: Option<&'a str>,
}

pub(super) struct Version<'a> {
    pub text: Option<String>,
    pub is_expected: bool,
    pub tally: &'a Tally<Position>,
}

impl<'a> Findings<'a> {
    pub const fn of(census: &'a Census) -> Self {
        Self { census, expected_versions: None, lags: &[], is_selective: false, next_step: None }
    }

    pub fn are_fine(&self) -> bool {
        !self.census.groups.keys().any(Group::is_finding)
            && self.versions().iter().flatten().all(|version| version.is_expected)
    }

    pub(super) fn versions(&self) -> Option<Vec<Version<'a>>> {
        let expected = self.expected_versions?;
        let mut versions = Vec::from_iter(self.census.by.iter().map(|(json, tally)| {
            let text: Option<String> = serde_json::from_slice(json).unwrap_or_default();
            let is_listed = text.as_ref().is_some_and(|text| expected.contains(text));
            Version { is_expected: is_listed || expected.is_empty(), text, tally }
        }));
        versions.sort_by(|one, other| one.text.cmp(&other.text));
        Some(versions)
    }

    pub(super) fn listed(&self) -> Option<&'a [Suspect]> {
        (self.census.listing == Listing::All).then(|| self.census.bad.all())
    }

    /// How many records of the lag's partition were looked at.
    pub(super) fn records_in(&self, lag: &Lag) -> u64 {
        self.census.partitions.get(&(lag.topic.clone(), lag.partition)).copied().unwrap_or(0)
    }

    /// Each lag, with its partition's first bad record and the first that could not be checked.
    pub(super) fn obstacles(&self) -> Vec<(&'a Lag, Option<&'a Suspect>, Option<&'a Suspect>)> {
        let firsts = |suspects: &'a Suspects| -> BTreeMap<_, _> {
            let by_partition = |it: &'a Suspect| {
                Some((it.position.topic.as_ref().zip(it.position.partition)?, it))
            };
            suspects.firsts().into_iter().filter_map(by_partition).collect()
        };
        let (bad, unchecked) = (firsts(&self.census.bad), firsts(&self.census.unchecked));
        let obstacles = |lag: &'a Lag| {
            let partition = (&lag.topic, lag.partition);
            (lag, bad.get(&partition).copied(), unchecked.get(&partition).copied())
        };
        self.lags.iter().map(obstacles).collect()
    }
}
