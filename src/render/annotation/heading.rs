//! What the hexdump view says above the bytes: what the payload is, and the record around it.

use anstyle::Style;
use serde_json::Value;

use crate::decode::{Harm, HeaderValue, Heading, Loss};
use crate::format::Format;
use crate::records::Header;
use crate::render::palette::{DOUBT, FRAME, PLAIN, STRONG};
use crate::wire::count;
use crate::wire::temporal::{Temporal, Unit};

/// Of each exception in a stack trace, so many frames are shown.
const FRAMES_SHOWN: usize = 5;
/// Of a key, a header or a line of a stack trace.
const CHARACTERS_SHOWN: usize = 300;
/// As wide as the longest label.
const MARGIN: &str = "      ";

pub struct Paragraph {
    pub label: &'static str,
    pub style: Style,
    pub text: String,
}

pub fn paragraphs(heading: &Heading, unfolded: bool) -> Vec<Paragraph> {
    let mut all = Vec::new();
    let mut add = |label, style, text| all.push(Paragraph { label, style, text });
    let fold = |text| if unfolded { text } else { shortened(text) };
    add("", STRONG, title(heading));
    if let Some(key) = &heading.key {
        add("key   ", FRAME, fold(key.clone()));
    }
    if let Some(timestamp) = heading.timestamp {
        add("time  ", FRAME, time(timestamp));
    }
    for header in &heading.headers {
        let (value, lines) = header_lines(header, unfolded);
        add("header", FRAME, format!("{}:{}", header.key, fold(value)));
        lines.into_iter().for_each(|line| add(MARGIN, PLAIN, fold(line)));
    }
    if let Some(prefix) = heading.prefix
        && let Some(header) = prefix.header
    {
        add("schema", FRAME, format!("{prefix}, from the header {header}"));
    }
    for Loss { harm, path, message, .. } in heading.losses.iter().flatten() {
        let style = if *harm == Harm::Ignored { FRAME } else { DOUBT.bold() };
        add("reader", style, format!("{path}{}{message}", if path.is_empty() { "" } else { ": " }));
    }
    if let Some((_, doubt)) = &heading.doubt {
        add("doubt:", DOUBT.bold(), doubt.clone());
    }
    for other in &heading.alternatives {
        add("", DOUBT, format!("it also reads as {}: pass -f {}", other.title(), other.name()));
    }
    all
}

fn title(heading: &Heading) -> String {
    if heading.is_tombstone {
        return "Tombstone: the value is null".to_owned();
    }
    let format = heading.framing.or(heading.format.map(Format::title));
    let plain = heading.plain.map(|plain| format!("Plain {plain}"));
    let format = format.or(plain.as_deref()).unwrap_or("Unknown format");
    let guess = heading.is_guess.then(|| "no schema, so values are guesses".to_owned());
    let reader = heading.losses.as_ref().map(|_| "as the reader sees it".to_owned());
    let size = heading.size.map(|size| count(size, "byte").to_string());
    let parts = [Some(format.to_owned()), heading.type_name.clone(), guess, reader, size];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(CHARACTERS_SHOWN) {
        Some((end, _)) => format!("{}… (--full)", &text[..end]),
        None => text,
    }
}

fn time(milliseconds: i64) -> String {
    match Temporal::Timestamp(Unit::Millis).format(milliseconds) {
        Some(time) => format!("{} ({milliseconds})", time.as_str()),
        None => milliseconds.to_string(),
    }
}

/// What follows the header's name, and the lines below that.
fn header_lines(header: &Header, unfolded: bool) -> (String, Vec<String>) {
    let value = match HeaderValue::of(header) {
        HeaderValue::Null => "null".to_owned(),
        HeaderValue::Text(text) => Value::from(text).to_string(),
        HeaderValue::Bytes(bytes) => format!("0x{}", hex::encode(bytes)),
        HeaderValue::Number(number) => number.to_string(),
        HeaderValue::Time(milliseconds) => time(milliseconds),
        HeaderValue::StackTrace(text) => return (String::new(), stack_trace(text, unfolded)),
    };
    (format!(" {value}"), Vec::new())
}

/// Java indents an exception's frames, and starts each of its causes at the margin.
fn stack_trace(text: &str, unfolded: bool) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let exceptions = lines.chunk_by(|_, next| next.starts_with("\tat "));
    let shown = |exception: &[&str]| {
        let most = if unfolded { usize::MAX } else { 1 + FRAMES_SHOWN };
        let mut shown: Vec<_> =
            exception.iter().take(most).map(|it| it.replace('\t', "  ")).collect();
        if let more @ 1.. = exception.len() - shown.len() {
            shown.push(format!("  … {more} more (--full)"));
        }
        shown
    };
    exceptions.flat_map(shown).collect()
}
