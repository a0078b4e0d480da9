"""Protobuf in both syntaxes and in edition 2023, by protoc and Python's library."""

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError, Message
from grpc_tools import protoc

EXTENSION = "proto"
KEYS = "bool int32 int64 uint32 uint64 sint32 sint64 fixed32 sfixed32 fixed64 sfixed64 string"
KEYS = KEYS.split()
TYPES = [*KEYS, "float", "double", "string", "bytes", "bytes", "Kind", "Kind", "Part", "Piece"]
LABELS = ["", "", "optional", "required", "repeated", "oneof a", "oneof b", "map"]
FEATURES = ["enum_type = CLOSED", "message_encoding = DELIMITED", "utf8_validation = NONE"]
FEATURES += ["repeated_field_encoding = EXPANDED"]
VALUES = {
    Field.CPPTYPE_BOOL: [True, False],
    Field.CPPTYPE_INT32: [0, 2, -1, 2**31 - 1],
    Field.CPPTYPE_INT64: [0, 2, -1, 2**63 - 1],
    Field.CPPTYPE_UINT32: [0, 2, 2**32 - 1],
    Field.CPPTYPE_UINT64: [0, 2, 2**64 - 1],
    Field.CPPTYPE_FLOAT: [0, 1.5],
    Field.CPPTYPE_DOUBLE: [0, 0.1],
}


def any_field(rng, name, number, owner):
    kind = rng.choice(TYPES if owner == "Root" else TYPES[:-2])
    label, key = rng.choice(LABELS), rng.choice(KEYS)
    return {"name": name, "number": number, "type": kind, "label": label, "key": key}


def generate(rng):
    messages = {
        owner: [any_field(rng, f"f{n}", n, owner) for n in range(1, rng.randint(2, 4))]
        for owner in ["Root", "Part", "Piece"]
    }
    syntax = rng.choice(["proto2", "proto3", "2023"])
    return {"syntax": syntax, "features": set(), "messages": messages, "enum": {"A": 0, "B": 1}}


def change(schema, rng):
    owner = rng.choice(["Root", "Root", "Part"])
    fields, enum, fresh = schema["messages"][owner], schema["enum"], rng.randint(5, 9999)
    field, other = rng.choice(fields), rng.choice(fields)
    match rng.randrange(14):
        case 0 | 1 | 2:
            field["type"] = any_field(rng, "", 0, owner)["type"]
        case 3 | 4 | 5:
            field["label"] = rng.choice(LABELS)
        case 6:
            fields.append(any_field(rng, f"g{fresh}", fresh, owner))
        case 7 if len(fields) > 1:
            fields.remove(field)
        case 8:
            field["number"], other["number"] = other["number"], rng.choice([field["number"], fresh])
        case 9:
            field["name"] += "x"
            field["key"] = rng.choice([field["key"], *KEYS[:3]])
        case 10:
            enum[rng.choice(["B", "C"])] = rng.choice([-1, 1]) * fresh
        case 11:
            schema["syntax"] = rng.choice(["proto2", "proto3", "2023"])
        case _:
            schema["features"] ^= {rng.choice(FEATURES)}


def spell(schema):
    syntax = schema["syntax"]
    lines = [f'{"edition" if syntax == "2023" else "syntax"} = "{syntax}";']
    lines += [f"option features.{it};" for it in sorted(schema["features"]) if syntax == "2023"]
    lines += ["enum Kind {", *(f"  {name} = {n};" for name, n in schema["enum"].items()), "}"]
    for owner, fields in schema["messages"].items():
        lines.append(f"message {owner} {{")
        lines += [spell_field(syntax, it) for it in fields if "oneof" not in it["label"]]
        for oneof in ["oneof a", "oneof b"]:
            if members := [spell_field(syntax, it) for it in fields if it["label"] == oneof]:
                lines += [f"  {oneof} {{", *members, "  }"]
        lines.append("}")
    return "\n".join(lines)


def spell_field(syntax, field):
    form = "{type} {name} = {number}"
    match syntax, field["label"]:
        case _, "map":
            form = "map<{key}, {type}> {name} = {number}"
        case (_, "repeated") | ("proto2", "required") | ("proto2" | "proto3", "optional"):
            form = "{label} " + form
        case "proto2", "":
            form = "optional " + form
        case "2023", "required":
            form += " [features.field_presence = LEGACY_REQUIRED]"
        case "2023", "" if field["type"].islower():
            form += " [features.field_presence = IMPLICIT]"
    return f"  {form.format_map(field)};"


class Peer:
    def __init__(self, file):
        out = file.with_suffix(".binpb")
        assert protoc.main(["protoc", f"-I{file.parent}", f"-o{out}", file.name]) == 0
        files = descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes()).file
        self.classes = message_factory.GetMessages(files)

    def payload(self, rng):
        return fill(self.classes["Root"](), rng).SerializeToString()

    def keeps(self, writer, payload, type_name="Root"):
        written = writer.classes[type_name].FromString(payload)
        assert written.IsInitialized()
        try:
            read = self.classes[type_name].FromString(payload)
        except DecodeError:
            return False
        return read.IsInitialized() and same(written, read)


def is_map(field):
    return field.message_type and field.message_type.GetOptions().map_entry


def fill(message, rng):
    message.SetInParent()
    for field in message.DESCRIPTOR.fields:
        holder = getattr(message, field.name)
        if is_map(field):
            key, value = field.message_type.fields
            for name in [scalar(key, rng) for _ in range(rng.randrange(3))]:
                if value.message_type:
                    fill(holder[name], rng)
                else:
                    holder[name] = scalar(value, rng)
        elif field.is_repeated:
            for _ in range(rng.randrange(3)):
                fill(holder.add(), rng) if field.message_type else holder.append(scalar(field, rng))
        elif field.is_required or rng.random() < 0.7:
            if field.message_type:
                fill(holder, rng)
            else:
                setattr(message, field.name, scalar(field, rng))
    return message


def scalar(field, rng):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    texts = [b"", b"\xff"] if field.type == Field.TYPE_BYTES else ["", "é"]
    return rng.choice(VALUES.get(field.cpp_type, texts))


def values(message, field):
    """The values of any field as a list, in which a map has its entries."""
    value = getattr(message, field.name)
    if is_map(field):
        return [value.GetEntryClass()(key=key, value=value[key]) for key in sorted(value)]
    if field.is_repeated:
        return list(value)
    return [value] if not field.has_presence or message.HasField(field.name) else []


def same(written, read):
    known = written.DESCRIPTOR.fields_by_name
    for field, _ in written.ListFields():
        by_number = read.DESCRIPTOR.fields_by_number.get(field.number)
        renamed = by_number if by_number and by_number.name not in known else None
        if target := read.DESCRIPTOR.fields_by_name.get(field.name, renamed):
            sent, got = values(written, field), values(read, target)
            arrived = (any(same_value(field, it, target, other) for other in got) for it in sent)
            if len(sent) != len(got) or not all(arrived):
                return False
    return True


def same_value(field, sent, target, got):
    if isinstance(sent, Message):
        if target.type == Field.TYPE_BYTES:
            return type(sent).FromString(got) == sent
        return isinstance(got, Message) and same(sent, got)
    if field.enum_type and target.enum_type and sent in field.enum_type.values_by_number:
        namesake = target.enum_type.values_by_name.get(field.enum_type.values_by_number[sent].name)
        return got == sent and (namesake is None or namesake.number == sent)
    # Where UTF-8 goes unchecked, the library gives a broken string as bytes.
    if field.type == Field.TYPE_BYTES and target.type == Field.TYPE_STRING:
        return isinstance(got, str) and got.encode() == sent
    return got == (sent.encode() if isinstance(sent, str) and isinstance(got, bytes) else sent)
