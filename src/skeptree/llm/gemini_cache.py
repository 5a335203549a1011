"""Gemini has no cache points: the paper goes into a cache object, which is deleted after the run."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

import httpx2
from google.genai import Client, errors, types

from skeptree.llm.backend import Prompt
from skeptree.llm.tokens import estimate_tokens

LIFETIME = 900  # seconds; also how long a killed run's cache is kept and billed
MARGIN = 60
SHORTEST_TOKENS = 2048
PATIENCE_TO_DELETE = 5


@dataclass(frozen=True)
class _Entry:
    name: str | None  # None: not to be had, as on the free tier, which leaves Gemini's implicit cache
    expires: float


class GeminiCache:
    def __init__(self, client: Client, model: str) -> None:
        self._caches, self._model = client.aio.caches, model
        self._entries: dict[tuple[str, str], _Entry] = {}
        self._lock = asyncio.Lock()
        self._written = 0

    async def holding(self, prompt: Prompt) -> str | None:
        """The name of a cache with this prompt's instructions and prefix."""
        if estimate_tokens(prompt.prefix) < SHORTEST_TOKENS:
            return None
        key = (prompt.instructions, prompt.prefix)
        async with self._lock:
            if key not in self._entries or self._entries[key].expires < time.monotonic():
                self._entries[key] = await self._create(prompt)
            return self._entries[key].name

    def lost(self, name: str) -> None:
        for key, entry in self._entries.items():
            if entry.name == name:
                self._entries[key] = _Entry(None, entry.expires)

    def take_written(self) -> int:
        """Tokens stored since this was last asked. They are billed as input."""
        written, self._written = self._written, 0
        return written

    async def close(self) -> None:
        for entry in self._entries.values():
            if entry.name:
                with suppress(errors.APIError, httpx2.HTTPError, TimeoutError):  # it will expire anyway
                    await asyncio.wait_for(self._caches.delete(name=entry.name), PATIENCE_TO_DELETE)

    async def _create(self, prompt: Prompt) -> _Entry:
        expires = time.monotonic() + LIFETIME - MARGIN
        config = types.CreateCachedContentConfig(
            system_instruction=prompt.instructions or None, contents=prompt.prefix, ttl=f"{LIFETIME}s"
        )
        try:
            cache = await self._caches.create(model=self._model, config=config)
        except (errors.APIError, httpx2.HTTPError):
            return _Entry(None, expires)
        self._written += (cache.usage_metadata and cache.usage_metadata.total_token_count) or 0
        return _Entry(cache.name, expires)
