"""What is compared with what, and the ratio that each comparison must reach."""

import functools
import itertools
import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import ROOT, Bench, Check, Command, Row, build, footprint, race

from . import events, registry
from .data import SCHEMA_IDS, SCHEMAS, write_all
from .events import Order

AVRO, PROTO, THRIFT = (SCHEMAS / f"order.{extension}" for extension in ("avsc", "proto", "thrift"))
# By the first part of a file's name: the flags that give its schema, and its plain JSON.
FORMATS: dict[str, tuple[list[str], Callable[[Order], Order]]] = {
    "avro": (["-s", str(AVRO)], events.as_avro),
    "protobuf": (["-s", str(PROTO), "-t", "Order"], events.as_protobuf),
    "thrift-binary": (["-s", str(THRIFT)], events.as_thrift),
    "thrift-compact": (["-s", str(THRIFT)], events.as_thrift),
}
PROTOC = ["protoc", f"-I{SCHEMAS}", "order.proto"]
ORDER_ID = re.compile(rb"[0-9a-f]{8}-[0-9a-f-]{27}")


# More than any cache or branch predictor remembers. Files repeat them, to be written quickly.
DISTINCT_ORDERS = 20_000


@functools.cache
def prepared(bench: Bench) -> "Trials":
    """Writes the input files, once."""
    records = bench.scaled(500_000)
    orders = events.orders(min(records, DISTINCT_ORDERS))
    repeats = records // len(orders)
    write_all(Path.cwd(), orders, repeats)
    return Trials(bench.wirelens, orders, repeats, bench.rounds)


@functools.cache
def rust_peers() -> str:
    return os.environ.get("RUST_PEERS") or build(ROOT / "benches/peers", "peers")


@dataclass
class Trials:
    """Runs in the folder of the input files."""

    wirelens: str
    orders: list[Order]
    repeats: int
    rounds: int

    def avro(self) -> Iterator[Row]:
        ours, avrocat, serde = race(
            self.rounds,
            self.decode("avro.container", "container", schema=[]),
            self.peer("avrocat", "avro.container"),
            self.peer(rust_peers(), "avro", "avro.container"),
        )
        yield Row("Avro: avrocat / wirelens", avrocat.cpu, ours.cpu, least=20)
        yield Row("Avro: serde_avro_fast / wirelens", serde.cpu, ours.cpu, least=2)
        ours, serde = race(
            self.rounds,
            self.decode("avro.deflate", "container", schema=[]),
            self.peer(rust_peers(), "avro", "avro.deflate"),
        )
        yield Row("Avro with deflate: serde_avro_fast / wirelens", serde.cpu, ours.cpu)

    def protobuf(self) -> Iterator[Row]:
        ours, shuffled, late, protoc, prost = race(
            self.rounds,
            self.decode("protobuf.delimited"),
            self.decode("protobuf.shuffled"),
            self.decode("protobuf.late"),
            self.peer(*PROTOC, "--decode=kitchen.Orders", stdin="protobuf.single"),
            self.peer(
                rust_peers(), "protobuf", "order.binpb", "kitchen.Order", "protobuf.delimited"
            ),
        )
        yield Row("Protobuf: protoc / wirelens", protoc.cpu, ours.cpu, least=12)
        yield Row("Protobuf: prost-reflect / wirelens", prost.cpu, ours.cpu, least=10)
        yield Row("Protobuf: fields shuffled / in order", shuffled.cpu, ours.cpu, most=2)
        yield Row("Protobuf: first field last / in order", late.cpu, ours.cpu, most=2)

    def thrift(self) -> Iterator[Row]:
        script = str(Path(__file__).with_name("thrift_peer.py"))
        for name in ("thrift-binary", "thrift-compact"):
            ours, concat, python, protobuf = race(
                self.rounds,
                self.decode(f"{name}.delimited"),
                self.decode(f"{name}.concat", "concat"),
                self.peer(sys.executable, script, name, f"{name}.concat"),
                self.decode("protobuf.delimited"),
            )
            yield Row(f"{name}: Python / wirelens", python.cpu, concat.cpu, least=18)
            yield Row(f"{name}: wirelens / its Protobuf", ours.cpu, protobuf.cpu, most=1)

    def cores(self) -> Iterator[Row]:
        files = ["avro.container", "avro.len32", "protobuf.delimited", "avro.hex", "avro.base64"]
        for file in files:
            form = file.split(".")[1]
            schema: list[str] | None = [] if form == "container" else None
            alone, both = (self.decode(file, form, schema=schema, cores=n) for n in (1, 2))
            one, two, twins = race(3 * self.rounds, alone, both, side_by_side(alone))
            yield Row(f"{form}: one core / two, wall", one.wall, two.wall, least=1.7)
            yield Row(f"{form}: two runs in turn / side by side, wall", 2 * one.wall, twins.wall)

    def prefixed(self) -> Iterator[Row]:
        for name, schema, form in [("avro", AVRO, "len32"), ("protobuf", PROTO, "delimited")]:
            with registry.serving(name.upper(), schema.read_text()) as address:
                prefixed, bare = race(
                    3 * self.rounds,
                    self.decode(f"{name}.prefixed", form, schema=["-r", address]),
                    self.decode(f"{name}.{form}", form),
                )
            yield Row(f"{name}: ten IDs from a registry / bare", prefixed.cpu, bare.cpu, most=1.2)

    def rewrite(self) -> Iterator[Row]:
        source = Path("avro.prefixed")
        pairs = ",".join(f"{old}={old + 100}" for old in SCHEMA_IDS)
        flags = ["--id", pairs, "--read", "len32", source.name, "-o", "copy"]
        ours, copy = race(
            3 * self.rounds,
            Command(
                [self.wirelens, "prefix", "rewrite", *flags], copies(source, 100), writes="copy"
            ),
            Command(
                ["cp", "--reflink=never", source.name, "copy"], copies(source, 0), writes="copy"
            ),
        )
        yield Row("prefix rewrite / cp, wall", ours.wall, copy.wall, most=1.7)

    def small(self) -> Iterator[Row]:
        one = Trials(self.wirelens, self.orders[:1], repeats=1, rounds=200)
        ours, protoc = race(
            one.rounds,
            one.decode("protobuf.one", "raw"),
            one.peer(*PROTOC, "--decode=kitchen.Order", stdin="protobuf.one"),
        )
        yield Row("One payload, ms: wirelens / protoc", ours.wall * 1e3, protoc.wall * 1e3, most=1)

    def memory(self) -> Iterator[Row]:
        for file in ("avro.len32", "protobuf.delimited", "thrift-compact.concat"):
            name, form = file.split(".")
            args = self.decode(file, form).args[:-1]
            runs = [[footprint(args, file, n) for n in (1, 10)] for _ in range(self.rounds)]
            if any(10 * short[2] != long[2] or short[2] != self.records for short, long in runs):
                sys.exit(f"decoding {file} from a pipe lost records")
            short_peak, long_peak = (max(run[n][0] for run in runs) for n in (0, 1))
            short_cpu, long_cpu = (median(run[n][1] for run in runs) for n in (0, 1))
            yield Row(f"{name}: peak MB / 64", long_peak, 64, most=1)
            yield Row(
                f"{name}: peak MB, ten times the records / once", long_peak, short_peak, most=1.1
            )
            yield Row(f"{name}: ten times the records / once", long_cpu, short_cpu, most=11)

    @property
    def records(self) -> int:
        return len(self.orders) * self.repeats

    def decode(
        self,
        file: str,
        form: str = "delimited",
        schema: list[str] | None = None,
        cores: int = 1,
    ) -> Command:
        """wirelens, whose every line must be the value that was written.

        It gets one core, as the peers use one: two busy cores slow each other, and add CPU time.
        """
        flags, plain = FORMATS[file.split(".")[0]]

        def check(output: Iterable[bytes]) -> bool:
            lines = iter(output)
            first = list(itertools.islice(lines, len(self.orders)))
            is_right = list(map(json.loads, first)) == list(map(plain, self.orders))
            return is_right and are_equal(lines, first * (self.repeats - 1))

        args = ["decode", *(flags if schema is None else schema), "--read", form, file]
        return Command([self.wirelens, *args], check, cores=cores)

    def peer(self, *args: str, stdin: str = "/dev/null") -> Command:
        """Another program. Each has its own text, which must hold every order's ID in turn."""

        def check(lines: Iterable[bytes]) -> bool:
            found = (order_id for line in lines for order_id in ORDER_ID.findall(line))
            return are_equal(found, [order["id"].encode() for order in self.orders] * self.repeats)

        return Command(list(args), check, stdin, cores=1)


def side_by_side(command: Command) -> Command:
    """Two runs that share nothing, on a core each: the most that a second core can give."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    first, second = (shlex.join(["taskset", "-c", str(core), *command.args]) for core in cores)
    return Command(["sh", "-c", f"{first} >/dev/null & {second} && wait $!"], command.check)


def are_equal(found: Iterable[bytes], wanted: Iterable[bytes]) -> bool:
    return all(a == b for a, b in itertools.zip_longest(found, wanted))


def copies(source: Path, shift: int) -> Check:
    """The output must be the `len32` file `source`, with `shift` added to each ID."""

    def check(lines: Iterable[bytes]) -> bool:
        wanted, at = bytearray(source.read_bytes()), 0
        while at < len(wanted):
            wanted[at + 8] += shift
            at += 4 + int.from_bytes(wanted[at : at + 4])
        return b"".join(lines) == wanted

    return check
