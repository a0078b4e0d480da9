//! Records and a group's offsets, which a consumer sees together or not at all.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rdkafka::error::{KafkaError as ClientError, KafkaResult, RDKafkaErrorCode as Code};
use rdkafka::producer::Producer as _;

use super::cluster::Cluster;
use super::group::{self, Commits, Share};
use super::target::{self, Batching};
use super::write::TopicWriter;
use crate::records::kafka::error::KafkaError;

/// A new cluster first makes its transaction log.
const START_PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(30);

/// Whether a cluster lets this user write in transactions.
pub enum Transactions {
    Work,
    /// Says why.
    Lacking(String),
}

impl Cluster {
    /// Tries `id`, which writes to no topic.
    pub fn transactions(&self, id: &str) -> Result<Transactions, KafkaError> {
        if !target::is_idempotent(&self.link) {
            return Ok(Transactions::Lacking("enable.idempotence is false".to_owned()));
        }
        let writer = TopicWriter::new(self, Batching::default(), Some(id))?;
        Ok(match writer.fence() {
            Ok(()) => Transactions::Work,
            Err(error) => match error.rdkafka_error_code() {
                // Another copier has just tried the same.
                Some(Code::Fenced | Code::ProducerFenced) => Transactions::Work,
                Some(Code::TransactionalIdAuthorizationFailed) => Transactions::Lacking(format!(
                    "this user lacks the Write ACL on transactional IDs such as {id}"
                )),
                _ => Transactions::Lacking(format!(
                    "the target cannot start a transaction: {}",
                    self.link.describe(&error)
                )),
            },
        })
    }
}

impl TopicWriter {
    /// Aborts what an earlier writer with this `id` has left open, and shuts that one out.
    pub fn transactional(
        cluster: &Cluster,
        batching: Batching,
        id: &str,
    ) -> Result<Self, KafkaError> {
        let writer = Self::new(cluster, batching, Some(id))?;
        writer.fence().map_err(|error| cluster.link.setback("start transactions", &error))?;
        Ok(writer)
    }

    fn fence(&self) -> KafkaResult<()> {
        let began = Instant::now();
        loop {
            // A login may be waiting for its token.
            self.producer.poll(Duration::from_millis(1));
            match self.producer.init_transactions(Duration::from_secs(1)) {
                Err(ClientError::Transaction(error))
                    if error.is_retriable() && began.elapsed() < START_PATIENCE => {}
                outcome => return outcome,
            }
        }
    }

    /// Commits all that was written, together with `commits` in the group that gave `share`.
    pub fn commit(&mut self, commits: &Commits, share: &Share) -> Result<(), KafkaError> {
        self.begin()?;
        let producer = &self.producer;
        self.send_offsets(commits, share)
            .and_then(|()| producer.commit_transaction(PATIENCE))
            .map_err(|error| producer.context().link.setback("commit a transaction", &error))?;
        self.is_in_transaction = false;
        Ok(())
    }

    /// librdkafka waits for ever, whatever the timeout, for a group's coordinator that has left the
    /// cluster. So the call gets a thread that can be left behind, and that never commits.
    fn send_offsets(&self, commits: &Commits, share: &Share) -> KafkaResult<()> {
        let (producer, generation) = (self.producer.clone(), share.generation.clone());
        let (list, (answer, answered)) = (group::list(commits)?, mpsc::channel());
        let send = move || {
            let _ = answer.send(producer.send_offsets_to_transaction(&list, &generation, PATIENCE));
        };
        thread::Builder::new()
            .spawn(send)
            .map_err(|_| ClientError::Global(Code::CriticalSystemResource))?;
        let outcome = answered.recv_timeout(self.cluster.transaction_timeout());
        outcome.unwrap_or(Err(ClientError::Global(Code::OperationTimedOut)))
    }
}
