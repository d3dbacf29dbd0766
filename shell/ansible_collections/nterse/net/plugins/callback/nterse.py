from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.callback.default import CallbackModule as DefaultCallback
from ansible_collections.nterse.net.plugins.plugin_utils.binary import as_text
from ansible_collections.nterse.net.plugins.plugin_utils.compact import compact, outputs, run

DOCUMENTATION = """
name: nterse
type: stdout
short_description: The default output, with device output compacted
description:
  - Prints the output of network command modules, such as C(ios_command) and C(cli_command), once and in compact
    form under each host's status line, at every verbosity. Everything else is as in the default callback.
  - Device secrets are replaced with placeholders in that output, and in the results and diffs of all tasks.
extends_documentation_fragment: [default_callback, result_format_callback]
requirements: [the nterse command on the controller]
options:
  profile:
    description: How much to keep. All but V(full) leave data out, and say so.
    type: str
    choices: [full, brief, updown, errors]
    default: full
    env: [{name: ANSIBLE_NTERSE_PROFILE}]
    ini: [{section: callback_nterse, key: profile}]
  redact:
    description: Whether to replace passwords, keys and SNMP communities with placeholders.
    type: bool
    default: true
    env: [{name: ANSIBLE_NTERSE_REDACT}]
    ini: [{section: callback_nterse, key: redact}]
"""

# The keys of a result that all hold the same output.
OUTPUT_KEYS = ("stdout", "stdout_lines", "json")


class CallbackModule(DefaultCallback):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "nterse.net.nterse"

    def v2_runner_on_ok(self, result: Any) -> None:
        with self._compacted(result):
            super().v2_runner_on_ok(result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        with self._compacted(result):
            super().v2_runner_item_on_ok(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        with self._compacted(result, failed=True):
            super().v2_runner_on_failed(result, ignore_errors)

    def v2_runner_item_on_failed(self, result: Any) -> None:
        with self._compacted(result, failed=True):
            super().v2_runner_item_on_failed(result)

    def _dump_results(self, *arguments: Any, **keywords: Any) -> Any:
        return self._redacted(super()._dump_results(*arguments, **keywords))

    def _get_diff(self, difflist: Any) -> Any:
        return self._redacted(super()._get_diff(difflist))

    def _redacted(self, text: Any) -> Any:
        if not (text and isinstance(text, str) and self.get_option("redact")):
            return text
        try:
            return run(text, "redact")
        except AnsibleError as error:
            return f"[withheld, since it could not be checked for secrets: {error}]"

    @contextmanager
    def _compacted(self, result: Any, failed: bool = False) -> Iterator[None]:
        """Takes device output out of what the default callback prints, and prints it afterwards."""
        values = _part(result, "result")
        is_shown = failed or values.get("changed") or self.get_option("display_ok_hosts")
        text = self._render(result) if is_shown else None
        if text is not None:
            for key in OUTPUT_KEYS:
                values.pop(key, None)
        yield
        if text:
            self._display.display(text)

    def _render(self, result: Any) -> str | None:
        values, task, host = (_part(result, name) for name in ("result", "task", "host"))
        # win_command and its like run programs, not device commands, and give a return code.
        if not task.action.endswith(("_command", ".command")) or "rc" in values or "stdout" not in values:
            return None
        found = outputs(values, task.args)
        # One transcript, so that commands are redacted too, and equal secrets get equal numbers.
        lines = []
        for command, output in found:
            lines += [f"{host.get_name()}# {command or ''}".rstrip(), as_text(output)]
        variables = self._play.get_variable_manager().get_vars(play=self._play, host=host)
        options = {name: self.get_option(name) for name in ("profile", "redact")}
        try:
            return compact("\n".join(lines) + "\n", platform=variables.get("ansible_network_os"), **options)
        except AnsibleError as error:
            self._display.warning(f"device output is not compacted: {error}")
            return None


def _part(result: Any, name: str) -> Any:
    """A task result's `result`, `task` or `host`. Before ansible-core 2.19, their names start with an underscore."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")
