//! One expression: compiled once, and run on any core.

use std::ops::ControlFlow;

use jaq_core::compile::Undefined;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, Filter, ValT as _, Vars};
use jaq_json::Val;

use super::compare::{self, Data};
use super::reach::{self, Reach};
use crate::decode::key::Key;
use crate::decode::row::{MEMBERS, Wanted};
use crate::detect::RunError;
use crate::system::diagnostics;
use crate::wire::{abridged, count};

/// What jq has, and jaq lacks.
const DEFINITIONS: &str = "def IN(s): any(s == .; .); def IN(source; s): any(source == s; .);";
const MAIN: &str = "wirelens_main";
/// An error may quote a whole record.
const QUOTED_CHARACTERS: usize = 200;

pub struct Expression {
    /// The flag, and the text.
    title: String,
    filter: Filter<Data>,
    reach: Reach,
    is_path: bool,
    /// It reads `.key` and not `.key_base64`, so it would take a key that is only bytes for none.
    needs_decoded_key: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{title}: {why}")]
pub struct ExpressionError {
    title: String,
    why: String,
}

/// Why an expression has no answer for one record.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

impl Expression {
    pub fn new(flag: &str, text: &str) -> Result<Self, ExpressionError> {
        let title = format!("{flag} '{text}'");
        let refuse = |why| ExpressionError { title: title.clone(), why };
        let term = parse(text).map_err(refuse)?;
        let (reach, is_path) = (Reach::of(&term), reach::is_path(&term));
        let mut names = reach.members.iter().map(|branch| &branch.member.name);
        if let Some(name) = names.find(|name| !MEMBERS.contains(&name.as_str())) {
            return Err(refuse(format!(
                "a row of `decode --meta` has no .{name}; a field of the value is .value.{name}"
            )));
        }
        if matches!(term, Term::BinOp(_, load::parse::BinaryOp::Assign, _)) {
            return Err(refuse("= assigns; to compare, write ==".to_owned()));
        }
        // Where the whole row is in reach, only the text tells what is read of it.
        let words = || text.split(|it: char| !it.is_alphanumeric() && it != '_');
        let reads = |name: &str| {
            reach.members.iter().any(|branch| branch.member.name == name)
                || (reach.is_whole && words().any(|word| word == name))
        };
        let needs_decoded_key = reads("key") && !reads("key_base64");
        let filter = compile(term).map_err(refuse)?;
        Ok(Self { title, filter, reach, is_path, needs_decoded_key })
    }

    /// Fails if it would mistake this key for null.
    #[inline]
    pub(in crate::decode) fn check_key(&self, key: Option<&Key<'_>>) -> Result<(), Failure> {
        if self.needs_decoded_key && key.is_some_and(|key| key.json.is_none()) {
            return Err(Failure(format!(
                "{} cannot see a key that is only bytes; use .key_base64, --key or --key-schema",
                self.title
            )));
        }
        Ok(())
    }

    /// Whether it has a path that starts with this member of the row.
    pub fn names(&self, member: &str) -> bool {
        self.reach.members.iter().any(|branch| branch.member.name == member)
    }

    /// What a row must have for it.
    pub fn wanted(&self) -> Wanted {
        let names = self.reach.members.iter().map(|branch| branch.member.name.as_str());
        if self.reach.is_whole { Wanted::ALL } else { Wanted::members(names) }
    }

    /// Whether any of its outputs is true, as jq's `select` has it.
    pub fn holds(&self, row: &[u8]) -> Result<bool, Failure> {
        let stop_if_true =
            |it: Val| if it.as_bool() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.run(row, stop_if_true).map(|flow| flow.is_break())
    }

    /// Shows `each` the JSON of every output.
    #[inline]
    pub fn outputs(&self, row: &[u8], mut each: impl FnMut(&[u8])) -> Result<(), Failure> {
        if let Some(found) = self.is_path.then(|| self.reach.follow(row)).flatten() {
            each(found);
            return Ok(());
        }
        let mut outputs = Vec::new();
        let keep = |output: Val| {
            outputs.push(output.to_string());
            ControlFlow::Continue(())
        };
        self.run(row, keep).map(|_| outputs.iter().for_each(|json| each(json.as_bytes())))
    }

    /// A path that no row has had so far may be mistyped. That is an error, unless the run
    /// `has_results` all the same.
    pub fn check_paths(&self, has_results: bool) -> Result<(), RunError> {
        // A row lacks some of its own members by right.
        let missing = self.reach.members.iter().find_map(|branch| {
            Some(format!(".{}{}", branch.member.name, branch.reach.never_found()?))
        });
        let Some(path) = missing else { return Ok(()) };
        let why = format!(
            "{}: no record has {path}; `wirelens decode --meta --max 1` shows what one has",
            self.title
        );
        if !has_results {
            return Err(RunError::Usage(why));
        }
        diagnostics::warning(why);
        Ok(())
    }

    fn run(
        &self,
        row: &[u8],
        mut each: impl FnMut(Val) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Failure> {
        let context = Ctx::<Data>::new(&self.filter.lut, Vars::new([]));
        for output in self.filter.id.run((context, self.reach.build(row))) {
            let output = output.map_err(|stop| {
                let why = stop.get_err().map_or("it halts".to_owned(), |error| error.to_string());
                Failure(format!("{} fails: {}", self.title, abridged(&why, QUOTED_CHARACTERS)))
            })?;
            if each(output).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn parse(text: &str) -> Result<Term<&str>, String> {
    let expected = |what: &str, found: &str| match found {
        "" => format!("expected {what} at its end"),
        _ => {
            let column = text[..load::span(text, found).start].chars().count() + 1;
            format!("expected {what} at character {column}, found {}", abridged(found, 20))
        }
    };
    let tokens = Lexer::new(text).lex().map_err(|errors| {
        errors
            .iter()
            .take(1)
            .map(|(what, found)| expected(what.as_str(), found))
            .collect::<String>()
    })?;
    Parser::new(&tokens).parse(Parser::term).map_err(|errors| {
        let first = errors.iter().take(1);
        first.map(|(what, found)| expected(what.as_str(), found.map_or("", |it| it.0))).collect()
    })
}

fn compile(term: Term<&str>) -> Result<Filter<Data>, String> {
    let mut own = load::parse(DEFINITIONS, |parser| parser.defs()).unwrap_or_default();
    // A loader takes a program only as text, but definitions as terms.
    own.push(Def { name: MAIN, args: Vec::new(), body: term });
    own.iter_mut().for_each(|def| compare::make_exact(&mut def.body));
    let standard: Vec<Def<&str>> =
        jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).collect();
    let arena = Arena::default();
    let loaded = Loader::new(standard.into_iter().chain(own));
    let loaded = loaded.load(&arena, File { code: MAIN, path: () });
    let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let compiler = Compiler::default().with_funs(functions.chain(compare::functions()));
    compiler.compile(loaded.map_err(|errors| format!("{errors:?}"))?).map_err(|files| {
        let errors = files.iter().flat_map(|(_, errors)| errors);
        errors.take(1).map(|(name, kind)| undefined(name, kind)).collect()
    })
}

fn undefined(name: &str, kind: &Undefined) -> String {
    match kind {
        Undefined::Filter(0) => format!(
            "there is no function {name}; a string is \"{name}\", and a field is .value.{name}"
        ),
        Undefined::Filter(arity) => {
            format!("there is no function {name} that takes {}", count(*arity, "argument"))
        }
        other => format!("there is no {} {name}", other.as_str()),
    }
}
