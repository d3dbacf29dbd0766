"""Fake devices on loopback, and the model-written output that they give."""

import socket
import threading
from contextlib import contextmanager, suppress

import paramiko
from fakenos import FakeNOS

USER = "admin"
PASSWORD = "fake-password"
COMMAND = "show interfaces status"
PAGE_LINES = 20


def status_row(port):
    name, state = ("printer room", "err-disabled") if port == 37 else (f"desk-{port * 7}", "connected")
    return f"{f'Gi1/0/{port}':<10}{name:<19}{state:<13}{10 + port % 3:<11}a-full a-1000 10/100/1000BaseTX\n"


STATUS = "Port      Name               Status       Vlan       Duplex  Speed Type\n" + "".join(
    map(status_row, range(1, 49))
)


def assert_compact(text):
    """`text` holds STATUS in compact form, once, with every port's name and the fault."""
    assert len(text) < len(STATUS), text
    assert text.count("printer room") == 1, text
    assert "err-disabled" in text
    assert all(f"desk-{port * 7}" in text for port in range(1, 49) if port != 37), text


@contextmanager
def fakenos():
    """A Cisco IOS switch for netmiko, scrapli and Ansible. Yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    prompts = ["{base_prompt}>", "{base_prompt}#"]
    outputs = {COMMAND: STATUS, "show privilege": "Current privilege level is 15", "show clock": "12:00:00.000 UTC"}
    outputs |= {"terminal width 512": "", "term width 512": "", "term len 0": ""}
    commands = {name: {"output": output, "help": name, "prompt": prompts} for name, output in outputs.items()}
    nos = {"plugin": "cisco_ios", "configuration": {"commands": commands}}
    host = {"username": USER, "password": PASSWORD, "port": port, "platform": "cisco_ios"}
    with FakeNOS(inventory={"hosts": {"sw1": host | {"nos": nos}}}):
        yield port


class PagingSwitch(paramiko.ServerInterface):
    """What fakenos lacks: `ssh HOST COMMAND`, and a shell that stops at --More--."""

    def __init__(self):
        self.command = None
        self.started = threading.Event()

    def check_auth_password(self, username, password):
        return paramiko.AUTH_SUCCESSFUL if (username, password) == (USER, PASSWORD) else paramiko.AUTH_FAILED

    def check_channel_request(self, *_):
        return paramiko.OPEN_SUCCEEDED

    def check_channel_pty_request(self, *_):
        return True

    def check_channel_shell_request(self, channel):
        return self.check_channel_exec_request(channel, None)

    def check_channel_exec_request(self, channel, command):
        self.command = command
        self.started.set()
        return True

    def serve(self, channel):
        self.started.wait()
        if self.command is None:
            self.page(channel)
        elif self.command.decode() == COMMAND:
            channel.sendall(STATUS.replace("\n", "\r\n"))
        else:
            channel.sendall("% Invalid input detected\r\n")
        channel.send_exit_status(0 if self.command in (None, COMMAND.encode()) else 1)
        channel.shutdown_write()
        channel.recv(1)

    def page(self, channel):
        channel.sendall("\r\nsw1#")
        while (key := channel.recv(1)) not in (b"\r", b""):
            channel.sendall(key)
        channel.sendall("\r\n")
        for number, line in enumerate(STATUS.splitlines(), 1):
            channel.sendall(line + "\r\n")
            if number % PAGE_LINES == 0:
                channel.sendall(" --More-- ")
                assert channel.recv(1) == b" "
                channel.sendall("\b" * 10 + " " * 10 + "\b" * 10)
        channel.sendall("sw1#")


@contextmanager
def paging_switch():
    """Yields the port of a PagingSwitch."""
    key = paramiko.ECDSAKey.generate()

    def session(connection):
        transport, switch = paramiko.Transport(connection), PagingSwitch()
        transport.add_server_key(key)
        with suppress(OSError, EOFError):
            transport.start_server(server=switch)
            if channel := transport.accept(30):
                switch.serve(channel)
                channel.close()

    def accept(listener):
        with suppress(OSError):
            while True:
                threading.Thread(target=session, args=listener.accept()[:1], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        yield listener.getsockname()[1]
