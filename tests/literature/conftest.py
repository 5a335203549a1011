import asyncio

import pytest

from skeptree.literature import Client
from tests.literature.services import Scholarly


@pytest.fixture
def scholarly():
    services = Scholarly()
    yield services
    services.close()


@pytest.fixture
def call(scholarly, tmp_path):
    """Runs `function(client, ...)` with a new client on the same cache."""

    def run(function, *args, interval=0, **more):
        async def main():
            async with Client(scholarly.services(interval), tmp_path / "cache") as client:
                return await function(client, *args, **more)

        return asyncio.run(main())

    return run
