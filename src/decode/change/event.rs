//! One event, as its operation, table, key and the columns that changed.

use std::borrow::Cow;

use super::old_row::{Fillers, OldRow, ReplicaIdentity};
use super::placeholder::{Placeholder, may_stand_in};
use super::row::{Envelope, Row};
use crate::decode::key::Key;
use crate::decode::skim::{Snippet, compact};
use crate::detect::Reading;
use crate::format::{Column, Format, Schema};
use crate::records::{Place, Record};

/// What the user knows of where the events come from.
pub struct Connector {
    pub placeholder: Placeholder,
    pub replica_identity: Option<ReplicaIdentity>,
}

/// Makes changes of the events of one batch.
pub struct Changes<'b> {
    connector: &'b Connector,
    /// The columns that the last schema declared, if it was one that settles them.
    schema: Option<&'b Schema>,
    declared: Option<Vec<Column>>,
}

/// It borrows from the event's JSON.
pub struct Change<'e> {
    pub place: Place<'e>,
    pub operation: Operation,
    pub table: Option<String>,
    pub key: Snippet<'e>,
    /// In place of a key that cannot be read.
    pub key_bytes: Option<&'e [u8]>,
    /// Those that changed, or may have.
    pub columns: Vec<ColumnChange<'e>>,
    /// The old row is missing, or seems to hold only the key.
    pub is_partial: bool,
    /// The JSON of what the event holds that is no column.
    pub other: Option<Cow<'e, str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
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

pub struct ColumnChange<'e> {
    pub name: Cow<'e, str>,
    pub before: Cell<'e>,
    pub after: Cell<'e>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'e> {
    Value(Snippet<'e>),
    /// The old value, or a filler for one that the database did not send.
    Doubtful(Snippet<'e>),
    /// There is no such row, as before an insert, or no such field yet in a document.
    Absent,
    /// The field was taken out of a document.
    Removed,
    /// The database did not send the value.
    Unknown,
    /// The placeholder: unchanged and not sent.
    Unavailable,
    /// This null or default is the new value, or stands for one that is unchanged and not sent.
    MaybeUnavailable(Snippet<'e>),
}

impl<'b> Changes<'b> {
    pub const fn new(connector: &'b Connector) -> Self {
        Self { connector, schema: None, declared: None }
    }

    /// Shows `then` the change in `json`, which the `written` reading gave.
    pub fn read(
        &mut self,
        record: &Record<'_>,
        key: Option<&Key<'_>>,
        (json, written): (&[u8], Option<&Reading<'b>>),
        then: impl FnOnce(&Change<'_>),
    ) {
        let value = Snippet::new(json);
        let Envelope { members, before, after, source } = Envelope::of(value);
        let operation = match members.member("op").as_str().as_deref() {
            _ if record.value.is_none() => Operation::Tombstone,
            Some("c") => Operation::Insert,
            Some("r") => Operation::Snapshot,
            Some("u") => Operation::Update,
            Some("d") => Operation::Delete,
            Some("t") => Operation::Truncate,
            Some("m") => Operation::Message,
            _ => Operation::Other,
        };
        let description = Row::of(members.member("updateDescription"));
        let updated = description.as_ref().map_or(Snippet::NULL, |it| it.member("updatedFields"));
        let sides = [members.member("before"), members.member("after")];
        let texts = [document(sides[0]), document(sides[1]), document(updated)];
        let in_text = |at: usize| Row::of(Snippet::new(texts[at].as_deref()?));
        let (before, after) = (before.or_else(|| in_text(0)), after.or_else(|| in_text(1)));
        let updated = in_text(2).or_else(|| Row::of(updated));
        let event = Event {
            operation,
            value,
            members: &members,
            source: source.unwrap_or_default(),
            before: before.as_ref(),
            after: after.as_ref(),
            description: description.as_ref(),
            no_row: &Row::default(),
            holds_documents: sides.iter().any(|side| side.is_string()),
        };
        // An update of the key comes as a delete and an insert, which has this header.
        let is_new_key = record.meta.headers.iter().any(|it| it.key == "__debezium.oldkey");
        let Connector { placeholder, replica_identity } = self.connector;
        let written = written.filter(|_| event.has_old_row() || is_new_key);
        let declared = written.and_then(|written| self.declared(written));
        let key_json = key.and_then(|key| key.json).map_or(Snippet::NULL, Snippet::new);
        let key_columns = Row::of(key_json);
        // The other connectors send a whole row or none.
        let is_from_postgres = event.is_from_postgres();
        let fillers = match is_from_postgres {
            true => event.fillers(key_columns.as_ref(), declared, *replica_identity),
            false => Fillers::None,
        };
        let mut columns = match &description {
            Some(description) => event.described_columns(description, updated.as_ref()),
            None => event.columns(&fillers, placeholder),
        };
        if is_from_postgres {
            let is_moved_row = is_new_key && *replica_identity != Some(ReplicaIdentity::Full);
            columns.iter_mut().for_each(|it| it.doubt_new_value(is_moved_row, declared));
        }
        let is_filled = matches!(fillers, Fillers::Likely(names) if !names.is_empty());
        then(&Change {
            place: record.place,
            operation,
            table: event.table(),
            key: key_json,
            key_bytes: key.filter(|key| key.json.is_none()).map(|key| key.bytes),
            columns,
            is_partial: event.has_old_row() && (before.is_none() || is_filled),
            other: event.other(),
        });
    }

    fn declared(&mut self, written: &Reading<'b>) -> Option<&[Column]> {
        let plan = written.plan.as_ref().ok()?;
        // JSON may bring another schema with each event.
        let schema = written.schema.filter(|_| plan.format() != Some(Format::Json));
        if !schema.zip(self.schema).is_some_and(|(new, last)| std::ptr::eq(new, last)) {
            (self.schema, self.declared) = (schema, plan.columns(written.body().rest(), "before"));
        }
        self.declared.as_deref()
    }
}

impl Change<'_> {
    /// The columns whose old value may be a filler.
    pub fn doubtful(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().filter(|it| matches!(it.before, Cell::Doubtful(_)));
        columns.map(|column| &*column.name)
    }
}

impl ColumnChange<'_> {
    /// Where Debezium has the old value, it puts that in the place of one that was not sent.
    fn doubt_new_value(&mut self, is_moved_row: bool, declared: Option<&[Column]>) {
        let column = || declared?.iter().find(|it| it.name == self.name);
        if let Cell::Value(value) = self.after
            && (self.before == Cell::Unknown || is_moved_row)
            && may_stand_in(value, column())
        {
            self.after = Cell::MaybeUnavailable(value);
        }
    }
}

struct Event<'e, 'j> {
    operation: Operation,
    value: Snippet<'j>,
    members: &'e Row<'j>,
    source: Row<'j>,
    before: Option<&'e Row<'j>>,
    after: Option<&'e Row<'j>>,
    description: Option<&'e Row<'j>>,
    no_row: &'e Row<'j>,
    /// MongoDB's rows are documents, in which fields come and go.
    holds_documents: bool,
}

impl<'e, 'j> Event<'e, 'j> {
    fn has_old_row(&self) -> bool {
        matches!(self.operation, Operation::Update | Operation::Delete)
    }

    fn is_from_postgres(&self) -> bool {
        self.source.member("connector").as_str().is_none_or(|name| name == "postgresql")
            && !self.holds_documents
            && self.description.is_none()
    }

    fn fillers(
        &self,
        key: Option<&'e Row<'j>>,
        columns: Option<&[Column]>,
        stated: Option<ReplicaIdentity>,
    ) -> Fillers<'e> {
        let Some(before) = self.before else { return Fillers::None };
        let version = self.source.member("version").as_str();
        let major = version.and_then(|it| it.split('.').next()?.parse().ok());
        let is_from_debezium_2_or_later = major >= Some(2_u32);
        OldRow { before, after: self.after, key, columns, is_from_debezium_2_or_later }
            .fillers(stated)
    }

    fn columns(&self, fillers: &Fillers<'_>, placeholder: &Placeholder) -> Vec<ColumnChange<'e>> {
        let cell = |it| if placeholder.is(it) { Cell::Unavailable } else { Cell::Value(it) };
        let are_documents = self.holds_documents && self.before.and(self.after).is_some();
        let (no_before, no_after) = match self.operation {
            Operation::Update if are_documents => (Cell::Absent, Cell::Removed),
            Operation::Update => (Cell::Unknown, Cell::Unknown),
            Operation::Delete => (Cell::Unknown, Cell::Absent),
            _ => (Cell::Absent, Cell::Absent),
        };
        let is_filler = |name| matches!(fillers, Fillers::Likely(names) if names.contains(&name));
        let change = |name: &'e str, old: Option<Snippet<'j>>, new: Option<Snippet<'j>>| {
            let after = new.map_or(no_after, cell);
            let before = match (old.map(cell), fillers) {
                (Some(_), _) if is_filler(name) => Cell::Unknown,
                (Some(before), _) if before == after => return None,
                (Some(Cell::Value(value)), Fillers::Possible(names)) if names.contains(&name) => {
                    Cell::Doubtful(value)
                }
                (before, _) => before.unwrap_or(no_before),
            };
            let says_nothing = before == Cell::Unknown && after == Cell::Absent;
            (!says_nothing).then(|| ColumnChange { name: name.into(), before, after })
        };
        let [before, after] = [self.before, self.after].map(|row| row.unwrap_or(self.no_row));
        let mut columns = Vec::new();
        for (name, new, old) in after.beside(before) {
            if old != Some(new) || is_filler(name) {
                columns.extend(change(name, old, Some(new)));
            }
        }
        for (name, old, _) in before.beside(after).filter(|(.., new)| new.is_none()) {
            columns.extend(change(name, Some(old), None));
        }
        columns
    }

    /// MongoDB says just what an update did. Its `after` is looked up later, and may hold more.
    fn described_columns(
        &self,
        description: &Row<'j>,
        updated: Option<&'e Row<'j>>,
    ) -> Vec<ColumnChange<'e>> {
        let removed = description.member("removedFields").items().filter_map(Snippet::as_str);
        let change = |(name, after): (Cow<'e, str>, Cell<'e>)| {
            let before = self.before.map_or(Cell::Unknown, |document| {
                at_path(document, &name).map_or(Cell::Absent, Cell::Value)
            });
            ColumnChange { name, before, after }
        };
        (updated.into_iter().flat_map(Row::iter))
            .map(|(name, value)| (name.into(), Cell::Value(value)))
            .chain(removed.map(|name| (name, Cell::Removed)))
            .map(change)
            .collect()
    }

    fn other(&self) -> Option<Cow<'j, str>> {
        let whole = self.value.json().into();
        match self.operation {
            Operation::Other => Some(whole),
            Operation::Message => self.members.get("message").map(|it| it.json().into()),
            Operation::Update if let Some(description) = self.description => {
                let truncated = description.member("truncatedArrays");
                let json = |_| format!("{{\"truncatedArrays\":{}}}", truncated.json()).into();
                truncated.items().next().map(json)
            }
            Operation::Insert | Operation::Snapshot | Operation::Update => {
                self.after.is_none().then_some(whole)
            }
            // A flattened event has its columns beside `op`.
            Operation::Delete => {
                (self.before.is_none() && self.members.member("source").is_null()).then_some(whole)
            }
            Operation::Truncate | Operation::Tombstone => None,
        }
    }

    fn table(&self) -> Option<String> {
        let name = |member| self.source.member(member).as_str().filter(|it| !it.is_empty());
        let schema = name("schema").or_else(|| name("db"));
        let table = name("table").or_else(|| name("collection"));
        Some(match (schema, table?) {
            (Some(schema), table) => [&schema, ".", &table].concat(),
            (None, table) => table.into_owned(),
        })
    }
}

/// The JSON of a row that is in a string, as MongoDB's connector has it.
fn document(value: Snippet<'_>) -> Option<Vec<u8>> {
    compact(value.as_str()?.as_bytes())
}

/// What a path such as `items.2.sku` leads to.
fn at_path<'j>(document: &Row<'j>, path: &str) -> Option<Snippet<'j>> {
    let mut steps = path.split('.');
    let first = document.get(steps.next()?)?;
    steps.try_fold(first, |it, step| {
        let member = it.members().filter(|(name, _)| name == step).last();
        member.map(|(_, value)| value).or_else(|| it.items().nth(step.parse().ok()?))
    })
}
