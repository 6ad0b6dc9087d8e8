"""Adds up each child's tokens, since Hermes's own totals leave children out."""

from dataclasses import dataclass
from pathlib import Path

from . import conversations, core, hermes
from .hermes import Json


@dataclass
class Meter:
    model: str | None = None
    tokens: int | None = 0


_meters: dict[str, Meter] = {}


def count(
    session_id: str = "", platform: str = "", model: str = "", usage: Json | None = None, **_: object
) -> None:
    if platform != "subagent":
        return
    meter = _meters.setdefault(session_id, Meter())
    tokens = (usage or {}).get("total_tokens")
    meter.model = model
    # One request without a figure makes the whole unknown.
    meter.tokens = meter.tokens + tokens if tokens and meter.tokens is not None else None


def report(child_session_id: str = "", **_: object) -> None:
    meter = _meters.pop(child_session_id, Meter(tokens=None))
    root = conversations.find(child_session_id).root
    place = root.context.copy().run(hermes.place)
    session = conversations.first_id(root.id, Path(place["home"]))
    core.send({"event": "usage", "place": place, "session": session, "id": child_session_id, **vars(meter)})
