//! Comparisons that lose no digit. jaq's own round a fraction to a double, and rank any string
//! above any number, though a row holds decimals as strings.

use std::cmp::Ordering;

use jaq_core::data::JustLut;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::native::{self, Fun};
use jaq_core::ops::Cmp;
use jaq_core::path::Part;
use jaq_core::{Cv, RunPtr, ValXs};
use jaq_json::{Num, Val};

use crate::wire::decimal::Decimal;

pub type Data = JustLut<Val>;

/// Turns each comparison into a call of its namesake among the [`functions`].
pub fn make_exact(term: &mut Term<&str>) {
    operands(term).into_iter().for_each(make_exact);
    if let Term::BinOp(left, BinaryOp::Cmp(operator), right) = term {
        let sides = vec![std::mem::take(&mut **left), std::mem::take(&mut **right)];
        *term = Term::Call(operator.as_str(), sides);
    }
}

pub fn functions() -> impl Iterator<Item = Fun<Data>> {
    let each: [(Cmp, RunPtr<Data>); 6] = [
        (Cmp::Eq, |call| answer(call, Cmp::Eq)),
        (Cmp::Ne, |call| answer(call, Cmp::Ne)),
        (Cmp::Lt, |call| answer(call, Cmp::Lt)),
        (Cmp::Le, |call| answer(call, Cmp::Le)),
        (Cmp::Gt, |call| answer(call, Cmp::Gt)),
        (Cmp::Ge, |call| answer(call, Cmp::Ge)),
    ];
    each.into_iter()
        .map(|(operator, run)| native::run::<Data>((operator.as_str(), native::v(2), run)))
}

fn answer((mut context, _): Cv<'_, Data>, operator: Cmp) -> ValXs<'_, Val> {
    let (right, left) = (context.pop_var(), context.pop_var());
    let numbers = match (&left, &right, operator) {
        // "1.0" and "1" stay two strings.
        (Val::TStr(_), Val::TStr(_), Cmp::Eq | Cmp::Ne) => None,
        _ => number(&left).and_then(|left| Some((left, number(&right)?))),
    };
    let holds = match numbers {
        Some((left, right)) => operator.run(&order(&left, &right), &Ordering::Equal),
        None => operator.run(&left, &right),
    };
    native::bome(Ok(holds.into()))
}

/// A number, or a string that spells one as JSON would.
fn number(value: &Val) -> Option<Num> {
    match value {
        Val::Num(number) => Some(number.clone()),
        Val::TStr(text) => {
            let text = str::from_utf8(text).ok()?;
            // With an exponent it is likelier hex, such as 12e4.
            let is_digits = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
            is_digits.then(|| text.parse::<serde_json::Number>().ok())??;
            jaq_json::read::parse_single_num(text.as_bytes())
        }
        _ => None,
    }
}

fn order(left: &Num, right: &Num) -> Ordering {
    let exactly = || {
        let [left, right] = [left, right].map(|it| Decimal::parse(&it.to_string()).ok());
        let (left, right) = left.zip(right)?;
        let scale = left.scale.max(right.scale);
        Some(left.at_scale(scale).ok()?.cmp(&right.at_scale(scale).ok()?))
    };
    // Rounding never swaps two numbers, so only a tie needs a second look.
    match (left, right, left.cmp(right)) {
        (Num::Dec(_), _, Ordering::Equal) | (_, Num::Dec(_), Ordering::Equal) => {
            exactly().unwrap_or(Ordering::Equal)
        }
        (.., order) => order,
    }
}

fn operands<'t, 's>(term: &'t mut Term<&'s str>) -> Vec<&'t mut Term<&'s str>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, parts) => (parts.iter_mut())
            .filter_map(|part| if let StrPart::Term(inner) = part { Some(inner) } else { None })
            .collect(),
        Term::Arr(items) => items.as_deref_mut().into_iter().collect(),
        Term::Obj(members) => {
            members.iter_mut().flat_map(|(name, value)| value.iter_mut().chain([name])).collect()
        }
        Term::Neg(inner) | Term::Label(_, inner) => vec![inner],
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, items, _, steps) => steps.iter_mut().chain([&mut **items]).collect(),
        Term::TryCatch(tried, caught) => {
            caught.as_deref_mut().into_iter().chain([&mut **tried]).collect()
        }
        Term::IfThenElse(cases, otherwise) => (cases.iter_mut())
            .flat_map(|(condition, then)| [condition, then])
            .chain(otherwise.as_deref_mut())
            .collect(),
        Term::Def(defs, rest) => {
            defs.iter_mut().map(|def| &mut def.body).chain([&mut **rest]).collect()
        }
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Path(start, path) => (path.0.iter_mut())
            .flat_map(|(part, _)| match part {
                Part::Index(index) => [Some(index), None],
                Part::Range(from, to) => [from.as_mut(), to.as_mut()],
            })
            .flatten()
            .chain([&mut **start])
            .collect(),
    }
}
