"""Gives each child its own fallback chain, on builds that ignore `delegation.fallback_providers`."""

import functools
import json
from typing import Any

from . import core, hermes
from .hermes import Json

BUILDER = "_build_child_agent"

# By the session that is delegating. None leaves Hermes's own choice alone.
_chains: dict[str, list[Json] | None] = {}


def support() -> str:
    if hermes.find("_resolve_child_fallback_chain", "tools.delegate_tool_config"):
        return "native"
    builder = hermes.find(BUILDER, "tools.delegate_tool")
    code = getattr(getattr(builder, "__wrapped__", builder), "__code__", None)
    return "patchable" if code and "_fallback_chain" in code.co_consts else "missing"


def prepare(session_id: str, config: Json) -> list[str]:
    """Readies the chain for the children that this session is about to start, and returns any warnings."""
    own = hermes.section(config, "delegation", "fallback_providers").get("fallback_providers")
    parent = {key: config.get(key) for key in ("fallback_providers", "fallback_model")}
    _chains.pop(session_id, None)
    if (own is None and not isinstance(parent["fallback_providers"], str)) or support() != "patchable":
        return []
    reply = _resolve(json.dumps({"event": "chain", "own": own, "parent": parent}, default=str))
    _chains[session_id] = reply["chain"]
    _patch_builder()
    return list(reply["warnings"])


@functools.lru_cache(maxsize=16)
def _resolve(event: str) -> Json:
    return core.run(json.loads(event), "services.cjs")


@functools.cache
def _patch_builder() -> None:
    build = hermes.find(BUILDER, "tools.delegate_tool")

    @functools.wraps(getattr(build, "__wrapped__", build))
    def build_with_chain(*args: Any, **kwargs: Any) -> Any:
        child = build(*args, **kwargs)
        chain = _chains.get(getattr(kwargs.get("parent_agent"), "session_id", ""))
        if chain is not None:
            child._fallback_chain = [dict(entry) for entry in chain]
            child._fallback_index = 0
            child._fallback_model = child._fallback_chain[0] if chain else None
        return child

    hermes.find("__dict__", "tools.delegate_tool")[BUILDER] = build_with_chain
