//! The sink that keeps each value of a payload with its bytes, its path and what it means.

use std::fmt::Arguments;
use std::ops::Range;

use crate::format::{Plan, Style};
use crate::wire::temporal::Temporal;
use crate::wire::{Coding, Cursor, Fault, JsonSink, Mark, Role, Sink, Span, Step, Value};

/// The most characters of a value that a message quotes.
const QUOTED: usize = 60;

/// One reading of a payload, in wire order.
pub struct Values<'a> {
    body: Cursor<'a>,
    /// Holds every label, and every value's JSON.
    text: Vec<u8>,
    /// The first is the payload itself.
    visits: Vec<Visit>,
    open: usize,
    /// Each token and value.
    pieces: Vec<Piece>,
    /// The key entered last, which becomes a value once its bytes are known.
    key: Option<Scalar>,
    /// The steps that are still open lead to it.
    pub fault: Option<Fault>,
}

type Remark = Option<Box<(Mark, String)>>;

struct Visit {
    parent: usize,
    label: Label,
    remark: Remark,
}

enum Label {
    Field(Range<usize>),
    Number(i64),
    Key(Range<usize>),
    Index(usize),
}

pub struct Piece {
    pub span: Span,
    pub visit: usize,
    /// `None` for a token, and for a null.
    pub scalar: Option<Scalar>,
}

pub struct Scalar {
    json: Range<usize>,
    pub meaning: Meaning,
    /// Why the schema does not know this value.
    pub unknown: Option<Box<str>>,
}

/// What it takes to tell whether two values with different JSON are the same.
#[derive(Clone, Copy)]
pub enum Meaning {
    Integer(i128),
    Float(f64),
    /// An enum's value, with its number.
    Symbol(i32),
    Temporal(Temporal, i64),
    Decimal,
    /// Text or bytes of this length.
    Run(usize),
    Other,
}

impl<'a> Values<'a> {
    pub fn of(plan: Plan<'_>, body: &Cursor<'a>) -> Self {
        let visits = vec![Visit { parent: 0, label: Label::Index(0), remark: None }];
        let (text, pieces, key, fault) = Default::default();
        let mut values = Self { body: body.clone(), text, visits, open: 0, pieces, key, fault };
        values.fault = plan.read(Style::Plain, &mut body.clone(), &mut values).err();
        values
    }

    pub fn scalars(&self) -> impl Iterator<Item = (&Piece, &Scalar)> {
        self.pieces.iter().filter_map(|piece| Some((piece, piece.scalar.as_ref()?)))
    }

    /// The value that has just these bytes, or else the piece in which they start.
    pub fn at(&self, span: Span) -> Option<&Piece> {
        let (before, rest) =
            self.pieces.split_at(self.pieces.partition_point(|it| it.span.start < span.start));
        let mut here = rest.iter().take_while(|it| it.span.start == span.start);
        let exact = here.clone().find(|it| it.span == span && it.scalar.is_some());
        // No bytes belong to the length or the header before them.
        let starting = here.find(|it| !span.is_empty() && !it.span.is_empty());
        exact.or(starting).or(before.last())
    }

    /// The offset up to which the bytes were read.
    pub fn end(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.span.end)
    }

    /// Where reading stopped.
    pub fn open(&self) -> usize {
        self.open
    }

    pub fn json(&self, scalar: &Scalar) -> &str {
        self.str(&scalar.json)
    }

    pub fn quote(&self, scalar: &Scalar) -> String {
        let json = self.json(scalar);
        match json.char_indices().nth(QUOTED) {
            Some((end, _)) => format!("{}…", &json[..end]),
            None => json.to_owned(),
        }
    }

    /// The pieces of the fields that were skipped for their wire type, each with the reason.
    pub fn skipped(&self) -> impl Iterator<Item = (&Piece, &str)> {
        self.pieces.iter().filter_map(|piece| match self.visits[piece.visit].remark.as_deref()? {
            (Mark::Skipped, why) => Some((piece, why.as_str())),
            _ => None,
        })
    }

    /// The outermost reason why what lies in `visit` is not part of the value.
    pub fn remark(&self, visit: usize) -> Option<(Mark, &str)> {
        let (mark, text) = self.ancestry(visit).filter_map(|it| it.remark.as_deref()).last()?;
        Some((*mark, text))
    }

    /// Makes `names` the fields that lead to `visit`, up to the first that no schema names.
    pub fn names<'v>(&'v self, visit: usize, names: &mut Vec<&'v str>) {
        names.clear();
        for visit in self.ancestry(visit) {
            match &visit.label {
                Label::Field(name) => names.push(self.str(name)),
                Label::Number(_) => names.clear(),
                Label::Key(_) | Label::Index(_) => {}
            }
        }
        names.reverse();
    }

    /// Such as `items[0].sku`.
    pub fn path(&self, visit: usize) -> String {
        let spell = |visit: &Visit| match &visit.label {
            Label::Field(name) => format!(".{}", self.str(name)),
            Label::Number(number) => format!(".#{number}"),
            Label::Key(key) => format!("[{}]", self.str(key)),
            Label::Index(index) => format!("[{index}]"),
        };
        let steps: Vec<_> = self.ancestry(visit).map(spell).collect();
        steps.into_iter().rev().collect::<String>().trim_start_matches('.').to_owned()
    }

    fn ancestry(&self, visit: usize) -> impl Iterator<Item = &Visit> {
        let chain = std::iter::successors(Some(visit), |&at| Some(self.visits[at].parent));
        chain.take_while(|&at| at != 0).map(|at| &self.visits[at])
    }

    fn str(&self, range: &Range<usize>) -> &str {
        str::from_utf8(&self.text[range.clone()]).unwrap_or_default()
    }

    fn keep(&mut self, value: Value<'_>) -> Scalar {
        let start = self.text.len();
        JsonSink::append(value, &mut self.text);
        let meaning = match value {
            Value::Bool(flag) => Meaning::Integer(flag.into()),
            Value::Int(n) | Value::QuotedInt(n) => Meaning::Integer(n.into()),
            Value::Uint(n) | Value::QuotedUint(n) => Meaning::Integer(n.into()),
            Value::Float(x) => Meaning::Float(x.into()),
            Value::Double(x) => Meaning::Float(x),
            Value::Symbol(_) => Meaning::Symbol(0),
            Value::Temporal(kind, ticks) => Meaning::Temporal(kind, ticks),
            Value::Decimal { .. } => Meaning::Decimal,
            Value::Text(text) => Meaning::Run(text.len()),
            Value::Bytes(bytes) | Value::Latin1(bytes) => Meaning::Run(bytes.len()),
            Value::Null | Value::Json(_) => Meaning::Other,
        };
        Scalar { json: start..self.text.len(), meaning, unknown: None }
    }

    fn push(&mut self, span: Span, coding: Coding, mut scalar: Option<Scalar>) {
        if let Some(Scalar { meaning: Meaning::Symbol(number), .. }) = &mut scalar {
            let mut bytes = Cursor::new(self.body.bytes(span));
            let read = match coding {
                Coding::Zigzag => bytes.zigzag("").map(|n| n as i32),
                Coding::Varint => bytes.varint("").map(|n| n as i32),
                _ => bytes.array("").map(i32::from_be_bytes),
            };
            *number = read.unwrap_or_default();
        }
        self.pieces.push(Piece { span, visit: self.open, scalar });
    }
}

impl Sink for Values<'_> {
    const ANNOTATES: bool = true;
    const FORGIVES: bool = true;

    fn enter(&mut self, step: Step<'_>) {
        self.key = None;
        let label = match step {
            Step::Field(name) => {
                let start = self.text.len();
                self.text.extend_from_slice(name.as_str().as_bytes());
                Label::Field(start..self.text.len())
            }
            Step::Number(number) => Label::Number(number),
            Step::Key(key) => {
                let key = self.keep(key);
                Label::Key(self.key.insert(key).json.clone())
            }
            Step::Index(index) => Label::Index(index),
        };
        self.visits.push(Visit { parent: self.open, label, remark: None });
        self.open = self.visits.len() - 1;
    }

    fn leave(&mut self) {
        self.open = self.visits[self.open].parent;
    }

    fn value(&mut self, span: Span, coding: Coding, value: Value<'_>) {
        let scalar = (value != Value::Null).then(|| self.keep(value));
        self.push(span, coding, scalar);
    }

    fn token(&mut self, span: Span, role: Role, coding: Coding, _: Arguments<'_>) {
        let key = self.key.take_if(|_| role == Role::Key);
        self.push(span, coding, key);
    }

    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {
        if matches!(mark, Mark::Note | Mark::Overlong | Mark::Guess) {
            return;
        }
        let started = self.pieces.partition_point(|piece| piece.span.start <= offset);
        match self.pieces[..started].last_mut() {
            Some(Piece { scalar: Some(scalar), .. }) if mark == Mark::Unknown => {
                scalar.unknown = Some(text.to_string().into());
            }
            Some(piece) => self.visits[piece.visit].remark = Some((mark, text.to_string()).into()),
            None => {}
        }
    }
}
