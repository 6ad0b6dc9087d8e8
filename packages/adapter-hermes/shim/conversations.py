"""Links each child to its root conversation, since a tool call's payload has no depth."""

import sqlite3
from contextlib import closing
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from pathlib import Path

from . import hermes


@dataclass
class Conversation:
    id: str
    platform: str = ""
    model: str = ""
    # The ids of its latest turn and task.
    aliases: tuple[str, ...] = ()
    approval_key: str = ""
    parent: "Conversation | None" = None
    # Hermes keeps the profile and the chat in context variables, which a child's thread may not inherit.
    context: Context = field(default_factory=copy_context)

    @property
    def root(self) -> "Conversation":
        return self.parent.root if self.parent else self


# In the order of their latest turns.
_known: dict[str, Conversation] = {}


def begin_turn(
    session_id: str = "",
    platform: str = "",
    model: str = "",
    turn_id: str = "",
    task_id: str = "",
    **_: object,
) -> None:
    earlier = _known.get(session_id)
    key = hermes.call(hermes.approval("get_current_session_key")) or ""
    parent = earlier.parent if earlier else None
    _known[session_id] = Conversation(
        session_id, platform or "", model or "", (turn_id, task_id), key, parent
    )
    _known[session_id] = _known.pop(session_id)


def adopt(
    parent_session_id: str = "", parent_turn_id: str = "", child_session_id: str = "", **_: object
) -> None:
    parent = find(parent_session_id, parent_turn_id)
    _known[child_session_id] = Conversation(child_session_id, "subagent", parent=parent)


def forget(session_id: str = "", **_: object) -> None:
    _known.pop(session_id, None)


def forget_child(child_session_id: str = "", **_: object) -> None:
    forget(child_session_id)


def find(session_id: str, *aliases: str) -> Conversation:
    # Compression can change the session's id in the middle of a turn, and a script's calls carry none.
    same = (
        known for known in reversed(list(_known.values())) if set(known.aliases) & set(filter(None, aliases))
    )
    return _known.get(session_id) or next(same, None) or Conversation(session_id)


def latest(approval_key: str | None) -> Conversation | None:
    """The newest root conversation of one chat or, without a key, of this process's own terminal."""
    for known in reversed(list(_known.values())):
        if known.parent:
            continue
        if known.approval_key == approval_key or (approval_key is None and known.platform in ("cli", "tui")):
            return known
    return None


def first_id(session_id: str, home: Path) -> str:
    """The id that a conversation had before any compression renamed it."""
    database = home / "state.db"
    query = """SELECT parent.id FROM sessions AS child JOIN sessions AS parent
        ON parent.id = child.parent_session_id WHERE child.id = ? AND parent.end_reason = 'compression'"""
    if database.is_file():
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            while row := connection.execute(query, (session_id,)).fetchone():
                session_id = row[0]
    return session_id
