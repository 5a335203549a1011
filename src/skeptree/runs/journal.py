"""Every validated reply, under the hash of its request. Resuming a run is running it again."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skeptree.result import Usage

JOURNAL_FORMAT = 2


@dataclass(frozen=True)
class Entry:
    reply: Any
    usage: Usage


class Journal:
    """JSON Lines, appended to by the one process that holds the folder's lock. No path: memory only."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        stored = path.read_bytes() if path and path.exists() else b""
        self._torn = bool(stored) and not stored.endswith(b"\n")
        self.format = JOURNAL_FORMAT  # or that in which it was begun
        for line in stored.splitlines():
            try:
                record = json.loads(line)
                self._entries[record["key"]] = Entry(record["reply"], Usage(**record["usage"]))
                self.format = min(self.format, record.get("format", 1))
            except (ValueError, KeyError, TypeError):
                continue  # cut short by a kill; that one call is made again

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def put(self, key: str, step: str, reply: Any, usage: Usage) -> None:
        """Returns once the reply is on disk."""
        self._entries[key] = Entry(reply, usage)
        if self._path is None:
            return
        line = json.dumps(
            {"format": self.format, "key": key, "step": step, "reply": reply, "usage": usage.model_dump()}
        )
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" * self._torn + line + "\n")
            file.flush()
            os.fsync(file.fileno())
        self._torn = False
