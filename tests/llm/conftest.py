import pytest

from tests.llm.wire import Wire


@pytest.fixture
def wire(monkeypatch):
    monkeypatch.setattr("skeptree.llm.sender.FIRST_PAUSE", 0.001)
    server = Wire()
    yield server
    server.stop()
