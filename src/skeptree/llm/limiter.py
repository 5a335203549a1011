"""How many calls are open at once: halved when the provider objects, and won back call by call."""

import asyncio
import time
from typing import Protocol


class Limiter(Protocol):
    async def acquire(self) -> None: ...

    async def release(self, *, busy: bool = False, pause: float = 0.0) -> None:
        """`busy`: the provider wants fewer calls. `pause`: seconds in which it wants none."""


class AdaptiveLimiter:
    """For the calls of one event loop, which it admits in the order in which they came."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._open = 0
        self._sent_before_halving = 0
        self._paused_until = 0.0
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()

    async def acquire(self) -> None:
        async with self._queue:
            while True:
                if (pause := self._paused_until - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                elif self._open >= int(self._limit):
                    self._freed.clear()
                    await self._freed.wait()
                else:
                    self._open += 1
                    return

    async def release(self, *, busy: bool = False, pause: float = 0.0) -> None:
        self._open -= 1
        self._paused_until = max(self._paused_until, time.monotonic() + pause)
        if self._sent_before_halving:  # one burst of refusals is one piece of news
            self._sent_before_halving -= 1
        elif busy:
            self._limit = max(1.0, self._limit / 2)
            self._sent_before_halving = self._open
        if not busy:
            self._limit = min(self._most, self._limit + self._limit**-0.5)
        self._freed.set()
