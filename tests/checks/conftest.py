import asyncio

import pytest

from skeptree.llm import connect
from skeptree.methods.checks import CHECKS
from skeptree.methods.job import Job
from skeptree.runs import ignore
from skeptree.runs.journal import Journal
from skeptree.settings import Settings


@pytest.fixture
def check(standin):
    """Runs one check against the stand-in, and returns its job and its concerns."""
    journal = Journal()

    def run(name, paper, **options):
        async def main():
            settings = Settings.load(**standin.options, **{"context": 100_000, **options})
            async with connect(settings, journal, ignore) as models:
                job = Job(paper, settings, models.raiser, models.judge, ignore, journal=journal)
                return job, await CHECKS[name](job)

        return asyncio.run(main())

    return run
