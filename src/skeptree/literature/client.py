"""Cached GET requests that keep to each service's limits, across all processes of this user."""

import asyncio
import hashlib
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeVar
from uuid import uuid4
from xml.etree.ElementTree import ParseError

import httpx2
from filelock import AsyncFileLock
from platformdirs import user_cache_path

T = TypeVar("T")

_FRESH_SECONDS = 14 * 24 * 3600  # papers get retracted, and new ones get indexed
_ATTEMPTS = 4
_LONGEST_WAIT = 60.0  # a longer one means a spent quota; a rerun fills the gap
_FAILURES_ALLOWED = 2  # in a row, before a service is left alone for the rest of the run
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ParseError)


class Unavailable(Exception):
    """The service gave no usable answer. That says nothing about the work that was asked for."""


@dataclass(frozen=True)
class Service:
    name: str
    address: str
    interval: float  # seconds between requests, which go one at a time
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Services:
    crossref: Service
    arxiv: Service
    openalex: Service
    semantic_scholar: Service

    @classmethod
    def from_environment(cls) -> Self:
        def service(name: str, address: str, interval: float, headers: Mapping[str, str]) -> Service:
            variable = f"SKEPTREE_{name.upper().replace(' ', '_')}_URL"
            return Service(name, os.environ.get(variable) or address, interval, headers)

        def header(name: str, variable: str, form: str = "{}") -> dict[str, str]:
            value = os.environ.get(variable, "").strip()
            return {name: form.format(value)} if value else {}

        polite = header("User-Agent", "CROSSREF_MAILTO", "skeptree (mailto:{})")
        bearer = header("Authorization", "OPENALEX_API_KEY", "Bearer {}")
        key = header("x-api-key", "S2_API_KEY")
        return cls(
            service("Crossref", "https://api.crossref.org", 0.34 if polite else 1, polite),
            service("arXiv", "https://export.arxiv.org", 3, {}),
            service("OpenAlex", "https://api.openalex.org", 0.1, bearer),
            service("Semantic Scholar", "https://api.semanticscholar.org", 1, key),
        )


class Client:
    def __init__(self, services: Services | None = None, cache: Path | None = None) -> None:
        self.services = services or Services.from_environment()
        self._cache = cache or user_cache_path("skeptree") / "literature"
        self._http = httpx2.AsyncClient(timeout=30, headers={"User-Agent": "skeptree"})
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failures: Counter[str] = Counter()
        self._last_failure: dict[str, str] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def get(
        self,
        service: Service,
        path: str,
        params: Mapping[str, str | int] | None = None,
        parse: Callable[[str], T] = json.loads,
        *,
        may_be_absent: bool = True,
    ) -> T | None:
        """The parsed reply, or None for a 404. A reply is cached only once it has parsed."""
        url = httpx2.URL(service.address.rstrip("/") + path, params=params)
        stored = self._cache / f"{hashlib.sha256(str(url).encode()).hexdigest()}.json"
        async with self._queues[service.name]:
            with suppress(OSError, *_MALFORMED):
                if time.time() - stored.stat().st_mtime < _FRESH_SECONDS:
                    body = json.loads(stored.read_text("utf-8"))
                    return None if body is None else parse(body)
            if self._failures[service.name] < _FAILURES_ALLOWED:
                try:
                    body, parsed = await self._fetch(service, url, parse, may_be_absent)
                    _store(stored, json.dumps(body))
                except (Unavailable, OSError) as error:
                    self._failures[service.name] += 1
                    self._last_failure[service.name] = str(error)
                else:
                    self._failures[service.name] = 0
                    return parsed
            raise Unavailable(f"{service.name} is unavailable ({self._last_failure[service.name]})")

    async def search(
        self, service: Service, path: str, params: Mapping[str, str | int], parse: Callable[[str], T]
    ) -> T:
        """A search that finds nothing says so in its reply, so a 404 here is an outage."""
        found = await self.get(service, path, params, parse, may_be_absent=False)
        assert found is not None
        return found

    async def _fetch(
        self, service: Service, url: httpx2.URL, parse: Callable[[str], T], may_be_absent: bool
    ) -> tuple[str | None, T | None]:
        for attempt in range(_ATTEMPTS):
            if attempt:
                await asyncio.sleep(service.interval * 2**attempt)
            try:
                response = await self._in_turn(service, url)
            except (httpx2.HTTPError, UnicodeError) as error:
                problem = type(error).__name__  # its text could hold a key
                continue
            if response.status_code == 404 and may_be_absent:
                return None, None
            problem = f"HTTP {response.status_code}"
            if response.is_success:
                with suppress(*_MALFORMED):
                    return response.text, parse(response.text)
                problem = "its reply could not be read"
            elif response.status_code < 500 and response.status_code != 429:
                break
            if _pause_asked(response) > _LONGEST_WAIT:
                break
        raise Unavailable(problem)

    async def _in_turn(self, service: Service, url: httpx2.URL) -> httpx2.Response:
        """The file's time stamp is the earliest moment for the next request, by any process."""
        self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        turn = self._cache / f"{hashlib.sha256(service.address.encode()).hexdigest()[:16]}.turn"
        async with AsyncFileLock(turn.with_suffix(".lock"), thread_local=False):
            if turn.exists():
                await asyncio.sleep(min(turn.stat().st_mtime - time.time(), _LONGEST_WAIT))
            pause = service.interval
            try:
                # A redirect to another host would carry a key in a header of the service's own.
                follow = "x-api-key" not in service.headers
                response = await self._http.get(url, headers=service.headers, follow_redirects=follow)
                if (asked := _pause_asked(response)) <= _LONGEST_WAIT:
                    pause = max(pause, asked)
                return response
            finally:
                turn.touch()
                os.utime(turn, (time.time() + pause,) * 2)


def _pause_asked(response: httpx2.Response) -> float:
    headers = response.headers
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, ZeroDivisionError):  # Crossref announces its current limit
        return float(headers["x-rate-limit-interval"].removesuffix("s")) / float(
            headers["x-rate-limit-limit"]
        )
    return 0


def _store(path: Path, text: str) -> None:
    draft = path.with_suffix(f".{uuid4().hex}")
    draft.write_text(text, "utf-8")
    draft.replace(path)
