//! From the address that the user gave to the broker that owns a topic.

use std::time::Duration;

use super::connection::Connection;
use super::login::Login;
use super::protocol::{self, Command, Connect, CountPartitions, Lookup, Owner, Partitions};
use crate::records::pulsar::address::PulsarAddress;
use crate::records::pulsar::error::Cause;

/// Brokers ping an idle connection every 30 seconds.
const SILENCE: Duration = Duration::from_secs(45);
/// As in Java's client.
const REDIRECTS: usize = 20;

pub struct Cluster {
    pub address: PulsarAddress,
    pub login: Login,
}

impl Cluster {
    /// 0 for a topic without partitions. A topic that is not there is not created.
    pub fn partitions(&self, topic: &str) -> Result<u32, Cause> {
        let request = CountPartitions { topic: topic.to_owned(), ..CountPartitions::default() };
        let answer = self.enter(None)?.ask(Command::CountPartitions(request), |it| match it {
            Command::Partitions(answer) => Some(answer),
            _ => None,
        });
        let Partitions { count, error, message } = answer?;
        error.map_or(Ok(count), |code| Err(protocol::Error { code, message }.into()))
    }

    pub fn owner_of(&self, topic: &str) -> Result<Connection, Cause> {
        let (mut connection, mut authoritative) = (self.enter(None)?, false);
        for _ in 0..REDIRECTS {
            let request = Lookup { topic: topic.to_owned(), request_id: 0, authoritative };
            let owner = connection.ask(Command::Lookup(request), |it| match it {
                Command::Owner(owner) => Some(owner),
                _ => None,
            })?;
            connection = self.follow(&owner)?;
            if owner.response != 0 {
                return Ok(connection);
            }
            authoritative = owner.authoritative;
        }
        Err(Cause::NotReady("the brokers keep redirecting the lookup".to_owned()))
    }

    /// A token that was given for TLS never travels without it.
    fn follow(&self, owner: &Owner) -> Result<Connection, Cause> {
        if let Some(code) = owner.error {
            return Err(protocol::Error { code, message: owner.message.clone() }.into());
        }
        let scheme = self.address.scheme();
        let url = if self.address.uses_tls { &owner.tls_url } else { &owner.url };
        let broker = url.strip_prefix(scheme).ok_or(Cause::NoListener(scheme))?;
        if owner.is_behind_proxy { self.enter(Some(broker)) } else { self.connect(broker, None) }
    }

    /// Through the first broker of the address that can be reached.
    fn enter(&self, behind_proxy: Option<&str>) -> Result<Connection, Cause> {
        let mut outcome = Err(Cause::NoListener(self.address.scheme()));
        for broker in &self.address.brokers {
            outcome = self.connect(broker, behind_proxy);
            if !outcome.as_ref().is_err_and(Cause::may_pass) {
                break;
            }
        }
        outcome
    }

    fn connect(&self, broker: &str, behind_proxy: Option<&str>) -> Result<Connection, Cause> {
        let (method, credentials) = self.login.credentials()?.unzip();
        let request = Connect {
            client_version: concat!("wirelens-", env!("CARGO_PKG_VERSION")).to_owned(),
            protocol_version: protocol::VERSION,
            auth_method_name: method.map(str::to_owned),
            auth_data: credentials.map(String::into_bytes),
            proxy_to_broker_url: behind_proxy.map(str::to_owned),
        };
        let mut connection = Connection::open(broker, self.login.tls(), SILENCE)?;
        connection
            .ask(Command::Connect(request), |it| (it == Command::Connected(())).then_some(()))?;
        Ok(connection)
    }
}
