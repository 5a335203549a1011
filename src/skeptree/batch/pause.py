"""A provider's `Retry-After`, which one worker hears and all obey."""

import asyncio
import time
from pathlib import Path

from skeptree.llm import AdaptiveLimiter
from skeptree.runs import write_atomically


class PausingTogether(AdaptiveLimiter):
    def __init__(self, most: int, file: Path) -> None:
        super().__init__(most)
        self._file = file  # holds the time at which calls may go on

    async def acquire(self) -> None:
        await super().acquire()
        while (left := self._left()) > 0:
            await asyncio.sleep(left)

    async def release(self, *, busy: bool = False, pause: float = 0.0) -> None:
        if pause and pause > self._left():
            write_atomically(self._file, str(time.time() + pause))
        await super().release(busy=busy, pause=pause)

    def _left(self) -> float:
        try:
            return float(self._file.read_bytes()) - time.time()
        except FileNotFoundError:
            return 0.0
