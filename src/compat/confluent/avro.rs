//! The registry hands Avro to Java's `SchemaCompatibility`, whose verdict this gives.

use std::collections::{HashMap, HashSet};

use super::refusal::Refusal;
use crate::compat::mode::Direction;
use crate::format::avro::matching::{names_match, promotes};
use crate::format::avro::{Field, Kind, Node, Schema};
use crate::format::{Location, TypeId};
use crate::wire::{Limit, OverLimit};

/// A namespace and a path, with the writer's and the reader's place.
type Blame<'a> = ((&'a str, &'a str), (&'a Location, &'a Location));

struct Checker<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    direction: Direction,
    /// As in Java, a pair counts as compatible while it is being checked.
    verdicts: HashMap<(TypeId, TypeId), bool>,
    depth: u64,
    refusals: Vec<Refusal>,
}

pub fn refusals(
    (old, new): (&Schema, &Schema),
    roots: &[(TypeId, TypeId)],
    direction: Direction,
) -> Result<Vec<Refusal>, OverLimit> {
    let (writer, reader) = direction.orient(old, new);
    let (verdicts, refusals) = (HashMap::new(), Vec::new());
    let mut checker = Checker { writer, reader, direction, verdicts, depth: 0, refusals };
    for &(before, after) in roots {
        let (written, read) = direction.orient(before, after);
        let path = if new[after].is_named() { new[after].short_name() } else { "(root)" };
        let blame =
            ((new[after].namespace(), path), (&writer[written].location, &reader[read].location));
        // The reason is lost if it was first met in a branch that another made up for.
        if !checker.reads(written, read, blame)? && checker.refusals.is_empty() {
            checker.refuse("TYPE_MISMATCH", blame);
        }
    }
    Ok(checker.refusals)
}

impl Checker<'_> {
    fn refuse(&mut self, code: &str, (path, places): Blame) -> bool {
        self.refusals.push(Refusal::new(code, self.direction, path, places));
        false
    }

    fn reads(&mut self, written: TypeId, read: TypeId, blame: Blame) -> Result<bool, OverLimit> {
        let (from, to) = (&self.writer[written], &self.reader[read]);
        match (&from.kind, &to.kind) {
            (Kind::Union(union), _) => union
                .branches
                .iter()
                .try_fold(true, |all, &branch| Ok(self.reads(branch, read, blame)? && all)),
            (_, Kind::Union(union)) => self.some_branch(written, &union.branches, blame),
            (&Kind::Array(written), &Kind::Array(read))
            | (&Kind::Map(written), &Kind::Map(read)) => self.reads(written, read, blame),
            (a, b) if a.keyword() != b.keyword() => {
                Ok(promotes(a, b) || self.refuse("TYPE_MISMATCH", blame))
            }
            _ if !from.is_named() => Ok(true),
            _ => {
                if let Some(&known) = self.verdicts.get(&(written, read)) {
                    return Ok(known);
                }
                self.verdicts.insert((written, read), true);
                self.depth += 1;
                Limit::Nesting.check(self.depth)?;
                let verdict = self.named(from, to)?;
                self.depth -= 1;
                self.verdicts.insert((written, read), verdict);
                Ok(verdict)
            }
        }
    }

    /// Java hides the cause behind `MISSING_UNION_BRANCH`; this keeps it where there is one.
    fn some_branch(
        &mut self,
        written: TypeId,
        branches: &[TypeId],
        blame: Blame,
    ) -> Result<bool, OverLimit> {
        let (from, known) = (&self.writer[written], self.refusals.len());
        let mut tried = false;
        for &branch in branches {
            let to = &self.reader[branch];
            let is_kin = from.kind.keyword() == to.kind.keyword() && names_match(from, to);
            if is_kin || promotes(&from.kind, &to.kind) {
                tried = true;
                if self.reads(written, branch, blame)? {
                    self.refusals.truncate(known);
                    return Ok(true);
                }
            }
        }
        Ok(!tried && self.refuse("MISSING_UNION_BRANCH", blame))
    }

    fn named(&mut self, from: &Node, to: &Node) -> Result<bool, OverLimit> {
        let owner = self.direction.orient(from, to).1;
        let owner = (owner.namespace(), owner.short_name());
        let blame = (owner, (&from.location, &to.location));
        let mut fine = names_match(from, to) || self.refuse("NAME_MISMATCH", blame);
        match (&from.kind, &to.kind) {
            (Kind::Fixed(a), Kind::Fixed(b)) if a != b => {
                fine = self.refuse("FIXED_SIZE_MISMATCH", blame)
            }
            (Kind::Enum(written), Kind::Enum(read)) if read.default.is_none() => {
                let known: HashSet<_> = read.symbols.iter().map(|it| it.name.as_str()).collect();
                for symbol in written.symbols.iter().filter(|it| !known.contains(it.name.as_str()))
                {
                    let path = format!("{}.{}", owner.1, symbol.name);
                    fine = self.refuse(
                        "MISSING_ENUM_SYMBOLS",
                        ((owner.0, &path), (&symbol.location, &to.location)),
                    );
                }
            }
            (Kind::Record(written), Kind::Record(read)) => {
                let by_name: HashMap<_, _> =
                    written.iter().map(|it| (it.name.as_str(), it)).collect();
                for field in read {
                    fine &= self.field(field, &by_name, (owner, &from.location))?;
                }
            }
            _ => {}
        }
        Ok(fine)
    }

    fn field(
        &mut self,
        field: &Field,
        written: &HashMap<&str, &Field>,
        ((namespace, owner), writer_place): ((&str, &str), &Location),
    ) -> Result<bool, OverLimit> {
        let names =
            std::iter::once(field.name.as_str()).chain(field.aliases.iter().map(String::as_str));
        let sources: Vec<_> = names.filter_map(|name| written.get(name)).collect();
        let path = format!("{owner}.{}", field.name);
        let blame = (
            (namespace, &*path),
            (sources.first().map_or(writer_place, |it| &it.location), &field.location),
        );
        Ok(match sources[..] {
            [] => {
                field.default.is_some() || self.refuse("READER_FIELD_MISSING_DEFAULT_VALUE", blame)
            }
            [source] => self.reads(source.ty, field.ty, blame)?,
            _ => self
                .refuse("its checker throws, as the name and aliases match several fields", blame),
        })
    }
}
