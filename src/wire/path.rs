//! A path as users type it, and where the entries of a trace stand to it.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::trace::Trace;

/// Such as `items[0].sku`, `stock["a.b"]` or `#12`. `[]` and `*` stand for any item or member.
#[derive(Clone, Debug)]
pub struct PathPattern {
    text: String,
    steps: Vec<Wanted>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Wanted {
    Any,
    /// A field or a key, with the label that it has as a key.
    Name {
        name: String,
        as_key: String,
    },
    /// An index, or a key that is no text, with its brackets.
    Label(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    Apart,
    /// On the way to what the path names, by a step that it spells out or by a wildcard.
    Above {
        is_spelt_out: bool,
    },
    /// What the path names, or something in that.
    Within,
}

#[derive(Debug, thiserror::Error)]
#[error(r#"expected a path such as customer.name, items[0].sku, items[].sku or stock["a b"]"#)]
pub struct NoPath;

impl PathPattern {
    /// The bearing of each entry of `trace`, for a path that starts at the entry `root`.
    pub fn bearings(&self, trace: &Trace, root: usize) -> Vec<Bearing> {
        // How many steps lead to each entry, while they are the path's own.
        let mut taken: Vec<Option<usize>> = Vec::with_capacity(trace.entries.len());
        for (index, entry) in trace.entries.iter().enumerate() {
            let before = taken.get(entry.parent).copied().flatten();
            let goes_on = |&n: &usize| self.steps.get(n).is_none_or(|it| it.is(&entry.label));
            taken.push(if index == root { Some(0) } else { before.filter(goes_on).map(|n| n + 1) });
        }
        let bearing = |taken| match taken {
            None => Bearing::Apart,
            Some(n) if n >= self.steps.len() => Bearing::Within,
            Some(n) => Bearing::Above { is_spelt_out: n > 0 && self.steps[n - 1] != Wanted::Any },
        };
        taken.into_iter().map(bearing).collect()
    }
}

impl Wanted {
    fn name(name: &str) -> Self {
        Self::Name { name: name.to_owned(), as_key: format!("[{}]", serde_json::Value::from(name)) }
    }

    fn is(&self, label: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Name { name, as_key } => label == name || label == as_key,
            Self::Label(own) => label == own,
        }
    }

    /// The step in the brackets that `text` starts with, and what follows them.
    fn in_brackets(text: &str) -> Option<(Self, &str)> {
        let inner = text.strip_prefix('[')?;
        if inner.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(inner).into_iter::<String>();
            let name = strings.next()?.ok()?;
            return Some((Self::name(&name), inner[strings.byte_offset()..].strip_prefix(']')?));
        }
        Some(match inner.split_once(']')? {
            ("" | "*", rest) => (Self::Any, rest),
            (label, rest) => (Self::Label(format!("[{label}]")), rest),
        })
    }

    /// The name that `text` starts with, and what follows it.
    fn bare(text: &str) -> Option<(Self, &str)> {
        match text.split_at(text.find(['.', '[']).unwrap_or(text.len())) {
            ("", _) => None,
            ("*", rest) => Some((Self::Any, rest)),
            (name, rest) => Some((Self::name(name), rest)),
        }
    }
}

impl FromStr for PathPattern {
    type Err = NoPath;

    /// A leading dot, as jq has it, is allowed. A dot alone is the whole payload.
    fn from_str(text: &str) -> Result<Self, NoPath> {
        let (mut steps, mut rest) = (Vec::new(), text.trim());
        while rest != "." || !steps.is_empty() {
            rest = rest.strip_prefix('.').unwrap_or(rest);
            let step;
            (step, rest) =
                Wanted::in_brackets(rest).or_else(|| Wanted::bare(rest)).ok_or(NoPath)?;
            steps.push(step);
            if rest.is_empty() {
                break;
            }
        }
        Ok(Self { text: text.to_owned(), steps })
    }
}

impl Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Name, Sink as _, Step, Value};

    #[test]
    fn a_path_names_fields_items_and_keys_as_a_trace_prints_them() {
        let trace = Trace::of(&[], |sink| {
            sink.enter(Step::Field(&Name::new("stock")));
            for key in ["a", "b].\"c"] {
                sink.enter(Step::Key(Value::Text(key)));
                for step in [Step::Index(0), Step::Number(12)] {
                    sink.enter(step);
                    sink.leave();
                }
                sink.leave();
            }
            Ok(())
        });
        let within = |text: &str| -> Vec<_> {
            let bearings = text.parse::<PathPattern>().unwrap().bearings(&trace, 0);
            (0..bearings.len()).filter(|&entry| bearings[entry] == Bearing::Within).collect()
        };
        for entry in 1..trace.entries.len() {
            assert_eq!(within(&trace.path(entry))[0], entry);
        }
        assert_eq!(within(".stock.a"), [2, 3, 4]);
        assert_eq!(within("stock[].#12"), [4, 7]);
        assert_eq!(within("*.*[0]"), [3, 6]);
        assert_eq!(within(".").len(), trace.entries.len());
        assert!(within("stoc").is_empty());
        for wrong in ["", "a..b", "a.", "a[0", "a[\"b]"] {
            assert!(wrong.parse::<PathPattern>().is_err(), "{wrong}");
        }
    }
}
