"""Turns what `--format json` and `--format csv` print into a list of dicts."""

import csv
import io
import json
import warnings
from collections.abc import Callable
from typing import Any

from ._binary import NterseError

Record = dict[str, Any]

# One of these is the last key of each block that `--format json` writes. The keys before it are the block's context.
BLOCK_KINDS = ("text", "table", "records", "data")
# A query's marker says this when the input has no records to search.
NOTHING_TO_SEARCH = " 0 of 0 records"


def read(print_as: Callable[[str], str]) -> list[Record]:
    """The records in the output of `print_as`, which runs nterse with the format that it is given."""
    found: list[Record] = []
    lines: list[str] = []
    is_only_text = True
    for block in _blocks(json.loads(print_as("json") or "[]")):
        *context, (kind, content) = block.items()
        if kind == "text":
            lines += content
        elif _is_list_of_dicts(content):
            found += [dict(context) | record for record in content]
            is_only_text = False
        else:
            # The records are somewhere within a document, and the CSV writer knows where.
            return _rows(print_as("csv"))
    has_no_match = any(line.startswith("[omitted: ") and NOTHING_TO_SEARCH not in line for line in lines)
    if lines and is_only_text and not has_no_match:
        raise NterseError("the output has no records:\n" + "\n".join(lines[:10]))
    for line in lines:
        if line.lstrip().startswith("% "):
            warnings.warn(f"the output holds an error: {line.strip()}", stacklevel=3)
    return found


def _blocks(value: Any) -> list[Record]:
    """`value` if it is a list of blocks. A lone table or document is written as itself, and becomes one block."""
    if _is_list_of_dicts(value) and all(map(_ends_as_block, value)) and any(len(item) == 1 for item in value):
        return list(value)
    return [{"data": value}]


def _ends_as_block(item: Record) -> bool:
    kind = next(reversed(item), None)
    return kind in BLOCK_KINDS and (kind == "data" or isinstance(item[kind], list))


def _is_list_of_dicts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _rows(text: str) -> list[Record]:
    """CSV's rows. What stands outside the records has rows of its own, with only a last column named `text`."""
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    last = next(reversed(rows[0])) if rows else ""
    if last.split()[:1] != ["text"]:
        return rows
    cells = [{name: row[name] for name in row if name != last} for row in rows]
    if all(any(row.values()) for row in cells):
        return rows
    return [row for row in cells if any(row.values())]
