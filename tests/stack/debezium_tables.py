"""Tables with every common column type, and a history of statements on them."""

from typing import NamedTuple


class Kind(NamedTuple):
    """A column type, three of its values in SQL, and the SQL that spells `@` as plain JSON does."""

    sql: str
    first: str
    second: str
    zero: str
    shown: str = "@"


def instant(digits: str, zone: str = "") -> str:
    return f"""to_char(@, 'YYYY-MM-DD"T"HH24:MI:SS.{digits}{zone}')"""


TEXT = "@::text"
BASE64 = "replace(encode(@, 'base64'), E'\\n', '')"
POINT = "case when @ is not null then json_build_object('x', @[0], 'y', @[1]) end"
KINDS = {
    "bool": Kind("boolean", "true", "true", "false"),
    "small": Kind("smallint", "-32768", "32767", "0"),
    "int": Kind("integer", "-2147483648", "7", "0"),
    "big": Kind("bigint", "9007199254740993", "-9223372036854775807", "0"),
    "real": Kind("real", "0.1", "'NaN'", "0"),
    "double": Kind("double precision", "1.5e15", "'-Infinity'", "0"),
    "fixed": Kind("numeric(30,4)", "-12345678901234567890.1234", "0.5", "0", TEXT),
    "whole": Kind("numeric(10)", "1234567890", "-1", "0", TEXT),
    "free": Kind("numeric", "3.14159265358979323846", "-1200", "0", TEXT),
    "money": Kind("money", "12.34", "-0.5", "0", "@::numeric::text"),
    "char": Kind("char(4)", "'abcd'", "'é'", "''"),
    "varchar": Kind("varchar(20)", """'a "b" \\ 😀'""", "'00:00'", "''"),
    "text": Kind("text", "E'two\\nlines'", "'0'", "''"),
    "bytes": Kind("bytea", "'\\x00ff80'", "'\\x00'", "''", BASE64),
    "bit": Kind("bit(1)", "B'1'", "B'1'", "B'0'", "@ = B'1'"),
    "bits": Kind("bit(10)", "B'1000000011'", "B'0000000010'", "B'0000000000'", TEXT),
    "date": Kind("date", "'2024-02-29'", "'0001-01-01'", "'1970-01-01'"),
    "time3": Kind(
        "time(3)", "'03:04:05.678'", "'23:59:59'", "'0:0'", "to_char(@, 'HH24:MI:SS.MS')"
    ),
    "time": Kind("time", "'03:04:05.678901'", "'12:00'", "'0:0'", "to_char(@, 'HH24:MI:SS.US')"),
    "timetz": Kind(
        "timetz", "'03:04:05+02'", "'12:00:01Z'", "'0:0Z'", "(@ at time zone 'UTC')::time || 'Z'"
    ),
    "stamp3": Kind(
        "timestamp(3)", "'2024-01-02 3:4:5.678'", "'1901-01-01'", "'epoch'", instant("MS")
    ),
    "stamp": Kind(
        "timestamp", "'1969-12-31 23:59:59.999999'", "'9999-12-31'", "'epoch'", instant("US")
    ),
    "stamptz": Kind(
        "timestamptz", "'2024-01-02 3:4:5.678901+02'", "'2000-01-01'", "'epoch'", instant("US", "Z")
    ),
    "interval": Kind(
        "interval", "'3 days 1.5 s'", "'-1 hour'", "'0'", "(extract(epoch from @) * 1e6)::bigint"
    ),
    "uuid": Kind(
        "uuid",
        "'00112233-4455-6677-8899-aabbccddeeff'",
        "'ffffffff-ffff-ffff-ffff-ffffffffffff'",
        "'00000000-0000-0000-0000-000000000000'",
    ),
    "json": Kind("json", """'{"a":1}'""", "'[1]'", "'{}'", TEXT),
    "jsonb": Kind("jsonb", """'{"a": [true]}'""", "'1'", "'{}'", TEXT),
    "xml": Kind("xml", "'<a/>'", "'<b>c</b>'", "''", TEXT),
    "enum": Kind("mood", "'glad'", "'calm'", "'sad'"),
    "inet": Kind("inet", "'192.0.2.1'", "'2001:db8::1'", "'0.0.0.0'"),
    "range": Kind("int4range", "'[1,5)'", "'[2,3)'", "'empty'"),
    "point": Kind("point", "'(1.5,-2)'", "'(3,4)'", "'(0,0)'", POINT),
    "hstore": Kind("hstore", "'a=>b'", "'c=>d'", "''", "replace(@::json::text, ' ', '')"),
    "ints": Kind("integer[]", "'{1,NULL,3}'", "'{0}'", "'{}'"),
    "texts": Kind("text[]", "'{a,\"b c\"}'", "'{d}'", "'{}'"),
    "decimals": Kind("numeric(5,2)[]", "'{1.5,-2}'", "'{0}'", "'{}'", "@::text[]"),
}

# Values that PostgreSQL keeps outside the row, and so does not send again while they stay.
NOISE = "(select {} from generate_series(1, 600) n)"
WORDS = NOISE.format("string_agg(md5(n::text), '')")
LARGE = {
    "text": Kind("text", WORDS, "", ""),
    "varchar": Kind("varchar", WORDS, "", ""),
    "bytes": Kind("bytea", f"decode({WORDS}, 'hex')", "", "", BASE64),
    "jsonb": Kind("jsonb", f"to_jsonb({WORDS})", "", "", TEXT),
    "hstore": Kind("hstore", f"hstore('a', {WORDS})", "", "", KINDS["hstore"].shown),
    "ints": Kind("integer[]", NOISE.format("array_agg(n)"), "", ""),
    "bigs": Kind("bigint[]", NOISE.format("array_agg(n)"), "", ""),
    "texts": Kind("text[]", NOISE.format("array_agg(md5(n::text))"), "", ""),
    "uuids": Kind("uuid[]", NOISE.format("array_agg(md5(n::text)::uuid)"), "", ""),
    "dates": Kind("date[]", NOISE.format("array_agg(date '2000-01-01' + n)"), "", ""),
}
# For these it has no placeholder.
UNMARKED = {
    "free": Kind("numeric", "repeat('1234567', 900)::numeric", "", "", TEXT),
    "fixed": Kind("numeric(1000,2)", "repeat('1234567', 140)::numeric", "", "", TEXT),
    "doubles": Kind("float8[]", NOISE.format("array_agg(n + 0.5)"), "", ""),
    "smalls": Kind("smallint[]", NOISE.format("array_agg(n)"), "", ""),
    "moods": Kind("mood[]", NOISE.format("array_agg('sad'::mood)"), "", ""),
}


class Table(NamedTuple):
    identity: str
    # Beside `id`: each column's type, and what follows that in its definition.
    columns: dict[str, tuple[Kind, str]]
    statements: list[str]


def wide(identity: str, variants: dict[str, str]) -> Table:
    """Has each type once for each variant. Every statement changes one row, or truncates."""
    columns = {
        f"{variant}_{name}": (kind, constraint.format(kind.second))
        for name, kind in KINDS.items()
        for variant, constraint in variants.items()
    }

    def insert(key: int, value: str) -> str:
        values = ", ".join(getattr(kind, value) for kind, _ in columns.values())
        return f"insert into @ values ({key}, {values})"

    def update(key: int, value: str) -> str:
        values = ", ".join(
            f"{name} = {getattr(kind, value)}" for name, (kind, _) in columns.items()
        )
        return f"update @ set {values} where id = {key}"

    optional = [f"{name} = null" for name, (_, constraint) in columns.items() if not constraint]
    statements = [
        insert(1, "first"),
        update(1, "second"),
        update(1, "zero"),
        update(1, "first"),
        *([f"update @ set {', '.join(optional)}"] if optional else []),
        "delete from @",
        insert(2, "zero"),
        "delete from @",
        insert(3, "second"),
        "truncate @",
    ]
    return Table(identity, columns, statements)


def toasted(identity: str) -> Table:
    large = LARGE | UNMARKED
    columns = {name: (kind, "") for name, kind in large.items()} | {"n": (KINDS["int"], "")}
    values = ", ".join(kind.first for kind in large.values())
    statements = [
        "; ".join(f"alter table @ alter {name} set storage external" for name in large)
        + f"; alter table @ set (toast_tuple_target = 128); insert into @ values (1, {values}, 1)",
        "update @ set n = 2",
        "delete from @",
    ]
    return Table(identity, columns, statements)


def indexed(index: str) -> Table:
    columns = {name: (KINDS[name], "not null") for name in ["text", "int", "date"]}
    statements = [
        "insert into @ values (1, 'a', 5, '2024-01-02', 'note')",
        "update @ set text = 'b', int = 6",
        "delete from @",
    ]
    return Table(f"using index ({index})", columns | {"note": (KINDS["text"], "")}, statements)


EVERY = {"may": "", "must": "not null", "default": "not null default {}"}
TABLES = {
    "wide_full": wide("full", EVERY),
    "wide_key": wide("default", EVERY),
    "strict_full": wide("full", {"must": "not null"}),
    "large_full": toasted("full"),
    "large_key": toasted("default"),
    "index_with_key": indexed("id, text"),
    "index_without_key": indexed("text"),
}


def create(name: str, table: Table) -> str:
    columns = "".join(f", {it} {kind.sql} {rest}" for it, (kind, rest) in table.columns.items())
    script = f"create table {name} (id integer primary key{columns});"
    identity, _, index = table.identity.partition(" (")
    if index:
        script += f"create unique index {name}_index on {name} ({index};"
        identity += f" {name}_index"
    return f"{script} alter table {name} replica identity {identity};"


def history(name: str, table: Table) -> str:
    """Runs the statements, and after each prints the table's one row, or null."""
    shown = "".join(
        f", {kind.shown.replace('@', f't.{it}')} as {it}" for it, (kind, _) in table.columns.items()
    )
    row = f"select coalesce((select to_jsonb(r) from (select id{shown} from {name} t) r), 'null');"
    return "".join(f"{statement.replace('@', name)};\n{row}\n" for statement in table.statements)
