from collections.abc import Iterator
from contextlib import contextmanager

from ansible.errors import AnsibleError
from ansible.executor.task_result import CallbackTaskResult
from ansible.plugins.callback.default import CallbackModule as DefaultCallback
from ansible_collections.nterse.net.plugins.plugin_utils.compact import compact, is_command_result, outputs

DOCUMENTATION = """
name: nterse
type: stdout
short_description: The default output, with device output compacted
description:
  - Prints the output of network command modules, such as C(ios_command) and C(cli_command), once and in compact
    form under each host's status line. Everything else is as in the default callback.
  - The output is printed at every verbosity. Set C(no_log) on a task whose output is secret.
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
"""

# The keys of a result that all hold the same output.
OUTPUT_KEYS = ("stdout", "stdout_lines", "json")


class CallbackModule(DefaultCallback):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "nterse.net.nterse"

    def v2_runner_on_ok(self, result: CallbackTaskResult) -> None:
        with self._compacted(result):
            super().v2_runner_on_ok(result)

    def v2_runner_item_on_ok(self, result: CallbackTaskResult) -> None:
        with self._compacted(result):
            super().v2_runner_item_on_ok(result)

    @contextmanager
    def _compacted(self, result: CallbackTaskResult) -> Iterator[None]:
        """Takes device output out of what the default callback prints, and prints it afterwards."""
        text = self._render(result)
        if text is not None:
            for key in OUTPUT_KEYS:
                result.result.pop(key, None)
        yield
        if text:
            self._display.display(text)

    def _render(self, result: CallbackTaskResult) -> str | None:
        shown = result.result.get("changed") or self.get_option("display_ok_hosts")
        # win_command and its like run programs, not device commands, and give a return code.
        from_device = result.task.action.endswith(("_command", ".command")) and "rc" not in result.result
        if not (shown and from_device and is_command_result(result.result)):
            return None
        variables = self._play.get_variable_manager().get_vars(play=self._play, host=result.host)
        lines = []
        try:
            for command, output in outputs(result.result):
                lines.append(f"{result.host.get_name()}# {command or ''}".rstrip())
                lines.append(compact(output, command, variables.get("ansible_network_os"), self.get_option("profile")))
        except AnsibleError as error:
            self._display.warning(f"device output is not compacted: {error}")
            return None
        return "\n".join(lines)
