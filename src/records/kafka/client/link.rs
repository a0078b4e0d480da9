//! Making a client of any kind, and hearing what librdkafka reports on the side.

use std::error::Error;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rdkafka::client::{ClientContext, OAuthToken};
use rdkafka::config::{FromClientConfigAndContext, RDKafkaLogLevel};
use rdkafka::consumer::{BaseConsumer, ConsumerContext};
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};

use super::config::Settings;
use super::id_log;
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError};
use crate::system::profiles::{Profiles, Service};
use crate::system::{Properties, diagnostics, share_a_broker};

/// No client acts for an application, whatever its file says, and none skips offsets by itself.
const FIXED: [(&str, &str); 7] = [
    // librdkafka wants a group's name even to assign, which joins none.
    ("group.id", "wirelens"),
    ("enable.auto.commit", "false"),
    ("enable.auto.offset.store", "false"),
    ("enable.partition.eof", "true"),
    ("auto.offset.reset", "error"),
    // A copier counts on a rebalance taking every partition away first.
    ("group.protocol", "classic"),
    ("partition.assignment.strategy", "roundrobin"),
];

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A cluster's address and settings, from which each of its clients is made.
#[derive(Clone)]
pub struct Link {
    pub address: Address,
    pub settings: Settings,
    /// The brokers as they call themselves, once the cluster has told.
    pub advertised: Vec<String>,
}

impl Link {
    pub fn new(address: &Address, properties: &Properties) -> Result<Self, KafkaError> {
        let endpoint = properties.kafka(&address.brokers);
        let endpoint = endpoint.map_err(|why| address.error(Cause::Settings(why.into())))?;
        let settings = Settings::new(&endpoint, &FIXED)
            .map_err(|why| address.error(Cause::Settings(why.into())))?;
        Ok(Self { address: address.clone(), settings, advertised: Vec::new() })
    }

    /// Fails if a read-only profile has a broker of this cluster.
    pub fn permit_write(&self) -> Result<(), KafkaError> {
        let mut brokers = self.advertised.iter().map(String::as_str).collect::<Vec<_>>();
        brokers.extend(self.get("bootstrap.servers"));
        let is_there = |others: &str| share_a_broker(&brokers.join(","), others);
        Profiles::permit_write(&self.address.brokers, Service::Cluster, is_there)
            .map_err(|why| self.address.error(Cause::Settings(why.into())))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.settings.config.get(key)
    }

    /// Whether `key` is set, and to none of these spellings.
    pub fn differs(&self, key: &str, spellings: &[&str]) -> bool {
        self.get(key).is_some_and(|value| !spellings.iter().any(|s| s.eq_ignore_ascii_case(value)))
    }

    /// Sets `key`, whatever the user's properties say.
    pub fn with(mut self, key: &str, value: impl Into<String>) -> Self {
        self.settings.config.set(key, value);
        self
    }

    pub fn with_default(self, key: &str, value: impl Into<String>) -> Self {
        if self.get(key).is_some() { self } else { self.with(key, value) }
    }

    /// Has librdkafka log one more `debug` context. The user sees it only beside their own.
    pub fn overhearing(mut self, context: &str) -> Self {
        self.settings.config.set_log_level(RDKafkaLogLevel::Debug);
        let theirs = self.get("debug").filter(|contexts| !contexts.is_empty());
        let contexts = theirs.map_or(context.to_owned(), |theirs| format!("{theirs},{context}"));
        self.with("debug", contexts)
    }

    pub fn without(mut self, key: &str) -> Self {
        self.settings.config.remove(key);
        self
    }

    /// Every client is made here, and so none writes where a profile forbids it.
    pub fn create<R: Role, T: FromClientConfigAndContext<Context<R>>>(
        &self,
        role: R,
    ) -> Result<T, KafkaError> {
        if R::WRITES {
            self.permit_write()?;
        }
        let (link, (trouble, outages, has_met_two_clusters, topic_ids)) =
            (self.clone(), Default::default());
        let context = Context { link, role, trouble, outages, has_met_two_clusters, topic_ids };
        self.settings.config.create_with_context(context).map_err(|error| {
            let why = match error {
                ClientError::ClientCreation(why) | ClientError::ClientConfig(_, why, ..) => {
                    self.settings.redact(&why)
                }
                _ => "check its properties".to_owned(),
            };
            self.address.error(Cause::Setup { why })
        })
    }

    pub fn failed(&self, doing: &'static str, error: &ClientError) -> KafkaError {
        self.address.error(Cause::Failed { doing, why: self.describe(error) })
    }

    /// For what a lost broker or a rebalance can cause, and so may go better the next time.
    pub fn setback(&self, doing: &'static str, error: &ClientError) -> KafkaError {
        match error.rdkafka_error_code() {
            Some(
                Code::TopicAuthorizationFailed
                | Code::GroupAuthorizationFailed
                | Code::ClusterAuthorizationFailed
                | Code::TransactionalIdAuthorizationFailed
                | Code::OffsetMetadataTooLarge
                | Code::UnsupportedFeature,
            ) => self.failed(doing, error),
            _ => self.address.error(Cause::Setback { doing, why: self.describe(error) }),
        }
    }

    pub fn describe(&self, error: &ClientError) -> String {
        let text = error.rdkafka_error_code().map_or(error.to_string(), |code| code.to_string());
        self.settings.redact(&text)
    }
}

/// What one kind of client keeps for its callbacks.
pub trait Role: Send + Sync + 'static {
    /// Whether it changes anything: records, a group or its offsets, or topics.
    const WRITES: bool;

    /// A line of librdkafka's log.
    fn overhear(&self, _line: &str) {}
}

/// A client that only asks questions.
impl Role for () {
    const WRITES: bool = false;
}

/// A client that gives orders: to commit offsets, or to create topics.
pub struct Orders;

impl Role for Orders {
    const WRITES: bool = true;
}

impl ConsumerContext for Context<()> {}

impl ConsumerContext for Context<Orders> {}

pub type Consumer<R> = BaseConsumer<Context<R>>;

/// The context of every client.
pub struct Context<R> {
    pub link: Link,
    pub role: R,
    trouble: Mutex<Option<(Code, String)>>,
    outages: AtomicU64,
    has_met_two_clusters: AtomicBool,
    topic_ids: Mutex<Vec<(Arc<str>, String)>>,
}

impl<R> Context<R> {
    /// The last thing that went wrong with a connection.
    pub fn trouble(&self) -> String {
        lock(&self.trouble).as_ref().map_or("no answer".to_owned(), |(_, reason)| reason.clone())
    }

    pub fn trouble_code(&self) -> Option<Code> {
        lock(&self.trouble).as_ref().map(|(code, _)| *code)
    }

    /// Whether a broker that the cluster advertises has another cluster's ID.
    pub fn has_met_two_clusters(&self) -> bool {
        self.has_met_two_clusters.load(SeqCst)
    }

    /// Those that it has learnt since the last call, in order, if it overhears them.
    pub fn take_topic_ids(&self) -> Vec<(Arc<str>, String)> {
        std::mem::take(&mut lock(&self.topic_ids))
    }

    /// Grows each time that all brokers have been tried in vain.
    pub fn outages(&self) -> u64 {
        self.outages.load(SeqCst)
    }
}

impl<R: Role> ClientContext for Context<R> {
    const ENABLE_REFRESH_OAUTH_TOKEN: bool = true;

    fn generate_oauth_token(&self, _: Option<&str>) -> Result<OAuthToken, Box<dyn Error>> {
        self.link.settings.login.token()
    }

    fn log(&self, _: RDKafkaLogLevel, facility: &str, line: &str) {
        if self.link.settings.shows_log {
            diagnostics::note(format_args!("{facility} {}", self.link.settings.redact(line)));
        }
        // A broker that hangs up, as on a client without TLS or a certificate, is only logged.
        if facility == "FAIL" {
            let mut trouble = lock(&self.trouble);
            if trouble.as_ref().is_none_or(|(code, _)| *code == Code::AllBrokersDown) {
                let reason = line.split_once("]: ").map_or(line, |(_thread, reason)| reason);
                *trouble = Some((Code::BrokerTransportFailure, self.link.settings.redact(reason)));
            }
        }
        if facility == "CLUSTERID" && line.contains("reports different ClusterId") {
            self.has_met_two_clusters.store(true, SeqCst);
        }
        lock(&self.topic_ids).extend(id_log::learnt(line));
        self.role.overhear(line);
    }

    fn error(&self, error: ClientError, reason: &str) {
        let (code, mut trouble) = (error.rdkafka_error_code(), lock(&self.trouble));
        let is_outage = code == Some(Code::AllBrokersDown);
        self.outages.fetch_add(is_outage.into(), SeqCst);
        // "All brokers are down" follows the reason why, and should not replace it.
        let is_vague = is_outage && trouble.is_some();
        if let Some(code) = code.filter(|&code| code != Code::PartitionEOF && !is_vague) {
            *trouble = Some((code, self.link.settings.redact(reason)));
        }
    }
}
