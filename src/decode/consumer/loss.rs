//! Holds a reader's reading of a payload against its writer's. Both account for the same bytes, so
//! values pair by where they lie, whatever the format and whatever they are called.

use std::collections::HashSet;
use std::fmt::Display;
use std::mem::discriminant;

use super::values::{Meaning, Piece, Scalar, Values};
use crate::format::Plan;
use crate::wire::decimal::Decimal;
use crate::wire::{Cursor, Fault, FaultKind, Mark};

/// What becomes of a value, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Harm {
    /// The consumer fails on the record. Nothing behind this place is looked at.
    Refused,
    /// It gets another value, or gets it in another field.
    Altered,
    /// It has a field for the value, and does not get it.
    Dropped,
    /// It has no field for the value, as is usual while a schema evolves.
    Ignored,
}

/// A field or an enum's value: the full name of its type, and its own.
pub type Member = (String, String);

/// A record has one for each field and harm, at the first value that it befalls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    pub harm: Harm,
    /// Such as `items[3].amount`: in the reader's names if refused, else in the writer's.
    pub path: String,
    pub message: String,
    /// The way to the value in the writer's schema, outermost first, as far as it is declared.
    pub written: Vec<Member>,
    /// The same in the reader's.
    pub read: Vec<Member>,
}

impl Loss {
    /// Of the payload as a whole.
    pub(super) fn refusal(why: impl Display) -> Self {
        let (path, written, read) = Default::default();
        Self { harm: Harm::Refused, path, message: why.to_string(), written, read }
    }
}

pub(super) fn between(writer: Plan<'_>, reader: Plan<'_>, body: &Cursor<'_>) -> Vec<Loss> {
    let read = Values::of(reader, body);
    let written = (writer.gives_types() && reader.gives_types()).then(|| Values::of(writer, body));
    let mut got = Side { plan: reader, values: &read, names: Vec::new() };
    let Some(written) = &written else {
        return read.fault.iter().map(|fault| refusal(fault, None, &mut got)).collect();
    };
    let mut sent = Side { plan: writer, values: written, names: Vec::new() };
    let (mut losses, mut told) = (Vec::new(), HashSet::new());
    // What the writer's own schema has no place for is no value of the record.
    let is_meant = |piece: &Piece| written.remark(piece.visit).is_none();
    // A skipped field is lost as a whole, even if it holds no scalar.
    let mut skipped: Vec<_> = read.skipped().collect();
    skipped.dedup_by_key(|(found, _)| found.visit);
    for (found, why) in skipped {
        let Some(piece) = written.at(found.span).filter(|piece| is_meant(piece)) else { continue };
        sent.go_to(piece);
        got.go_to(found);
        if told.insert((Harm::Dropped, sent.names.clone())) {
            losses.push(loss(Harm::Dropped, format!("skipped: {why}"), piece, [&sent, &got]));
        }
    }
    for (piece, scalar) in written.scalars().take_while(|(it, _)| it.span.end <= read.end()) {
        let Some(found) = read.at(piece.span).filter(|_| is_meant(piece)) else { continue };
        sent.go_to(piece);
        got.go_to(found);
        if let Some((harm, fate)) = fate(&sent, (piece, scalar), &got, found)
            && told.insert((harm, sent.names.clone()))
        {
            let message = format!("written as {}, {fate}", written.quote(scalar));
            losses.push(loss(harm, message, piece, [&sent, &got]));
        }
    }
    losses.extend(read.fault.iter().map(|fault| refusal(fault, Some(&mut sent), &mut got)));
    losses
}

fn loss(harm: Harm, message: String, piece: &Piece, [sent, got]: [&Side<'_>; 2]) -> Loss {
    let path = sent.values.path(piece.visit);
    Loss { harm, path, message, written: sent.members(), read: got.members() }
}

/// One of the two readings, and the names that lead to the value at hand.
struct Side<'v> {
    plan: Plan<'v>,
    values: &'v Values<'v>,
    names: Vec<&'v str>,
}

impl<'v> Side<'v> {
    fn go_to(&mut self, piece: &Piece) {
        self.values.names(piece.visit, &mut self.names);
        if let Some(symbol @ Scalar { meaning: Meaning::Symbol(_), .. }) = &piece.scalar {
            self.names.push(self.values.json(symbol).trim_matches('"'));
        }
    }

    fn members(&self) -> Vec<Member> {
        let declared = self.plan.owners(&self.names).into_iter().zip(&self.names);
        declared.map(|(owner, &name)| (owner.to_owned(), name.to_owned())).collect()
    }

    /// Whether the type that is `depth` names down declares `name`, beside what it was read as.
    fn also_declares(&self, depth: usize, name: &str) -> bool {
        let owner = |names: &[&str]| self.plan.owners(names).get(depth).copied();
        let other = owner(&[&self.names[..depth], &[name]].concat());
        other.is_some() && (depth == self.names.len() || other == owner(&self.names))
    }
}

fn fate(
    sent: &Side<'_>,
    (piece, written): (&Piece, &Scalar),
    got: &Side<'_>,
    found: &Piece,
) -> Option<(Harm, String)> {
    let remark = got.values.remark(found.visit);
    match remark {
        // Its whole field has been counted.
        Some((Mark::Skipped, _)) => return None,
        Some((Mark::Overridden, why)) => return Some((Harm::Dropped, format!("and {why}"))),
        _ => {}
    }
    // Another name is a renaming, unless either schema has both.
    let pairs = sent.names.iter().zip(&got.names).enumerate();
    let mut renamed = pairs.filter(|(_, (meant, taken))| meant != taken);
    if let Some((_, (_, taken))) = renamed.find(|&(depth, (meant, taken))| {
        got.also_declares(depth, meant) || sent.also_declares(depth, taken)
    }) {
        return Some((Harm::Altered, format!("and read as {taken}")));
    }
    if remark.is_some() {
        let depth = got.names.len();
        return Some(match sent.names.get(depth).filter(|name| got.also_declares(depth, name)) {
            Some(name) => {
                (Harm::Dropped, format!("and dropped: the reader's {name} has another number"))
            }
            None => (Harm::Ignored, "and ignored: the reader has no such field".to_owned()),
        });
    }
    let Some(read) = found.scalar.as_ref().filter(|_| found.span == piece.span) else {
        return Some((Harm::Altered, "and read as part of a value of another type".to_owned()));
    };
    let value = || got.values.quote(read);
    if let (None, Some(why)) = (&written.unknown, &read.unknown) {
        return Some((Harm::Altered, format!("and read as {}: {why}", value())));
    }
    let texts = [sent.values.json(written), got.values.json(read)];
    let is_kept =
        texts[0] == texts[1] || is_same([written.meaning, read.meaning], texts, piece.span.len());
    (!is_kept).then(|| (Harm::Altered, format!("and read as {}", value())))
}

/// Whether two values that were read from the same `size` bytes differ only in how they are shown.
fn is_same(meanings: [Meaning; 2], texts: [&str; 2], size: usize) -> bool {
    let whole = |meaning| match meaning {
        Meaning::Integer(n) => Some(n),
        Meaning::Symbol(n) => Some(n.into()),
        Meaning::Temporal(_, ticks) => Some(ticks.into()),
        Meaning::Float(x) => (x.fract() == 0.0).then_some(x as i128),
        Meaning::Decimal | Meaning::Run(_) | Meaning::Other => None,
    };
    match meanings {
        [Meaning::Float(a), Meaning::Float(b)] => a == b,
        [Meaning::Run(a), Meaning::Run(b)] => a == size && b == size,
        // Only zero is the same in two units, or at two scales.
        [Meaning::Temporal(a, ticks), Meaning::Temporal(b, _)] => {
            ticks == 0 && discriminant(&a) == discriminant(&b)
        }
        [Meaning::Decimal, Meaning::Decimal] => {
            let [a, b] = texts.map(|text| Decimal::parse(text.trim_matches('"')).ok());
            a.zip(b).is_some_and(|(a, b)| a.at_scale(b.scale).is_ok_and(|it| it == b.unscaled))
        }
        [a, b] => whole(a).is_some() && whole(a) == whole(b),
    }
}

fn refusal<'v>(fault: &Fault, mut sent: Option<&mut Side<'v>>, got: &mut Side<'v>) -> Loss {
    let open = got.values.open();
    got.values.names(open, &mut got.names);
    if let Some(sent) = &mut sent {
        // A fault without bytes is about something that is missing.
        match sent.values.at(fault.span()).filter(|_| !fault.span().is_empty()) {
            Some(piece) => sent.go_to(piece),
            None => sent.names.clone_from(&got.names),
        }
    }
    Loss {
        harm: if fault.kind() == FaultKind::Retyped { Harm::Dropped } else { Harm::Refused },
        path: got.values.path(open),
        message: fault.message().to_owned(),
        written: sent.map(|sent| sent.members()).unwrap_or_default(),
        read: got.members(),
    }
}
