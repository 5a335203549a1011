import threading

import pytest

from tests.app.driving import Served
from tests.report.browser import browser, page  # noqa: F401


@pytest.fixture
def serve(tmp_path, standin):
    """Starts the app. A second call is a restart on the same runs."""
    started = []

    def serve(**options):
        if started:
            started.pop().close()
        started.append(Served(tmp_path / "runs", **{**standin.options, "effort": "quick", **options}))
        return started[0]

    yield serve
    for served in started:
        served.close()


@pytest.fixture
def held(standin):
    """The model answers its first twelve calls, and the others once this is set."""
    release, count = threading.Event(), iter(range(10**6))
    standin.overrides["*"] = lambda call: None if next(count) < 12 or release.wait(60) else 500
    yield release
    release.set()
