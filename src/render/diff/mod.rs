//! The reports of `diff`. Each escapes the schemas' text for its own medium.

mod command;
mod github;
mod gitlab;
mod json;
mod junit;
mod markdown;
mod text;
mod words;

use std::io::{self, Write};

use crate::compat::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Medium {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab code quality report
    Gitlab,
    Junit,
    Markdown,
}

pub fn write(out: &mut dyn Write, medium: Medium, report: &Report) -> io::Result<()> {
    match medium {
        Medium::Text => text::write(out, report),
        Medium::Json => json::write(out, report),
        Medium::Github => github::write(out, report),
        Medium::Gitlab => gitlab::write(out, report),
        Medium::Junit => junit::write(out, report),
        Medium::Markdown => markdown::write(out, report),
    }
}
