//! What stands in for jaq in a build without it. No expression can be made.

use crate::decode::key::Key;
use crate::decode::row::Wanted;
use crate::detect::RunError;
use crate::system::feature::MissingFeature;

pub enum Expression {}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Failure(MissingFeature);

impl Expression {
    pub fn new(_: &str, _: &str) -> Result<Self, MissingFeature> {
        Err(MissingFeature::JQ)
    }

    pub(in crate::decode) fn check_key(&self, _: Option<&Key<'_>>) -> Result<(), Failure> {
        match *self {}
    }

    pub fn names(&self, _: &str) -> bool {
        match *self {}
    }

    pub fn wanted(&self) -> Wanted {
        match *self {}
    }

    pub fn holds(&self, _: &[u8]) -> Result<bool, Failure> {
        match *self {}
    }

    pub fn outputs(&self, _: &[u8], _: impl FnMut(&[u8])) -> Result<(), Failure> {
        match *self {}
    }

    pub fn check_paths(&self, _: bool) -> Result<(), RunError> {
        match *self {}
    }
}
