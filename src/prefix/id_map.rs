//! Old IDs to new ones: the JSON file that `migrate` writes, or two columns of a spreadsheet.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::id::{NotAnId, SchemaId};
use super::layout::Kind;
use super::map_end::MapEnd;
use crate::format::Format;
use crate::system::paths;

const FILE_FORMAT: &str = "wirelens-id-map";
const FILE_VERSION: u64 = 1;
const SEPARATORS: [u8; 4] = *b",;\t|";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdMap {
    ids: HashMap<SchemaId, Mapped, BuildHasherDefault<IdHasher>>,
    /// The source and the target. Only `migrate` knows them.
    ends: Option<[MapEnd; 2]>,
}

/// Each record's ID is looked up. The keys are the user's own, so a weak hash will do.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            let mut padded = [0; 8];
            padded[..word.len()].copy_from_slice(word);
            self.0 = (self.0 ^ u64::from_le_bytes(padded)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Where an old ID leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapped {
    /// Without its issuer; see `kind`.
    pub id: SchemaId,
    /// The prefix that the new ID needs, if the ID or the file tells.
    pub kind: Option<Kind>,
    /// The format of the schema, which saves `prefix rewrite` asking.
    pub format: Option<Format>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct IdMapError {
    file: PathBuf,
    cause: MapError,
}

#[derive(Debug, thiserror::Error)]
enum MapError {
    #[error("cannot read this ID map as UTF-8 text: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("not an ID map from `wirelens migrate` ({0}); a CSV of old,new also works")]
    Json(#[from] serde_json::Error),
    #[error("not an ID map from `wirelens migrate` (its format is {0:?})")]
    Format(String),
    #[error("this ID map has version {0}; upgrade wirelens")]
    Version(u64),
    #[error("entry {0}: {1}")]
    Entry(usize, RowError),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("line {0}: {1}")]
    Line(u64, RowError),
    #[error("no IDs found; expected two columns, the old ID and the new")]
    Empty,
}

#[derive(Debug, thiserror::Error)]
enum RowError {
    #[error(transparent)]
    Id(#[from] NotAnId),
    #[error(transparent)]
    Twice(#[from] MappedTwice),
    #[error("there is no {0} {1:?}; correct it, or upgrade wirelens")]
    Unknown(&'static str, String),
    #[error("expected an old and a new ID, found {0:?}")]
    Cells(Vec<String>),
    #[error("which of {0:?} and {1:?} is the old ID? Call the columns old and new")]
    Headings(String, String),
}

#[derive(Debug, thiserror::Error)]
#[error("the ID {old} is mapped to both {first} and {second}")]
pub struct MappedTwice {
    old: SchemaId,
    first: SchemaId,
    second: SchemaId,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u64,
    source: Option<MapEnd>,
    target: Option<MapEnd>,
    #[serde(default)]
    ids: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    old: Value,
    new: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    prefix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
}

impl IdMap {
    pub fn load(file: &Path) -> Result<Self, IdMapError> {
        paths::keep(file, "the ID map");
        Self::read(file).map_err(|cause| IdMapError { file: file.to_owned(), cause })
    }

    fn read(file: &Path) -> Result<Self, MapError> {
        let text = std::fs::read_to_string(file)?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().starts_with(['{', '[']) {
            Self::from_json(text)
        } else {
            Self::from_csv(text)
        }
    }

    #[inline]
    pub fn get(&self, old: SchemaId) -> Option<&Mapped> {
        self.ids.get(&old.bare())
    }

    /// Each old ID and its new one, without their issuers.
    pub fn pairs(&self) -> impl Iterator<Item = (SchemaId, SchemaId)> {
        self.in_order().map(|(old, new)| (*old, new.id))
    }

    fn in_order(&self) -> impl Iterator<Item = (&SchemaId, &Mapped)> {
        BTreeMap::from_iter(&self.ids).into_iter()
    }

    /// The source and the target, where the map knows them and has an ID that could mislead.
    pub fn ends(&self) -> Option<[&MapEnd; 2]> {
        self.ends.as_ref().filter(|_| !self.ids.is_empty()).map(<[_; 2]>::each_ref)
    }

    /// Gives these to a map that has no [`Self::ends`].
    pub fn adopt(&mut self, source: String, target: String) {
        if self.ends().is_none() {
            self.ends = Some([source, target].map(MapEnd::new));
        }
    }

    /// Takes schemas of the source and of the target, as [`MapEnd::marks`] gives them.
    pub fn mark(&mut self, schemas: [&[(SchemaId, &str, u32)]; 2]) {
        self.ends.iter_mut().flatten().zip(schemas).for_each(|(end, schemas)| end.mark(schemas));
    }

    /// Fails if `old` already leads elsewhere.
    pub fn insert(
        &mut self,
        old: SchemaId,
        new: SchemaId,
        format: Option<Format>,
    ) -> Result<(), MappedTwice> {
        self.insert_mapped(old, Mapped { id: new.bare(), kind: Kind::of(new), format })
    }

    pub fn insert_mapped(&mut self, old: SchemaId, new: Mapped) -> Result<(), MappedTwice> {
        match self.ids.entry(old.bare()).or_insert(new).id {
            first if first == new.id => Ok(()),
            first => Err(MappedTwice { old, first, second: new.id }),
        }
    }

    /// The versioned file, one ID a line.
    pub fn to_json(&self) -> String {
        let rows = self.in_order().map(|(old, new)| {
            let row = Row {
                old: old.to_json(),
                new: new.id.to_json(),
                prefix: new.kind.map(|kind| kind.name().to_owned()),
                format: new.format.map(|format| format.name().to_owned()),
            };
            format!("\n    {}", serde_json::json!(row))
        });
        let rows = rows.collect::<Vec<_>>().join(",");
        let ends = ["source", "target"].into_iter().zip(self.ends.iter().flatten());
        let ends: String = ends
            .map(|(name, end)| format!("\n  \"{name}\": {},", serde_json::json!(end)))
            .collect();
        format!(
            "{{\n  \"format\": \"{FILE_FORMAT}\",\n  \"version\": {FILE_VERSION},{ends}\n  \"ids\": [{rows}\n  ]\n}}\n"
        )
    }

    fn from_json(text: &str) -> Result<Self, MapError> {
        let file: File = serde_json::from_str(text)?;
        if file.format != FILE_FORMAT {
            return Err(MapError::Format(file.format));
        }
        if file.version != FILE_VERSION {
            return Err(MapError::Version(file.version));
        }
        let ends = file.source.zip(file.target).map(Into::into);
        let mut map = Self { ends, ..Self::default() };
        for (row, number) in file.ids.iter().zip(1..) {
            map.insert_row(row).map_err(|why| MapError::Entry(number, why))?;
        }
        Ok(map)
    }

    fn insert_row(&mut self, row: &Row) -> Result<(), RowError> {
        let id = |value: &Value| value.to_string().trim_matches('"').parse::<SchemaId>();
        let new = Mapped {
            id: id(&row.new)?.bare(),
            kind: named("prefix", row.prefix.as_deref())?,
            format: named("format", row.format.as_deref())?,
        };
        Ok(self.insert_mapped(id(&row.old)?, new)?)
    }

    /// Rows without an ID may stand above the first pair: a title, a header. All others are pairs,
    /// with any words behind them taken as notes.
    fn from_csv(text: &str) -> Result<Self, MapError> {
        let last_row = text.lines().rfind(|line| line.contains(|c: char| c.is_ascii_digit()));
        let separator = last_row.and_then(|row| row.bytes().find(|byte| SEPARATORS.contains(byte)));
        let separator = separator.unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let (mut map, mut header) = (Self::default(), None);
        for row in reader.from_reader(text.as_bytes()).records() {
            let row = row?;
            let line = row.position().map_or(0, csv::Position::line);
            let on_line = |why| MapError::Line(line, why);
            let cells: Vec<_> = row.iter().map(str::trim).filter(|cell| !cell.is_empty()).collect();
            let is_words = |cell: &&str| {
                cell.contains(char::is_alphabetic) && cell.parse::<SchemaId>().is_err()
            };
            match cells[..] {
                [] => {}
                [first, second, ..] if map.ids.is_empty() && cells.iter().all(is_words) => {
                    header = Some((line, first.to_owned(), second.to_owned()));
                }
                [first, ..] if is_comment(first) => {}
                [title] if map.ids.is_empty() && is_words(&title) => {}
                [left, right, ref notes @ ..] if notes.iter().all(is_words) => {
                    let is_reversed = header.as_ref().map_or(Ok(false), |(line, first, second)| {
                        starts_with_new(first, second).map_err(|why| MapError::Line(*line, why))
                    });
                    let (old, new) = if is_reversed? { (right, left) } else { (left, right) };
                    map.insert_pair(old, new).map_err(on_line)?;
                }
                _ => {
                    return Err(on_line(RowError::Cells(
                        cells.into_iter().map(Into::into).collect(),
                    )));
                }
            }
        }
        if map.ids.is_empty() {
            return Err(MapError::Empty);
        }
        Ok(map)
    }

    fn insert_pair(&mut self, old: &str, new: &str) -> Result<(), RowError> {
        // pandas writes 7.0 where a column has gaps. With more zeros, the point may part thousands.
        let id = |cell: &str| cell.strip_suffix(".0").unwrap_or(cell).parse();
        Ok(self.insert(id(old)?, id(new)?, None)?)
    }
}

fn named<T: ValueEnum>(what: &'static str, name: Option<&str>) -> Result<Option<T>, RowError> {
    let find = |name| T::from_str(name, true).map_err(|_| RowError::Unknown(what, name.to_owned()));
    name.map(find).transpose()
}

/// A spreadsheet's failed formulas, such as `#N/A` and `#REF!`, are no comments.
fn is_comment(cell: &str) -> bool {
    cell.starts_with('#') && !cell.starts_with("#N/A") && !cell.ends_with(['!', '?'])
}

/// Whether a header has the new ID first. Swapping needs the word of both columns.
fn starts_with_new(first: &str, second: &str) -> Result<bool, RowError> {
    let is_new = |heading: &str| {
        let heading = heading.to_lowercase();
        let words = heading.split(|c: char| !c.is_alphabetic());
        let words: Vec<_> =
            words.map(|word| word.trim_end_matches("id")).filter(|word| !word.is_empty()).collect();
        let says = |alone, others: &[&str]| {
            words == [alone] || words.iter().any(|word| others.contains(word))
        };
        let new = says("to", &["new", "target", "dest", "dst", "destination", "after"]);
        (new != says("from", &["old", "source", "src", "before"])).then_some(new)
    };
    match (is_new(first), is_new(second)) {
        (Some(true), Some(false)) => Ok(true),
        (Some(false) | None, Some(true) | None) => Ok(false),
        _ => Err(RowError::Headings(first.to_owned(), second.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(map: &IdMap) -> String {
        map.ids.iter().map(|(old, new)| format!("{old}={} ", new.id)).collect()
    }

    #[test]
    fn a_spreadsheet_reads_like_a_clean_file() {
        for text in [
            "1,10\n2,20\n",
            "1,10.0\n2,20.0\n",
            "old,new\r\n1,10\r\n\r\n2,20",
            "IDs, December 2026;\n;\nOld ID;New ID\n\"1\"; 10\n2;20;;\n",
            "new_id\told_id\n10\t1\n20\t2\n",
            "ID to migrate,ID in prod\n1,10\n2,20,\"a; b\"\n",
            "#dest,src\nDecember\n10,1\n20,2\n",
            "# moved\nold,new,subject\n1,10,orders-value\n2,20,\n",
        ] {
            assert_eq!(pairs(&IdMap::from_csv(text).unwrap()), "1=10 2=20 ", "{text:?}");
        }
    }

    #[test]
    fn a_doubtful_row_is_refused_by_its_line() {
        for text in [
            "1,10\n1,11",
            "1,10\n2,\n",
            "1,10\n2,x",
            "1;10\n1.002;20",
            "a,b\n1,2,3",
            "a,b\n1x,2",
            "1,10\n#N/A,20",
            "IDs\nnew,other\n1,2",
        ] {
            assert!(
                IdMap::from_csv(text).unwrap_err().to_string().starts_with("line 2:"),
                "{text:?}"
            );
        }
    }

    #[test]
    fn version_1_opens_and_is_written_back_the_same() {
        let text = include_str!("../../fixtures/id-map-v1.json");
        let map = IdMap::from_json(text).unwrap();
        assert_eq!(pairs(&map), "1=101 2=00112233-4455-4677-8899-aabbccddeeff ");
        assert_eq!(map.get(SchemaId::Number(2)).unwrap().kind, Some(Kind::Glue));
        assert_eq!(map.to_json(), text);
    }
}
