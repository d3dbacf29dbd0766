"""Gets device output out of other libraries' objects.

They are recognised by their attributes, so that netmiko, scrapli and Nornir need not be installed.
"""

import inspect
from collections import UserList
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ._binary import as_text, decode


@dataclass(frozen=True)
class Output:
    """What one device answered to one command: text, or parsed data."""

    content: object
    command: str | None = None
    platform: str | None = None
    host: str | None = None
    # The name of the Nornir task, which tells a host's outputs apart where their commands are unknown.
    task: str | None = None


def outputs_of(source: Any, command: str | None) -> list[Output]:
    """Each output in `source`. A connection is sent `command`."""
    if isinstance(source, str):
        return [Output(source)]
    if isinstance(source, bytes | bytearray):
        return [Output(decode(bytes(source)))]
    if isinstance(source, Mapping) and hasattr(source, "failed_hosts"):
        return [output for results in source.values() for result in results for output in _nornir(result)]
    if isinstance(source, Mapping) and _is_texts_by_host(source):
        return [Output(text, host=host) for host, text in source.items()]
    if isinstance(source, list | tuple | UserList) and source and all(map(_is_response, source)):
        return [output for response in source for output in outputs_of(response, command)]
    if isinstance(source, Mapping | list | tuple):
        return [Output(source)]
    if _is_response(source):
        return _nornir(source) if _is_nornir_result(source) else _scrapli(source)
    if send := getattr(source, "send_command", None) or getattr(source, "send_input", None):
        if inspect.iscoroutinefunction(send):
            raise TypeError("await the asynchronous connection's response, and pass that")
        if not command:
            raise ValueError("a connection needs a command to send")
        platform = getattr(source, "device_type", None)
        return [replace(output, platform=output.platform or platform) for output in outputs_of(send(command), command)]
    raise TypeError(f"cannot compact {type(source).__name__}: pass text, bytes, rows, a result or a connection")


def _is_texts_by_host(source: Mapping[Any, Any]) -> bool:
    """Whether the keys are names and the values output. Some hosts may have given only a line, such as an error."""
    if not all(isinstance(key, str) and key.split() == [key] and isinstance(source[key], str) for key in source):
        return False
    return bool(source) and 2 * sum("\n" in text.strip() for text in source.values()) >= len(source)


def _is_response(value: object) -> bool:
    return _is_nornir_result(value) or any(hasattr(value, name) for name in ("inputs", "channel_input", "rpc_errors"))


def _is_nornir_result(value: object) -> bool:
    return hasattr(value, "severity_level")


def _scrapli(response: Any) -> list[Output]:
    # NETCONF, since and before scrapli's 2026 rewrite. The input is XML, and so no command.
    if hasattr(response, "rpc_errors") or hasattr(response, "xml_input"):
        return [Output(response.result, host=response.host)]
    if hasattr(response, "inputs"):
        exchanges = list(zip(response.inputs, response.results, strict=True))
    else:
        exchanges = [(response.channel_input, response.result)]
    return [Output(text, sent, response.textfsm_platform, response.host) for sent, text in exchanges]


def _nornir(result: Any) -> list[Output]:
    if isinstance(result, list):
        return [output for each in result for output in _nornir(each)]
    host, platform = getattr(result.host, "name", None), getattr(result.host, "platform", None)
    response = getattr(result, "scrapli_response", None)
    if result.exception is not None:
        # The result is then a traceback. A line that starts with % is a device error, which nothing leaves out.
        cause = " ".join(f"{type(result.exception).__name__}: {result.exception}".split())
        outputs = [Output(f"% Failed: {cause}")]
    elif _is_response(response) or isinstance(response, UserList):
        outputs = outputs_of(response, None)
    else:
        # A task that only runs others has no result of its own.
        contents = [each for each in (result.result, result.diff) if each is not None and each != ""]
        outputs = [Output(content) for content in contents + ["% Failed"] * bool(result.failed)]
    return [replace(each, host=host, platform=platform or each.platform, task=result.name) for each in outputs]


def joined(outputs: list[Output], command: str | None) -> str:
    """Several outputs as one input, so that a token cap, a query or a count covers them all."""
    if all(isinstance(output.content, str) for output in outputs):
        return _transcript(outputs, command)
    by_host: dict[str, dict[str, object]] = {}
    for output in outputs:
        contents = by_host.setdefault(output.host or "device", {})
        name = output.command or output.task or command or "result"
        contents[f"{name} {len(contents) + 1}" if name in contents else name] = output.content
    if all(len(contents) == 1 for contents in by_host.values()):
        return as_text({host: content for host, contents in by_host.items() for content in contents.values()})
    return as_text(by_host)


def _transcript(outputs: list[Output], command: str | None) -> str:
    """Puts each output under its prompt. The heading, as `head` prints one, names the host whatever was typed."""
    lines, last_host = [], None
    for output in outputs:
        host = output.host or "device"
        sent = output.command or command or _typed(output.task)
        if host != last_host or not sent:
            lines.append(f"==> {host} <==")
        if sent:
            lines.append(f"{host}# {sent}")
        lines.append(as_text(output.content).removesuffix("\n"))
        last_host = host
    return "".join(line + "\n" for line in lines)


def _typed(task: str | None) -> str | None:
    """A task's name, unless it is only its function's, such as `netmiko_send_command`."""
    return None if not task or task.isidentifier() else task
