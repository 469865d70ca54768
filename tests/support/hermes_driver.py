"""Runs in Hermes's interpreter: its real gateway or terminal, driven by JSON lines.

Each line in is `{"text", "sender", "wait", "picture"}`. Each line out is what the person was shown for it.

Hooks run `inline`, as this Hermes has them; `threaded`, as in Hermes from git, where the agent is a context variable;
or `isolated`, with no way to the agent at all.
"""

import asyncio
import contextlib
import contextvars
import gc
import io
import json
import os
import sys
import threading
import types


def stay_on_loopback(event, args):
    address = args[1] if event == "socket.connect" else args if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", b"127.0.0.1", None):
        raise ConnectionRefusedError(f"tests do not reach {address[0]}")


def move_hooks_to_threads(share_agent):
    import agent
    import run_agent
    from hermes_cli import plugins

    call_inline, converse = plugins.PluginManager.invoke_hook, run_agent.AIAgent.run_conversation
    current = contextvars.ContextVar("current", default=None)

    def call(manager, hook, **arguments):
        if hook in ("pre_gateway_dispatch", "on_session_finalize", "on_session_reset"):
            return call_inline(manager, hook, **arguments)
        results, context = [], contextvars.copy_context()
        worker = threading.Thread(target=lambda: results.extend(context.run(call_inline, manager, hook, **arguments)))
        worker.start()
        worker.join()
        return results

    def converse_as_current(self, *args, **options):
        current.set(self if share_agent else None)
        return converse(self, *args, **options)

    plugins.PluginManager.invoke_hook = call
    run_agent.AIAgent.run_conversation = converse_as_current
    try:
        from agent import subagent_lifecycle
    except ImportError:
        subagent_lifecycle = types.ModuleType("agent.subagent_lifecycle")
        agent.subagent_lifecycle = sys.modules[subagent_lifecycle.__name__] = subagent_lifecycle
    subagent_lifecycle.get_active_subagent_parent = current.get


def finish_background_work():
    for thread in threading.enumerate():
        if thread.name in ("bg-review", "cortexd-checkpoint", "cortexd-usage"):
            thread.join()


def picture():
    from PIL import Image

    Image.new("RGB", (20, 20)).save(path := os.environ["HOME"] + "/picture.png")
    return path


async def gateway(answer):
    from gateway.config import GatewayConfig, Platform, PlatformConfig
    from gateway.platforms import base
    from gateway.run import GatewayRunner

    shown = []

    class Chat(base.BasePlatformAdapter):
        async def send(self, chat_id, content, *_, **__):
            shown.append(content)
            return base.SendResult(success=True, message_id=str(len(shown)))

        async def connect(self, **_):
            return True

        async def disconnect(self):
            return None

        async def get_chat_info(self, chat_id):
            return {"type": "dm", "name": chat_id}

    platform, settings = Platform.TELEGRAM, PlatformConfig(enabled=True, token="unused")
    runner, chat = GatewayRunner(GatewayConfig(platforms={platform: settings})), Chat(settings, platform)
    runner.adapters[platform] = chat
    chat.set_session_store(runner.session_store)
    chat.set_message_handler(runner._handle_message)
    chat.set_busy_session_handler(runner._handle_active_session_busy_message)
    while line := await asyncio.to_thread(sys.stdin.readline):
        order = json.loads(line)
        source = chat.build_source(chat_id=order["sender"], user_id=order["sender"])
        event = base.MessageEvent(order["text"], source=source, message_id=os.urandom(4).hex())
        if order["picture"]:
            event.message_type, event.media_types, event.media_urls = base.MessageType.PHOTO, ["image/png"], [picture()]
        await chat.handle_message(event)
        if order["wait"]:
            while busy := {task for task in chat._background_tasks if not task.done()}:
                await asyncio.wait(busy)
            await asyncio.to_thread(finish_background_work)
        answer(shown)
        shown.clear()


def terminal(answer, interactive):
    from cli import HermesCLI
    from hermes_cli.plugins import get_plugin_manager

    cli = HermesCLI()
    get_plugin_manager()._cli_ref = cli if interactive else None
    for line in sys.stdin:
        text = json.loads(line)["text"]
        with contextlib.redirect_stdout(io.StringIO()) as screen:
            cli.process_command(text) if text.startswith("/") else cli.chat(text)
        finish_background_work()
        answer([screen.getvalue()])


def main(surface, hooks):
    gc.disable()  # The process is short-lived, and collecting slows its imports.
    sys.addaudithook(stay_on_loopback)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def answer(shown):
        print(json.dumps(shown), file=replies)

    from hermes_cli.plugins import discover_plugins

    if hooks != "inline":
        move_hooks_to_threads(share_agent=hooks == "threaded")
    discover_plugins()
    asyncio.run(gateway(answer)) if surface == "gateway" else terminal(answer, interactive=surface == "terminal")
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
