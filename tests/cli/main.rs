//! The binary, run as users run it. These tests need no other program and no network.

mod annotate;
mod changes;
mod consumer;
mod convert;
mod diagnosis;
mod diff;
mod docs;
mod fake;
mod generated;
mod identify;
mod job;
mod kafka;
mod layers;
mod limits;
mod migrate;
mod person;
mod prefix;
mod profiles;
mod records;
mod redact;
mod registry;
mod registry_fake;
mod restore;
mod scan;
mod select;
#[cfg(not(any(feature = "http", feature = "jq", feature = "avdl")))]
mod slim;
mod support;
mod understand;
mod verdict;
mod with_registry;
