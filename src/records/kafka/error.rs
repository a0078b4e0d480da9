//! Why a topic cannot be read or written. No message holds a property's value.

#[derive(Debug, thiserror::Error)]
pub enum KafkaError {
    #[error("a topic is written kafka://HOST:PORT/TOPIC, its name in letters, digits, ., _ and -")]
    Address,
    #[error(
        "a topic's address takes no credentials; \
         put sasl.username and sasl.password in a file, and pass it with -F"
    )]
    Credentials,
    #[error("{address}: {cause}")]
    At { address: String, cause: String },
}
