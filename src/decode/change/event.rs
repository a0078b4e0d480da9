//! One event, as its operation, table, key and the columns that changed.

use serde_json::{Value, json};

use super::old_row::{Fillers, OldRow, ReplicaIdentity, Row};
use super::placeholder::{is_placeholder, may_stand_in};
use crate::detect::Reading;
use crate::format::{Column, json};
use crate::records::Record;

/// What the user knows of where the events come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connector {
    pub placeholder: String,
    pub replica_identity: Option<ReplicaIdentity>,
}

#[derive(Debug, PartialEq)]
pub struct Change {
    pub place: String,
    pub operation: Operation,
    pub table: Option<String>,
    pub key: Value,
    /// In place of a key that cannot be read.
    pub key_base64: Option<String>,
    /// Those that changed, or may have.
    pub columns: Vec<ColumnChange>,
    /// The old row is missing, or seems to hold only the key.
    pub is_partial: bool,
    /// What the event holds that is no column.
    pub other: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    Insert,
    Snapshot,
    Update,
    Delete,
    Truncate,
    Message,
    Tombstone,
    Other,
}

#[derive(Debug, PartialEq)]
pub struct ColumnChange {
    pub name: String,
    pub before: Cell,
    pub after: Cell,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Value(Value),
    /// The old value, or a filler for one that the database did not send.
    Doubtful(Value),
    /// There is no such row, as before an insert, or no such field yet in a document.
    Absent,
    /// The field was taken out of a document.
    Removed,
    /// The database did not send the value.
    Unknown,
    /// The placeholder: unchanged and not sent.
    Unavailable,
    /// This null or default is the new value, or stands for one that is unchanged and not sent.
    MaybeUnavailable(Value),
}

impl Change {
    /// `wrapper` has the key as `--meta` gives it. `value` is the JSON of the `written` reading.
    pub fn of(
        record: &Record<'_>,
        wrapper: &Value,
        value: &Value,
        written: Option<&Reading<'_>>,
        connector: &Connector,
    ) -> Self {
        let operation = match value["op"].as_str() {
            _ if record.value.is_none() => Operation::Tombstone,
            Some("c") => Operation::Insert,
            Some("r") => Operation::Snapshot,
            Some("u") => Operation::Update,
            Some("d") => Operation::Delete,
            Some("t") => Operation::Truncate,
            Some("m") => Operation::Message,
            _ => Operation::Other,
        };
        let (before, after) = (row(&value["before"]), row(&value["after"]));
        let event = Event { operation, value, before: before.as_ref(), after: after.as_ref() };
        // An update of the key comes as a delete and an insert, which has this header.
        let is_new_key = record.meta.headers.iter().any(|it| it.key == "__debezium.oldkey");
        let declared = written
            .filter(|_| event.has_old_row() || is_new_key)
            .and_then(|it| it.plan.as_ref().ok()?.columns(it.body().rest(), "before"));
        let fillers =
            event.fillers(&wrapper["key"], declared.as_deref(), connector.replica_identity);
        let mut columns = match value["updateDescription"].as_object() {
            Some(description) => event.described_columns(description),
            None => event.columns(&fillers, &connector.placeholder),
        };
        if event.is_from_postgres() {
            let is_moved_row =
                is_new_key && connector.replica_identity != Some(ReplicaIdentity::Full);
            columns.iter_mut().for_each(|it| it.doubt_new_value(is_moved_row, declared.as_deref()));
        }
        let is_filled = matches!(fillers, Fillers::Likely(names) if !names.is_empty());
        Self {
            place: record.place.to_string(),
            operation,
            table: table(&value["source"]),
            key: wrapper["key"].clone(),
            key_base64: wrapper["key_base64"].as_str().map(str::to_owned),
            columns,
            is_partial: event.has_old_row() && (before.is_none() || is_filled),
            other: event.other(),
        }
    }

    /// The columns whose old value may be a filler.
    pub fn doubtful(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().filter(|it| matches!(it.before, Cell::Doubtful(_)));
        columns.map(|column| column.name.as_str())
    }
}

impl ColumnChange {
    /// Where Debezium has the old value, it puts that in the place of one that was not sent.
    fn doubt_new_value(&mut self, is_moved_row: bool, declared: Option<&[Column]>) {
        let column = || declared?.iter().find(|it| it.name == self.name);
        if let Cell::Value(value) = &self.after
            && (self.before == Cell::Unknown || is_moved_row)
            && may_stand_in(value, column())
        {
            self.after = Cell::MaybeUnavailable(value.clone());
        }
    }
}

struct Event<'e> {
    operation: Operation,
    value: &'e Value,
    before: Option<&'e Row>,
    after: Option<&'e Row>,
}

impl<'e> Event<'e> {
    fn has_old_row(&self) -> bool {
        matches!(self.operation, Operation::Update | Operation::Delete)
    }

    /// MongoDB's rows are documents, in which fields come and go.
    fn holds_documents(&self) -> bool {
        self.value["before"].is_string() || self.value["after"].is_string()
    }

    fn is_from_postgres(&self) -> bool {
        let connector = self.value["source"]["connector"].as_str();
        connector.is_none_or(|name| name == "postgresql")
            && !self.holds_documents()
            && !self.value["updateDescription"].is_object()
    }

    fn fillers(
        &self,
        key: &'e Value,
        columns: Option<&[Column]>,
        stated: Option<ReplicaIdentity>,
    ) -> Fillers<'e> {
        let source = &self.value["source"];
        // The other connectors send a whole row or none.
        let Some(before) = self.before.filter(|_| self.is_from_postgres()) else {
            return Fillers::None;
        };
        let major = source["version"].as_str().and_then(|it| it.split('.').next()?.parse().ok());
        let old_row = OldRow {
            before,
            after: self.after,
            key: key.as_object(),
            columns,
            is_from_debezium_2_or_later: major >= Some(2_u32),
        };
        old_row.fillers(stated)
    }

    fn columns(&self, fillers: &Fillers<'_>, placeholder: &str) -> Vec<ColumnChange> {
        let cell = |row: Option<&Row>, name: &str| {
            Some(match row?.get(name)? {
                value if is_placeholder(value, placeholder) => Cell::Unavailable,
                value => Cell::Value(value.clone()),
            })
        };
        let are_documents = self.holds_documents() && self.before.and(self.after).is_some();
        let (no_before, no_after) = match self.operation {
            Operation::Update if are_documents => (Cell::Absent, Cell::Removed),
            Operation::Update => (Cell::Unknown, Cell::Unknown),
            Operation::Delete => (Cell::Unknown, Cell::Absent),
            _ => (Cell::Absent, Cell::Absent),
        };
        let change = |name: &String| {
            let after = cell(self.after, name).unwrap_or(no_after.clone());
            let before = match (cell(self.before, name), fillers) {
                (Some(_), Fillers::Likely(names)) if names.contains(&&**name) => Cell::Unknown,
                (Some(before), _) if before == after => return None,
                (Some(Cell::Value(value)), Fillers::Possible(names))
                    if names.contains(&&**name) =>
                {
                    Cell::Doubtful(value)
                }
                (before, _) => before.unwrap_or(no_before.clone()),
            };
            let says_nothing = before == Cell::Unknown && after == Cell::Absent;
            (!says_nothing).then(|| ColumnChange { name: name.clone(), before, after })
        };
        let is_gone = |name: &&String| self.after.is_none_or(|row| !row.contains_key(*name));
        let gone = self.before.into_iter().flat_map(Row::keys).filter(is_gone);
        self.after.into_iter().flat_map(Row::keys).chain(gone).filter_map(change).collect()
    }

    /// MongoDB says just what an update did. Its `after` is looked up later, and may hold more.
    fn described_columns(&self, description: &Row) -> Vec<ColumnChange> {
        let updated = description.get("updatedFields").and_then(row).unwrap_or_default();
        let removed = description.get("removedFields").and_then(Value::as_array);
        let removed = removed.into_iter().flatten().filter_map(Value::as_str);
        let change = |(name, after): (String, Cell)| {
            let before = self.before.map_or(Cell::Unknown, |document| {
                at_path(document, &name).cloned().map_or(Cell::Absent, Cell::Value)
            });
            ColumnChange { name, before, after }
        };
        (updated.into_iter().map(|(name, value)| (name, Cell::Value(value))))
            .chain(removed.map(|name| (name.to_owned(), Cell::Removed)))
            .map(change)
            .collect()
    }

    fn other(&self) -> Option<Value> {
        let (value, description) = (self.value, &self.value["updateDescription"]);
        let truncated = &description["truncatedArrays"];
        match self.operation {
            Operation::Other => Some(value.clone()),
            Operation::Message => value.get("message").cloned(),
            Operation::Update if description.is_object() => {
                truncated.get(0).map(|_| json!({"truncatedArrays": truncated}))
            }
            Operation::Insert | Operation::Snapshot | Operation::Update => {
                self.after.is_none().then(|| value.clone())
            }
            // A flattened event has its columns beside `op`.
            Operation::Delete => {
                (self.before.is_none() && value["source"].is_null()).then(|| value.clone())
            }
            Operation::Truncate | Operation::Tombstone => None,
        }
    }
}

fn table(source: &Value) -> Option<String> {
    let [schema, table] = [["schema", "db"], ["table", "collection"]].map(|members| {
        members.iter().find_map(|&member| source[member].as_str().filter(|name| !name.is_empty()))
    });
    Some(schema.into_iter().chain([table?]).collect::<Vec<_>>().join("."))
}

/// MongoDB's rows are JSON in a string.
fn row(value: &Value) -> Option<Row> {
    match value {
        Value::String(text) => json::parse_keeping_last(text.as_bytes()).ok()?.as_object().cloned(),
        _ => value.as_object().cloned(),
    }
}

/// What a path such as `items.2.sku` leads to.
fn at_path<'d>(document: &'d Row, path: &str) -> Option<&'d Value> {
    let mut steps = path.split('.');
    let first = document.get(steps.next()?)?;
    steps.try_fold(first, |it, step| it.get(step).or_else(|| it.get(step.parse::<usize>().ok()?)))
}
