//! What stands in for the Kafka client in a build without it. No topic can be opened.

use std::sync::Arc;

use super::address::Address;
use super::error::{Cause, KafkaError, Unwelcome};
use super::selection::{Lag, Selection};
use crate::records::batch::Batch;
use crate::records::error::InputError;
use crate::records::record::Record;
use crate::records::source::{Source, Watcher};
use crate::system::Properties;

pub enum Topic {}

pub enum TopicReader {}

pub enum TopicWriter {}

pub enum Intake {}

impl Intake {
    pub fn of(address: &Address, _: &Properties, _: bool) -> Result<Self, KafkaError> {
        Err(address.error(Cause::NotBuilt))
    }

    pub fn place_as_observed(&mut self) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn place_as_java(&mut self) {
        match *self {}
    }

    pub fn permit_write(&self) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn partition_for(
        &self,
        _: Option<&[u8]>,
        _: Option<i32>,
    ) -> Result<Option<i32>, Unwelcome> {
        match *self {}
    }

    pub fn admit(&self, _: &Record<'_>) -> Result<(), Unwelcome> {
        match *self {}
    }
}

impl Topic {
    pub fn lags(&self) -> &[Lag] {
        match *self {}
    }
}

impl TopicReader {
    pub fn open(
        address: &Address,
        _: &Selection,
        _: &Properties,
        _: Arc<dyn Watcher>,
    ) -> Result<(Self, Topic), KafkaError> {
        Err(address.error(Cause::NotBuilt))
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
        _: bool,
    ) -> Result<Self, KafkaError> {
        Err(address.error(Cause::NotBuilt))
    }

    pub fn write(&mut self, _: &Record<'_>) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn finds_records(&self) -> Result<bool, KafkaError> {
        match *self {}
    }

    pub fn acknowledged(&self) -> u64 {
        match *self {}
    }

    pub fn check(&self) -> Result<(), KafkaError> {
        match *self {}
    }

    pub fn wait_for_all(&self) -> Result<(), KafkaError> {
        match *self {}
    }
}
