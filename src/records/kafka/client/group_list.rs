//! Listing a cluster's consumer groups.
//!
//! Each broker lists those that it coordinates, and librdkafka lets a later answer hide an earlier
//! error. So a list may lack, without a sign, the groups of a broker that is down or is loading them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rdkafka::consumer::Consumer as _;
use rdkafka::error::RDKafkaErrorCode as Code;
use rdkafka::groups::GroupList;

use super::ask::{GROUPS, METADATA};
use super::cluster::Cluster;
use super::group::Group;
use super::offsets::{self, Partition};
use crate::records::kafka::error::{Cause, KafkaError};

/// Whoever leads a partition of it coordinates the groups that hash there.
const OFFSETS_TOPIC: &str = "__consumer_offsets";
/// The default of `offsets.topic.num.partitions`.
const USUAL_PARTITIONS: usize = 50;

/// Each consumer group, and whether it has members.
type Groups = BTreeMap<String, bool>;

impl Cluster {
    /// Those of the brokers that answer.
    pub fn groups(&self) -> Result<Groups, KafkaError> {
        let listed = self.client.fetch_group_list(None, offsets::WAIT);
        Ok(consumer_groups(&listed.map_err(|error| self.link.failed("list the groups", &error))?))
    }

    /// Has all groups whose names start with `stem`, or fails. It asks after such names until each
    /// coordinator has answered.
    pub fn every_group(&self, stem: &str) -> Result<Groups, KafkaError> {
        let any: Vec<_> = self.topics().keys().take(1).map(|it| Partition::new(it, 0)).collect();
        let probe = |name: &str| match Group::open(self, name)?.committed(&any) {
            Err(error) if matches!(error.cause(), Some(Cause::NoGroup { .. })) => {
                Err(self.address().error(Cause::HiddenGroups { stem: stem.to_owned() }))
            }
            answer => answer.map(drop),
        };
        let list = || {
            let listed = GROUPS.ask(&self.client, |wait| self.client.fetch_group_list(None, wait));
            listed.map(|listed| consumer_groups(&listed))
        };
        let (coordinators, mut groups) = (self.coordinators()?, list()?);
        let home = |name: &str| offsets_partition(name, coordinators.len());
        let heard: BTreeSet<_> = groups.keys().filter_map(|it| coordinators[home(it)?]).collect();
        let is_unheard = |at: &usize| coordinators[*at].is_none_or(|it| !heard.contains(&it));
        let mut unheard: BTreeSet<_> = (0..coordinators.len()).filter(is_unheard).collect();
        if unheard.is_empty() {
            // A broker lists only the groups that this user may describe.
            return probe(&format!("{stem}wirelens-probe")).map(|()| groups);
        }
        for name in (0_u32..).map(|number| format!("{stem}wirelens-probe-{number}")) {
            if unheard.is_empty() {
                break;
            }
            if home(&name).is_some_and(|at| unheard.remove(&at)) {
                probe(&name)?;
            }
        }
        groups.extend(list()?);
        Ok(groups)
    }

    /// The leader of each partition of the offsets' topic, if this user may see it. There are none
    /// if a lone broker is known to have them all, since nothing then hides its error.
    fn coordinators(&self) -> Result<Vec<Option<i32>>, KafkaError> {
        let metadata = METADATA
            .ask(&self.client, |wait| self.client.fetch_metadata(Some(OFFSETS_TOPIC), wait))?;
        let partitions = metadata.topics().iter().flat_map(|topic| topic.partitions());
        let leaders: BTreeMap<_, _> = partitions.map(|it| (it.id(), it.leader())).collect();
        if let Some((&number, _)) = leaders.iter().find(|(_, leader)| **leader < 0) {
            let partition = Partition::new(&Arc::from(OFFSETS_TOPIC), number).to_string();
            return Err(self.address().error(Cause::Offline { partition }));
        }
        let mut errors = metadata.topics().iter().filter_map(|topic| topic.error());
        let is_hidden = errors.any(|it| Code::from(it) == Code::TopicAuthorizationFailed);
        Ok(match (metadata.brokers().len(), leaders.is_empty()) {
            (1, _) if !is_hidden => Vec::new(),
            (_, true) => vec![None; USUAL_PARTITIONS],
            (_, false) => leaders.into_values().map(Some).collect(),
        })
    }
}

fn consumer_groups(listed: &GroupList) -> Groups {
    // A group that only commits has no type.
    let groups = listed.groups().iter().filter(|it| matches!(it.protocol_type(), "consumer" | ""));
    groups.map(|it| (it.name().to_owned(), !it.members().is_empty())).collect()
}

/// By Java's `String.hashCode`, as the broker has it.
fn offsets_partition(group: &str, partitions: usize) -> Option<usize> {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    let hash = group.encode_utf16().fold(0, step).checked_abs().unwrap_or(0);
    (hash as usize).checked_rem(partitions)
}

#[cfg(test)]
mod tests {
    use super::offsets_partition;

    /// As Kafka's `Utils.abs(name.hashCode()) % 50` has it. The second hashes to the least `int`.
    #[test]
    fn a_group_lies_where_java_puts_it() {
        let homes = ["hello", "polygenelubricants", "billing", "größe-😀"]
            .map(|it| offsets_partition(it, 50));
        assert_eq!(homes, [22, 0, 9, 21].map(Some));
    }
}
