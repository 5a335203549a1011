import asyncio
import os
from itertools import pairwise

import pytest

from skeptree.literature import Client, Services, Unavailable


async def ask(client, *queries):
    service = client.services.crossref
    requests = (client.get(service, "/works", {"rows": 1, "query": query}) for query in queries)
    return await asyncio.gather(*requests, return_exceptions=True)


def pauses(scholarly):
    return [b.time - a.time for a, b in pairwise(scholarly.seen)]


def test_replies_are_cached_until_they_are_stale_or_damaged(scholarly, call, tmp_path):
    assert call(ask, "a", "a") == call(ask, "a") * 2
    assert len(scholarly.seen) == 1
    [stored] = (tmp_path / "cache").glob("*.json")
    os.utime(stored, (0, 0))
    call(ask, "a")
    stored.write_text("{")
    assert call(ask, "a")[0]["status"] == "ok"
    assert len(scholarly.seen) == 3


def test_two_clients_share_one_limit(scholarly, tmp_path):
    async def one(*queries):
        async with Client(scholarly.services(0.1), tmp_path) as client:
            await ask(client, *queries)

    async def both():
        await asyncio.gather(one("a", "b"), one("c", "d"))

    asyncio.run(both())
    assert len(scholarly.seen) == 4
    assert min(pauses(scholarly)) >= 0.09


@pytest.mark.parametrize(
    "reply",
    [
        (429, {"Retry-After": "0.2"}, ""),
        (200, {"x-rate-limit-limit": "5", "x-rate-limit-interval": "1s"}, {}),
    ],
)
def test_a_pause_that_the_service_asks_for_is_kept(scholarly, call, reply):
    scholarly.faults["crossref"] = [reply]
    assert all(isinstance(answer, dict) for answer in call(ask, "a", "b"))
    assert pauses(scholarly)[0] >= 0.19


def test_a_failing_service_is_soon_left_alone(scholarly, call):
    scholarly.faults["crossref"] = [(500, {}, "")] * 100
    assert all(isinstance(answer, Unavailable) for answer in call(ask, *"abcdefghij"))
    assert len(scholarly.seen) == 8


def test_a_service_that_cannot_be_reached_is_unavailable(scholarly, call):
    scholarly.close()
    assert "Crossref is unavailable" in str(call(ask, "a")[0])


def test_each_key_goes_to_its_own_service_only(monkeypatch):
    monkeypatch.setenv("S2_API_KEY", "secret")
    monkeypatch.setenv("SKEPTREE_SEMANTIC_SCHOLAR_URL", "http://127.0.0.1/mirror")
    services = Services.from_environment()
    assert services.semantic_scholar.headers == {"x-api-key": "secret"}
    assert services.semantic_scholar.address == "http://127.0.0.1/mirror"
    assert not services.openalex.headers
    assert "secret" not in repr(services)
