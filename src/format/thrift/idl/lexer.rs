//! Splits IDL text into tokens, leaving out white space and comments.

use super::syntax::Place;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// An identifier or a keyword, dots included.
    Word(&'a str),
    Integer(i64),
    Double(f64),
    Text(String),
    Symbol(char),
    /// Text that is no token, and why.
    Malformed(&'static str),
    End,
}

pub struct Lexer<'a> {
    text: &'a str,
    place: Place,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, place: Place { offset: 0, line: 1 } }
    }

    pub fn next_token(&mut self) -> (Token<'a>, Place) {
        self.skip_blanks();
        let place = self.place;
        let token = match self.rest().chars().next() {
            None => Token::End,
            Some('/') if self.rest().starts_with("/*") => {
                Token::Malformed("this comment is never closed; end it with */")
            }
            Some(quote @ ('"' | '\'')) => self.string(quote),
            Some('a'..='z' | 'A'..='Z' | '_') => {
                let length = self.rest().find(|c| !is_in_word(c));
                Token::Word(self.take(length))
            }
            Some('0'..='9' | '+' | '-' | '.') => self.number(),
            Some(symbol) => {
                self.take(Some(symbol.len_utf8()));
                Token::Symbol(symbol)
            }
        };
        (token, place)
    }

    /// Whether `wanted` stands outside comments, before any token that is malformed.
    pub fn meets(mut self, wanted: char) -> bool {
        loop {
            match self.next_token().0 {
                Token::End | Token::Malformed(_) => return false,
                Token::Symbol(symbol) if symbol == wanted => return true,
                Token::Text(text) if text.contains(wanted) => return true,
                _ => {}
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.place.offset..]
    }

    /// Passes `length` bytes, or all that are left.
    fn take(&mut self, length: Option<usize>) -> &'a str {
        let taken = length.map_or(self.rest(), |length| &self.rest()[..length]);
        self.place.offset += taken.len();
        self.place.line += taken.matches('\n').count() as u32;
        taken
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take(self.rest().find(|c: char| !c.is_whitespace()));
            let rest = self.rest();
            if rest.starts_with('#') || rest.starts_with("//") {
                self.take(rest.find(['\n', '\r']));
            } else if let Some(length) = rest.strip_prefix("/*").and_then(|rest| rest.find("*/")) {
                self.take(Some(length + "/**/".len()));
            } else {
                return;
            }
        }
    }

    fn string(&mut self, quote: char) -> Token<'a> {
        let mut text = String::new();
        let mut chars = self.rest().char_indices().skip(1);
        while let Some((index, c)) = chars.next() {
            match c {
                '\n' => break,
                '\\' => match chars.next().map(|(_, escaped)| escaped) {
                    Some('n') => text.push('\n'),
                    Some('r') => text.push('\r'),
                    Some('t') => text.push('\t'),
                    Some(escaped @ ('"' | '\'' | '\\')) => text.push(escaped),
                    // Annotations of other compilers hold regular expressions.
                    other => text.extend(std::iter::once('\\').chain(other)),
                },
                _ if c == quote => {
                    self.take(Some(index + 1));
                    return Token::Text(text);
                }
                _ => text.push(c),
            }
        }
        Token::Malformed("this string is not closed on its line")
    }

    fn number(&mut self) -> Token<'a> {
        let mut previous = 'e';
        let length = self.rest().find(|c| {
            let is_sign = matches!((previous, c), ('e' | 'E', '+' | '-'));
            previous = c;
            !is_sign && !is_in_word(c)
        });
        let text = self.take(length);
        let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        let (radix, digits) = match unsigned.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => (16, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, unsigned),
        };
        if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) {
            let integer = i64::from_str_radix(&format!("{sign}{digits}"), radix);
            integer.map_or(Token::Malformed("this integer needs more than 64 bits"), Token::Integer)
        } else {
            text.parse().map_or(Token::Malformed("this is not a number"), Token::Double)
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.')
}
