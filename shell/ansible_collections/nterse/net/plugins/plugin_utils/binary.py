"""Calls the `nterse` binary. The Python module and the Ansible collection share this file."""

import json
import math
import subprocess
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple


class NterseError(RuntimeError):
    """The binary could not be started, or refused its options."""


class Printed(NamedTuple):
    output: bytes
    warning: str


def call(arguments: Sequence[str], data: bytes) -> Printed:
    try:
        done = subprocess.run(arguments, input=data, capture_output=True, check=False)
    except OSError as error:
        raise NterseError(f"cannot start {arguments[0]}: {error.strerror}") from error
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        raise NterseError(message or f"nterse ended with status {done.returncode}")
    return Printed(done.stdout, message)


def flags(options: Mapping[str, object]) -> list[str]:
    """The command line for keyword arguments. Each value is joined to its flag, so none can be read as a flag."""
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list | tuple):
            values = value if name == "where" else [",".join(value)]
            words += [f"--{flag}={each}" for each in values if each]
        elif value is not None and value != "":
            words.append(f"--{flag}={value}")
    return words


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def as_text(output: object) -> str:
    """Text as it is, and parsed data as JSON."""
    if isinstance(output, str):
        return output
    return json.dumps(_for_json(output), ensure_ascii=False, separators=(",", ":"))


def _for_json(value: object) -> object:
    """`value`, with a string for whatever JSON has no type for: an address, a date, `inf` or `nan`."""
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {_for_json(str(key) if isinstance(key, tuple | Set) else key): _for_json(value[key]) for key in value}
    if isinstance(value, list | tuple | Set):
        return [_for_json(item) for item in value]
    return str(value)
