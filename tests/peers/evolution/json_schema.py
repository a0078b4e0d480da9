"""JSON Schema in drafts 7 and 2020-12, by Python's jsonschema."""

import json

import jsonschema

EXTENSION = "json"
DRAFTS = ["http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"]
NAMES = ["a", "b", "ab"]
SCALARS = [None, True, -1, 0, 1, 2, 3, 1.5, "", "a", "ab", "ba", "abc"]
TYPES = ["object", "object", "array", "string", "integer", "number", "boolean", "null"]
ANYWHERE = "type enum const anyOf oneOf allOf not if then else"
KEYWORDS = {
    "object": """properties properties required required additionalProperties patternProperties
        minProperties maxProperties propertyNames dependentRequired unevaluatedProperties""",
    "array": "items items prefixItems minItems maxItems uniqueItems contains unevaluatedItems",
    "string": "minLength maxLength pattern",
    "integer": "minimum maximum exclusiveMinimum multipleOf",
    "number": "minimum maximum exclusiveMinimum multipleOf",
}
MODERN = ["prefixItems", "dependentRequired", "unevaluatedProperties", "unevaluatedItems"]


def generate(rng):
    draft = rng.choice(DRAFTS)
    return {"$schema": draft} | subschema(rng, 2, draft)


def subschema(rng, depth, draft):
    schema = {"type": rng.choice(TYPES)} if rng.random() < 0.85 else {}
    for _ in range(rng.randint(depth // 2, depth + 1)):
        add_keyword(schema, rng, depth, draft)
    return schema


def add_keyword(schema, rng, depth, draft):
    def inner():
        return subschema(rng, max(depth - 1, 0), draft) if depth else {"type": rng.choice(TYPES)}

    def names():
        return rng.sample(NAMES, rng.randint(1, 2))

    own = KEYWORDS.get(str(schema.get("type")), ANYWHERE)
    match keyword := rng.choice(rng.choice([own, own, own, ANYWHERE]).split()):
        case _ if keyword in MODERN and draft == DRAFTS[0]:
            return
        case "type":
            value = rng.choice([rng.choice(TYPES), rng.sample(TYPES[1:], 2)])
        case "enum":
            value = rng.sample(SCALARS, 3)
        case "const":
            value = rng.choice(SCALARS)
        case "anyOf" | "oneOf" | "allOf" | "prefixItems":
            value = [*schema.get(keyword, [inner()]), inner()]
        case "properties":
            value = schema.get(keyword, {}) | {rng.choice(NAMES): inner()}
        case "patternProperties":
            value = {rng.choice(["^a", "b$"]): inner()}
        case "required":
            value = names()
        case "dependentRequired":
            value = {rng.choice(NAMES): names()}
        case "propertyNames":
            value = {"maxLength": rng.randint(1, 2)}
        case "additionalProperties" | "unevaluatedProperties" | "unevaluatedItems":
            value = rng.choice([False, False, inner()])
        case "items":
            value = rng.choice([inner(), inner(), {"$ref": "#"}])
        case "contains" | "not" | "if" | "then" | "else":
            value = inner()
        case "uniqueItems":
            value = True
        case "pattern":
            value = rng.choice(["^a", "b$"])
        case _:
            value = rng.randint(1, 3)
    schema[keyword] = value


def subschemas(schema):
    if isinstance(schema, dict) and "$ref" not in schema:
        yield schema
        for keyword, value in schema.items():
            if keyword in ["properties", "patternProperties"]:
                value = list(value.values())
            if keyword != "dependentRequired":
                for inner in value if isinstance(value, list) else [value]:
                    yield from subschemas(inner)


def change(schema, rng):
    place = rng.choice(list(subschemas(schema)))
    if rng.random() < 0.2 and (keywords := sorted(place.keys() - {"$schema"})):
        del place[rng.choice(keywords)]
    else:
        add_keyword(place, rng, 1, schema["$schema"])


def spell(schema):
    return json.dumps(schema, indent=1)


def document(rng, depth):
    match rng.randrange(3) if depth else 0:
        case 1:
            names = rng.sample([*NAMES, "c"], rng.randrange(4))
            return {name: document(rng, depth - 1) for name in names}
        case 2:
            return [document(rng, depth - 1) for _ in range(rng.randrange(4))]
    return rng.choice(SCALARS)


class Peer:
    def __init__(self, file):
        schema = json.loads(file.read_text())
        kind = jsonschema.validators.validator_for(schema, jsonschema.Draft7Validator)
        self.accepts = kind(schema).is_valid

    def payload(self, rng):
        valid = filter(self.accepts, (document(rng, rng.randint(1, 2)) for _ in range(5)))
        return next((json.dumps(it).encode() for it in valid), None)

    def keeps(self, writer, payload, _type=None):
        assert writer.accepts(json.loads(payload))
        return self.accepts(json.loads(payload))
