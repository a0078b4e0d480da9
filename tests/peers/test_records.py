"""Record forms against the programs that write them: fastavro, kafka-python, xxd and od."""

import base64
import bz2
import gzip
import io
import json
import lzma
import random
import resource
import struct
import subprocess
import zlib

import fastavro
import lz4.frame
import pytest
import snappy
import zstandard
from kafka.record.default_records import DefaultRecordBatchBuilder
from kafka.record.util import calc_crc32c
from product import BINARY

COPY = ("prefix", "rewrite", "--id", "1=1")
PREFIX = b"\0\0\0\0\1"
CODECS = ["null", "deflate", "snappy", "bzip2", "xz", "zstandard"]
KAFKA_CODECS = {"none": 0, "gzip": 1, "snappy": 2, "lz4": 3, "zstd": 4}
SCHEMA = {
    "type": "record",
    "name": "Row",
    "fields": [{"name": "n", "type": "long"}, {"name": "text", "type": ["null", "string"]}],
}
ROWS = [{"n": n * n, "text": "é" * (n % 40) or None} for n in range(8000)]


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def container(rows, schema=SCHEMA, **options):
    file = io.BytesIO()
    fastavro.writer(file, schema, rows, **options)
    return file.getvalue()


@pytest.mark.parametrize("codec", CODECS)
def test_containers_go_both_ways(wirelens, tmp_path, codec):
    decoded = wirelens("decode", stdin=container(ROWS, codec=codec))
    assert json_lines(decoded) == ROWS
    (tmp_path / "row.avsc").write_text(json.dumps(SCHEMA))
    flags = ("--write", "container", "--codec", codec)
    ours = wirelens("encode", "-s", "row.avsc", *flags, stdin=decoded.stdout)
    reader = fastavro.reader(io.BytesIO(ours.stdout))
    assert (reader.codec, list(reader)) == (codec, ROWS)


def test_one_block_may_hold_more_than_a_batch(wirelens):
    numbers = list(range(150_000))
    file = container(numbers, "long", codec="deflate", sync_interval=1 << 30)
    assert json_lines(wirelens("decode", stdin=file)) == numbers


@pytest.mark.parametrize("codec", ["snappy", "bzip2", "xz"])
def test_a_block_that_fails_its_checksum_costs_no_other(wirelens, codec):
    file = bytearray(container(ROWS, codec=codec))
    lost = list(fastavro.block_reader(io.BytesIO(file)))[1]
    file[lost.offset + lost.size // 2] ^= 0x55
    done = wirelens("decode", stdin=bytes(file), code=1)
    assert f"a block of {lost.num_records} records is lost".encode() in done.stderr
    gone = list(lost)
    start = ROWS.index(gone[0])
    assert json_lines(done) == ROWS[:start] + ROWS[start + len(gone) :]


@pytest.mark.parametrize(
    "command",
    [
        "xxd",
        "xxd -a",
        "xxd -u -g1 -c8",
        "xxd -g4",
        "xxd -b",
        "xxd -p",
        "xxd -i",
        "hexdump -C",
        "od -Ax -tx1z",
        "od -v -tx1",
    ],
)
def test_hexdumps_read_back(wirelens, command):
    for tail in [b"", b"  |> ab  cd |", b"\0" * 100, b"\0" * 75 + bytes(range(256)) + b" "]:
        payload = PREFIX + tail
        dump = subprocess.run(command.split(), input=payload, capture_output=True, check=True)
        done = wirelens(*COPY, "--read", "hexdump", stdin=dump.stdout)
        assert done.stdout.decode() == payload.hex() + "\n"


def sealed(batch):
    """With the length and the checksum that its bytes call for."""
    struct.pack_into(">i", batch, 8, len(batch) - 12)
    struct.pack_into(">I", batch, 17, calc_crc32c(bytes(batch[21:])))
    return bytes(batch)


def batch(base, records, codec=0, producer=-1, attributes=0):
    """`records` are of offset delta, timestamp, key, value and headers."""
    epoch = min(producer, 0)
    builder = DefaultRecordBatchBuilder(2, codec, producer >= 0, producer, epoch, epoch, 1 << 30)
    for record in records:
        builder.append(*record)
    built = builder.build()
    assert built[22] & 7 == codec
    struct.pack_into(">q", built, 0, base)
    built[22] |= attributes
    return sealed(built)


def dumped(done):
    """The records form, as tuples of offset, timestamp, key, value and headers."""

    def raw(text):
        return None if text is None else base64.b64decode(text)

    def headers(line):
        return [(header["key"], raw(header["value"])) for header in line["headers"]]

    return [
        (line["offset"], line["timestamp"], raw(line["key"]), raw(line["value"]), headers(line))
        for line in json_lines(done)
    ]


def varied(count):
    """With gaps as compaction leaves them, and clocks that run backwards."""
    rng = random.Random(14)
    return [
        (
            3 * n,
            1_700_000_000_000 + rng.randint(-9000, 9000),
            rng.choice([None, b"", rng.randbytes(9)]),
            rng.choice([None, b"", PREFIX + rng.randbytes(rng.randrange(30)) * 4]),
            rng.choice([[], [("é", b""), ("é", None), ("é", rng.randbytes(3))]]),
        )
        for n in range(count)
    ]


@pytest.mark.parametrize("codec", KAFKA_CODECS)
def test_segments_read_back_exactly(wirelens, codec):
    batches = {1 << 40: varied(5000), 1 << 41: varied(50)}
    log = b"".join(batch(base, records, KAFKA_CODECS[codec]) for base, records in batches.items())
    expected = [(base + at, *rest) for base, records in batches.items() for at, *rest in records]
    assert dumped(wirelens(*COPY, "--read", "segment", stdin=log)) == expected


def test_log_append_time_stands_for_every_record(wirelens):
    log = batch(0, [(0, 5, None, None, []), (1, 9, None, None, [])], attributes=0x08)
    assert [record[1] for record in dumped(wirelens(*COPY, "--read", "segment", stdin=log))] == [
        9,
        9,
    ]


def data(offset, producer=-1):
    return batch(offset, [(0, 1, None, PREFIX, [])], producer=producer)


def marker(offset, producer, commits):
    record = (0, 1, struct.pack(">hh", 0, commits), bytes(6), [])
    return batch(offset, [record], producer=producer, attributes=0x20)


def test_only_committed_transactions_are_read(wirelens, tmp_path):
    first = [data(0, 7), data(1, 8), data(2), marker(3, 7, False), data(4, 7)]
    (tmp_path / "0.log").write_bytes(b"".join(first))
    (tmp_path / "5.log").write_bytes(marker(5, 8, True) + marker(6, 7, True))

    def read(*args, code=0):
        done = wirelens(*COPY, "--read", "segment", "--on-error", "drop", *args, code=code)
        return [record[0] for record in dumped(done)], done.stderr.decode()

    offsets, said = read("0.log", "5.log")
    assert offsets == [1, 2, 4] and "skipping 1 record of aborted transactions" in said
    offsets, said = read("0.log", code=1)
    assert offsets == [2] and "no marker says whether" in said
    assert read("0.log", "--uncommitted")[0] == [0, 1, 2, 4]


MIB = bytes(1 << 20)


def zigzag(number):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, "long", number)
    return out.getvalue()


def bomb(codec):
    """Zeros: 2 GiB where pieces can be joined, and else twice the limit."""
    match codec:
        case "deflate":
            piece = zlib.compressobj(wbits=-15)
            return (piece.compress(MIB) + piece.flush(zlib.Z_FULL_FLUSH)) * 2048 + b"\x03\0"
        case "zlib":
            return b"\x78\x9c" + bomb("deflate")
        case "gzip":
            return gzip.compress(MIB) * 2048
        case "zstandard" | "zstd":
            return zstandard.compress(MIB) * 2048
        case "lz4":
            frame = lz4.frame.compress(MIB, block_linked=False, store_size=False)
            return frame[:7] + frame[7:-4] * 2048 + frame[-4:]
        case "snappy":
            # A gibibyte, of blocks without their own lengths.
            return b"\x80\x80\x80\x80\x04" + snappy.compress(MIB)[3:] * 1024
        case "bzip2":
            return bz2.compress(MIB * 128)
        case "xz":
            return lzma.compress(MIB * 128, preset=0)


def wrapped(form, codec):
    content = bomb(codec)
    match form:
        case "container":
            header = container([], "bytes", codec=codec)
            return header + zigzag(1) + zigzag(len(content)) + content + header[-16:]
        case "segment":
            header = bytearray(data(0)[:61])
            header[22] = KAFKA_CODECS[codec]
            return sealed(header + content)
        case "grpc":
            return struct.pack(">BI", 1, len(content)) + content
        case "raw":
            return b"\x03\x05" + bytes(range(16)) + content
        case "pulsar":
            kind = {"lz4": 1, "zlib": 2, "zstd": 3, "snappy": 4}[codec]
            metadata = b"\x0a\x01p\x10\0\x18\x01\x40%c\x48\x80\x80\x80\x80\x08" % kind
            return struct.pack(">I", len(metadata)) + metadata + content


@pytest.mark.parametrize(
    ("form", "codec"),
    [("container", codec) for codec in CODECS[1:]]
    + [("segment", codec) for codec in ["gzip", "snappy", "lz4", "zstd"]]
    + [("pulsar", codec) for codec in ["lz4", "zlib", "zstd", "snappy"]]
    + [("grpc", "gzip"), ("raw", "zlib")],
)
def test_a_compression_bomb_is_refused_within_a_gibibyte(tmp_path, form, codec):
    (tmp_path / "bomb").write_bytes(wrapped(form, codec))
    flags = ["--prefix", "glue"] if form == "raw" else []
    for command in ["decode", "annotate"]:
        done = subprocess.run(
            [BINARY, command, "--read", form, *flags, tmp_path / "bomb"],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
            capture_output=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == 1, done.stderr
        assert b"inflated-size" in done.stdout + done.stderr
