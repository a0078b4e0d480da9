//! Reaching a cluster, finding a topic in it, and saying why that failed.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rdkafka::client::{Client, ClientContext};
use rdkafka::config::{FromClientConfigAndContext, RDKafkaLogLevel};
use rdkafka::consumer::{BaseConsumer, Consumer as _, ConsumerContext, Rebalance};
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};

use super::config::Settings;
use crate::records::kafka::address::{Address, Topic};
use crate::records::kafka::error::KafkaError;
use crate::records::source::Watcher;

/// Each try waits twice as long: a refusal shows at once, and a slow link still gets through.
const TRIES: [u64; 5] = [250, 500, 1000, 2000, 4000];

/// A host may refuse on its first address and answer on its second.
const TRIES_AFTER_REFUSAL: usize = 3;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What librdkafka reports on the side.
pub struct Link {
    pub address: Address,
    pub settings: Settings,
    trouble: Mutex<Option<(Code, String)>>,
}

impl Link {
    pub const fn new(address: Address, settings: Settings) -> Self {
        Self { address, settings, trouble: Mutex::new(None) }
    }

    pub fn note(&self, error: &ClientError, reason: &str) {
        let (code, mut trouble) = (error.rdkafka_error_code(), lock(&self.trouble));
        // "All brokers are down" follows the reason why, and should not replace it.
        let is_vague = matches!(code, Some(Code::AllBrokersDown)) && trouble.is_some();
        if let Some(code) = code.filter(|&code| code != Code::PartitionEOF && !is_vague) {
            *trouble = Some((code, self.settings.redact(reason)));
        }
    }

    /// The last thing that went wrong with a connection.
    pub fn trouble(&self) -> String {
        lock(&self.trouble).as_ref().map_or("no answer".to_owned(), |(_, reason)| reason.clone())
    }

    pub fn failed(&self, doing: &str, error: &ClientError) -> KafkaError {
        self.address.error(format_args!("cannot {doing}: {}", self.describe(error)))
    }

    pub fn describe(&self, error: &ClientError) -> String {
        let text = error.rdkafka_error_code().map_or(error.to_string(), |code| code.to_string());
        self.settings.redact(&text)
    }
}

/// A context that has a [`Link`].
pub trait Linked: ClientContext + Sized {
    fn link(&self) -> &Link;

    fn create<T: FromClientConfigAndContext<Self>>(self) -> Result<T, KafkaError> {
        let Link { address, settings, .. } = self.link();
        let (address, settings) = (address.clone(), settings.clone());
        settings.config.create_with_context(self).map_err(|error| match error {
            ClientError::ClientCreation(why) | ClientError::ClientConfig(_, why, ..) => {
                address.error(format_args!("cannot set up the client: {}", settings.redact(&why)))
            }
            _ => address.error("cannot set up the client; check its properties"),
        })
    }
}

/// Finds the topic. `poll` must let the client report its errors.
pub fn find<C: Linked>(client: &Client<C>, poll: impl Fn()) -> Result<Topic, KafkaError> {
    let link = client.context().link();
    let (address, mut advice) = (&link.address, "Check the address, and security.protocol.");
    for (tried, wait) in (1..).zip(TRIES.map(Duration::from_millis)) {
        if let Ok(metadata) = client.fetch_metadata(Some(&address.topic), wait)
            && let [topic] = metadata.topics()
        {
            let refusal = match topic.error().map(Code::from) {
                None if !topic.partitions().is_empty() => {
                    let brokers = metadata.brokers().iter();
                    return Ok(Topic {
                        address: address.clone(),
                        partitions: topic.partitions().len() as i32,
                        cluster_id: client.fetch_cluster_id(Duration::ZERO),
                        brokers: brokers.map(|at| format!("{}:{}", at.host(), at.port())).collect(),
                    });
                }
                None | Some(Code::UnknownTopicOrPartition | Code::UnknownTopic) => {
                    "there is no such topic; check its name, or create it first".to_owned()
                }
                Some(Code::TopicAuthorizationFailed) => {
                    "this user may not see the topic; check its name and its ACLs".to_owned()
                }
                Some(code) => format!("the broker says: {code}"),
            };
            return Err(address.error(refusal));
        }
        poll();
        match lock(&link.trouble).as_ref().map(|(code, _)| *code) {
            Some(Code::Authentication) => {
                advice = "Check sasl.mechanism, sasl.username and sasl.password.";
                break;
            }
            Some(_) if tried >= TRIES_AFTER_REFUSAL => break,
            _ => {}
        }
    }
    Err(address.error(format_args!("cannot reach a broker: {}\n{advice}", link.trouble())))
}

pub type Consumer = BaseConsumer<Listener>;

/// A consumer's context.
pub struct Listener {
    pub link: Link,
    watcher: Arc<dyn Watcher>,
    rebalances: AtomicU64,
}

impl Listener {
    pub const fn new(link: Link, watcher: Arc<dyn Watcher>) -> Self {
        Self { link, watcher, rebalances: AtomicU64::new(0) }
    }

    /// Grows whenever the group gives or takes partitions.
    pub fn rebalances(&self) -> u64 {
        self.rebalances.load(SeqCst)
    }
}

impl Linked for Listener {
    fn link(&self) -> &Link {
        &self.link
    }
}

impl ClientContext for Listener {
    /// When retention overtakes a reader, librdkafka moves on, and says so only in its log.
    fn log(&self, _: RDKafkaLogLevel, facility: &str, text: &str) {
        if facility == "OFFSET" && text.contains("offset reset") {
            let address = &self.link.address;
            self.watcher
                .warn(&format!("{address}: records were deleted before they were read: {text}"));
        }
    }

    fn error(&self, error: ClientError, reason: &str) {
        self.link.note(&error, reason);
    }
}

impl ConsumerContext for Listener {
    fn post_rebalance(&self, consumer: &Consumer, rebalance: &Rebalance<'_>) {
        // A pause outlives the assignment. Resuming fails only for a partition that is gone.
        if let Rebalance::Assign(partitions) = rebalance {
            let _ = consumer.resume(partitions);
        }
        self.rebalances.fetch_add(1, SeqCst);
    }
}
