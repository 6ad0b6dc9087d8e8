"""Tells ordinary shell commands from those that might launch an agent, without starting a process."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import core, hermes


@dataclass
class Watch:
    pattern: re.Pattern[str]
    modified: dict[str, int | None]


_BUILT_IN = re.compile((core.HERE / "launchers.txt").read_text("utf-8"), re.IGNORECASE)
_watches: dict[tuple[str, str], Watch] = {}


def refresh(platform: str = "", **_: object) -> None:
    """As a turn begins, asks the core for the policy's own launchers, unless no policy file has changed."""
    if platform == "subagent":
        return
    place = hermes.place()
    key = (place["home"], place["cwd"])
    watch = _watches.get(key)
    if watch is None or watch.modified != _modified(list(watch.modified)):
        reply = core.run({"event": "watch", "place": place}, "services.cjs")
        _watches[key] = Watch(re.compile(reply["pattern"], re.IGNORECASE), _modified(reply["files"]))


def may_launch(command: object) -> bool:
    # Any profile's pattern will do, since the core then applies the right policy.
    patterns = {_BUILT_IN, *(watch.pattern for watch in list(_watches.values()))}
    return isinstance(command, str) and any(pattern.search(command) for pattern in patterns)


def _modified(files: list[str]) -> dict[str, int | None]:
    return {file: Path(file).stat().st_mtime_ns if Path(file).exists() else None for file in files}
