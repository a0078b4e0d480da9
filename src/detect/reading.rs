//! One way to read a payload: a prefix or none, and a plan for the body.

use std::fmt::{self, Display};
use std::ops::Range;
use std::rc::Rc;

use crate::format::{Plan, Schema, Style};
use crate::prefix::{Kind, Part, Prefix, SchemaId, Selector};
use crate::schemas::Registered;
use crate::wire::{Annotator, Coding, Cursor, Fault, Role, Sink, Span, Step, Trace};

/// Thrift's implicit ids count down from -1.
const USUAL_NUMBERS: Range<i64> = -200..2048;

#[derive(Clone)]
pub struct Reading<'a> {
    pub payload: &'a [u8],
    pub prefix: Option<Prefix<'a>>,
    /// What lies behind a prefix that says zlib.
    pub inflated: Option<Rc<Vec<u8>>>,
    /// Which Protobuf message the prefix names, and how many bytes of the payload that takes.
    pub selector: Option<(Selector, usize)>,
    pub schema: Option<&'a Schema>,
    /// Set if the schema is a registry's.
    pub entry: Option<&'a Registered>,
    pub plan: Result<Plan<'a>, NoPlan>,
}

/// Why the body cannot even be tried.
#[derive(Clone, Debug)]
pub enum NoPlan {
    NoSchema,
    /// No registry has the ID, and no schema was given.
    UnknownId(SchemaId),
    /// It has no ID to look up, though the records before it have.
    Unprefixed,
    Broken(Fault),
}

impl<'a> Reading<'a> {
    /// A reading that has yet to get its schema and plan.
    #[inline]
    pub fn new(payload: &'a [u8], prefix: Option<Prefix<'a>>) -> Self {
        let plan = Err(NoPlan::NoSchema);
        Self { payload, prefix, inflated: None, selector: None, schema: None, entry: None, plan }
    }

    /// The bytes that hold the selector and the body, and where in them the selector starts.
    #[inline]
    pub fn content(&self) -> (&[u8], usize) {
        match &self.inflated {
            Some(inflated) => (inflated, 0),
            None => (self.payload, self.prefix.map_or(0, |prefix| prefix.len())),
        }
    }

    /// A cursor at the start of the body.
    #[inline]
    pub fn body(&self) -> Cursor<'_> {
        let (bytes, start) = self.content();
        Cursor::at(bytes, start + self.selector.as_ref().map_or(0, |&(_, length)| length))
    }

    /// Reads the body, all of which must be used.
    #[inline]
    pub fn read<S: Sink>(&self, style: Style, sink: &mut S) -> Result<(), Fault> {
        let mut body = self.body();
        match &self.plan {
            Ok(plan) => plan.read(style, &mut body, sink),
            Err(why) => Err(self.explain(why, Span::at(body.offset()))),
        }
    }

    /// Whether `plan` reads the body and knows its fields, since any Protobuf or Thrift type would
    /// read a body of unknown ones. A guess knows none, and must find numbers that people choose.
    pub fn fits(&self, plan: Plan<'_>) -> bool {
        struct Fields {
            is_guess: bool,
            all_fit: bool,
        }

        impl Sink for Fields {
            fn enter(&mut self, step: Step<'_>) {
                if let Step::Number(number) = step {
                    self.all_fit &= self.is_guess && USUAL_NUMBERS.contains(&number);
                }
            }
        }

        let mut fields = Fields { is_guess: plan.is_guess(), all_fit: true };
        plan.read(Style::Plain, &mut self.body(), &mut fields).is_ok() && fields.all_fit
    }

    #[cold]
    fn explain(&self, why: &NoPlan, span: Span) -> Fault {
        let message = match (why, self.prefix) {
            (NoPlan::Broken(fault), _) => return fault.clone(),
            (NoPlan::Unprefixed, _) => "it has no schema ID, unlike the records before it; \
                 to read it all the same, pass its schema with -s or its format with -f"
                .to_owned(),
            (NoPlan::UnknownId(id), _) => format!(
                "no registry has the schema ID {id}; check -r, or pass the writer's schema with -s"
            ),
            (NoPlan::NoSchema, Some(prefix)) => format!(
                "a schema is needed to read this: pass the registry that has ID {} with -r, \
                 or the writer's schema with -s",
                prefix.id
            ),
            (NoPlan::NoSchema, None) => "this is not Protobuf, Thrift or JSON. If it is Avro, \
                 a schema is needed, as Avro's bytes say nothing of it: pass the writer's with -s"
                .to_owned(),
        };
        Fault::invalid(span, message)
    }

    /// Every byte of the payload with its meaning. A trace that is not `whole` keeps little more
    /// than the fault and its path.
    pub fn trace(&self, whole: bool) -> Trace {
        let of = |bytes, read: &dyn Fn(&mut Annotator) -> Result<(), Fault>| {
            if whole { Trace::of(bytes, read) } else { Trace::of_fault(bytes, read) }
        };
        of(self.payload, &|sink| {
            let length = self.prefix.map_or(0, |prefix| prefix.len());
            if let Some(prefix) = self.prefix.filter(|_| length > 0) {
                let text = format_args!("{}", Label::of(prefix, Part::Value));
                sink.token(Span::new(0, length), Role::Prefix, Coding::Bytes, text);
            }
            let Some(inflated) = &self.inflated else {
                return self.annotate_content(sink);
            };
            let content = of(inflated, &|sink| self.annotate_content(sink));
            sink.compressed(Span::new(length, self.payload.len()), "zlib", content);
            Ok(())
        })
    }

    fn annotate_content(&self, sink: &mut Annotator) -> Result<(), Fault> {
        if let Some((selector, length @ 1..)) = &self.selector {
            let span = Span::new(self.content().1, self.content().1 + length);
            sink.token(span, Role::Prefix, Coding::Bytes, format_args!("{selector}"));
        }
        self.read(Style::Plain, sink)
    }
}

/// A prefix as reports name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub kind: Kind,
    pub id: SchemaId,
    /// The name of the header that holds the ID, if one does.
    pub header: Option<&'static str>,
}

impl Label {
    pub fn of(prefix: Prefix<'_>, part: Part) -> Self {
        Self { kind: prefix.kind(), id: prefix.id, header: prefix.layout.header_name(part) }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.id {
            SchemaId::Guid(_) => "GUID",
            SchemaId::Glue(_) => "schema version",
            SchemaId::Fingerprint(_) => "fingerprint",
            SchemaId::GlobalId(_) => "global ID",
            SchemaId::ContentId(_) => "content ID",
            _ => "schema ID",
        };
        write!(f, "{}, {noun} {}", self.kind.title(), self.id)
    }
}
