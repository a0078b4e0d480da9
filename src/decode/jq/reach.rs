//! The parts of a row that an expression can touch. Only those are built for it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;
use jaq_json::{Map, Val};

use crate::decode::skim::{self, Member};

type Source<'s> = Term<&'s str>;

/// Names of members, from the row on.
type Path<'s> = Vec<&'s str>;

/// What is wanted of one value.
#[derive(Default)]
pub struct Reach {
    /// All of it, and not only `members`.
    pub is_whole: bool,
    pub members: Vec<Branch>,
}

pub struct Branch {
    pub member: Member,
    pub reach: Reach,
    /// Whether some record had an object to look in, and whether one had the member.
    was_sought: AtomicBool,
    was_found: AtomicBool,
}

impl Reach {
    pub fn of(term: &Source<'_>) -> Self {
        let mut reach = Self::default();
        reach.consume(term, &Path::new());
        reach
    }

    /// `json` as a value, without what is not wanted of it.
    pub fn build(&self, json: &[u8]) -> Val {
        if self.is_whole || !json.starts_with(b"{") {
            self.members.iter().for_each(|branch| branch.look_for_all(json));
            return jaq_json::read::parse_single(skim::value(json)).unwrap_or_default();
        }
        let members = self.members.iter().filter_map(|branch| {
            let value = branch.reach.build(branch.find(json)?);
            Some((Val::utf8_str(branch.member.name.clone()), value))
        });
        Val::obj(Map::from_iter(members))
    }

    /// For an expression that is only a path: what it leads to, if jq would not fail on the way.
    #[inline]
    pub fn follow<'j>(&self, json: &'j [u8]) -> Option<&'j [u8]> {
        match (self.members.first(), json.first()?) {
            (None, _) | (_, b'n') => Some(skim::value(json)),
            (Some(branch), b'{') => branch.reach.follow(branch.find(json).unwrap_or(b"null")),
            (Some(_), _) => None,
        }
    }

    /// A path to a member that was looked for in some record, and that none had.
    pub fn never_found(&self) -> Option<String> {
        self.members.iter().find_map(|branch| {
            let is_missing = branch.was_sought.load(Relaxed) && !branch.was_found.load(Relaxed);
            let rest = if is_missing { String::new() } else { branch.reach.never_found()? };
            Some(format!(".{}{rest}", branch.member.name))
        })
    }

    fn at(&mut self, path: &[&str]) -> &mut Self {
        path.iter().fold(self, |reach, &name| {
            let known = reach.members.iter().position(|it| it.member.name == name);
            let index = known.unwrap_or_else(|| {
                let (member, (wanted, was_sought, was_found)) =
                    (Member::new(name), Default::default());
                reach.members.push(Branch { member, reach: wanted, was_sought, was_found });
                reach.members.len() - 1
            });
            &mut reach.members[index].reach
        })
    }

    /// Takes in `term`, all of whose output is used.
    fn consume<'s>(&mut self, term: &Source<'s>, input: &Path<'s>) {
        if let Some(output) = self.visit(term, input) {
            self.at(&output).is_whole = true;
        }
    }

    /// Takes in `term`, whose input is that part of the row. Returns the part that is its output,
    /// if it just passes one on. Any other output is made of parts that are wanted whole.
    fn visit<'s>(&mut self, term: &Source<'s>, input: &Path<'s>) -> Option<Path<'s>> {
        let (mut used, mut output) = (Vec::<&Source<'s>>::new(), None);
        match term {
            Term::Id => output = Some(input.clone()),
            Term::Num(_) | Term::Var(_) | Term::Arr(None) => {}
            Term::Neg(inner) | Term::Arr(Some(inner)) | Term::TryCatch(inner, _) => {
                used.push(inner)
            }
            Term::Str(_, parts) => used.extend(parts.iter().filter_map(|part| {
                if let StrPart::Term(inner) = part { Some(inner) } else { None }
            })),
            Term::Obj(members) => {
                used.extend(members.iter().flat_map(|(name, value)| {
                    [name, value.as_ref().unwrap_or(const { &Term::Id })]
                }));
            }
            Term::IfThenElse(cases, otherwise) => {
                used.extend(cases.iter().flat_map(|(condition, then)| [condition, then]));
                used.push(otherwise.as_deref().unwrap_or(const { &Term::Id }));
            }
            Term::Path(start, path) => {
                output = self.visit(start, input);
                for (part, _) in &path.0 {
                    match (name(part), &mut output) {
                        (Some(name), Some(path)) => path.push(name),
                        _ => output.take().into_iter().for_each(|it| self.at(&it).is_whole = true),
                    }
                    match part {
                        Part::Index(index) => used.push(index),
                        Part::Range(from, to) => used.extend(from.iter().chain(to)),
                    }
                }
                // To index what is no object fails, even where the outcome is not used.
                output.iter().for_each(|path| _ = self.at(path));
            }
            Term::BinOp(left, BinaryOp::Pipe(None), right) => {
                output = self.visit(left, input).and_then(|between| self.visit(right, &between));
            }
            Term::BinOp(
                left,
                BinaryOp::Pipe(Some(Pattern::Var(_)))
                | BinaryOp::Comma
                | BinaryOp::Alt
                | BinaryOp::Or
                | BinaryOp::And
                | BinaryOp::Math(_)
                | BinaryOp::Cmp(_),
                right,
            ) => used.extend([&**left, &**right]),
            // No definition has replaced these, as nothing inside one is visited.
            Term::Call(name, arguments) => match (*name, &arguments[..]) {
                ("true" | "false" | "null" | "empty" | "now", []) => {}
                ("any" | "all", [items, _]) => used.push(items),
                ("select", [condition]) => (used, output) = (vec![condition], Some(input.clone())),
                _ => self.at(input).is_whole = true,
            },
            _ => self.at(input).is_whole = true,
        }
        used.into_iter().for_each(|term| self.consume(term, input));
        output
    }
}

impl Branch {
    #[inline]
    fn find<'j>(&self, object: &'j [u8]) -> Option<&'j [u8]> {
        let found = self.member.find(object);
        let seen = if found.is_some() { &self.was_found } else { &self.was_sought };
        // All cores read the flag, and a write would take it from their caches.
        if !seen.load(Relaxed) {
            seen.store(true, Relaxed);
        }
        found
    }

    /// Only notes which members are there.
    fn look_for_all(&self, json: &[u8]) {
        if let Some(value) = json.starts_with(b"{").then(|| self.find(json)).flatten() {
            self.reach.members.iter().for_each(|branch| branch.look_for_all(value));
        }
    }
}

/// Whether `term` does nothing but name members, as `.value.customer.id` does.
pub fn is_path(term: &Source<'_>) -> bool {
    matches!(term, Term::Path(start, path)
        if matches!(**start, Term::Id) && path.0.iter().all(|(part, _)| name(part).is_some()))
}

fn name<'s>(part: &Part<Source<'s>>) -> Option<&'s str> {
    match part {
        Part::Index(Term::Str(None, parts)) if let [StrPart::Str(name)] = parts[..] => Some(name),
        Part::Index(_) | Part::Range(..) => None,
    }
}
