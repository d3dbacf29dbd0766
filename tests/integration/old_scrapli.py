"""Prints what `compact` makes of the objects of scrapli 2025, which needs a virtualenv of its own."""

import json
import sys

from nornir.core import Nornir
from nornir.core.inventory import ConnectionOptions, Host, Hosts, Inventory
from nornir.core.plugins.connections import ConnectionPluginRegister
from nornir.plugins.runners import SerialRunner
from nornir_scrapli.tasks import send_commands
from scrapli import Scrapli
from scrapli_netconf import NetconfDriver

from nterse import compact

user, password, cli_port, netconf_port, command = sys.argv[1:]
login = {"host": "127.0.0.1", "auth_username": user, "auth_password": password, "auth_strict_key": False}
texts = {}

with Scrapli(port=int(cli_port), platform="cisco_iosxe", **login) as connection:
    texts["connection"] = compact(connection, command)
    texts["response"] = compact(connection.send_command(command))
    texts["responses"] = compact(connection.send_commands(["show clock", command]))

with NetconfDriver(port=int(netconf_port), **login) as connection:
    texts["netconf"] = compact(connection.get_config())

ConnectionPluginRegister.auto_register()
options = {"scrapli": ConnectionOptions(extras={"auth_strict_key": False})}
host = Host("sw1", "127.0.0.1", int(cli_port), user, password, "cisco_iosxe", connection_options=options)
with Nornir(Inventory(Hosts(sw1=host)), runner=SerialRunner()) as nornir:
    texts["nornir"] = compact(nornir.run(send_commands, commands=["show clock", command]))

print(json.dumps(texts))
