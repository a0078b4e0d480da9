//! Every way of naming a schema in a record, one row each.

use uuid::Uuid;

use super::id::SchemaId;
use crate::format::{Blob, Format};

/// A family of prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
pub enum Kind {
    Confluent,
    ConfluentGuid,
    Glue,
    SingleObject,
    Apicurio,
    ApicurioLong,
    Cloudera,
    Azure,
}

impl Kind {
    /// As `--prefix` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Confluent => "confluent",
            Self::ConfluentGuid => "confluent-guid",
            Self::Glue => "glue",
            Self::SingleObject => "single-object",
            Self::Apicurio => "apicurio",
            Self::ApicurioLong => "apicurio-long",
            Self::Cloudera => "cloudera",
            Self::Azure => "azure",
        }
    }

    /// As a sentence spells it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Confluent | Self::ConfluentGuid => "Confluent",
            Self::Glue => "AWS Glue",
            Self::SingleObject => "Avro single object",
            Self::Apicurio | Self::ApicurioLong => "Apicurio",
            Self::Cloudera => "Cloudera",
            Self::Azure => "Azure",
        }
    }

    /// How it says which message of a Protobuf file the body is.
    pub const fn selects(self) -> Selects {
        match self {
            Self::Confluent | Self::ConfluentGuid => Selects::ByPath,
            Self::Glue => Selects::ByRank,
            Self::Apicurio | Self::ApicurioLong => Selects::ByName,
            Self::Cloudera | Self::SingleObject | Self::Azure => Selects::Nothing,
        }
    }

    /// The one kind that carries such an ID, if the ID tells.
    pub const fn of(id: SchemaId) -> Option<Self> {
        match id {
            SchemaId::Guid(_) => Some(Self::ConfluentGuid),
            SchemaId::Glue(_) => Some(Self::Glue),
            SchemaId::Azure(_) => Some(Self::Azure),
            SchemaId::Fingerprint(_) => Some(Self::SingleObject),
            SchemaId::Versioned(..) => Some(Self::Cloudera),
            _ => None,
        }
    }
}

/// What a kind of prefix cannot do.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NoLayout {
    #[error("{} has no header form", .0.name())]
    InHeader(Kind),
    #[error("the {} prefix cannot carry {}", .0.name(), .1.title())]
    ForFormat(Kind, Format),
    #[error("the ID {id} does not fit the {} prefix", .0.name(), id = .1)]
    ForId(Kind, SchemaId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Placement {
    /// Before the body
    Prefix,
    /// In a record header
    Header,
}

/// How a layout says which message of a Protobuf file the body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selects {
    /// It does not.
    Nothing,
    /// Confluent's path of indexes, right behind the ID, so in the header if the ID is there.
    ByPath,
    /// Glue's place among the sorted names, at the start of the body.
    ByRank,
    /// Apicurio's `Ref`, at the start of the body.
    ByName,
}

/// Which top-level Avro types are written without their length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WithoutLength {
    Nothing,
    Bytes,
    BytesAndString,
}

impl WithoutLength {
    pub const fn drops(self, blob: Blob) -> bool {
        match self {
            Self::Nothing => false,
            Self::Bytes => !blob.is_text,
            Self::BytesAndString => true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum IdCoding {
    Int32,
    Int64(fn(i64) -> SchemaId),
    Uuid(fn(Uuid) -> SchemaId),
    /// 32 hex digits of text.
    AzureText,
    /// 64 bits, little-endian.
    Fingerprint,
    /// An int64 and an int32.
    Versioned,
}

/// Magic bytes and an ID, at the start of the payload or of a header's value.
#[derive(Debug)]
pub struct Layout {
    pub kind: Kind,
    /// The header's name for keys and for values, if the ID is in a header.
    pub header: Option<[&'static str; 2]>,
    pub magic: &'static [u8],
    id: IdCoding,
    /// The only format that the body can have, if there is but one.
    pub format: Option<Format>,
    /// Whether all behind the ID is one zlib stream.
    pub zlib: bool,
    pub selects: Selects,
    pub without_length: WithoutLength,
}

const fn row(kind: Kind, magic: &'static [u8], id: IdCoding) -> Layout {
    let without_length = match kind {
        Kind::Confluent | Kind::ConfluentGuid => WithoutLength::Bytes,
        Kind::Cloudera if magic[0] == 0 => WithoutLength::Bytes,
        Kind::Cloudera => WithoutLength::BytesAndString,
        Kind::Glue | Kind::Apicurio | Kind::ApicurioLong | Kind::SingleObject | Kind::Azure => {
            WithoutLength::Nothing
        }
    };
    let selects = kind.selects();
    Layout { kind, header: None, magic, id, format: None, zlib: false, selects, without_length }
}

const CONFLUENT_HEADER: [&str; 2] = ["__key_schema_id", "__value_schema_id"];
const CLOUDERA_HEADER: [&str; 2] = ["key.schema.version.id", "value.schema.version.id"];
const CONTENT_TYPE: [&str; 2] = ["content-type"; 2];

/// `--prefix auto` prefers the earlier of two rows that are as unlikely to be chance. Within a kind,
/// the first row that fits is the one that gets written.
static IN_PAYLOAD: [Layout; 15] = {
    use {Format::*, IdCoding::*, Kind::*};
    [
        row(Azure, &[0; 4], AzureText).only(Avro),
        row(Confluent, &[0], Int32),
        row(ConfluentGuid, &[1], Uuid(SchemaId::Guid)),
        row(Glue, &[3, 0], Uuid(SchemaId::Glue)),
        Layout { zlib: true, ..row(Glue, &[3, 5], Uuid(SchemaId::Glue)) },
        row(SingleObject, &[0xc3, 1], Fingerprint).only(Avro),
        row(Apicurio, &[0], Int32),
        row(ApicurioLong, &[0], Int64(SchemaId::Number)),
        row(Cloudera, &[3], Int32).only(Avro),
        row(Cloudera, &[2], Int64(SchemaId::Number)).only(Avro),
        row(Cloudera, &[1], Versioned).only(Avro),
        row(Cloudera, &[0], Int32).only(Avro),
        row(Cloudera, &[4], Int32).only(Json),
        row(Azure, b"\x2cavro/binary+", AzureText).only(Avro),
        row(Azure, &[0x20], AzureText).only(Json),
    ]
};

/// For each first byte, a bit for each row of [`IN_PAYLOAD`] whose magic starts with it.
static BY_FIRST_BYTE: [u32; 256] = {
    let (mut table, mut row) = ([0; 256], 0);
    while row < IN_PAYLOAD.len() {
        table[IN_PAYLOAD[row].magic[0] as usize] |= 1 << row;
        row += 1;
    }
    table
};

pub(super) static IN_HEADER: [Layout; 12] = {
    use {Format::*, IdCoding::*, Kind::*};
    [
        row(Confluent, &[0], Int32).within(CONFLUENT_HEADER),
        row(ConfluentGuid, &[1], Uuid(SchemaId::Guid)).within(CONFLUENT_HEADER),
        row(Apicurio, &[], Int64(SchemaId::ContentId))
            .within(["apicurio.key.contentId", "apicurio.value.contentId"]),
        row(ApicurioLong, &[], Int64(SchemaId::GlobalId))
            .within(["apicurio.key.globalId", "apicurio.value.globalId"]),
        row(Cloudera, &[3], Int32).only(Avro).within(CLOUDERA_HEADER),
        row(Cloudera, &[2], Int64(SchemaId::Number)).only(Avro).within(CLOUDERA_HEADER),
        row(Cloudera, &[1], Versioned).only(Avro).within(CLOUDERA_HEADER),
        row(Cloudera, &[0], Int32).only(Avro).within(CLOUDERA_HEADER),
        row(Cloudera, &[4], Int32).only(Json).within(CLOUDERA_HEADER),
        row(Azure, b"avro/binary+", AzureText).only(Avro).within(CONTENT_TYPE),
        row(Azure, &[], AzureText).only(Json).within(["schemaId"; 2]),
        row(Azure, b"application/json;serialization=Json+", AzureText)
            .only(Json)
            .within(CONTENT_TYPE),
    ]
};

impl Layout {
    const fn only(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    const fn within(self, header: [&'static str; 2]) -> Self {
        Self { header: Some(header), ..self }
    }

    /// The layouts that start as `payload` does, in order.
    #[inline]
    pub(super) fn opening(payload: &[u8]) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        let mut rows = payload.first().map_or(0, |&byte| BY_FIRST_BYTE[usize::from(byte)]);
        std::iter::from_fn(move || {
            let layout = IN_PAYLOAD.get(rows.trailing_zeros() as usize)?;
            rows &= rows - 1;
            Some(layout)
        })
    }

    /// The layout in which `kind` writes `id` before a body of `format`.
    pub fn choose(
        kind: Kind,
        placement: Placement,
        id: SchemaId,
        format: Option<Format>,
    ) -> Result<&'static Self, NoLayout> {
        let table = if placement == Placement::Header { &IN_HEADER[..] } else { &IN_PAYLOAD };
        let of_kind = || table.iter().filter(|row| row.kind == kind);
        let of_format = || of_kind().filter(|row| format.is_none_or(|f| row.carries(f)));
        of_format().find(|row| row.holds(id)).ok_or_else(|| match (of_kind().next(), format) {
            (None, _) => NoLayout::InHeader(kind),
            (_, Some(format)) if of_format().next().is_none() => NoLayout::ForFormat(kind, format),
            _ => NoLayout::ForId(kind, id),
        })
    }

    pub const fn placement(&self) -> Placement {
        if self.header.is_some() { Placement::Header } else { Placement::Prefix }
    }

    /// Whether all behind the ID means the same in both, so that only the ID need change.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        let rest = |row: &Self| (row.header, row.format, row.zlib, row.selects, row.without_length);
        std::ptr::eq(self, other) || rest(self) == rest(other)
    }

    fn carries(&self, format: Format) -> bool {
        self.format.is_none_or(|only| only == format)
    }

    /// Whether the payload may name a Protobuf message before its body.
    pub const fn may_select_in_payload(&self) -> bool {
        match self.selects {
            Selects::Nothing => false,
            Selects::ByPath => self.header.is_none(),
            Selects::ByRank | Selects::ByName => true,
        }
    }

    #[inline]
    pub fn holds(&self, id: SchemaId) -> bool {
        self.spell(id, |_| {}).is_some()
    }

    /// `id` as a reader would find it in this layout, which tells who issued it.
    pub fn adopt(&self, id: SchemaId) -> SchemaId {
        let mut bytes = Vec::new();
        self.write(id, &mut bytes).and_then(|()| self.read(&bytes)).unwrap_or(id)
    }

    /// How many bytes the magic and the ID take.
    pub const fn len(&self) -> usize {
        self.magic.len()
            + match self.id {
                IdCoding::Int32 => 4,
                IdCoding::Int64(_) | IdCoding::Fingerprint => 8,
                IdCoding::Versioned => 12,
                IdCoding::Uuid(_) => 16,
                IdCoding::AzureText => 32,
            }
    }

    /// The ID, if `bytes` start with this layout.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8]) -> Option<SchemaId> {
        let (magic, id) = bytes.split_at_checked(self.magic.len())?;
        // Most magic is one byte, and comparing slices costs a call.
        std::iter::zip(magic, self.magic).all(|(found, wanted)| found == wanted).then_some(())?;
        let int32 =
            |id: &[u8]| id.first_chunk().map(|&n| i32::from_be_bytes(n)).filter(|&n| n >= 0);
        let int64 = || id.first_chunk().map(|&n| i64::from_be_bytes(n)).filter(|&n| n >= 0);
        Some(match self.id {
            IdCoding::Int32 => SchemaId::Number(int32(id)?.into()),
            IdCoding::Int64(issued) => issued(int64()?),
            IdCoding::Uuid(issued) => issued(Uuid::from_bytes(*id.first_chunk()?)),
            IdCoding::AzureText => {
                let digits = id.get(..32).filter(|digits| digits[0].is_ascii_hexdigit())?;
                SchemaId::Azure(Uuid::try_parse_ascii(digits).ok()?)
            }
            IdCoding::Fingerprint => SchemaId::Fingerprint(u64::from_le_bytes(*id.first_chunk()?)),
            IdCoding::Versioned => SchemaId::Versioned(int64()?, int32(id.get(8..)?)?),
        })
    }

    /// Appends the magic and `id`; `None` if the ID does not fit.
    #[inline]
    pub fn write(&self, id: SchemaId, out: &mut Vec<u8>) -> Option<()> {
        self.spell(id, |bytes| out.extend_from_slice(bytes))
    }

    #[inline]
    fn spell(&self, id: SchemaId, mut put: impl FnMut(&[u8])) -> Option<()> {
        put(self.magic);
        match (self.id, id.bare()) {
            (IdCoding::Int32, SchemaId::Number(n @ 0..)) => {
                put(&i32::try_from(n).ok()?.to_be_bytes())
            }
            (IdCoding::Int64(_), SchemaId::Number(n @ 0..)) => put(&n.to_be_bytes()),
            (IdCoding::Fingerprint, SchemaId::Number(n)) => put(&n.to_le_bytes()),
            (IdCoding::Uuid(_), SchemaId::Uuid(uuid)) => put(uuid.as_bytes()),
            (IdCoding::AzureText, SchemaId::Uuid(uuid)) => {
                put(uuid.simple().encode_lower(&mut Uuid::encode_buffer()).as_bytes());
            }
            (IdCoding::Versioned, SchemaId::Versioned(schema, version)) => {
                put(&schema.to_be_bytes());
                put(&version.to_be_bytes());
            }
            _ => return None,
        }
        Some(())
    }
}
