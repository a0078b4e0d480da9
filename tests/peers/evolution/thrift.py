"""Thrift's binary protocol, by Apache's compiler and Python library."""

import json
import runpy
import subprocess

from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TMemoryBuffer

EXTENSION = "thrift"
VALUES = {
    "bool": [True, False],
    "i8": [-128, 1],
    "i16": [-1, 2**15 - 1],
    "i32": [1, -(2**31)],
    "i64": [1, 2**63 - 1],
    "double": [0.1],
    "string": ["", "é"],
    "binary": [b"\xff", b"a"],
}
SCALARS = [*VALUES, "Kind", "Kind", "Alias"]
LABELS = ["", "optional", "required"]


def any_field(rng, name, number, owner):
    inner = rng.choice(SCALARS + ["Part", "Part", "Piece"] * (owner == "Root"))
    scalar = rng.choice(SCALARS)
    kind = rng.choice([inner, inner, f"list<{inner}>", f"set<{scalar}>", f"map<{scalar},{inner}>"])
    return {"name": name, "id": number, "type": kind, "label": rng.choice(LABELS)}


def generate(rng):
    structs = {
        owner: [any_field(rng, f"f{n}", n, owner) for n in range(1, rng.randint(2, 4))]
        for owner in ["Piece", "Part", "Root"]
    }
    unions, implicit = ({name for name in structs if rng.random() < 0.15} for _ in range(2))
    names = {"enum": ["A", "B"], "alias": rng.choice(list(VALUES))}
    return {"structs": structs, "unions": unions, "implicit": implicit} | names


def change(schema, rng):
    owner = rng.choice(["Root", "Root", "Part"])
    fields, enum, fresh = schema["structs"][owner], schema["enum"], rng.randint(5, 9999)
    field, other = rng.choice(fields), rng.choice(fields)
    match rng.randrange(13):
        case 0:
            field["type"] = any_field(rng, "", 0, owner)["type"]
        case 1:
            before, after = rng.choice([("string", "binary"), ("Kind", "i32"), ("Part", "Piece")])
            field["type"] = field["type"].replace(before, after)
        case 2 | 3:
            field["label"] = rng.choice(LABELS)
        case 4 | 5:
            fields.insert(rng.randint(0, len(fields)), any_field(rng, f"g{fresh}", fresh, owner))
        case 6 if len(fields) > 1:
            fields.remove(field)
        case 7:
            field["id"], other["id"] = other["id"], rng.choice([field["id"], fresh])
        case 8:
            field["name"] += "x"
        case 9:
            enum.insert(rng.randint(0, len(enum)), f"V{fresh}")
        case 10:
            schema["alias"] = rng.choice(list(VALUES))
        case 11:
            rng.shuffle(fields)
        case _:
            schema[rng.choice(["unions", "unions", "implicit"])] ^= {owner}


def spell(schema):
    lines = [f"typedef {schema['alias']} Alias", f"enum Kind {{ {', '.join(schema['enum'])} }}"]
    for owner, fields in schema["structs"].items():
        is_union = owner in schema["unions"]
        form = "{type} {name}" if is_union else "{label} {type} {name}"
        form = form if owner in schema["implicit"] else "{id}: " + form
        lines.append(f"{'union' if is_union else 'struct'} {owner} {{")
        lines += [*(f"  {form.format_map(field)}" for field in fields), "}"]
    return "\n".join(lines)


class Protocol(TBinaryProtocol):
    def skip(self, kind, *depth):
        """The library's own decodes the bytes that it skips, and fails if they are no text."""
        return self.readBinary() if kind == 11 else super().skip(kind, *depth)


class Peer:
    def __init__(self, file):
        for language in ["py", "json"]:
            command = ["thrift", "--gen", language, "-out", file.parent, file]
            subprocess.run(command, check=True, capture_output=True)
        self.classes = runpy.run_path(file.parent / file.stem / "ttypes.py")
        outline = json.loads(file.with_suffix(".json").read_text())
        self.structs = {struct["name"]: struct for struct in outline["structs"]}

    def payload(self, rng):
        out = TMemoryBuffer()
        self.value({"typeId": "struct", "class": "Root"}, rng).write(Protocol(out))
        return out.getvalue()

    def value(self, kind, rng):
        match kind:
            case {"elemTypeId": _}:
                return [self.value(part(kind, "elemType"), rng)]
            case {"keyTypeId": _}:
                key, value = (self.value(part(kind, it), rng) for it in ["keyType", "valueType"])
                return {key: value}
            case {"class": name} if name in self.structs:
                fields = self.structs[name]["fields"]
                if self.structs[name]["isUnion"]:
                    fields = [rng.choice(fields)]
                else:
                    fields = [it for it in fields if is_required(it) or rng.random() < 0.7]
                members = {it["name"]: self.value(part(it, "type"), rng) for it in fields}
                return self.classes[name](**members)
        # The outline calls an enum i32, and each has these two numbers.
        return rng.choice([0, 1] if kind["typeId"] == "i32" else VALUES[kind["typeId"]])

    def read(self, payload, type_name):
        struct = self.classes[type_name]()
        struct.read(Protocol(TMemoryBuffer(payload)))
        self.validate(struct)
        return struct

    def validate(self, value):
        """What the other languages check while they read."""
        inner = value.values() if isinstance(value, dict) else value
        if hasattr(value, "validate"):
            value.validate()
            inner = [it for it in vars(value).values() if it is not None]
            if self.structs[type(value).__name__]["isUnion"] and len(inner) > 1:
                raise ValueError("several members of a union are set")
        elif not isinstance(value, list | dict):
            return
        for it in inner:
            self.validate(it)

    def ids(self, struct):
        return {it["name"]: it["key"] for it in self.structs[type(struct).__name__]["fields"]}

    def keeps(self, writer, payload, type_name="Root"):
        written = writer.read(payload, type_name)
        try:
            read = self.read(payload, type_name)
        except Exception:  # noqa: BLE001 (a misread length fails in any of a dozen ways)
            return False
        return self.same(writer, written, read)

    def same(self, writer, sent, got):
        if hasattr(sent, "validate") and hasattr(got, "validate"):
            before, after = writer.ids(sent), self.ids(got)
            renamed = {number: name for name, number in after.items() if name not in before}
            targets = {it: it if it in after else renamed.get(before[it]) for it in before}
            pairs = [(getattr(sent, a), getattr(got, b)) for a, b in targets.items() if b]
            return all(self.same(writer, a, b) for a, b in pairs if a is not None)
        match sent, got:
            case dict(), dict():
                return self.same(writer, [*sent, *sent.values()], [*got, *got.values()])
            case (list(), list()) | (set(), set()):
                inner = (self.same(writer, a, b) for a, b in zip(sent, got, strict=True))
                return len(sent) == len(got) and all(inner)
            case (str(text), bytes(raw)) | (bytes(raw), str(text)):
                return text.encode() == raw
        return type(sent) is type(got) and sent == got


def part(holder, key):
    """A type in the compiler's outline, which spells a scalar by its name alone."""
    return holder.get(key, {"typeId": holder[key + "Id"]})


def is_required(field):
    return field["required"] == "required"
