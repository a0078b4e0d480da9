//! Just enough HTTP/1.1, written by hand so that a reply can also stall, lie or never come.

use std::io::{self, BufRead, Write};

use percent_encoding::percent_decode_str;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query, as they were sent.
    pub target: String,
    headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    headers: Vec<(&'static str, String)>,
    pub body: String,
    delivery: Delivery,
}

#[derive(Clone, Copy, Debug)]
enum Delivery {
    Whole,
    /// The connection closes without a word.
    Never,
    /// The reply promises this many bytes, and then nothing more comes.
    Short(u64),
    /// The body is repeated until the client hangs up.
    Endless,
}

impl Request {
    pub fn new(method: &str, target: &str, body: &Value) -> Self {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        Self { method: method.to_owned(), target: target.to_owned(), headers: Vec::new(), body }
    }

    pub(super) fn read(stream: &mut impl BufRead) -> Option<Self> {
        let mut lines = stream.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ');
        let mut request = Self::new(words.next()?, words.next()?, &Value::Null);
        for line in lines.take_while(|line| !line.is_empty()) {
            let (name, value) = line.split_once(':')?;
            request.headers.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        }
        let mut body = vec![0; request.header("content-length").unwrap_or("0").parse().ok()?];
        stream.read_exact(&mut body).ok()?;
        Some(Self { body: String::from_utf8(body).ok()?, ..request })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// Whether it could change anything. Glue's reads, and compatibility tests, are POSTs too.
    pub fn is_write(&self) -> bool {
        let reads = ["AWSGlue.Get", "AWSGlue.List", "AWSGlue.Query", "AWSGlue.Check"];
        match self.header("x-amz-target") {
            Some(operation) => !reads.iter().any(|verb| operation.starts_with(verb)),
            None => self.method != "GET" && !self.target.contains("/compatibility"),
        }
    }

    pub(super) fn segments(&self) -> Vec<String> {
        let path = self.target.split('?').next().unwrap_or_default();
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        path.split('/').skip(1).map(decode).collect()
    }

    pub(super) fn query(&self, name: &str) -> Option<String> {
        let mut pairs = url::form_urlencoded::parse(self.target.split_once('?')?.1.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.query(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The part of `items` that `offset` and `limit` ask for, if the server sends `most` at once.
    pub(super) fn page(&self, items: impl IntoIterator<Item = Value>, most: usize) -> Value {
        let number = |name| self.query(name).and_then(|value| value.parse::<usize>().ok());
        let limit = number("limit").unwrap_or(most).min(most);
        items.into_iter().skip(number("offset").unwrap_or(0)).take(limit).collect()
    }
}

impl Response {
    pub fn text(status: u16, body: impl Into<String>) -> Self {
        Self { status, headers: Vec::new(), body: body.into(), delivery: Delivery::Whole }
    }

    pub fn json(status: u16, body: impl Into<Value>) -> Self {
        Self::text(status, body.into().to_string()).header("content-type", "application/json")
    }

    pub fn hang_up() -> Self {
        Self { delivery: Delivery::Never, ..Self::text(0, "") }
    }

    pub fn stall_within(length: u64) -> Self {
        Self { delivery: Delivery::Short(length), ..Self::text(200, "[") }
    }

    pub fn endless() -> Self {
        Self { delivery: Delivery::Endless, ..Self::text(200, " ".repeat(4096)) }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// An error ends the connection.
    pub(super) fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let framing = match self.delivery {
            Delivery::Never => return Err(io::ErrorKind::ConnectionAborted.into()),
            Delivery::Whole => format!("content-length: {}", self.body.len()),
            Delivery::Short(length) => format!("content-length: {length}"),
            Delivery::Endless => "connection: close".to_owned(),
        };
        let mut head = format!("HTTP/1.1 {} -\r\n{framing}\r\n", self.status);
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        stream.write_all(format!("{head}\r\n{}", self.body).as_bytes())?;
        if matches!(self.delivery, Delivery::Endless) {
            loop {
                stream.write_all(self.body.as_bytes())?;
            }
        }
        stream.flush()
    }
}
