//! A text that a regular expression probably matches. A validator has the last word on it.

use std::iter::Peekable;
use std::str::Chars;

/// The longest example.
const LONGEST: usize = 1_000;

/// `stretch` is how many times over to take what may repeat without bound.
pub fn example(pattern: &str, stretch: usize) -> String {
    // For each open group: its text so far, and whether its first alternative has ended.
    let mut groups = vec![(String::new(), false)];
    let mut rest = pattern.chars().peekable();
    while let Some(c) = rest.next() {
        let atom = match c {
            '^' | '$' => continue,
            '(' => {
                if rest.next_if_eq(&'?').is_some() {
                    rest.next();
                }
                groups.push((String::new(), false));
                continue;
            }
            '|' => {
                groups.last_mut().into_iter().for_each(|group| group.1 = true);
                continue;
            }
            ')' if groups.len() > 1 => groups.pop().unwrap_or_default().0,
            '[' => class(&mut rest).to_string(),
            '\\' => escaped(&mut rest).to_string(),
            '.' => "a".to_owned(),
            literal => literal.to_string(),
        };
        let times = repeats(&mut rest, stretch);
        if let Some((text, false)) = groups.last_mut()
            && text.len() + atom.len().saturating_mul(times) <= LONGEST
        {
            text.push_str(&atom.repeat(times));
        }
    }
    groups.swap_remove(0).0
}

fn escaped(rest: &mut Peekable<Chars>) -> char {
    match rest.next() {
        Some('d') => '0',
        Some('s' | 'W') => ' ',
        Some('w' | 'S' | 'D') | None => 'a',
        Some(literal) => literal,
    }
}

fn class(rest: &mut Peekable<Chars>) -> char {
    let is_negated = rest.next_if_eq(&'^').is_some();
    let mut first = None;
    while let Some(c) = rest.next().filter(|&c| c != ']') {
        first = first.or(Some(if c == '\\' { escaped(rest) } else { c }));
    }
    match first {
        Some(first) if !is_negated => first,
        Some('a') => '0',
        _ => 'a',
    }
}

fn repeats(rest: &mut Peekable<Chars>, stretch: usize) -> usize {
    let times = match rest.next_if(|c| "?*+{".contains(*c)) {
        None => return 1,
        Some('?') => stretch.min(1),
        Some('*') => stretch,
        Some('+') => stretch.max(1),
        Some(_) => {
            let range: String = rest.take_while(|&c| c != '}').collect();
            let (least, most) = range.split_once(',').unwrap_or((&range, &range));
            stretch
                .min(most.parse().unwrap_or(LONGEST))
                .max(least.parse().unwrap_or(0))
                .min(LONGEST)
        }
    };
    rest.next_if_eq(&'?');
    times
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compat::rules::json_schema::keyword::Patterns;

    #[test]
    fn examples_of_everyday_patterns_match() {
        for pattern in [
            r"^[A-Z]{3}-\d{2,4}$",
            r"^(?:ab|c)+x?\.json$",
            r"^[^@\s]+@\S+$",
            "^x-",
            "(a(b|c)){2}|d",
        ] {
            for stretch in [0, 3] {
                let text = example(pattern, stretch);
                assert!(Patterns::default().matches(pattern, &text), "{pattern}: {text}");
            }
        }
    }
}
