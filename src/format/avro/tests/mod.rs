//! Tests of the whole module, by topic.

mod idl;
mod properties;
mod resolution;
mod schemas;
mod support;
mod values;
