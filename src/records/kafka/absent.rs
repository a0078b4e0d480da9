//! What stands in for the Kafka client in a build without it. Neither type has a value.

use std::sync::Arc;

use super::address::{Address, Topic};
use super::error::KafkaError;
use super::selection::Selection;
use crate::records::batch::Batch;
use crate::records::error::InputError;
use crate::records::record::Record;
use crate::records::source::{Source, Watcher};
use crate::system::Properties;

pub enum TopicReader {}

pub enum TopicWriter {}

fn absent(address: &Address) -> KafkaError {
    address.error(
        "this wirelens was built without Kafka; install one with the default features, \
         or pipe kcat -J into --read kcat",
    )
}

impl TopicReader {
    pub fn open(
        address: &Address,
        _: &Selection,
        _: &Properties,
        _: Arc<dyn Watcher>,
    ) -> Result<(Self, Topic), KafkaError> {
        Err(absent(address))
    }
}

impl Source for TopicReader {
    fn fill(&mut self, _: &mut Batch) -> Result<(), InputError> {
        match *self {}
    }
}

impl TopicWriter {
    pub fn open(
        address: &Address,
        _: Option<&Topic>,
        _: &Properties,
        _: Arc<dyn Watcher>,
    ) -> Result<Self, KafkaError> {
        Err(absent(address))
    }

    pub fn write(&mut self, _: &Record<'_>) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn check(&self) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn wait_for_all(&self) -> Result<(), KafkaError> {
        match *self {}
    }
}
