//! `pulsar://HOST:PORT/TENANT/NAMESPACE/TOPIC`, with or without a message's ID behind it.

use std::fmt::{self, Display};

use super::error::PulsarError;
use crate::records::message_id::MessageId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PulsarAddress {
    pub uses_tls: bool,
    /// Each as `HOST:PORT`. Any one of them leads to the others.
    pub brokers: Vec<String>,
    /// `TENANT/NAMESPACE/TOPIC`
    pub path: String,
    /// The only message to read.
    pub message: Option<MessageId>,
}

impl PulsarAddress {
    /// `None` if `text` is not meant as a Pulsar topic. Errors do not repeat it: it may hold a token.
    pub fn parse(text: &str) -> Option<Result<Self, PulsarError>> {
        let (scheme, rest) = text.split_once("://")?;
        let uses_tls = scheme.eq_ignore_ascii_case("pulsar+ssl");
        (uses_tls || scheme.eq_ignore_ascii_case("pulsar")).then(|| Self::of(uses_tls, rest))
    }

    fn of(uses_tls: bool, text: &str) -> Result<Self, PulsarError> {
        let (brokers, path) = text.split_once('/').ok_or(PulsarError::Address)?;
        if brokers.contains('@') {
            return Err(PulsarError::Credentials);
        }
        // The topic as Pulsar's own tools and our positions spell it.
        let path = path.strip_prefix("persistent://").unwrap_or(path).trim_end_matches('/');
        let (path, message) = match path.rsplit_once('@') {
            Some((path, id)) => (path, Some(MessageId::parse(id).ok_or(PulsarError::MessageId)?)),
            None => (path, None),
        };
        let names: Vec<_> = path.split('/').collect();
        if names.len() != 3 || names.contains(&"") || brokers.split(',').any(str::is_empty) {
            return Err(PulsarError::Address);
        }
        let with_port = |broker: &str| match broker.ends_with(']') || !broker.contains(':') {
            true => format!("{broker}:{}", if uses_tls { 6651 } else { 6650 }),
            false => broker.to_owned(),
        };
        let brokers = brokers.split(',').map(with_port).collect();
        Ok(Self { uses_tls, brokers, path: path.to_owned(), message })
    }

    pub const fn scheme(&self) -> &'static str {
        if self.uses_tls { "pulsar+ssl://" } else { "pulsar://" }
    }

    /// As the broker and the schema API know it.
    pub fn topic(&self) -> String {
        format!("persistent://{}", self.path)
    }
}

impl Display for PulsarAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}/{}", self.scheme(), self.brokers.join(","), self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_brokers_a_topic_and_perhaps_a_message() {
        let parse = |text| PulsarAddress::parse(text).unwrap();
        let address = parse("PULSAR+SSL://a,b:1/persistent://t/n/events@7:3:-1:2").unwrap();
        assert_eq!(address.to_string(), "pulsar+ssl://a:6651,b:1/t/n/events");
        assert_eq!(address.message.unwrap().to_string(), "7:3:-1:2");
        assert!(matches!(parse("pulsar://a/events"), Err(PulsarError::Address)));
        assert!(matches!(parse("pulsar://a/t/n/events@7"), Err(PulsarError::MessageId)));
        assert!(matches!(parse("pulsar://me:secret@a/t/n/e"), Err(PulsarError::Credentials)));
        assert!(PulsarAddress::parse("pulsar+http://a/t/n").is_none());
    }
}
