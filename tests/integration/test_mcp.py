"""`nterse mcp` between the official Python SDK's client and its server."""

import os
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import anyio
import mcp_server
import pytest
import trustme
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import ElicitResult
from mcp_server import counters

pytestmark = pytest.mark.anyio

SERVER = [sys.executable, mcp_server.__file__]
STDIO = ["--", *SERVER, "stdio"]
STATELESS = "2026-07-28"
COMMAND = {"command": "show interface counters errors"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@contextmanager
def http_server(kind, *pem):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = subprocess.Popen([*SERVER, kind, str(listener.fileno()), *pem], pass_fds=[listener.fileno()])
        url = f"{'https' if pem else 'http'}://127.0.0.1:{listener.getsockname()[1]}/mcp"
    try:
        yield url
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module", params=["stdio", "sse"])
def upstream(request):
    """The proxy's arguments that name the server."""
    if request.param == "stdio":
        yield STDIO
    else:
        with http_server(request.param) as url:
            yield ["--header-env", "Authorization: TOKEN", url]


@pytest.fixture(params=["2025-11-25", STATELESS])
def version(request):
    return request.param


@asynccontextmanager
async def connect(arguments, version, env=(), **callbacks):
    env = {"TOKEN": "t0ken", "XDG_DATA_HOME": os.environ["XDG_DATA_HOME"], **dict(env)}
    proxy = StdioServerParameters(command=os.environ["NTERSE"], args=["mcp", *arguments], env=env)
    with anyio.fail_after(120):
        async with Client(proxy, mode="auto" if version == STATELESS else "legacy", **callbacks) as client:
            assert client.protocol_version == version
            yield client


def filtered(text, *flags):
    command = [os.environ["NTERSE"], *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


async def text(client, tool, arguments=None, **options):
    result = await client.call_tool(tool, arguments, **options)
    assert not result.is_error, result
    return result.content[0].text


async def test_results_are_compacted_and_the_rest_is_not(upstream, version):
    async with connect(upstream, version) as client:
        # This call comes before any listing, so the proxy has yet to learn that `site` belongs in a header.
        shown = await client.call_tool("show", {**COMMAND, "site": "Zürich"})
        assert shown.content[0].text == filtered(counters(128), "--cmd", COMMAND["command"])
        assert shown.structured_content == {"result": shown.content[0].text}
        assert len(counters(128)) > 10_000
        assert len(shown.model_dump_json(by_alias=True, exclude_none=True)) < 1500

        inventory = await client.call_tool("inventory")
        assert inventory.structured_content is None
        assert inventory.content[0].text == filtered(mcp_server.inventory().model_dump_json(indent=2))

        table, image = (await client.call_tool("graph")).content
        assert (table.text, image) == (filtered(counters(48)), mcp_server.graph()[1].to_image_content())
        broken = await client.call_tool("broken")
        assert (broken.is_error, broken.content[0].text) == (True, counters(48))
        assert (await client.read_resource("lab://counters")).contents[0].text == counters(48)
        assert await text(client, "secret") == "t0ken"

        listed = [(tool.name, tool.input_schema, tool.output_schema) for tool in (await client.list_tools()).tools]
        assert listed == [(tool.name, tool.input_schema, None) for tool in await mcp_server.server.list_tools()]


async def test_keep_structured_satisfies_the_output_schema(upstream, version):
    async with connect(["--keep-structured", *upstream], version) as client:
        assert (await client.list_tools()).tools[0].output_schema is not None
        shown = await client.call_tool("show", COMMAND)
        assert shown.structured_content == {"result": counters(128)}
        assert len(shown.content[0].text) < len(counters(128))


async def test_progress_concurrency_and_cancellation(upstream, version):
    async with connect(upstream, version) as client:

        async def let_it_finish(*_):
            tasks.start_soon(text, client, "announce", {"name": f"go {version}"})

        async with anyio.create_task_group() as tasks:
            await text(client, "wait_for", {"name": f"go {version}"}, progress_callback=let_it_finish)

        async def give_up(*_):
            scope.cancel()

        with anyio.CancelScope() as scope:
            await text(client, "wait_for", {"name": version}, progress_callback=give_up)
        assert await text(client, "wait_for", {"name": f"{version} cancelled"}) == f"{version} cancelled"


async def test_the_server_can_ask_and_notify(upstream, version):
    notified = anyio.Event()

    async def answer(_context, question):
        return ElicitResult(action="accept", content={"reason": f"'{question.message}'"})

    async def notice(message):
        if getattr(message, "method", None) == "notifications/tools/list_changed":
            notified.set()

    async with connect(upstream, version, elicitation_callback=answer, message_handler=notice) as client:
        assert await text(client, "clear") == "cleared for 'Why?'"
        if version == STATELESS:
            async with client.listen(tools_list_changed=True) as changes:
                await text(client, "change_tools", {"stateless": True})
                await anext(aiter(changes))
        else:
            await text(client, "change_tools", {"stateless": False})
            await notified.wait()


async def test_an_agent_can_fetch_what_was_omitted(upstream, version):
    async with connect(["--save", "--profile", "errors", *upstream], version) as client:
        assert "nterse_fetch" in [tool.name for tool in (await client.list_tools()).tools]
        shown = await text(client, "show", COMMAND)
        assert "4821" in shown
        saved = re.search(r"\[omitted: .*nterse_fetch id=(\w+)", shown)[1]
        assert await text(client, "nterse_fetch", {"id": saved}) == counters(128)
        assert "Eth1/99" in await text(client, "nterse_fetch", {"id": saved, "match": "Eth1/99"})


async def test_a_crash_reaches_the_caller(version):
    with http_server("sse") as url:
        for upstream, cause in [(STDIO, "exit status: 7"), ([url], "the server at http://127.0.0.1")]:
            async with connect(upstream, version) as client:
                with pytest.raises(MCPError, match=cause):
                    await client.call_tool("crash")


async def test_json_replies_behind_a_redirect(version):
    with http_server("json") as url:
        async with connect([url + "/"], version) as client:
            assert await text(client, "show", COMMAND) == filtered(counters(128), "--cmd", COMMAND["command"])


async def test_a_stream_that_the_server_closes_is_resumed():
    with http_server("resumable") as url:
        async with connect([url], "2025-11-25") as client:
            assert await text(client, "hang_up") == filtered(counters(48))


async def test_https_trusts_only_the_trust_store(tmp_path):
    company, other = trustme.CA(), trustme.CA()
    company.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    company.cert_pem.write_to_path(tmp_path / "company.pem")
    other.cert_pem.write_to_path(tmp_path / "other.pem")
    with http_server("sse", tmp_path / "server.pem") as url:
        async with connect([url], STATELESS, {"SSL_CERT_FILE": str(tmp_path / "company.pem")}) as client:
            assert "4821" in await text(client, "show", COMMAND)
        with pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="certificate"), flatten_subgroups=True):
            async with connect([url], STATELESS, {"SSL_CERT_FILE": str(tmp_path / "other.pem")}):
                pass
