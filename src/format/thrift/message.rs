//! RPC messages: a header that names a function, and then its arguments, result or exception.

use std::sync::LazyLock;

use super::protocol::{Protocol, Spelling, unlike};
use super::read::{Expected, Root, read as read_root};
use super::scalar;
use super::schema::{Function, Schema};
use super::wire_type::WireType;
use crate::format::{Bundle, Source, TypeId};
use crate::wire::{Check, Coding, Cursor, Fault, Mark, Name, Role, Shape, Sink, Step, Value, utf8};

/// The members of a message in JSON, besides its body.
pub const METHOD: &str = "method";
pub const TYPE: &str = "type";
pub const SEQUENCE: &str = "seqid";

/// No function has a longer name: more is evidence that the bytes are no message.
const LONGEST_NAME: usize = 1_000;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::FromRepr, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum MessageType {
    Call = 1,
    Reply = 2,
    Exception = 3,
    Oneway = 4,
}

impl MessageType {
    /// The JSON member that holds the body.
    pub fn body(self) -> &'static str {
        match self {
            Self::Call | Self::Oneway => "arguments",
            Self::Reply => "result",
            Self::Exception => "exception",
        }
    }

    pub fn body_type(self, function: &Function) -> TypeId {
        if self == Self::Reply { function.result } else { function.arguments }
    }
}

/// What a server sends when the call itself fails, whatever the service.
pub fn application_exception() -> Option<(&'static Schema, TypeId)> {
    const IDL: &str = "
        exception TApplicationException { 1: string message, 2: Type type }
        enum Type {
            UNKNOWN, UNKNOWN_METHOD, INVALID_MESSAGE_TYPE, WRONG_METHOD_NAME, BAD_SEQUENCE_ID,
            MISSING_RESULT, INTERNAL_ERROR, PROTOCOL_ERROR, INVALID_TRANSFORM, INVALID_PROTOCOL,
            UNSUPPORTED_CLIENT_TYPE
        }";
    static SCHEMA: LazyLock<Option<Schema>> =
        LazyLock::new(|| Schema::compile(&Source::new("built in", IDL), &Bundle::default()).ok());
    SCHEMA.as_ref().and_then(|schema| Some((schema, schema.default_type()?)))
}

/// The functions that a message may mean by `name` or, multiplexed, by `Service:name`: those of
/// `service` if one is given, else of the service named, else of any.
pub fn functions<'s>(schema: &'s Schema, service: Option<TypeId>, name: &str) -> Vec<&'s Function> {
    let (label, name) = name.rsplit_once(':').unwrap_or(("", name));
    let mut all = schema.declared().iter().copied().filter(|&id| schema.as_service(id).is_some());
    let is_labelled = |&id: &TypeId| schema.type_name(id).rsplit('.').next() == Some(label);
    let is_named = |function: &&Function| function.name == name;
    match service.or_else(|| all.clone().find(is_labelled)) {
        Some(service) => schema.functions(service).find(is_named).into_iter().collect(),
        None => {
            let own = |id| schema.as_service(id)?.functions.iter().find(is_named);
            all.by_ref().filter_map(own).collect()
        }
    }
}

/// The protocol of the message whose header `bytes` start with.
#[inline]
pub fn protocol_of(bytes: &[u8]) -> Option<Protocol> {
    let is_type = |code| MessageType::from_repr(code).is_some();
    match *bytes {
        [0x80, 0x01, _, code, ..] if is_type(code) => Some(Protocol::Binary),
        // The compact magic is also the header of a bool field, so the name must agree.
        [0x82, byte, ref rest @ ..] if byte & 0x1f == 1 && is_type(byte >> 5) => {
            let mut cursor = Cursor::new(rest);
            cursor.varint("").ok()?;
            let length = cursor.varint("").ok()?.try_into().ok()?;
            starts_with_name(cursor.rest(), length).then_some(Protocol::Compact)
        }
        // The old binary form has no magic at all.
        [0, 0, high, low, ref rest @ ..] => {
            let length = u16::from_be_bytes([high, low]).into();
            let has_type = rest.get(length).is_some_and(|&code| is_type(code));
            (has_type && starts_with_name(rest, length)).then_some(Protocol::Binary)
        }
        _ => None,
    }
}

/// Whether `bytes` may be too few to show that they start a message, framed or not.
#[inline]
pub fn may_be_cut_header(bytes: &[u8]) -> bool {
    match *bytes {
        [0x80 | 0x82] | [0x80, 0x01] | [0x80, 0x01, _] => true,
        // Two varints, and the first letter of the name.
        [0x82, byte, ref rest @ ..] if byte & 0x1f == 1 => {
            rest.iter().rev().skip(1).filter(|&&byte| byte < 0x80).take(2).count() < 2
        }
        // The lengths of a frame and of a name, the name, and the type.
        [0, ..] => bytes.len() < 4 + 4 + LONGEST_NAME + 1,
        _ => false,
    }
}

/// Whether `bytes`, as far as they go, start with a function's name of this length.
fn starts_with_name(bytes: &[u8], length: usize) -> bool {
    (1..=LONGEST_NAME).contains(&length)
        && bytes.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && bytes.iter().take(length).all(u8::is_ascii_graphic)
}

pub fn read<P: Spelling, S: Sink>(
    schema: &Schema,
    service: Option<TypeId>,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    sink.begin(Shape::Object);
    let (kind, (name_start, name)) = header::<P>(cursor, sink)?;
    let after_header = cursor.offset() - 1;
    let root = |schema, id| Root::Value(Expected::declared(schema, id));
    let (schema, body) = match application_exception() {
        Some((schema, id)) if kind == MessageType::Exception => (schema, root(schema, id)),
        _ => {
            let functions = functions(schema, service, name);
            if !functions.is_empty() {
                sink.selects(name_start);
            }
            let mut bodies = functions.iter().map(|function| kind.body_type(function));
            let fits = |&id: &TypeId| {
                functions.len() == 1
                    || read_root::<P, _>(schema, root(schema, id), &mut cursor.clone(), &mut Check)
                        .is_ok()
            };
            let body = bodies.clone().find(fits).or(bodies.next());
            if let (Some(id), 2..) = (body, functions.len()) {
                let chosen = schema.type_name(id);
                let text = format_args!("read as {chosen}; choose a service with --type");
                sink.mark(after_header, Mark::Guess, text);
            } else if body.is_none() && !schema.declared().is_empty() {
                let text = format_args!("the schema has no function {name:?}");
                sink.mark(after_header, Mark::Unknown, text);
            }
            let undeclared = Root::Value(Expected::undeclared(WireType::Struct));
            (schema, body.map_or(undeclared, |id| root(schema, id)))
        }
    };
    member(kind.body(), sink, |sink| read_root::<P, S>(schema, body, cursor, sink))?;
    sink.end(Shape::Object);
    Ok(())
}

fn header<'a, P: Spelling>(
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<(MessageType, (usize, &'a str)), Fault> {
    match P::PROTOCOL {
        Protocol::Compact => {
            magic(&[0x82], 0, "compact protocol", cursor, sink)?;
            let code = |byte| (byte & 0x1f == 1).then_some(byte >> 5);
            let kind = message_type(code, cursor, sink)?;
            sequence::<P>(cursor, sink)?;
            Ok((kind, method::<P>(cursor, sink)?))
        }
        Protocol::Binary if cursor.rest().first() == Some(&0) => {
            let name = method::<P>(cursor, sink)?;
            let kind = message_type(Some, cursor, sink)?;
            sequence::<P>(cursor, sink)?;
            Ok((kind, name))
        }
        Protocol::Binary => {
            magic(&[0x80, 0x01], 1, "binary protocol, version 1", cursor, sink)?;
            let kind = message_type(Some, cursor, sink)?;
            let name = method::<P>(cursor, sink)?;
            sequence::<P>(cursor, sink)?;
            Ok((kind, name))
        }
    }
}

fn magic(
    wanted: &[u8],
    unused: u64,
    meaning: &str,
    cursor: &mut Cursor,
    sink: &mut impl Sink,
) -> Result<(), Fault> {
    let start = cursor.offset();
    let found = cursor.take(wanted.len() as u64, "a message header")?;
    if found != wanted {
        let (wanted, found) = (hex::encode(wanted), hex::encode(found));
        let message = format_args!("expected a message, which starts with {wanted}, found {found}");
        return Err(Fault::invalid(cursor.since(start), message));
    }
    cursor.take(unused, "the rest of the message header")?;
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, format_args!("{meaning}"));
    Ok(())
}

fn message_type(
    code: impl Fn(u8) -> Option<u8>,
    cursor: &mut Cursor,
    sink: &mut impl Sink,
) -> Result<MessageType, Fault> {
    member(TYPE, sink, |sink| {
        let start = cursor.offset();
        let byte = cursor.byte("a message type")?;
        let kind = code(byte).and_then(MessageType::from_repr).ok_or_else(|| {
            unlike(cursor, start, "a call, reply, exception or oneway of version 1", byte.into())
        })?;
        sink.value(cursor.since(start), Coding::Bytes, Value::Symbol(&Name::new(kind.into())));
        sink.selects(start);
        Ok(kind)
    })
}

/// The name, and where it starts.
fn method<'a, P: Spelling>(
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<(usize, &'a str), Fault> {
    member(METHOD, sink, |sink| {
        let (span, bytes) = scalar::sized::<P>(cursor, sink)?;
        let name = utf8(span, bytes)?;
        sink.value(span, Coding::Bytes, Value::Text(name));
        Ok((span.start, name))
    })
}

/// Unlike any other compact integer, it is not zigzagged.
fn sequence<P: Spelling>(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(), Fault> {
    member(SEQUENCE, sink, |sink| {
        let start = cursor.offset();
        let number = match P::PROTOCOL {
            Protocol::Binary => P::i32(cursor)?,
            Protocol::Compact => {
                let what = "a 32-bit sequence id";
                let bits = cursor.varint(what)?;
                u32::try_from(bits).map_err(|_| unlike(cursor, start, what, bits.into()))? as i32
            }
        };
        sink.value(cursor.since(start), P::LENGTH, Value::Int(number.into()));
        Ok(())
    })
}

fn member<S: Sink, T>(
    name: &str,
    sink: &mut S,
    read: impl FnOnce(&mut S) -> Result<T, Fault>,
) -> Result<T, Fault> {
    sink.enter(Step::Field(&Name::new(name)));
    let value = read(sink)?;
    sink.leave();
    Ok(value)
}
