import os
import socket
from pathlib import Path

import pytest

from tests.standin import StandIn

PROVIDER_PREFIXES = (
    "SKEPTREE_",
    "ANTHROPIC_",
    "OPENAI_",
    "OPENROUTER_",
    "GOOGLE_",
    "GEMINI_",
    "AWS_",
    "OPENALEX_",
    "OPENREVIEW_",
    "S2_",
    "CROSSREF_",
    "SEMANTIC_SCHOLAR_",
)
LOOPBACK = ("127.0.0.1", "::1", "localhost")


@pytest.fixture(scope="session", autouse=True)
def no_keys_and_no_user_files(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(PROVIDER_PREFIXES)]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("HF_HUB_OFFLINE", "1")  # `make test` fetches the test models beforehand
        yield


@pytest.fixture(scope="session", autouse=True)
def loopback_only():
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def guarded_resolve(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        assert name is None or name in LOOPBACK, f"a test looked up {name}"
        return resolve(host, *args, **kwargs)

    def guarded_connect(self, address):
        assert not isinstance(address, tuple) or address[0] in LOOPBACK, f"a test reached for {address}"
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded_resolve)
        patch.setattr(socket.socket, "connect", guarded_connect)
        yield


@pytest.fixture
def standin():
    server = StandIn().start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"
