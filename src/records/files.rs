//! Files, pipes and inline payloads, one after the other, each cut as its form says.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal as _};
use std::sync::Arc;

use super::batch::Batch;
use super::error::InputError;
use super::form::Form;
use super::forms::container::{self, Embedded};
use super::forms::segment::{Survey, Transactions};
use super::frame::{Frame, Payload};
use super::opening::{Clues, Opening};
use super::origin::Origin;
use super::source::Source;
use super::stream::{Framing, Stream};
use crate::system::diagnostics;
use crate::wire::count;

#[derive(Clone)]
pub struct FileOptions {
    pub origins: Vec<Origin>,
    /// Without one, an input is a container if it starts like one, and else raw.
    pub form: Option<Form>,
    pub clues: Clues,
    /// Whether segments give up the records of transactions that did not commit.
    pub uncommitted: bool,
}

pub struct Files {
    named_form: Option<Form>,
    clues: Clues,
    transactions: Option<Arc<Transactions>>,
    waiting: VecDeque<Waiting>,
    pub current: Option<Current>,
}

struct Waiting {
    index: usize,
    origin: Origin,
    /// To read in its place.
    copy: Option<File>,
}

pub struct Current {
    stream: Stream,
    framing: Box<dyn Framing>,
    pub form: Form,
    pub embedded: Option<Arc<Embedded>>,
}

impl Files {
    pub fn open(options: FileOptions) -> Result<Self, InputError> {
        let FileOptions { origins, form, clues, uncommitted } = options;
        let mut survey = (form == Some(Form::Segment) && !uncommitted).then(Survey::default);
        let mut waiting = VecDeque::new();
        for (index, origin) in origins.into_iter().enumerate() {
            // A mistyped name should not wait for its turn.
            if let Some(path) = origin.path() {
                path.metadata().map_err(|cause| origin.unreadable(cause))?;
            }
            let copy = survey.as_mut().map(|survey| origin.preview(|file| survey.add(file)));
            waiting.push_back(Waiting { index, copy: copy.transpose()?.flatten(), origin });
        }
        let transactions = survey.map(|survey| Arc::new(survey.finish()));
        if let Some(aborted @ 1..) = transactions.as_ref().map(|found| found.aborted_records) {
            let records = count(aborted, "record");
            diagnostics::warning(format_args!(
                "skipping {records} of aborted transactions; --uncommitted reads them"
            ));
        }
        let mut files = Self { named_form: form, clues, transactions, waiting, current: None };
        files.advance()?;
        Ok(files)
    }

    fn advance(&mut self) -> Result<(), InputError> {
        self.current = None;
        let Some(Waiting { index, origin, copy }) = self.waiting.pop_front() else { return Ok(()) };
        let reader = match copy {
            Some(copy) => Box::new(copy),
            None => origin.open()?,
        };
        let mut stream = Stream::new(origin.name().into(), reader, origin.is_live());
        let form = match self.named_form {
            Some(form) => form,
            None if origin == Origin::Stdin && io::stdin().is_terminal() => {
                return Err(InputError::Terminal);
            }
            None if stream.peek(4)?.bytes.starts_with(container::MAGIC) => Form::Container,
            None => Form::Raw,
        };
        // The flag's text is decoded already.
        let is_decoded = matches!(
            (form, &origin),
            (Form::Hex, Origin::Hex(_)) | (Form::Base64, Origin::Base64(_))
        );
        let mut opening = Opening {
            stream: &mut stream,
            origin: &origin,
            clues: &self.clues,
            transactions: self.transactions.clone().map(|all| (all, index)),
            embedded: None,
        };
        let framing = if is_decoded { Form::Raw } else { form }.open(&mut opening)?;
        let embedded = opening.embedded;
        self.current = Some(Current { stream, framing, form, embedded });
        Ok(())
    }
}

impl Source for Files {
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        while let Some(Current { stream, framing, .. }) = &mut self.current {
            stream.fill(framing.as_mut(), batch)?;
            if !batch.is_empty() {
                break;
            }
            batch.reset(batch.next_number);
            self.advance()?;
        }
        Ok(())
    }

    fn next_frame(
        &mut self,
        number: u64,
        payload: &mut Payload<'_>,
    ) -> Result<Option<Frame>, InputError> {
        while let Some(Current { stream, framing, form, .. }) = &mut self.current {
            if form.framing().is_none() {
                return Err(InputError::NotContainer(stream.name.to_string()));
            }
            if let Some(frame) = stream.next_frame(framing.as_mut(), number, payload)? {
                return Ok(Some(frame));
            }
            self.advance()?;
        }
        Ok(None)
    }

    fn is_live(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.stream.is_live)
            || self.waiting.iter().any(|waiting| waiting.origin.is_live())
    }
}
