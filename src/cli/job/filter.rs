//! The flags that select records by what they hold.

use clap::value_parser;

use crate::decode::{Criterion, Expression, HeaderPattern, KeyPattern};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Selecting records")]
pub struct FilterFlags {
    /// Only records with this key, as text, a number or JSON; repeat it to match any of several
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    key: Vec<String>,

    /// Only records that have this header, and this value if one is given
    #[arg(long, value_name = "NAME[=TEXT]")]
    header: Vec<String>,

    /// Only records that match this jq expression, such as '.value.customer.id == 1290'. It sees
    /// the JSON of `decode --meta`
    #[arg(long = "where", value_name = "JQ")]
    conditions: Vec<String>,

    /// Stop after N matching records
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub max: Option<u64>,
}

impl FilterFlags {
    pub fn has_criteria(&self) -> bool {
        self.spelt().next().is_some()
    }

    /// The flags behind the criteria, each with its text.
    pub fn spelt(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let flags = [("key", &self.key), ("header", &self.header), ("where", &self.conditions)];
        flags.into_iter().flat_map(|(flag, texts)| texts.iter().map(move |text| (flag, text)))
    }

    pub fn criteria(&self) -> anyhow::Result<Vec<Criterion>> {
        let headers = self.header.iter().map(|it| Criterion::Header(HeaderPattern::new(it)));
        let keys = Some(&self.key).filter(|keys| !keys.is_empty());
        let keys =
            keys.map(|keys| Criterion::Key(keys.iter().map(|it| KeyPattern::new(it)).collect()));
        let conditions = self.conditions.iter().map(|it| Expression::new("--where", it));
        let conditions = conditions.map(|expression| Ok(Criterion::Where(expression?)));
        headers.chain(keys).map(Ok).chain(conditions).collect()
    }
}
