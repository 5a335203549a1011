import pytest

import skeptree
from tests.report.browser import browser, page  # noqa: F401
from tests.report.sample import sample_review


@pytest.fixture(scope="session")
def example_pdf(examples):
    return skeptree.read(examples / "paper.pdf")


@pytest.fixture
def review(example_pdf):
    return sample_review(example_pdf).model_copy(deep=True)
