//! A mock cluster with one topic, and clients that fill it and read it back.

use std::time::Duration;

use rdkafka::consumer::{BaseConsumer, Consumer as _};
use rdkafka::error::KafkaError;
use rdkafka::message::{Header, Headers as _, Message as _, OwnedHeaders};
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{BaseProducer, BaseRecord, DefaultProducerContext, Producer as _};
use rdkafka::topic_partition_list::TopicPartitionListElem;
use rdkafka::{ClientConfig, Offset, TopicPartitionList};

pub const TOPIC: &str = "events";
pub const BROKER: i32 = 1;
pub const EPOCH: i64 = 1_700_000_000_000;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Cluster {
    pub mock: MockCluster<'static, DefaultProducerContext>,
    pub address: String,
    partitions: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub partition: i32,
    pub timestamp: i64,
    pub key: Option<Vec<u8>>,
    pub value: Option<Vec<u8>>,
    pub headers: Vec<(String, Option<Vec<u8>>)>,
}

/// For each number, its JSON behind a Confluent prefix, dealt to the partitions in turn.
pub fn events(numbers: std::ops::Range<i32>, partitions: i32, id: u8) -> Vec<Event> {
    let event = |number: i32| Event {
        partition: number % partitions,
        timestamp: EPOCH + i64::from(number),
        key: Some(format!("key {number}").into()),
        value: Some([&[0, 0, 0, 0, id], format!(r#"{{"n":{number}}}"#).as_bytes()].concat()),
        headers: Vec::new(),
    };
    let mut events: Vec<_> = numbers.map(event).collect();
    events.sort();
    events
}

impl Cluster {
    pub fn new(partitions: i32) -> Self {
        let mock = MockCluster::new(1).unwrap();
        mock.create_topic(TOPIC, partitions, 1).unwrap();
        Self { address: format!("kafka://{}/{TOPIC}", mock.bootstrap_servers()), mock, partitions }
    }

    pub fn with(partitions: i32, events: &[Event]) -> Self {
        let cluster = Self::new(partitions);
        cluster.produce(events);
        cluster
    }

    fn config(&self) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", self.mock.bootstrap_servers());
        config
    }

    pub fn consumer(&self, group: &str) -> BaseConsumer {
        let mut config = self.config();
        config.set("group.id", group).set("enable.auto.commit", "false");
        config.set("enable.partition.eof", "true").set("fetch.wait.max.ms", "10").create().unwrap()
    }

    pub fn produce(&self, events: &[Event]) {
        let mut config = self.config();
        config.set("enable.idempotence", "true").set("batch.num.messages", "50");
        let producer: BaseProducer = config.create().unwrap();
        for Event { partition, timestamp, key, value, headers } in events {
            let headers = headers.iter().map(|(key, value)| Header { key, value: value.as_ref() });
            let record = BaseRecord::to(TOPIC).partition(*partition).timestamp(*timestamp);
            let record = record.headers(headers.fold(OwnedHeaders::new(), OwnedHeaders::insert));
            producer
                .send(BaseRecord { key: key.as_ref(), payload: value.as_ref(), ..record })
                .unwrap();
        }
        producer.flush(PATIENCE).unwrap();
    }

    fn every_partition(&self, offset: Offset) -> TopicPartitionList {
        let mut list = TopicPartitionList::new();
        list.add_partition_range(TOPIC, 0, self.partitions - 1);
        list.set_all_offsets(offset).unwrap();
        list
    }

    /// All that the topic holds, partition by partition.
    pub fn contents(&self) -> Vec<Event> {
        let (consumer, mut events, mut ended) = (self.consumer("test"), Vec::new(), Vec::new());
        consumer.assign(&self.every_partition(Offset::Beginning)).unwrap();
        while !(0..self.partitions).all(|partition| ended.contains(&partition)) {
            let message = match consumer.poll(PATIENCE).unwrap() {
                Err(KafkaError::PartitionEOF(partition)) => {
                    ended.push(partition);
                    continue;
                }
                message => message.unwrap(),
            };
            let headers = message.headers().into_iter().flat_map(|headers| headers.iter());
            events.push(Event {
                partition: message.partition(),
                timestamp: message.timestamp().to_millis().unwrap(),
                key: message.key().map(<[u8]>::to_vec),
                value: message.payload().map(<[u8]>::to_vec),
                headers: headers.map(|h| (h.key.to_owned(), h.value.map(<[u8]>::to_vec))).collect(),
            });
        }
        events.sort_by_key(|event| event.partition);
        events
    }

    fn commits(&self, group: &str) -> TopicPartitionList {
        let question = self.every_partition(Offset::Invalid);
        self.consumer(group).committed_offsets(question, PATIENCE).unwrap()
    }

    /// How many records `group` has committed, over all partitions.
    pub fn committed(&self, group: &str) -> i64 {
        let commits = self.commits(group);
        commits.elements().iter().filter_map(|at| at.offset().to_raw()).filter(|&n| n > 0).sum()
    }

    /// How many offsets of its source a copy has noted in `group`, over all partitions.
    pub fn copied(&self, group: &str) -> i64 {
        let next = |at: &TopicPartitionListElem<'_>| {
            let checkpoint: serde_json::Value = serde_json::from_str(at.metadata()).ok()?;
            checkpoint["marks"][at.partition().to_string()]["next"].as_i64()
        };
        self.commits(group).elements().iter().filter_map(next).sum()
    }
}
