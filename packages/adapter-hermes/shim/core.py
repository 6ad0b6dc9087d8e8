"""Runs the bundled TypeScript core."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

from .hermes import Json, call, find

HERE = Path(__file__).parent
# Later builds give a hook 30 s, and then block every tool for a minute.
TIMEOUT_SECONDS = 10


class CoreError(Exception):
    """The core gave no answer. The message says why."""


def run(event: Json, bundle: str = "hook.cjs") -> Json:
    try:
        done = subprocess.run(
            _command(bundle), input=_encode(event), capture_output=True, timeout=TIMEOUT_SECONDS, **_options()
        )
    except subprocess.TimeoutExpired:
        raise CoreError(f"its core did not answer within {TIMEOUT_SECONDS} s") from None
    if done.returncode != 0:
        raise CoreError(f"its core crashed with exit status {done.returncode}")
    try:
        reply = dict(json.loads(done.stdout))
    except (ValueError, TypeError):
        raise CoreError("its core gave no readable answer") from None
    if "fault" in reply:
        raise CoreError(reply["fault"])
    return reply


def send(event: Json) -> None:
    """Hands over a small event and does not wait, so the core finishes even if Hermes exits first."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(_command("hook.cjs"), stdin=subprocess.PIPE, **{**quiet, **_options()})
    if process.stdin:
        with process.stdin:
            process.stdin.write(_encode(event))
    threading.Thread(target=process.wait, daemon=True).start()


def _command(bundle: str) -> list[str]:
    if not (HERE / bundle).is_file():
        raise CoreError(f"its core, {bundle}, is missing")
    return [_node(), str(HERE / bundle)]


def _encode(event: Json) -> bytes:
    return json.dumps(event, default=str).encode()


def _options() -> Json:
    return {
        "cwd": HERE,
        "env": {name: value for name, value in os.environ.items() if name != "NODE_OPTIONS"},
        "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
    }


def _node() -> str:
    """The Node that installed gate, or its successor if a version manager has since removed it."""
    recorded = HERE.parent / "node-path"
    root = call(find("get_default_hermes_root", "hermes_constants"))
    candidates = [
        recorded.read_text("utf-8").strip() if recorded.is_file() else "",
        "node",
        *([f"{root}/node/bin/node", f"{root}/node/node.exe"] if root else []),
    ]
    for candidate in filter(None, candidates):
        if found := shutil.which(candidate):
            return found
    raise CoreError("Node.js was not found")
