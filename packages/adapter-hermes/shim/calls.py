"""The life of one gated call. Hermes runs the tool when a hook raises, so `decide` never does."""

import logging
import uuid
from dataclasses import dataclass
from pathlib import Path

from . import chain, conversations, core, hermes, probe, senses, shell
from .hermes import Json

log = logging.getLogger(__name__)

# The actions of each gated tool that are known to start nothing. They pass even when Node is missing.
IDLE_ACTIONS: dict[str, set[str]] = {
    "delegate_task": {"list", "steer", "stop"},
    "cronjob": {"list", "pause", "remove"},
    "cronjob_manage": {"list", "pause", "remove"},
    "kanban_create": set(),
    "kanban_unblock": set(),
    "terminal": set(),
}


@dataclass
class OpenCall:
    tool: str
    claim: Json
    question: Json | None
    started: bool = False


_open: dict[tuple[str, str], OpenCall] = {}


def decide(
    tool_name: str = "",
    args: Json | None = None,
    session_id: str = "",
    turn_id: str = "",
    task_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> Json | None:
    if tool_name not in IDLE_ACTIONS:
        return None
    try:
        _open.pop((session_id, tool_call_id), None)
        if _is_idle(tool_name, args or {}):
            return None
        conversation = conversations.find(session_id, turn_id, task_id)
        config = conversation.root.context.copy().run(hermes.config)
        if tool_name == "delegate_task":
            _abandon_delegations(session_id)
            _warn(chain.prepare(session_id, config))
        claim, directive = _consult(tool_name, args or {}, conversation, config)
        if directive and directive["action"] == "block":
            return directive
        _open[session_id, tool_call_id] = OpenCall(tool_name, claim, directive)
        return None if ask in _hooks().get("pre_tool_call", []) else directive
    except Exception as error:
        cause = str(error) if isinstance(error, core.CoreError) else f"its plugin failed with {error!r}"
        log.error("Blocked %s because %s", tool_name, cause)
        return {
            "action": "block",
            "message": f"Delegation refused by gate: it could not decide, because {cause}. "
            "Do not retry, and do not start agents another way. Do the task yourself.",
        }


def ask(tool_name: str = "", session_id: str = "", tool_call_id: str = "", **_: object) -> Json | None:
    call = _open.get((session_id, tool_call_id))
    return call.question if call and call.tool == tool_name else None


def surround_other_hooks(**_: object) -> None:
    """Hermes obeys the first directive. So gate blocks before all other hooks, and asks after them."""
    hooks = _hooks()
    registered = hooks.get("pre_tool_call", [])
    if decide in registered and ask in registered:
        hooks["pre_tool_call"] = [decide, *(hook for hook in registered if hook not in (decide, ask)), ask]


def child_started(parent_session_id: str = "", **_: object) -> None:
    """The only sign of a yes that every build gives, and it comes before the child can delegate."""
    for (session_id, _call_id), call in list(_open.items()):
        if session_id == parent_session_id and call.tool == "delegate_task" and not call.started:
            call.started = True
            if call.question:
                _settle(call, "started")


def finish(session_id: str = "", tool_call_id: str = "", status: str = "", **_: object) -> None:
    call = _open.pop((session_id, tool_call_id), None)
    if call is None or call.started:
        return
    if status == "blocked":
        _settle(call, "refused")
    elif status == "error" and call.tool == "delegate_task":
        _settle(call, "unused")
    elif call.question:
        _settle(call, "started")


def _abandon_delegations(session_id: str) -> None:
    """A session delegates one call at a time, so one that is still open was interrupted."""
    for key, call in list(_open.items()):
        if key[0] == session_id and call.tool == "delegate_task":
            finish(*key, status="blocked")


def _is_idle(tool: str, args: Json) -> bool:
    if tool == "terminal":
        return not shell.may_launch(args.get("command"))
    # Builds before 0.20.1 ignore `action`, and start whatever goal comes with it.
    has_work = tool == "delegate_task" and (args.get("goal") or args.get("tasks"))
    return not has_work and str(args.get("action")).strip().lower() in IDLE_ACTIONS[tool]


def _consult(
    tool: str, args: Json, conversation: conversations.Conversation, config: Json
) -> tuple[Json, Json | None]:
    root = conversation.root
    facts = root.context.copy().run(senses.surroundings, root, config)
    home = Path(facts["place"]["home"])
    # A model can repeat its call ids, and a repeated id would inherit the earlier yes.
    claim = {
        "place": facts["place"],
        "session": conversations.first_id(root.id, home),
        "id": uuid.uuid4().hex,
    }
    reply = core.run(
        {
            **facts,
            **claim,
            "event": "request",
            "tool": tool,
            "args": args,
            "nested": conversation.platform == "subagent" or conversation.parent is not None,
            "model": conversation.model,
            "version": hermes.version(),
            "approves": probe.approves(home),
        }
    )
    _warn(reply["warnings"])
    directive: Json | None = reply["directive"]
    is_question = directive and directive["action"] == "approve"
    # A cron job or /yolo that began while the core ran would answer for the person.
    if is_question and root.context.copy().run(senses.attendance, root) != facts["attendance"]:
        _settle(OpenCall(tool, claim, directive), "refused")
        raise core.CoreError("the approval mode changed during the call")
    return claim, directive


def _settle(call: OpenCall, outcome: str) -> None:
    _warn(core.run({**call.claim, "event": "outcome", "outcome": outcome})["warnings"])


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        log.warning("%s", warning)


def _hooks() -> dict[str, list[object]]:
    return getattr(hermes.call(hermes.find("get_plugin_manager", "hermes_cli.plugins")), "_hooks", {})
