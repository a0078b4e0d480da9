//! Asking a cluster until it answers, and saying why it did not.

use std::time::{Duration, Instant};

use rdkafka::consumer::{Consumer as _, ConsumerContext};
use rdkafka::error::{KafkaError as ClientError, KafkaResult, RDKafkaErrorCode as Code};

use super::link::{Consumer, Context, Role};
use crate::records::kafka::error::{Cause, KafkaError};

const PATIENCE: Duration = Duration::from_secs(12);

/// A host may refuse on its first address and answer on its second.
const PATIENCE_WITH_REFUSALS: Duration = Duration::from_millis(1500);

const PAUSE: Duration = Duration::from_millis(100);

pub struct Question {
    doing: &'static str,
    /// Each try waits twice as long: a refusal shows at once, and a slow link still gets through.
    first_wait: Duration,
    /// `None` if the login may be at fault, which then has the advice.
    if_unreachable: Option<&'static str>,
}

/// For any bootstrap server.
pub const METADATA: Question = Question {
    doing: "look up the topic",
    first_wait: Duration::from_millis(250),
    if_unreachable: None,
};

/// For a partition's leader, at the address that the cluster gives for it.
pub const OFFSETS: Question = Question {
    doing: "look up the offsets",
    first_wait: Duration::from_secs(2),
    if_unreachable: Some(
        "The bootstrap broker answered, but a broker that it advertises does not. Check that it \
         is up, and check its advertised.listeners.",
    ),
};

/// For every broker.
pub const GROUPS: Question = Question { doing: "list the groups", ..OFFSETS };

impl Question {
    /// `attempt` gets the time that it may take. Records that come meanwhile are thrown away.
    pub fn ask<R: Role, T>(
        &self,
        consumer: &Consumer<R>,
        attempt: impl Fn(Duration) -> KafkaResult<T>,
    ) -> Result<T, KafkaError>
    where
        Context<R>: ConsumerContext,
    {
        let (context, start, mut wait) = (consumer.context(), Instant::now(), self.first_wait);
        let login = &context.link.settings.login;
        let serve_callbacks = |time: Duration| {
            // A broker that hangs up on each request makes errors without end.
            let end = Instant::now() + time;
            while consumer.poll(end.saturating_duration_since(Instant::now())).is_some() {}
        };
        let unreachable = |advice| {
            context.link.address.error(Cause::Unreachable { why: context.trouble(), advice })
        };
        serve_callbacks(Duration::from_millis(1));
        loop {
            let outages = context.outages();
            let error = match attempt(wait) {
                Ok(answer) => return Ok(answer),
                Err(error) if is_passing(&error) => error,
                Err(error) => return Err(context.link.failed(self.doing, &error)),
            };
            serve_callbacks(PAUSE);
            let all_refuse = context.outages() > outages;
            match context.trouble_code() {
                Some(Code::Authentication) => return Err(unreachable(login.advice(true))),
                Some(Code::SSL) if all_refuse => return Err(unreachable(login.advice(false))),
                _ => {}
            }
            let patience = if all_refuse { PATIENCE_WITH_REFUSALS } else { PATIENCE };
            if start.elapsed() > patience {
                return Err(match is_leaderless(&error) && context.trouble_code().is_none() {
                    true => context.link.setback(self.doing, &error),
                    false => {
                        unreachable(self.if_unreachable.map_or(login.advice(false), str::to_owned))
                    }
                });
            }
            wait = (2 * wait).min(patience.saturating_sub(start.elapsed())).max(self.first_wait);
        }
    }
}

/// Whether librdkafka, or the cluster, recovers from this by itself.
pub fn is_passing(error: &ClientError) -> bool {
    is_leaderless(error)
        || matches!(
            error.rdkafka_error_code(),
            Some(
                Code::BrokerTransportFailure
                    | Code::AllBrokersDown
                    | Code::Resolve
                    | Code::SSL
                    | Code::Authentication
                    | Code::DestroyBroker
                    | Code::OperationTimedOut
                    | Code::TimedOutQueue
                    | Code::RequestTimedOut
                    | Code::NetworkException
                    | Code::NotCoordinator
                    | Code::CoordinatorNotAvailable
                    | Code::CoordinatorLoadInProgress
                    | Code::PollExceeded
                    | Code::Partial
            )
        )
}

fn is_leaderless(error: &ClientError) -> bool {
    matches!(
        error.rdkafka_error_code(),
        Some(
            Code::LeaderNotAvailable
                | Code::NotLeaderForPartition
                | Code::OffsetNotAvailable
                | Code::FencedLeaderEpoch
                | Code::UnknownLeaderEpoch
                | Code::ReplicaNotAvailable
        )
    )
}
