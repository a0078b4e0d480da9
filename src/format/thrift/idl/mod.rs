//! From IDL text to a [`Schema`](super::Schema): tokens, syntax, includes, then linking.

mod constant;
mod files;
mod lexer;
mod link;
mod parser;
mod syntax;

#[cfg(test)]
mod tests;
