//! `sasl.jaas.config`: `MODULE required NAME="VALUE" …;`

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

use super::error::LoginError;

/// Options of Kafka's, Java's and Strimzi's modules, with librdkafka's property for each.
const PROPERTIES: [(&str, &str); 12] = [
    ("username", "sasl.username"),
    ("password", "sasl.password"),
    ("clientId", "sasl.oauthbearer.client.id"),
    ("clientSecret", "sasl.oauthbearer.client.secret"),
    ("scope", "sasl.oauthbearer.scope"),
    ("oauth.client.id", "sasl.oauthbearer.client.id"),
    ("oauth.client.secret", "sasl.oauthbearer.client.secret"),
    ("oauth.scope", "sasl.oauthbearer.scope"),
    ("oauth.token.endpoint.uri", "sasl.oauthbearer.token.endpoint.url"),
    ("keyTab", "sasl.kerberos.keytab"),
    ("principal", "sasl.kerberos.principal"),
    ("serviceName", "sasl.kerberos.service.name"),
];

#[derive(Default)]
pub struct Jaas {
    pub options: BTreeMap<String, String>,
}

enum Piece {
    Text(String),
    Equals,
}

impl Jaas {
    /// Without an entry, there are no options.
    pub fn parse(entry: Option<&str>) -> Result<Self, LoginError> {
        let Some(entry) = entry.filter(|entry| !entry.is_empty()) else {
            return Ok(Self::default());
        };
        let pieces = pieces(entry).ok_or(LoginError::Jaas)?;
        let [Piece::Text(_module), Piece::Text(_control), options @ ..] = &pieces[..] else {
            return Err(LoginError::Jaas);
        };
        let option = |pieces: &[Piece]| match pieces {
            [Piece::Text(name), Piece::Equals, Piece::Text(value)] => {
                Ok((name.clone(), value.clone()))
            }
            _ => Err(LoginError::Jaas),
        };
        let options = options.chunks(3).map(option).collect::<Result<_, _>>()?;
        Ok(Self { options })
    }

    pub fn get(&self, option: &str) -> Option<&str> {
        self.options.get(option).map(String::as_str)
    }

    /// The options that librdkafka has too, under its names.
    pub fn properties(&self) -> impl Iterator<Item = (&'static str, &str)> {
        PROPERTIES.iter().filter_map(|&(option, key)| Some((key, self.get(option)?)))
    }

    pub fn property(&self, key: &str) -> Option<String> {
        self.properties().find(|(name, _)| *name == key).map(|(_, value)| value.to_owned())
    }
}

/// Up to the semicolon. Kafka reads this with Java's `StreamTokenizer`, comments included.
fn pieces(entry: &str) -> Option<Vec<Piece>> {
    let (mut chars, mut pieces) = (entry.chars().peekable(), Vec::new());
    while let Some(first) = chars.next() {
        match first {
            ';' => break,
            '=' => pieces.push(Piece::Equals),
            '"' | '\'' => pieces.push(Piece::Text(quoted(&mut chars, first)?)),
            '/' if chars.next_if_eq(&'/').is_some() => drop(chars.find(|&c| c == '\n')),
            '/' if chars.next_if_eq(&'*').is_some() => {
                while chars.next()? != '*' || chars.next_if_eq(&'/').is_none() {}
            }
            _ if first.is_whitespace() => {}
            _ => {
                let goes_on = |c: &char| !c.is_whitespace() && !"=;".contains(*c);
                let rest = std::iter::from_fn(|| chars.next_if(goes_on));
                pieces.push(Piece::Text(std::iter::once(first).chain(rest).collect()));
            }
        }
    }
    Some(pieces)
}

fn quoted(chars: &mut Peekable<Chars<'_>>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            '\\' => escaped(chars)?,
            c if c == quote => return Some(text),
            c => c,
        });
    }
}

fn escaped(chars: &mut Peekable<Chars<'_>>) -> Option<char> {
    Some(match chars.next()? {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        first @ '0'..='7' => {
            let more = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(8)));
            let digits = std::iter::once(first).chain(more.take(if first <= '3' { 2 } else { 1 }));
            u8::from_str_radix(&digits.collect::<String>(), 8).ok()?.into()
        }
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_javas_tokenizer_reads_them() {
        let entry = r#"a.B required /* x=1 */ a = 'it\'s' b="a=\"b\";\\\101\t"c=plain; d=1"#;
        let jaas = Jaas::parse(Some(entry)).unwrap();
        let values: Vec<_> = jaas.options.values().collect();
        assert_eq!(values, ["it's", "a=\"b\";\\A\t", "plain"]);
    }

    #[test]
    fn a_broken_entry_is_refused() {
        for entry in ["a.B", "a.B required a=\"open", "a.B a=b;", "a.B required a;"] {
            assert!(Jaas::parse(Some(entry)).is_err(), "{entry}");
        }
    }
}
