"""Shrinks network-device output before an LLM agent or a person reads it, and loses nothing.

All the work is done by the `nterse` binary, so each option means what it does on the command line.
"""

import functools
import warnings
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any, Literal, overload

from . import _records
from ._binary import NterseError, as_text, call, decode, encode, flags
from ._sources import Output, joined, outputs_of

__all__ = ["NterseError", "Profile", "compact", "records"]

Profile = Literal["full", "brief", "updown", "errors"]
# One test or field name, or a list of them.
Words = str | Sequence[str] | None


@overload
def compact(  # type: ignore[overload-overlap]
    source: bytes | bytearray,
    command: str | None = None,
    platform: str | None = None,
    profile: Profile = "full",
    *,
    match: str | None = None,
    where: Words = None,
    fields: Words = None,
    count_by: Words = None,
    max_tokens: int | None = None,
    since: str | None = None,
    redact: bool | None = None,
) -> bytes: ...
@overload
def compact(
    source: object,
    command: str | None = None,
    platform: str | None = None,
    profile: Profile = "full",
    *,
    match: str | None = None,
    where: Words = None,
    fields: Words = None,
    count_by: Words = None,
    max_tokens: int | None = None,
    since: str | None = None,
    redact: bool | None = None,
) -> str: ...
def compact(
    source: object,
    command: str | None = None,
    platform: str | None = None,
    profile: Profile = "full",
    *,
    match: str | None = None,
    where: Words = None,
    fields: Words = None,
    count_by: Words = None,
    max_tokens: int | None = None,
    since: str | None = None,
    redact: bool | None = None,
) -> str | bytes:
    """Returns the compact form of `source`: bytes for bytes, and text for everything else.

    `source` is text, bytes, parsed data, a dict of texts by host, a scrapli or Nornir result, or an
    open netmiko or scrapli connection, to which `command` is sent. `command` and `platform` are hints,
    and default to what the source knows. The other arguments are the command line's options. Secrets
    are replaced if `redact` is true, and by default under a lossy profile or `max_tokens`.
    """
    query = {"match": match, "where": where, "fields": fields, "count_by": count_by}
    options = {"profile": profile, "max_tokens": max_tokens, "since": since, "redact": redact, **query}
    text, hints = _input(source, command, platform)
    printed = _run(text, hints | options)
    return printed if isinstance(source, bytes | bytearray) else decode(printed)


def records(
    source: object,
    command: str | None = None,
    platform: str | None = None,
    profile: Profile = "full",
    *,
    match: str | None = None,
    where: Words = None,
    fields: Words = None,
    count_by: Words = None,
    redact: bool | None = None,
) -> list[dict[str, Any]]:
    """Returns a dict for each record or row in `source`, keyed by the device's own labels.

    The arguments are those of `compact`. The list is empty if no record matches. Output that has no
    records at all, such as a refused command, raises `NterseError`.
    """
    query = {"match": match, "where": where, "fields": fields, "count_by": count_by}
    text, hints = _input(source, command, platform)
    options = {**hints, "profile": profile, "redact": redact, **query}
    return _records.read(lambda form: decode(_run(text, {**options, "format": form})))


def _input(source: object, command: str | None, platform: str | None) -> tuple[str, dict[str, object]]:
    """What to send to the binary, and the hints for it."""
    outputs = outputs_of(source, command)
    # Results by host keep the host's name, even if there is only one.
    is_alone = len(outputs) == 1 and not (isinstance(source, Mapping) and outputs[0].host)
    text = as_text(outputs[0].content) if is_alone else joined(outputs, command)
    return text, _hints(outputs, command, platform)


def _hints(outputs: list[Output], command: str | None, platform: str | None) -> dict[str, object]:
    """The caller's hints, or else those that all outputs agree on."""

    def shared(values: set[str | None]) -> str | None:
        return values.pop() if len(values) == 1 else None

    return {
        "cmd": command or shared({output.command for output in outputs}),
        "platform": platform or shared({output.platform for output in outputs}),
    }


def _run(text: str, options: Mapping[str, object]) -> bytes:
    output, warning = call([_binary_path(), *flags(options)], encode(text))
    if warning:
        warnings.warn(warning, stacklevel=3)
    return output


@functools.cache
def _binary_path() -> str:
    """The wheel's own binary, which is not on PATH unless its virtualenv is active."""
    try:
        files = metadata.files("nterse") or []
    except metadata.PackageNotFoundError:
        files = []
    # The bash completion script is also named nterse.
    return next((str(file.locate()) for file in files if file.parts[-2:] == ("bin", "nterse")), "nterse")
