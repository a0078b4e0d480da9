#!/usr/bin/env python3
"""Runs wirelens beside its peers on generated data, checks every output, and prints the ratios.

Exits 1 if a ratio misses its target. docs/performance.md has the method, and what to install.
"""

import argparse
import contextlib
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import building
import consuming
import diff
import encoding
import identify
import topics
from decoding import faults, finding, imports, java
from decoding.trials import prepared
from measure import ROOT, Bench, Row, build

import migrate

PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "avro": lambda bench: prepared(bench).avro(),
    "protobuf": lambda bench: prepared(bench).protobuf(),
    "thrift": lambda bench: prepared(bench).thrift(),
    "java": java.rows,
    "cores": lambda bench: prepared(bench).cores(),
    "prefixed": lambda bench: prepared(bench).prefixed(),
    "rewrite": lambda bench: prepared(bench).rewrite(),
    "small": lambda bench: prepared(bench).small(),
    "memory": lambda bench: prepared(bench).memory(),
    "finding": finding.rows,
    "faults": faults.rows,
    "imports": imports.rows,
    "consume": consuming.rows,
    "identify": identify.rows,
    "encode": encoding.rows,
    "diff": diff.rows,
    "migrate": migrate.rows,
    "copy": topics.rows,
    "build": building.rows,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--scale", type=float, default=1, help="of the data; 1 is the full size")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of a slow command")
    parser.add_argument("--wirelens", type=Path, help="a binary, instead of a release build")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"no part is named {unknown[0]}; there are {', '.join(PARTS)}")

    wirelens = str(options.wirelens.resolve()) if options.wirelens else build(ROOT, "wirelens")
    bench = Bench(wirelens, options.scale, options.rounds)
    print("| Work | Measured | Ratio | Target | |\n|---|---|---|---|---|", flush=True)
    all_hold = True
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in options.parts or PARTS:
            for row in PARTS[name](bench):
                print(markdown(row), flush=True)
                all_hold &= row.holds
    return 0 if all_hold else 1


def markdown(row: Row) -> str:
    target = f"at least {row.least}" if row.least else ""
    target += f"at most {row.most}" if row.most < math.inf else ""
    verdict = "MISSED" if not row.holds else "met" if target else ""
    measured, ratio = f"{row.dividend:.3g} / {row.divisor:.3g}", row.dividend / row.divisor
    return f"| {row.work} | {measured} | {ratio:.2f} | {target} | {verdict} |"


if __name__ == "__main__":
    sys.exit(main())
