//! Finding the end of a line of JSON Lines, with no look at what stands between its brackets.

/// The end of the object that `text` starts with, if that is also the end of its first line.
#[inline]
pub fn end_of_line_value(text: &[u8]) -> Option<usize> {
    text.starts_with(b"{").then_some(())?;
    let (mut passed, mut depth, mut is_in_string) = (0, 0_usize, false);
    for at in memchr::memchr3_iter(b'{', b'}', b'\n', text) {
        is_in_string ^= has_odd_quotes(&text[passed..at]);
        passed = at + 1;
        match text[at] {
            b'\n' => return None,
            _ if is_in_string => {}
            b'{' => depth += 1,
            _ if depth > 1 => depth -= 1,
            _ => return matches!(text.get(passed)?, b'\n' | b'\r').then_some(passed),
        }
    }
    None
}

/// Whether `run` has an odd number of quotes that are not escaped.
#[inline]
fn has_odd_quotes(run: &[u8]) -> bool {
    // With no branch in it, this loop takes many bytes at a time.
    let (is_odd, has_escapes) = run.iter().fold((0, 0), |(is_odd, has_escapes), &byte| {
        (is_odd ^ u8::from(byte == b'"'), has_escapes | u8::from(byte == b'\\'))
    });
    if has_escapes == 0 {
        return is_odd == 1;
    }
    let step = |(is_odd, is_escaped): (bool, bool), &byte| {
        (is_odd ^ (byte == b'"' && !is_escaped), byte == b'\\' && !is_escaped)
    };
    run.iter().fold((false, false), step).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_object_that_fills_its_line_is_found() {
        for (text, end) in [
            ("{\"a\":{\"b\":\"}\\\"\\\\\"}}\r\n{}", Some(19)),
            ("{\"{\\\"}\":\"\\\\\"}\n", Some(13)),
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
