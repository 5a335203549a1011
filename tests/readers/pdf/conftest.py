import pytest

from skeptree.readers.pdf import read_pdf
from tests.readers.pdf.builder import write


@pytest.fixture
def path(tmp_path):
    return tmp_path / "paper.pdf"


@pytest.fixture
def read(path):
    return lambda *sheets, **options: read_pdf(write(path, sheets, **options))
