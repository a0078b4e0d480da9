//! Finding the end of a line of JSON Lines, with no look at what stands between its brackets.

use super::string::unescaped_length;

/// The end of the object that `text` starts with, if that is also the end of its first line.
#[inline]
pub fn end_of_line_value(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (1, usize::from(text.first() == Some(&b'{')));
    while depth > 0 {
        match *text.get(at)? {
            b'"' => at = closing_quote(text, at + 1)?,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            b'\n' => return None,
            _ => {}
        }
        at += 1;
    }
    (at > 1 && matches!(text.get(at)?, b'\n' | b'\r')).then_some(at)
}

#[inline]
fn closing_quote(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += unescaped_length(text.get(at..)?)?;
        match text[at] {
            b'"' => return Some(at),
            b'\\' if text.get(at + 1) != Some(&b'\n') => at += 2,
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_object_that_fills_its_line_is_found() {
        for (text, end) in [
            ("{\"a\":{\"b\":\"}\\\"\\\\\"}}\r\n{}", Some(19)),
            ("{} {}\n", None),
            ("{\"a\":{}\n}\n", None),
            ("{\"a\":\"b}\n\"}\n", None),
            ("1\n", None),
            ("{}", None),
        ] {
            assert_eq!(end_of_line_value(text.as_bytes()), end, "{text}");
        }
    }
}
