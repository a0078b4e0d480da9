//! A client's properties, while they are translated into librdkafka's.

pub type Pairs = std::collections::BTreeMap<String, String>;
