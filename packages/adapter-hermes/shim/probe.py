"""Finds out what this Hermes does with a plugin's directives, by trying them on a made-up tool."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from . import chain, core, hermes
from .hermes import Json, PluginContext

COMMAND = "delegation-gate"
TOOL = "delegation_gate_probe"
STOPPED = "stopped by gate's probe"


def report(ctx: PluginContext) -> None:
    """`hermes delegation-gate`. It replaces Hermes's prompt, so it needs a process of its own."""

    def answer(tool_name: str = "", args: Json | None = None, **_: object) -> Json | None:
        return {**(args or {}), "message": STOPPED} if tool_name == TOOL else None

    def honours(action: str) -> bool:
        return STOPPED in str(hermes.find("handle_function_call", "model_tools")(TOOL, {"action": action}))

    ctx.register_hook("pre_tool_call", answer)
    if hermes.approval("request_tool_approval"):
        denial = {"approved": False, "message": STOPPED}
        vars(sys.modules["tools.approval"])["request_tool_approval"] = lambda *_, **__: denial
    try:
        core.run({"event": "ping"})["directive"]
        fault = None
    except Exception as error:
        fault = str(error)
    limits = ("max_concurrent_children", "max_iterations", "max_spawn_depth", "child_timeout_seconds")
    findings = {
        "block": honours("block"),
        "approve": honours("approve"),
        "coreFault": fault,
        "limits": hermes.section(hermes.config(), "delegation", *limits),
        "childChain": chain.support(),
    }
    print(json.dumps({"gate": findings}))


@functools.cache
def approves(home: Path) -> bool | None:
    """Whether `approve` was seen to work. None leaves it to the version."""
    if hermes.approval("request_tool_approval") is None:
        return False
    if re.match(r"(?!0\.0\.0)\d+\.\d+\.\d+", hermes.version()):
        return None
    # Later builds may not know their version, and only then is a probe worth its seconds.
    profile = home.name if home.parent.name == "profiles" else "default"
    done = subprocess.run(
        [sys.executable, "-m", "hermes_cli.main", "-p", profile, COMMAND],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=15,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    found = re.search(rb'^\{"gate".*', done.stdout, re.MULTILINE)
    return bool(json.loads(found[0])["gate"]["approve"]) if found else None
