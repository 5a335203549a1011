import pytest

import skeptree
from tests.methods.script import DRAFT


@pytest.fixture
def draft(tmp_path):
    path = tmp_path / "draft.md"
    path.write_text(DRAFT, encoding="utf-8")
    return path


@pytest.fixture
def review(standin, draft, tmp_path):
    def run(paper=draft, *supplements, **options):
        return skeptree.review(paper, *supplements, output=tmp_path / "out", **{**standin.options, **options})

    return run


@pytest.fixture
def check(standin, draft, tmp_path):
    def run(concerns, **options):
        return skeptree.check(draft, concerns, output=tmp_path / "checked", **standin.options, **options)

    return run
