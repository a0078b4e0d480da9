//! Reads JSON as RFC 8259 defines it, and tells the sink where each part lies.

use std::collections::HashMap;

use super::string;
use crate::wire::{Coding, Cursor, Fault, Mark, Name, Role, Shape, Sink, Span, Step, Value, utf8};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

type Read = Result<(), Fault>;

/// Whether `bytes` start as an object or a list does.
pub fn opens(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'['))
}

/// Reads one value, and the white space on both sides of it.
pub fn read<S: Sink>(cursor: &mut Cursor, sink: &mut S) -> Read {
    read_up_to(None, cursor, sink)
}

/// Reads as far as the value at the offset of `fault`, and fails there so that it gets its path.
pub fn read_up_to<S: Sink>(fault: Option<Fault>, cursor: &mut Cursor, sink: &mut S) -> Read {
    let mut reader = Reader { reported: cursor.offset(), cursor, sink, fault };
    if reader.cursor.rest().starts_with(BYTE_ORDER_MARK) {
        reader.cursor.array::<{ BYTE_ORDER_MARK.len() }>("a byte-order mark")?;
        reader.syntax("byte-order mark");
    }
    reader.skip_space();
    reader.syntax("white space");
    reader.value()?;
    reader.skip_space();
    reader.syntax("white space");
    Ok(())
}

struct Reader<'r, 'a, S> {
    cursor: &'r mut Cursor<'a>,
    sink: &'r mut S,
    /// Where the punctuation and white space start that the sink has not been told of.
    reported: usize,
    fault: Option<Fault>,
}

impl<S: Sink> Reader<'_, '_, S> {
    fn value(&mut self) -> Read {
        let start = self.cursor.offset();
        let fault = self.fault.take_if(|fault| fault.offset() == start);
        match (self.peek(), fault) {
            // What is wrong with a container shows in its content, so that is read first.
            (Some(b'{'), fault) => self.object().and(fault.map_or(Ok(()), Err)),
            (Some(b'['), fault) => self.list().and(fault.map_or(Ok(()), Err)),
            (_, Some(fault)) => Err(fault),
            (_, None) => self.scalar(),
        }
    }

    #[inline]
    fn scalar(&mut self) -> Read {
        let start = self.cursor.offset();
        let text;
        let value = match self.peek() {
            Some(b'"') => {
                text = string::read(self.cursor)?;
                Value::Text(&text)
            }
            Some(b'-' | b'0'..=b'9') => {
                self.number()?;
                let span = self.cursor.since(start);
                Value::Json(utf8(span, self.cursor.bytes(span))?)
            }
            Some(b't') => self.word("true", Value::Bool(true))?,
            Some(b'f') => self.word("false", Value::Bool(false))?,
            Some(b'n') => self.word("null", Value::Null)?,
            _ => return Err(self.unexpected("a value")),
        };
        self.sink.value(self.cursor.since(start), Coding::Json, value);
        self.reported = self.cursor.offset();
        Ok(())
    }

    fn object(&mut self) -> Read {
        let mut names = S::ANNOTATES.then(HashMap::new);
        let mut more = self.open(Shape::Object)?;
        while more {
            if self.peek() != Some(b'"') {
                return Err(self.unexpected("a member's name in double quotes"));
            }
            let start = self.cursor.offset();
            let name = string::read(self.cursor)?;
            if S::ANNOTATES && is_word(&name) {
                self.sink.enter(Step::Field(&Name::new(&name)));
            } else {
                self.sink.enter(Step::Key(Value::Text(&name)));
            }
            self.sink.token(self.cursor.since(start), Role::Key, Coding::Json, format_args!("key"));
            self.reported = self.cursor.offset();
            if let Some(earlier) = names.as_mut().and_then(|names| names.insert(name, start)) {
                self.sink.mark(
                    earlier,
                    Mark::Overridden,
                    format_args!("overridden by a later one"),
                );
            }
            if !self.punctuation(b':') {
                return Err(self.unexpected("`:`"));
            }
            self.syntax("colon");
            more = self.item(Shape::Object)?;
        }
        Ok(())
    }

    fn list(&mut self) -> Read {
        let (mut more, mut index) = (self.open(Shape::List)?, 0);
        while more {
            self.sink.enter(Step::Index(index));
            more = self.item(Shape::List)?;
            index += 1;
        }
        Ok(())
    }

    /// Passes the opening bracket. Like [`Self::item`], it says whether an item follows.
    fn open(&mut self, shape: Shape) -> Result<bool, Fault> {
        self.cursor.descend()?;
        self.sink.begin(shape);
        self.cursor.byte("a bracket")?;
        self.skip_space();
        self.syntax(if shape == Shape::Object { "start of object" } else { "start of list" });
        Ok(!self.close(shape))
    }

    /// Reads the value of the step that was just entered, and leaves that step.
    fn item(&mut self, shape: Shape) -> Result<bool, Fault> {
        self.value()?;
        let more = self.punctuation(b',');
        if more {
            self.syntax("comma");
        }
        self.sink.leave();
        if more || self.close(shape) {
            return Ok(more);
        }
        Err(self.unexpected(if shape == Shape::Object { "`,` or `}`" } else { "`,` or `]`" }))
    }

    fn close(&mut self, shape: Shape) -> bool {
        let (bracket, text) = match shape {
            Shape::Object => (b"}", "end of object"),
            Shape::List => (b"]", "end of list"),
        };
        let closed = self.accept(bracket);
        if closed {
            self.syntax(text);
            self.sink.end(shape);
            self.cursor.ascend();
        }
        closed
    }

    fn number(&mut self) -> Read {
        self.accept(b"-");
        if !self.accept(b"0") {
            self.digits()?;
        } else if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected("no further digit after a leading 0"));
        }
        if self.accept(b".") {
            self.digits()?;
        }
        if self.accept(b"eE") {
            self.accept(b"+-");
            self.digits()?;
        }
        Ok(())
    }

    fn digits(&mut self) -> Read {
        if self.skip(u8::is_ascii_digit) == 0 { Err(self.unexpected("a digit")) } else { Ok(()) }
    }

    fn word(&mut self, word: &str, value: Value<'static>) -> Result<Value<'static>, Fault> {
        let rest = self.cursor.rest();
        if !word.bytes().zip(rest).all(|(wanted, &found)| wanted == found) {
            return Err(self.unexpected("a value"));
        }
        self.cursor.take(word.len() as u64, "a word").map(|_| value)
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.cursor.rest().first().copied()
    }

    /// Passes the next byte if it is one of these.
    #[inline]
    fn accept(&mut self, bytes: &[u8]) -> bool {
        self.peek().is_some_and(|byte| bytes.contains(&byte)) && self.cursor.byte("").is_ok()
    }

    #[inline]
    fn skip(&mut self, wanted: impl Fn(&u8) -> bool) -> usize {
        let length = self.cursor.rest().iter().take_while(|byte| wanted(byte)).count();
        self.cursor.take(length as u64, "").map_or(0, <[u8]>::len)
    }

    #[inline]
    fn skip_space(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    /// Passes white space, and `byte` with the space behind it if that comes next.
    #[inline]
    fn punctuation(&mut self, byte: u8) -> bool {
        self.skip_space();
        let found = self.accept(&[byte]);
        self.skip_space();
        found
    }

    #[inline]
    fn syntax(&mut self, text: &str) {
        let span = self.cursor.since(self.reported);
        if !span.is_empty() {
            self.sink.token(span, Role::Syntax, Coding::Bytes, format_args!("{text}"));
        }
        self.reported = span.end;
    }

    #[cold]
    fn unexpected(&self, what: &str) -> Fault {
        let rest = self.cursor.rest();
        let letters = rest.iter().take(20).take_while(|byte| byte.is_ascii_alphabetic()).count();
        let Some(found) = rest.get(..letters.max(1)) else { return self.cursor.short(1, what) };
        let span = Span::new(self.cursor.offset(), self.cursor.offset() + found.len());
        match str::from_utf8(found) {
            Ok(text) if found[0].is_ascii_graphic() => {
                Fault::invalid(span, format_args!("expected {what}, found `{text}`"))
            }
            _ => Fault::invalid(
                span,
                format_args!("expected {what}, found the byte {:02x}", found[0]),
            ),
        }
    }
}

/// Whether a path can name the member as `.name`, rather than as `["name"]`.
fn is_word(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '$' | '@'))
}
