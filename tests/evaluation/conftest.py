import sys

import pytest

from skeptree.cli import main
from skeptree.evaluation.metrics.semantic import Encoder
from tests.evaluation.samples import MINILM, treereview_set


@pytest.fixture
def command(monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["skeptree", "eval", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def data(tmp_path):
    return treereview_set(tmp_path / "data")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def judge(standin):
    return ["--eval-judge", "standin", "--eval-judge-url", standin.url]


@pytest.fixture(autouse=True)
def few_plots(request, monkeypatch):
    """Drawing takes longer than all else in most of these tests."""
    if "plots" not in request.node.name:
        monkeypatch.setattr("skeptree.evaluation.report.writing.bars", lambda table: b"<svg/>")


@pytest.fixture(scope="session")
def encode():
    return Encoder(MINILM)
