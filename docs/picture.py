#!/usr/bin/env python3
"""Draws docs/page.svg, the README's picture, from what `nterse page` really prints.

usage: docs/picture.py [NTERSE]
"""

import os
import re
import subprocess
import sys
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent
SAMPLE = "docs/samples/status.txt"
MAX_COLUMNS = 110

FONT_SIZE, CELL_WIDTH, LINE_HEIGHT, MARGIN = 14, 8.4, 19, 16
BACKGROUND, FOREGROUND = "#16181d", "#d7dae0"
# SVG attributes for the ANSI styles, by their SGR codes.
STYLES = {
    "1": ("font-weight", "bold"),
    "2": ("fill", "#8b919c"),
    "31": ("fill", "#ff6b6b"),
    "32": ("fill", "#8fd18f"),
    "33": ("fill", "#e5c07b"),
    "36": ("fill", "#6cc5d3"),
}
SGR = re.compile(r"\x1b\[([\d;]*)m")


def words(line: str) -> list[str]:
    """A <tspan> for each word, placed by its column, so that the columns line up in any font."""
    spans, column = [], 0
    style: dict[str, str] = {}
    parts = SGR.split(line)
    for codes, text in zip(["0", *parts[1::2]], parts[::2], strict=True):
        for code in codes.split(";"):
            style = {} if code in ("", "0") else style | dict([STYLES[code]])
        attributes = "".join(f' {name}="{value}"' for name, value in style.items())
        for word in re.finditer(r"\S+", text):
            x = MARGIN + (column + word.start()) * CELL_WIDTH
            spans.append(f'<tspan x="{x:.1f}"{attributes}>{escape(word[0])}</tspan>')
        column += len(text)
    return spans


def picture(lines: list[str]) -> str:
    width = round(2 * MARGIN + CELL_WIDTH * max(len(SGR.sub("", line)) for line in lines))
    height = 2 * MARGIN + LINE_HEIGHT * len(lines)
    texts = "".join(
        f'<text y="{MARGIN + FONT_SIZE + row * LINE_HEIGHT}">{"".join(words(line))}</text>\n'
        for row, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f'<rect width="100%" height="100%" rx="6" fill="{BACKGROUND}"/>\n'
        f'<g font-family="Menlo, DejaVu Sans Mono, monospace" font-size="{FONT_SIZE}" fill="{FOREGROUND}">\n'
        f"{texts}</g>\n</svg>\n"
    )


def main(nterse: str = "nterse") -> None:
    command = [nterse, "page", "--color", "always", str(DOCS.parent / SAMPLE)]
    printed = subprocess.check_output(command, env=os.environ | {"COLUMNS": str(MAX_COLUMNS)}, text=True)
    (DOCS / "page.svg").write_text(picture([f"\x1b[32m$\x1b[0m nterse page {SAMPLE}", *printed.splitlines()]))


main(*sys.argv[1:])
