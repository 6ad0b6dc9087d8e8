"""Reaches Hermes's internals by name, at call time, because they move between releases."""

import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]


class PluginContext(Protocol):
    def register_hook(self, name: str, callback: Callable[..., object], /) -> object: ...

    def register_command(self, name: str, run: Callable[[str], str], about: str, hint: str, /) -> object: ...

    def register_cli_command(
        self, name: str, about: str, setup: Callable[[object], None], run: Callable[[object], None], /
    ) -> object: ...


def find(name: str, *modules: str) -> Any:
    """The first of these modules' attributes of that name, or None."""
    for module in modules:
        try:
            return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError):
            continue
    return None


def approval(name: str) -> Any:
    return find(name, "tools.approval", "tools.approval_context")


def call(function: Any, *args: object) -> Any:
    """The function's result, or None where this build lacks the function."""
    return None if function is None else function(*args)


def version() -> str:
    return str(find("__version__", "hermes_cli"))


def home() -> Path:
    """The home of the profile whose turn this is, which in a shared gateway is not HERMES_HOME."""
    return Path(find("get_hermes_home", "hermes_constants")()).absolute()


def config() -> Json:
    loaded: Json = find("load_config", "hermes_cli.config")()
    return loaded


def section(settings: Json, name: str, *keys: str) -> Json:
    """Just these keys, so that no credential leaves the process."""
    values = settings.get(name)
    return {key: values.get(key) for key in keys} if isinstance(values, dict) else {}


def place(profile: Path | None = None) -> Json:
    return {
        "home": str(profile or home()),
        "cwd": str(call(find("resolve_agent_cwd", "agent.runtime_cwd")) or os.getcwd()),
        "launch": LAUNCH,
    }


def _launch() -> Json:
    serving_another = call(find("get_hermes_home_override", "hermes_constants"))
    return {"mode": os.environ.get("DELEGATION_GATE_MODE"), "home": None if serving_another else str(home())}


# A shared gateway loads each profile's variables into one environment, and this module once for each
# profile. The earliest reading is the nearest to what the shell gave, so every copy shares it.
LAUNCH: Json = vars(sys).setdefault("_delegation_gate_launch", _launch())
