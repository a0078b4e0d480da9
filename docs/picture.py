"""Draws the README's picture from real output: python3 docs/picture.py BINARY > docs/annotate.svg"""

import html
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = [
    "annotate -s fixtures/person.avsc fixtures/person.bin",
    "annotate -s fixtures/person.proto --hex 0a0341646110aa010a",
]
STYLES = {
    "1": "font-weight:bold",
    "2": "opacity:.6",
    "31": "fill:#ff7b72",
    "32": "fill:#7ee787",
    "38;5;172": "fill:#e3b341",
    "94": "fill:#79c0ff",
    "35": "fill:#d2a8ff",
    "36": "fill:#56d4dd",
}
COLUMNS, CELL_WIDTH, LINE_HEIGHT, MARGIN = 80, 8.45, 19, 18


def transcript(binary: Path) -> list[str]:
    lines = []
    for command in COMMANDS:
        arguments = [str(binary), *command.split(), "--color", "always"]
        done = subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
        lines += [f"\x1b[2m$\x1b[0m wirelens {command}", *done.stdout.splitlines(), ""]
    return lines[:-1]


def spans(line: str) -> str:
    """A line's text, with its escape codes turned into styles."""
    drawn = ""
    active: list[str] = []
    for code, text in re.findall(r"\x1b\[([\d;]+)m|([^\x1b]+)", line):
        if text:
            drawn += f'<tspan style="{";".join(active)}">{html.escape(text, quote=False)}</tspan>'
        else:
            active = [] if code == "0" else [*active, STYLES[code]]
    return drawn


def main() -> None:
    lines = transcript(Path(sys.argv[1]).resolve())
    width, height = round(COLUMNS * CELL_WIDTH + 2 * MARGIN), len(lines) * LINE_HEIGHT + 2 * MARGIN
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">')
    print('<rect width="100%" height="100%" rx="8" fill="#0d1117"/>')
    font = "ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace"
    print(f'<g font-family="{font}" font-size="14" fill="#e6edf3" style="white-space:pre">')
    for number, line in enumerate(lines, 1):
        y = MARGIN + number * LINE_HEIGHT - 5
        print(f'<text x="{MARGIN}" y="{y}" xml:space="preserve">{spans(line)}</text>')
    print("</g></svg>")


if __name__ == "__main__":
    main()
