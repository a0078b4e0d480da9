//! What can be told of the texts that a regular expression matches.

use std::iter::Peekable;
use std::str::Chars;

/// The longest example.
const LONGEST: usize = 1_000;

/// A text that it probably matches; a validator has the last word. `stretch` is how many times over to take what may repeat without bound.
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

/// No text that it matches has more characters. `None` if that cannot be shown.
pub fn longest(pattern: &str) -> Option<u64> {
    // For each open group: its longest alternative so far, and the length of the current one.
    let mut groups = vec![(0, 0_u64)];
    let mut rest = pattern.strip_prefix('^')?.chars().peekable();
    while let Some(c) = rest.next() {
        let atom = match c {
            // An alternative of the whole pattern has its own anchors.
            '$' if groups.len() == 1 => {
                let (best, current) = groups[0];
                match rest.next() {
                    None => return Some(current.max(best)),
                    Some('|') => rest.next_if_eq(&'^')?,
                    Some(_) => return None,
                };
                groups[0] = (current.max(best), 0);
                continue;
            }
            '|' => {
                let group = groups.get_mut(1..)?.last_mut()?;
                *group = (group.0.max(group.1), 0);
                continue;
            }
            '(' => {
                if rest.next_if_eq(&'?').is_some() {
                    rest.next_if_eq(&':')?;
                }
                groups.push((0, 0));
                continue;
            }
            ')' if groups.len() > 1 => groups.pop().map(|(best, last)| best.max(last))?,
            '[' => {
                class(&mut rest);
                1
            }
            // A digit or a k refers to what a group has matched.
            '\\' => rest.next_if(|&c| !c.is_ascii_digit() && c != 'k').map(|_| 1)?,
            _ => 1,
        };
        let group = groups.last_mut()?;
        group.1 = group.1.checked_add(atom.checked_mul(most_repeats(&mut rest)?)?)?;
    }
    None
}

fn most_repeats(rest: &mut Peekable<Chars>) -> Option<u64> {
    let most = match rest.next_if(|c| "?*+{".contains(*c)) {
        None => return Some(1),
        Some('?') => 1,
        Some('{') => {
            let range: String = rest.take_while(|&c| c != '}').collect();
            range.rsplit(',').next()?.parse().ok()?
        }
        Some(_) => return None,
    };
    rest.next_if_eq(&'?');
    Some(most)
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
    fn only_an_anchored_pattern_without_endless_repeats_bounds_a_length() {
        assert_eq!(longest(r"^[0-9a-f]{8}-([0-9a-f]{4}-){3}[0-9a-f]{12}$|^\d{16}$"), Some(36));
        assert_eq!(longest(r"^(?:a|b\.c?){1,2}[$|]$"), Some(7));
        for pattern in ["^a", "a$", "^a|b$", "^a$|b", "^a+$", "^a{2,}$", r"^(a)\1$", r"^a\$"] {
            assert_eq!(longest(pattern), None, "{pattern}");
        }
    }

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
