"""Shrinks network-device output before an LLM agent or a person reads it, and loses nothing.

All compaction happens in the `nterse` binary. Connections and responses are recognised by their
attributes, so neither netmiko nor scrapli is imported.
"""

import functools
import inspect
import json
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any, Literal, overload

__all__ = ["NterseError", "Profile", "compact"]

Profile = Literal["full", "brief", "updown", "errors"]


class NterseError(RuntimeError):
    """The binary could not be started, or refused its options."""


@overload
def compact(  # type: ignore[overload-overlap]
    source: bytes | bytearray, command: str | None = None, platform: str | None = None, profile: Profile = "full"
) -> bytes: ...
@overload
def compact(
    source: object, command: str | None = None, platform: str | None = None, profile: Profile = "full"
) -> str: ...
def compact(
    source: Any, command: str | None = None, platform: str | None = None, profile: Profile = "full"
) -> str | bytes:
    """Returns the compact form of `source`: bytes for bytes, and text for everything else.

    `source` is text, bytes, parsed rows (lists and dicts), a scrapli response, or an open netmiko or
    scrapli connection, to which `command` is sent. `command` and `platform` are hints, and default to
    what the source knows. Any `profile` but "full" leaves data out, and says so in the result.
    """
    if isinstance(source, bytes | bytearray):
        return _run(bytes(source), command, platform, profile)
    if isinstance(source, str):
        return _run(source.encode(errors="surrogateescape"), command, platform, profile).decode(
            errors="surrogateescape"
        )
    if send := getattr(source, "send_command", None) or getattr(source, "send_input", None):
        if inspect.iscoroutinefunction(send):
            raise TypeError("await the asynchronous connection's response, and pass that to compact()")
        if not command:
            raise ValueError("a connection needs a command to send")
        response: object = send(command)
        return compact(response, command, platform or getattr(source, "device_type", None), profile)
    if outputs := _scrapli_outputs(source):
        if len(outputs) == 1:
            [(sent, text, its_platform)] = outputs
            return compact(text, command or sent, platform or its_platform, profile)
        return "".join(
            f"{sent}\n" + compact(text, sent, platform or its_platform, profile).removesuffix("\n") + "\n"
            for sent, text, its_platform in outputs
        )
    if isinstance(source, Mapping | list | tuple):
        rows = json.dumps(source, ensure_ascii=False, separators=(",", ":"), default=_plain)
        return compact(rows, command, platform, profile)
    raise TypeError(f"cannot compact {type(source).__name__}: pass text, bytes, rows, a response or a connection")


def _scrapli_outputs(source: Any) -> list[tuple[str, str, str]]:
    """The command, output and platform of each exchange in a response; none for any other object."""
    if hasattr(source, "inputs") and hasattr(source, "results"):
        return [(sent, text, source.textfsm_platform) for sent, text in zip(source.inputs, source.results, strict=True)]
    # Before its 2026 rewrite, scrapli gives a Response for one command and a sequence of them for several.
    responses = source if isinstance(source, Sequence) else [source]
    if all(hasattr(response, "channel_input") for response in responses):
        return [(response.channel_input, response.result, response.textfsm_platform) for response in responses]
    return []


def _plain(value: object) -> object:
    """What JSON holds for a value that it has no type for, such as an address or a date."""
    return dict(value) if isinstance(value, Mapping) else str(value)


def _run(data: bytes, command: str | None, platform: str | None, profile: str) -> bytes:
    options = {"cmd": command, "platform": platform, "profile": profile}
    arguments = [_binary(), *(f"--{name}={value}" for name, value in options.items() if value)]
    try:
        done = subprocess.run(arguments, input=data, capture_output=True, check=False)
    except OSError as error:
        raise NterseError(f"cannot start {arguments[0]}: {error.strerror}") from error
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        raise NterseError(message or f"nterse ended with status {done.returncode}")
    if message:
        warnings.warn(message, stacklevel=2)
    return done.stdout


@functools.cache
def _binary() -> str:
    """The wheel's own binary, which is not on PATH unless its virtualenv is active."""
    try:
        files = metadata.files("nterse") or []
    except metadata.PackageNotFoundError:
        files = []
    return next((str(file.locate()) for file in files if file.name == "nterse"), "nterse")
