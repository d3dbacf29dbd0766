"""Fake devices on loopback, and the model-written output that they give."""

import re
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


SECRET = "Tr0ub4dor-and-3"
CONFIG = f"hostname sw1\n!\nusername admin password 0 {SECRET}\nsnmp-server community {SECRET} RO\n!\nend\n"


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
    outputs |= {"show version": "Cisco IOS Software, Version 15.2(7)E, RELEASE SOFTWARE", "show running-config": CONFIG}
    outputs |= {"terminal width 512": "", "term width 512": "", "term len 0": ""}
    commands = {name: {"output": output, "help": name, "prompt": prompts} for name, output in outputs.items()}
    nos = {"plugin": "cisco_ios", "configuration": {"commands": commands}}
    host = {"username": USER, "password": PASSWORD, "port": port, "platform": "cisco_ios"}
    with FakeNOS(inventory={"hosts": {"sw1": host | {"nos": nos}}}):
        yield port


class SshDevice(paramiko.ServerInterface):
    """Lets USER in. A subclass's `serve` talks on the channel once the client has said what it wants."""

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

    def check_channel_subsystem_request(self, channel, name):
        return self.check_channel_exec_request(channel, name)


class NetconfRouter(SshDevice):
    """Answers each NETCONF 1.0 request with a list of interfaces."""

    END = b"]]>]]>"
    BASE = 'xmlns="urn:ietf:params:xml:ns:netconf:base:1.0"'

    def serve(self, channel):
        self.started.wait()
        capabilities = "<capabilities><capability>urn:ietf:params:netconf:base:1.0</capability></capabilities>"
        channel.sendall(f"<hello {self.BASE}>{capabilities}<session-id>1</session-id></hello>".encode() + self.END)
        held = b""
        while more := channel.recv(4096):
            *requests, held = (held + more).split(self.END)
            for request in requests:
                if found := re.search(rb'message-id="(\d+)"', request):
                    body = "<ok/>" if b"close-session" in request else self.interfaces()
                    reply = f'<rpc-reply {self.BASE} message-id="{found[1].decode()}">{body}</rpc-reply>'
                    channel.sendall(reply.encode() + self.END + b"\n")

    def interfaces(self):
        states = {f"ge-0/0/{port * 3}": "lower-layer-down" if port == 7 else "up" for port in range(12)}
        items = [f"<interface><name>{n}</name><oper-status>{s}</oper-status></interface>" for n, s in states.items()]
        return f"<data><interfaces>{''.join(items)}</interfaces></data>"


class PagingSwitch(SshDevice):
    """What fakenos lacks: `ssh HOST COMMAND`, and a shell that stops at --More--."""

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


def paging_switch():
    return ssh_server(PagingSwitch)


def netconf_server():
    return ssh_server(NetconfRouter)


@contextmanager
def ssh_server(device):
    """Yields the port of a server that makes a `device` for each connection."""
    key = paramiko.ECDSAKey.generate()

    def session(connection):
        transport, switch = paramiko.Transport(connection), device()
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
