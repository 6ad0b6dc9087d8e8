"""The /gate command. Hermes dispatches it from a person's message, never from the model's."""

from contextvars import ContextVar
from typing import Any

from . import conversations, core, hermes, senses

# A command's handler gets only its arguments, but runs in the same task as the gateway's dispatch.
_sender: ContextVar[tuple[Any, Any] | None] = ContextVar("gate_sender", default=None)


def note_sender(event: Any = None, gateway: Any = None, **_: object) -> None:
    _sender.set((gateway, event.source))


def run(text: str) -> str:
    try:
        key, home, platform = None, hermes.home(), "cli"
        if sender := _sender.get():
            gateway, source = sender
            key, platform = gateway._session_key_for_source(source), source.platform.value
            home = hermes.call(getattr(gateway, "_resolve_profile_home_for_source", None), source) or home
        root = conversations.latest(key)
        config = root.context.copy().run(hermes.config) if root else hermes.config()
        event = {
            "event": "command",
            "text": text,
            "platform": platform,
            "place": root.context.copy().run(hermes.place, home) if root else hermes.place(home),
            "session": root and conversations.first_id(root.id, home),
            "grants": senses.grants(root.approval_key if root else "", config),
        }
        reply = core.run(event, "services.cjs")
        if reply["revoked"] and root:
            (hermes.approval("_session_approved") or {}).get(root.approval_key, set()).discard(senses.GRANT)
        return str(reply["text"])
    except Exception as error:
        return f"/gate failed: {error}"
