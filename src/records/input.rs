//! The records of a command, in batches, wherever they come from.

use std::collections::VecDeque;
use std::sync::Arc;

use super::batch::Batch;
use super::error::InputError;
use super::files::{FileOptions, Files};
use super::form::Form;
use super::forms::container::Embedded;
use super::frame::{Frame, Payload};
use super::kafka::selection::{Lag, Selection};
use super::kafka::{Topic, TopicReader};
use super::pulsar;
use super::rewind::Rewind;
use super::source::{Source, Watcher};
use super::topic_address::TopicAddress;
use super::wrapper::Wrapper;
use crate::system::{Properties, interrupt};

pub struct Input {
    form: Form,
    embedded: Option<Arc<Embedded>>,
    topic: Option<Topic>,
    reader: Option<Batches>,
    /// With the layers that come off each value.
    rewind: Option<(Rewind, Vec<Wrapper>)>,
    /// Lets Ctrl-C end `--follow` as its natural end.
    _deferral: Option<interrupt::Deferral>,
}

/// The part of an [`Input`] that can move to another thread.
pub(super) struct Batches {
    source: Box<dyn Source>,
    next_number: u64,
    wrappers: Arc<[Wrapper]>,
    wants_drafts: bool,
    /// What was read ahead, up to an empty batch or an error.
    ahead: VecDeque<Result<Batch, InputError>>,
}

impl Input {
    pub fn files(options: FileOptions) -> Result<Self, InputError> {
        let rewind = Rewind::mark(&options).map(|rewind| (rewind, Vec::new()));
        let files = Files::open(options)?;
        let form = files.current.as_ref().map_or(Form::Raw, |first| first.form);
        let embedded = files.current.as_ref().and_then(|first| first.embedded.clone());
        Ok(Self { embedded, rewind, ..Self::of(form, files) })
    }

    pub fn topic(
        address: &TopicAddress,
        selection: &Selection,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<Self, InputError> {
        let input = match address {
            TopicAddress::Kafka(address) => {
                let (reader, topic) = TopicReader::open(address, selection, properties, watcher)?;
                Self { topic: Some(topic), ..Self::of(Form::Records, reader) }
            }
            #[cfg(feature = "pulsar")]
            TopicAddress::Pulsar(address) => {
                let reader = pulsar::TopicReader::open(address, selection, properties, watcher)?;
                Self::of(Form::Records, reader)
            }
            #[cfg(not(feature = "pulsar"))]
            TopicAddress::Pulsar(_) => return Err(pulsar::PulsarError::Absent.into()),
        };
        let _deferral = selection.follow.then(interrupt::defer);
        Ok(Self { _deferral, ..input })
    }

    fn of(form: Form, source: impl Source + 'static) -> Self {
        let (source, (wrappers, wants_drafts, ahead)) = (Box::new(source), Default::default());
        let reader = Some(Batches { source, next_number: 1, wrappers, wants_drafts, ahead });
        Self { form, embedded: None, topic: None, reader, rewind: None, _deferral: None }
    }

    /// The form of the first input. A topic counts as `Records`.
    pub const fn form(&self) -> Form {
        self.form
    }

    pub const fn source_topic(&self) -> Option<&Topic> {
        self.topic.as_ref()
    }

    /// Where the group stands at whose offsets the topic is read, if it is.
    pub fn lags(&self) -> &[Lag] {
        self.topic.as_ref().map_or(&[], Topic::lags)
    }

    /// The first input's, if that is a container. Each batch knows that of its own.
    pub fn container_schema_text(&self) -> Option<&str> {
        self.embedded.as_ref().map(|embedded| embedded.text.as_str())
    }

    /// Has `wrappers` taken off each value, outermost first.
    pub fn unwrap_values(&mut self, wrappers: &[Wrapper]) {
        self.reader.iter_mut().for_each(|reader| reader.wrappers = wrappers.into());
        self.rewind.iter_mut().for_each(|(_, own)| *own = wrappers.into());
    }

    /// Says that the plain JSON of every value will be needed, so that a form which must read a
    /// value to find its end may keep that as a [`Draft`](crate::format::Draft).
    pub fn want_drafts(&mut self) {
        self.reader.iter_mut().for_each(|reader| reader.wants_drafts = true);
    }

    /// Whether it is files, which [`Self::rewind`] can read again.
    pub const fn can_rewind(&self) -> bool {
        self.rewind.is_some()
    }

    /// Call once all has been read. Where it cannot rewind, nothing is left to read.
    pub fn rewind(&mut self) -> Result<(), InputError> {
        let Some((rewind, wrappers)) = self.rewind.take() else { return Ok(()) };
        *self = Self::files(rewind.into_start()?)?;
        self.unwrap_values(&wrappers);
        Ok(())
    }

    /// Shows the first batches to `wants_more` for as long as it does. They still come in their
    /// turn, and so does an error.
    pub fn look_ahead(&mut self, mut wants_more: impl FnMut(&Batch) -> bool) {
        let Some(reader) = &mut self.reader else { return };
        let mut goes_on = true;
        while goes_on {
            let mut batch = Batch::default();
            let filled = reader.read(&mut batch);
            batch.finish_unpacking();
            goes_on = matches!(filled, Ok(true)) && wants_more(&batch);
            reader.ahead.push_back(filled.map(|_| batch));
        }
    }

    pub fn next_batch(&mut self) -> Result<Option<Batch>, InputError> {
        let (Some(reader), mut batch) = (&mut self.reader, Batch::default()) else {
            return Ok(None);
        };
        let any = reader.fill(&mut batch)?;
        batch.finish_unpacking();
        Ok(any.then_some(batch))
    }

    /// For containers and Pulsar frames, in place of batches: the input with its framing.
    pub fn next_frame(&mut self, payload: &mut Payload<'_>) -> Result<Option<Frame>, InputError> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let frame = reader.source.next_frame(reader.next_number, payload)?;
        Ok(frame.inspect(|frame| reader.next_number = frame.records.end))
    }

    pub(super) fn take_reader(&mut self) -> Option<Batches> {
        self.reader.take()
    }
}

impl Batches {
    pub fn is_live(&self) -> bool {
        self.source.is_live()
    }

    /// Puts the next records into `batch`, in place of its own. False at the end.
    pub fn fill(&mut self, batch: &mut Batch) -> Result<bool, InputError> {
        let Some(next) = self.ahead.pop_front() else { return self.read(batch) };
        *batch = next?;
        Ok(!batch.is_empty())
    }

    fn read(&mut self, batch: &mut Batch) -> Result<bool, InputError> {
        batch.reset(self.next_number);
        batch.wrappers = self.wrappers.clone();
        if self.wants_drafts && self.wrappers.is_empty() {
            batch.drafts.get_or_insert_default();
        }
        self.source.fill(batch)?;
        self.next_number = batch.next_number;
        Ok(!batch.is_empty())
    }
}
