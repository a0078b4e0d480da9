"""Avro, by fastavro."""

import io
import json

import fastavro
from fastavro.read import SchemaResolutionError

EXTENSION = "avsc"
VALUES = {
    "null": [None],
    "boolean": [True, False],
    "int": [0, -1, 2**31 - 1],
    "long": [2**63 - 1, -(2**53) - 1],
    "float": [0.0, 1.5],
    "double": [0.1, 1e300],
    "string": ["", "é"],
    "bytes": [b"\xff", b"a"],
}
PRIMITIVES = list(VALUES)[1:]


def generate(rng, depth=2, name="Root"):
    fields = [{"name": f"f{n}", "type": any_type(rng, depth)} for n in range(rng.randint(1, 3))]
    if rng.random() < 0.2:
        fields.append({"name": "next", "type": ["null", name], "default": None})
    return {"type": "record", "name": name, "fields": fields}


def any_type(rng, depth, in_union=False):
    name = f"T{rng.getrandbits(32)}"
    match rng.randrange(10 if depth else 6):
        case 4:
            return {"type": "enum", "name": name, "symbols": ["A", "B"]}
        case 5:
            return {"type": "fixed", "name": name, "size": 2}
        case 6:
            return {"type": "array", "items": any_type(rng, depth - 1)}
        case 7:
            return {"type": "map", "values": any_type(rng, depth - 1)}
        case 8:
            return generate(rng, depth - 1, name)
        case 3 | 9 if not in_union:
            return ["null", any_type(rng, depth, in_union=True)]
    return rng.choice(PRIMITIVES)


def places(holder, key):
    """Each place that holds a type, as a container and a key in it."""
    yield holder, key
    match holder[key]:
        case list(branches):
            for index in range(1, len(branches)):
                yield from places(branches, index)
        case {"fields": fields}:
            for field in fields:
                yield from places(field, "type")
        case {"type": "array" | "map"} as container:
            yield from places(container, "items" if "items" in container else "values")


def change(schema, rng):
    holder, key = rng.choice(list(places([schema], 0)))
    in_union = isinstance(holder, list)
    match holder[key], rng.randrange(6):
        case {"fields": fields}, 0 | 1:
            extra = rng.choice([{"type": "int"}, {"type": ["null", "string"], "default": None}])
            fields.insert(rng.randint(0, len(fields)), {"name": f"g{rng.getrandbits(16)}"} | extra)
        case {"fields": [_, _, *_] as fields}, 2:
            fields.pop(rng.randrange(len(fields)))
        case {"fields": fields}, 3 | 4:
            field = rng.choice(fields)
            field["aliases"] = [field["name"]] * rng.randrange(2)
            field["name"] += "x"
        case {"fields": fields}, _:
            rng.shuffle(fields)
        case {"symbols": symbols}, 0 | 1:
            symbols.insert(rng.randint(0, len(symbols)), f"S{len(symbols)}")
        case {"symbols": _} as enum, 2:
            enum["default"] = "A"
        case {"size": size} as fixed, 0:
            fixed["size"] = size + 1
        case {"name": name} as named, 3:
            named["aliases"], named["name"] = [name] * rng.randrange(2), name + "x"
        case _ if isinstance(holder, dict) and "default" in holder:
            pass
        case list(branches), 0 | 1 if "boolean" not in branches:
            branches.append("boolean")
        case list(branches), _:
            holder[key] = branches[1]
        case kind, 5 if not in_union:
            holder[key] = ["null", kind]
        case _, 4 if not in_union:
            holder[key] = any_type(rng, 1)
        case str(kind), _ if kind in PRIMITIVES and not (in_union and len(holder) > 2):
            holder[key] = rng.choice(PRIMITIVES)


def spell(schema):
    return json.dumps(schema, indent=1)


class Peer:
    def __init__(self, file):
        self.named = {}
        self.schema = fastavro.parse_schema(json.loads(file.read_text()), self.named)

    def payload(self, rng):
        out = io.BytesIO()
        fastavro.schemaless_writer(out, self.schema, self.value(self.schema, rng))
        return out.getvalue()

    def value(self, kind, rng):
        match kind:
            case str(name) if name in VALUES:
                return rng.choice(VALUES[name])
            case str(name):
                return self.value(self.named[name], rng)
            case list(branches):
                return self.value(rng.choice(branches), rng)
            case {"fields": fields}:
                return {field["name"]: self.value(field["type"], rng) for field in fields}
            case {"symbols": symbols}:
                return rng.choice(symbols)
            case {"size": size}:
                return rng.randbytes(size)
            case {"items": item}:
                return [self.value(item, rng)]
        return {"key": self.value(kind["values"], rng)}

    def read(self, payload, reader=None):
        return fastavro.schemaless_reader(
            io.BytesIO(payload), self.schema, reader and reader.schema
        )

    def keeps(self, writer, payload, _type=None):
        written = writer.read(payload)
        try:
            return same(written, writer.read(payload, self))
        except (SchemaResolutionError, UnicodeDecodeError):
            return False


def same(written, read):
    match written, read:
        case dict(), dict():
            read = {name.rstrip("x"): value for name, value in read.items()}
            return all(same(it, read.get(name.rstrip("x"), it)) for name, it in written.items())
        case list(), list():
            return len(written) == len(read) and all(map(same, written, read))
        case (str(text), bytes(raw)) | (bytes(raw), str(text)):
            return text.encode() == raw
    return written == read
