//! Topics' configs, and making topics.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use rdkafka::admin::{
    self, AdminClient, AdminOptions, ConfigResource, ConfigSource, OwnedResourceSpecifier,
    ResourceSpecifier, TopicReplication,
};
use rdkafka::error::{KafkaResult, RDKafkaErrorCode as Code};

use super::cluster::Cluster;
use super::link::{Context, Orders, Role};
use crate::records::kafka::error::{Cause, KafkaError};

const DESCRIBE_PATIENCE: Duration = Duration::from_secs(10);
const CREATE_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Default)]
pub struct TopicConfig {
    /// All that is in force.
    pub values: BTreeMap<String, String>,
    /// The keys that are set on the topic itself.
    pub own: BTreeSet<String>,
}

/// It gets the cluster's own replication factor.
pub struct NewTopic<'a> {
    pub name: &'a str,
    pub partitions: i32,
    pub config: &'a BTreeMap<String, String>,
}

impl TopicConfig {
    pub fn number(&self, key: &str) -> Option<i64> {
        self.values.get(key)?.parse().ok()
    }

    /// Whether the list under `key` has `word`.
    pub fn has(&self, key: &str, word: &str) -> bool {
        self.values.get(key).is_some_and(|list| list.split(',').any(|it| it.trim() == word))
    }

    /// Whether the broker's clock replaces the records' timestamps.
    pub fn stamps(&self) -> bool {
        self.has("message.timestamp.type", "LogAppendTime")
    }

    /// By how many milliseconds a record's timestamp may lie after the broker's clock.
    pub fn leeway(&self) -> RangeInclusive<i64> {
        let span = |key| {
            // Kafka 3 has one limit for both directions, which holds where these are not set.
            let own = self.number(key).filter(|&ms| ms != i64::MAX);
            let span = own.or(self.number("message.timestamp.difference.max.ms"));
            span.filter(|_| !self.stamps()).unwrap_or(i64::MAX)
        };
        span("message.timestamp.before.max.ms").saturating_neg()
            ..=span("message.timestamp.after.max.ms")
    }

    /// rdkafka shows a topic that may not be described as one without entries.
    fn of(resource: ConfigResource) -> Option<(Arc<str>, Self)> {
        let OwnedResourceSpecifier::Topic(name) = resource.specifier else { return None };
        let mut config = Self::default();
        for entry in resource.entries {
            let Some(value) = entry.value else { continue };
            if entry.source == ConfigSource::DynamicTopic {
                config.own.insert(entry.name.clone());
            }
            config.values.insert(entry.name, value);
        }
        (!config.values.is_empty()).then(|| (name.into(), config))
    }
}

impl Cluster {
    /// Leaves out what the cluster does not tell, as to a user without the DescribeConfigs ACL.
    pub fn configs(&self, topics: &[Arc<str>]) -> BTreeMap<Arc<str>, TopicConfig> {
        if topics.is_empty() {
            return BTreeMap::new();
        }
        let options = AdminOptions::new().request_timeout(Some(DESCRIBE_PATIENCE));
        // Any broker knows, and librdkafka would otherwise wait for a controller.
        let options = options.broker_id(self.some_broker);
        let resources: Vec<_> = topics.iter().map(|name| ResourceSpecifier::Topic(name)).collect();
        let answer = self.administer((), "describe topics", async |admin| {
            admin.describe_configs(&resources, &options).await
        });
        answer.into_iter().flatten().flatten().filter_map(TopicConfig::of).collect()
    }

    /// Returns those that the cluster refuses, with why. A `dry_run` only asks.
    pub fn create_topics(
        &self,
        topics: &[NewTopic<'_>],
        dry_run: bool,
    ) -> Result<Vec<(String, String)>, KafkaError> {
        let topics: Vec<_> = (topics.iter())
            .map(|topic| admin::NewTopic {
                name: topic.name,
                num_partitions: topic.partitions,
                replication: TopicReplication::Fixed(-1),
                config: topic.config.iter().map(|(key, value)| (&**key, &**value)).collect(),
            })
            .collect();
        let options = AdminOptions::new().request_timeout(Some(CREATE_PATIENCE));
        let options = options.operation_timeout(Some(CREATE_PATIENCE / 2)).validate_only(dry_run);
        let answers = self.administer(Orders, "create topics", async |admin| {
            admin.create_topics(&topics, &options).await
        })?;
        // Another copier may have been first.
        let refusals = answers.into_iter().filter_map(Result::err);
        let refusals = refusals.filter(|(_, code)| *code != Code::TopicAlreadyExists);
        Ok(refusals.map(|(name, code)| (name, code.to_string())).collect())
    }

    fn administer<R: Role, T>(
        &self,
        role: R,
        doing: &'static str,
        request: impl AsyncFnOnce(&AdminClient<Context<R>>) -> KafkaResult<T>,
    ) -> Result<T, KafkaError> {
        let failed = |why: String| self.address().error(Cause::Failed { doing, why });
        // rdkafka's admin client serves no callback, so it would wait for its token in vain.
        if self.link.settings.login.needs_callback() {
            return Err(failed(
                "the admin client cannot log in with MSK's IAM or a token from a command or a \
                 file; create the topics first, or use another login"
                    .to_owned(),
            ));
        }
        let admin: AdminClient<Context<R>> = self.link.create(role)?;
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        let runtime = runtime.map_err(|error| failed(error.to_string()))?;
        runtime.block_on(request(&admin)).map_err(|error| self.link.failed(doing, &error))
    }
}
