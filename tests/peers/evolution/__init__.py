"""Random schemas, random changes to them, and the real libraries that write and read their data.

Each module has the same parts: `generate(rng)` makes a schema, `change(schema, rng)` alters it in
place, `spell(schema)` is its text, and `Peer(file)` is that text as the library compiles it.
`writer.payload(rng)` is a random valid payload or None, and `reader.keeps(writer, payload, type)`
says whether the reader takes it with every value that it has a field for. A name that gains the
suffix `x` was renamed.
"""
