//! A client's file. Java's has escapes; in kcat's a backslash is itself, as in a Windows path.

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_8, WINDOWS_1252};
use java_properties::{LineContent, PropertiesIter};

use super::endpoint::Pairs;
use super::paths;

pub const REGISTRY_URL: &str = "schema.registry.url";
pub const BROKERS: [&str; 3] = ["bootstrap.servers", "metadata.broker.list", "brokerserviceurl"];

/// Parts of the keys that only a Java client has.
const JAVA_KEYS: [&str; 8] = [
    "sasl.jaas.config",
    "ssl.truststore.",
    "ssl.keystore.type",
    "ssl.keystore.key",
    "ssl.keystore.certificate.chain",
    ".credentials.source",
    "serializer",
    ".class",
];

/// Beginnings of the keys that Java ignores. Whoever added one to its file wrote it as for kcat.
const KCAT_KEYS: [&str; 5] =
    ["sasl.username", "sasl.password", "ssl.ca.", "ssl.certificate.", "ssl.key.location"];

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read the properties file {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{}:{}: expected KEY=VALUE (the line is not shown, as it may hold a secret)", .0.display(), .1)]
    Line(PathBuf, usize),
    #[error("{}:{}: in a Java client's file, \\u starts a character's code; write \\\\ for a backslash", .0.display(), .1)]
    Escape(PathBuf, usize),
}

pub fn read(path: &Path) -> Result<Pairs, FileError> {
    paths::keep(path, "a properties file");
    let bytes =
        std::fs::read(path).map_err(|error| FileError::Unreadable(path.to_owned(), error))?;
    // Java writes Latin-1.
    let encoding = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    parse(&encoding.decode(&bytes).0, path)
}

fn parse(text: &str, path: &Path) -> Result<Pairs, FileError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let literal = literal_lines(&text);
    if !text.lines().any(is_javas) {
        let pair = |(line, pair): (usize, Option<_>)| {
            pair.ok_or_else(|| FileError::Line(path.to_owned(), line))
        };
        return literal.into_iter().map(pair).collect();
    }
    let mut pairs = Pairs::new();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_kcats = |key: &str| KCAT_KEYS.iter().any(|start| key.starts_with(start));
    // The parser drops a last line that ends in a backslash.
    for line in PropertiesIter::new_with_encoding(format!("{text}\n\n").as_bytes(), UTF_8) {
        match line.map(|line| (line.line_number(), line.consume_content())) {
            Ok((number, LineContent::KVPair(key, _))) if !is_key(&key) => {
                return Err(FileError::Line(path.to_owned(), number));
            }
            Ok((_, LineContent::KVPair(key, value))) => {
                pairs.insert(key.to_ascii_lowercase(), value.trim().to_owned());
            }
            Ok((_, LineContent::Comment(_))) => {}
            Err(error) => {
                let number = error.line_number().unwrap_or(1);
                // Unlike Java, the parser looks for escapes in comments too.
                if !lines.get(number - 1).is_some_and(|line| is_comment(line) || is_kcats(line)) {
                    return Err(FileError::Escape(path.to_owned(), number));
                }
            }
        }
    }
    pairs.extend(literal.into_iter().filter_map(|(_, pair)| pair).filter(|(key, _)| is_kcats(key)));
    Ok(pairs)
}

/// Whether the line has one of Java's keys, or an address as Java stores it.
fn is_javas(line: &str) -> bool {
    let (key, value) = line.trim().split_once(['=', ':', ' ', '\t']).unwrap_or_default();
    let key = key.to_ascii_lowercase();
    let is_address = key.ends_with(".servers") || key.ends_with(".url");
    is_key(&key)
        && (JAVA_KEYS.iter().any(|part| key.contains(part))
            || (is_address && value.contains("\\:")))
}

/// Each line's number and pair. Only a backslash at its end is special: it joins the next line.
fn literal_lines(text: &str) -> Vec<(usize, Option<(String, String)>)> {
    let (mut lines, mut pairs) = (text.lines().map(str::trim).zip(1..), Vec::new());
    while let Some((first, number)) = lines.next() {
        if first.is_empty() || is_comment(first) {
            continue;
        }
        let mut whole = first.to_owned();
        while whole.ends_with('\\')
            && let Some((next, _)) = lines.next()
        {
            whole.pop();
            whole.push_str(next);
        }
        let pair = whole.split_once(['=', ':']).filter(|(key, _)| is_key(key.trim_end()));
        let pair = pair.map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim().into()));
        pairs.push((number, pair));
    }
    pairs
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

fn is_key(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, key: &str) -> String {
        parse(text, Path::new("file")).unwrap().remove(key).unwrap()
    }

    #[test]
    fn kcats_backslashes_are_themselves() {
        let text = "# sasl.jaas.config=x\nsasl.password=a\\tb\\=\nssl.key.password=c\\\\d\n";
        assert_eq!(value(text, "sasl.password"), r"a\tb\=");
        assert_eq!(value(text, "ssl.key.password"), r"c\\d");
    }

    #[test]
    fn javas_backslashes_are_escapes() {
        let text = "# C:\\users\r\nssl.truststore.location C\\:\\\\ca.p12\r\n\
                    ssl.key.password : caf\\u00e9\\=\\\r\n   1 \r\nssl.ca.location=C:\\users\\ca.pem";
        assert_eq!(value(text, "ssl.truststore.location"), r"C:\ca.p12");
        assert_eq!(value(text, "ssl.key.password"), "café=1");
        assert_eq!(value(text, "ssl.ca.location"), r"C:\users\ca.pem");
        let stored = "schema.registry.url=http\\://r\\:8081\nbasic.auth.user.info=a\\:b\n";
        assert_eq!(value(stored, "basic.auth.user.info"), "a:b");
    }

    #[test]
    fn a_bad_escape_is_placed_and_not_shown() {
        let error = parse("ssl.keystore.type=PEM\nssl.key.password=\\uhunter2", Path::new("f"));
        let error = error.unwrap_err().to_string();
        assert!(error.starts_with("f:2: ") && !error.contains("hunter2"), "{error}");
    }
}
