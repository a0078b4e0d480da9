//! A cluster's topics, and a group's lag in them.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::table;
use crate::format::json;
use crate::records::{PartitionState, TopicState};
use crate::wire::count;

pub struct Listing<'a> {
    pub topics: &'a [TopicState],
    /// All of the registry's, in order, if there is a registry.
    pub subjects: Option<&'a [String]>,
    pub group: Option<&'a str>,
}

impl Listing<'_> {
    pub fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.group {
            Some(group) => self.lag(group, out),
            None => self.sizes(out),
        }
    }

    fn sizes(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = ["TOPIC", "PARTITIONS", "OFFSETS", "SUBJECTS"];
        let row = |topic: &TopicState| {
            let cells = [topic.partitions.len().to_string(), cell(topic.size(), "?")];
            let listed =
                |names: Vec<&str>| if names.is_empty() { "-".into() } else { names.join(",") };
            let subjects = self.subjects_of(topic).map(listed);
            [topic.name.to_string()].into_iter().chain(cells).chain(subjects).collect()
        };
        let columns = header.len() - usize::from(self.subjects.is_none());
        table::write(out, &header[..columns], self.topics.iter().map(row))
    }

    fn lag(&self, group: &str, out: &mut dyn Write) -> io::Result<()> {
        let partitions = || {
            self.topics.iter().flat_map(|topic| topic.partitions.iter().map(move |at| (topic, at)))
        };
        let row = |(topic, at): (&TopicState, &PartitionState)| {
            let end = cell(at.held.as_ref().map(|held| held.end), "?");
            let lag = cell(at.lag, if at.committed.is_some() { "?" } else { "-" });
            vec![topic.name.to_string(), at.number.to_string(), cell(at.committed, "-"), end, lag]
        };
        let header = ["TOPIC", "PARTITION", "COMMITTED", "END", "LAG"];
        table::write(out, &header, partitions().map(row))?;
        write!(out, "\n{group} has a lag of {}", cell(self.total_lag(), "?"))?;
        match partitions().filter(|(_, at)| at.is_beyond_the_end()).count() {
            0 => {}
            lost => write!(out, ", an offset beyond the end in {}", count(lost, "partition"))?,
        }
        match partitions().filter(|(_, at)| at.committed.is_none()).count() {
            0 => writeln!(out),
            unread => writeln!(out, ", and no commit in {}", count(unread, "partition")),
        }
    }

    pub fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let with_lag = |mut object: Value, lag: Option<i64>| {
            self.group.inspect(|_| object["lag"] = lag.into());
            object
        };
        let partition = |at: &PartitionState| {
            let (start, end) = at.held.as_ref().map(|held| (held.start, held.end)).unzip();
            let mut object = json!({"partition": at.number, "start": start, "end": end});
            self.group.inspect(|_| object["committed"] = at.committed.into());
            with_lag(object, at.lag)
        };
        let topic = |topic: &TopicState| {
            let object = json!({
                "topic": &*topic.name,
                "offsets": topic.size(),
                "subjects": self.subjects_of(topic),
                "partitions": topic.partitions.iter().map(partition).collect::<Value>(),
            });
            with_lag(object, topic.lag())
        };
        let mut report = json!({"topics": self.topics.iter().map(topic).collect::<Value>()});
        self.group.inspect(|&group| report["group"] = group.into());
        writeln!(out, "{}", json::print(&with_lag(report, self.total_lag())))
    }

    fn total_lag(&self) -> Option<i64> {
        self.topics.iter().map(TopicState::lag).sum()
    }

    /// Those that are named after the topic, as Confluent's and Glue's serializers do by default.
    fn subjects_of(&self, topic: &TopicState) -> Option<Vec<&str>> {
        let all = self.subjects?;
        let find = |end| all.binary_search(&format!("{}{end}", topic.name)).ok();
        Some(["", "-key", "-value"].into_iter().filter_map(find).map(|at| &*all[at]).collect())
    }
}

fn cell(number: Option<i64>, otherwise: &str) -> String {
    number.map_or(otherwise.to_owned(), |number| number.to_string())
}
