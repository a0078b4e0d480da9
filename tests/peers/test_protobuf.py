"""Protobuf against protoc and Python's library: each reads what the other writes."""

import importlib
import io
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, json_format, message_factory, proto
from google.protobuf.descriptor import FieldDescriptor as Field

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures/protobuf"

# For each fixture: its root type, and a value in the text format.
SAMPLES = {
    "legacy.proto": (
        "legacy.Record",
        """part { id: -1 name: "東京" } parts { id: 2 } Extra { level: -3 inner { color: BLUE } }
        colors: [GREEN, BLUE] color_by_id { key: -7 value: RED } note: "" codes: [1, 4294967295]
        [legacy.trace_id]: "t" [legacy.hops]: [1, -9223372036854775808]""",
    ),
    "modern.proto": (
        "modern.Event",
        r"""scalars { a_double: -inf a_float: 0.1 a_uint64: 18446744073709551615 a_sint32: -2
          some_bytes: "\000\377" state: DONE }
        retries: 0 deltas: [-1, 1] children { text: "\n" } counts { key: "k" value: 0 }
        branches { key: true value {} } at { seconds: -1 nanos: 5000 } took { nanos: -1000000 }
        mask { paths: ["a_b", "c.d"] } labels { fields { key: "k" value { bool_value: true } } }
        setting { list_value { values { null_value: NULL_VALUE } } } size { value: 5 }
        detail { [type.googleapis.com/modern.Scalars] { an_int64: 7 } }""",
    ),
    "edition.proto": (
        "edition.Reading",
        """count: 1 offset: 0 packed_samples: [1, 2] loose_samples: [3, 4] probe { id: 0 }
        spare { id: 5 } level: LEVEL_HIGH probes { key: "p" value { id: 6 } } relayed { count: 7 }""",
    ),
}

FIELDS = """
    enum Kind { ZERO = 0; ONE = 1; MINUS = -1; }
    message Root {
      double a = 1; float b = 2; int32 c = 3; uint64 d = 4; sint64 e = 5; sfixed32 f = 6;
      bool g = 7; string h = 8; bytes i = 9; Kind kind = 10 [features.field_presence = EXPLICIT];
      repeated sint32 numbers = 11; repeated Kind kinds = 12; repeated Root children = 13;
      Root next = 14; map<int64, Root> by_id = 15; map<string, double> by_name = 16;
      oneof choice { fixed64 count = 17; Root other = 2000; }
    }"""
FEATURES = [
    "json_format = ALLOW",
    "field_presence = IMPLICIT",
    "repeated_field_encoding = EXPANDED",
    "message_encoding = DELIMITED",
    "enum_type = CLOSED",
    "utf8_validation = NONE",
]
GOOGLE_TYPES = """color date datetime decimal expr fraction latlng localized_text money phone_number
    postal_address quaternion timeofday"""
VALUES = {
    Field.CPPTYPE_DOUBLE: [0.0, -2.5, 1e300, float("inf")],
    Field.CPPTYPE_FLOAT: [0.0, 0.1, -3e38],
    Field.CPPTYPE_INT32: [0, -1, 2**31 - 1],
    Field.CPPTYPE_INT64: [0, 1, -(2**63)],
    Field.CPPTYPE_UINT32: [0, 2**32 - 1],
    Field.CPPTYPE_UINT64: [0, 2**64 - 1],
    Field.CPPTYPE_BOOL: [False, True],
    Field.CPPTYPE_STRING: ["", "a", 'é"\n🎂'],
}


def protoc(schema, *args, stdin=b""):
    """grpcio-tools' protoc, which unlike Debian's knows editions."""
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{schema.parent}", schema.name, *args]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def compiled(schema, name, folder):
    """The schema's descriptor set, and Python's class for one of its messages."""
    path = folder / "set.binpb"
    protoc(schema, "--include_imports", f"--descriptor_set_out={path}")
    files = descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes()).file
    return path, message_factory.GetMessages(files)[name]


def as_json(message):
    return json_format.MessageToDict(message, descriptor_pool=message.DESCRIPTOR.file.pool)


def scalar(field, rng):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    return rng.choice([b"", b"\xff"] if field.type == Field.TYPE_BYTES else VALUES[field.cpp_type])


def fill(message, rng, depth):
    """Sets about half of the fields, to zeros and extremes."""
    message.SetInParent()
    for field in message.DESCRIPTOR.fields:
        slot, inner = getattr(message, field.name), field.message_type
        if rng.random() < 0.5 or (inner and depth == 0):
            continue
        for _ in range(rng.randint(1, 3) if field.is_repeated else 1):
            if inner and inner.GetOptions().map_entry:
                key, value = inner.fields
                if value.message_type:
                    fill(slot[scalar(key, rng)], rng, depth - 1)
                else:
                    slot[scalar(key, rng)] = scalar(value, rng)
            elif inner:
                fill(slot.add() if field.is_repeated else slot, rng, depth - 1)
            elif field.is_repeated:
                slot.append(scalar(field, rng))
            else:
                setattr(message, field.name, scalar(field, rng))
    return message


def delimited(messages):
    out = io.BytesIO()
    for message in messages:
        proto.serialize_length_prefixed(message, out)
    return out.getvalue()


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("fixture", SAMPLES)
def test_what_protoc_writes_is_pythons_json_and_the_same_bytes_again(wirelens, tmp_path, fixture):
    source, (name, text) = FIXTURES / fixture, SAMPLES[fixture]
    descriptors, Message = compiled(source, name, tmp_path)
    payload = protoc(source, f"--encode={name}", stdin=text.encode())
    wanted = as_json(Message.FromString(payload))
    for schema in (["-s", source], ["-s", descriptors]):
        assert lines(wirelens("decode", *schema, "--json", "spec", stdin=payload)) == [wanted]
        written = wirelens("encode", *schema, "--json", "spec", stdin=json.dumps(wanted))
        assert written.stdout == payload
        plain = wirelens("decode", *schema, stdin=payload).stdout
        assert wirelens("encode", *schema, stdin=plain).stdout == payload


@pytest.mark.parametrize("edition", ["2023", "2024"])
@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_of_an_edition_is_honoured_both_ways(wirelens, tmp_path, edition, feature):
    source, rng = tmp_path / "root.proto", random.Random(14)
    source.write_text(f'edition = "{edition}"; option features.{feature}; {FIELDS}')
    descriptors, Root = compiled(source, "Root", tmp_path)
    messages = [fill(Root(), rng, 2) for _ in range(20)]
    for schema in (["-s", source, "--json", "spec"], ["-s", descriptors, "--json", "spec"]):
        decoded = wirelens("decode", *schema, "--read", "delimited", stdin=delimited(messages))
        assert lines(decoded) == [as_json(message) for message in messages]
        written = wirelens("encode", *schema, "--write", "delimited", stdin=decoded.stdout).stdout
        stream = io.BytesIO(written)
        assert [proto.parse_length_prefixed(Root, stream) for _ in messages] == messages
        # Python would read a list in either packing, but the size tells them apart.
        assert len(written) == len(delimited(messages))


def test_messages_back_to_back_merge_as_in_python(wirelens, tmp_path):
    source, rng = tmp_path / "root.proto", random.Random(14)
    source.write_text(f'edition = "2023"; {FIELDS}')
    _, Root = compiled(source, "Root", tmp_path)
    parts = [[fill(Root(), rng, 2).SerializeToString() for _ in range(3)] for _ in range(30)]
    payloads = [b"".join(three) for three in parts]
    text = "\n".join(payload.hex() for payload in payloads)
    decoded = wirelens("decode", "-s", source, "--json", "spec", "--read", "hex", stdin=text)
    assert lines(decoded) == [as_json(Root.FromString(payload)) for payload in payloads]


@pytest.mark.parametrize("stem", GOOGLE_TYPES.split())
def test_the_built_in_google_types_are_googles(wirelens, tmp_path, stem):
    file, rng = importlib.import_module(f"google.type.{stem}_pb2").DESCRIPTOR, random.Random(14)
    (tmp_path / "uses.proto").write_text(f'syntax = "proto3"; import "{file.name}";')
    for declared in file.message_types_by_name.values():
        Message = message_factory.GetMessageClass(declared)
        messages = [fill(Message(), rng, 0) for _ in range(12)]
        flags = ["-s", "uses.proto", "-t", declared.full_name, "--json", "spec"]
        decoded = wirelens("decode", *flags, "--read", "delimited", stdin=delimited(messages))
        assert lines(decoded) == [as_json(message) for message in messages]
