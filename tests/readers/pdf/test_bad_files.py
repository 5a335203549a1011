import re
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest

from skeptree.errors import InputError
from skeptree.readers.pdf import crop_png, read_pdf
from tests.readers.pdf.builder import Sheet, opening_page, text_of, write


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: len(data) // 2], "is cut off"),
        (lambda data: data[:-150], "is cut off"),
        (lambda data: b"<html>Sign in</html>", "is not a PDF"),
        (lambda data: data[:9] + b"\0" * 900 + data[-40:], "is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(path, damage, cause):
    path.write_bytes(damage(write(path, [opening_page()]).read_bytes()))
    with pytest.raises(InputError, match=f"paper.pdf {cause}"):
        read_pdf(path)


def test_padding_after_the_end_is_harmless(path):
    clean = read_pdf(write(path, [opening_page()]))
    path.write_bytes(path.read_bytes() + b"\0" * 3000)
    assert read_pdf(path).passages == clean.passages


def encrypt(path, password):
    writer = pypdf.PdfWriter(clone_from=write(path, [opening_page()]))
    writer.encrypt(password, "owner")
    writer.write(path)
    return path


def test_a_password_is_named_and_mere_restrictions_are_no_obstacle(path):
    assert read_pdf(encrypt(path, "")).title == "A Study of Small Things"
    with pytest.raises(InputError, match="is encrypted"):
        read_pdf(encrypt(path, "secret"))


@pytest.mark.parametrize("sheet", [Sheet(), Sheet().text(72, 90, "All of this is white.", state="1 g")])
def test_a_file_with_nothing_to_see_is_refused(read, sheet):
    with pytest.raises(InputError, match="has no text"):
        read(sheet)


def test_too_many_pages_are_refused(read):
    with pytest.raises(InputError, match="1,001 pages; the limit is 1,000"):
        read(*[Sheet()] * 1001)


def test_a_blank_page_is_no_gap(read):
    assert read(opening_page(), Sheet()).gaps == []


@pytest.mark.parametrize("lost", ["stream", "contents", "page"])
def test_a_page_that_cannot_be_read_is_a_gap(path, lost):
    data = bytearray(write(path, [opening_page(), opening_page().text(72, 500, "Second page.")]).read_bytes())
    if lost == "stream":
        start = data.rindex(b">>stream\n") + 9
        data[start : start + 60] = b"\xff" * 60
    else:
        pattern = rb"/Contents (\d+) 0 R" if lost == "contents" else rb"(\d+) 0 R\]>>\nendobj\n3 0 obj"
        number = list(re.finditer(pattern, bytes(data)))[-1]
        data[number.start(1) : number.end(1)] = b"99"
    path.write_bytes(data)
    paper = read_pdf(path)
    assert paper.gaps == ["Page 2 is damaged and could not be read."]
    assert paper.passages
    assert "Second page" not in text_of(paper)


def test_threads_may_read_and_crop_at_once(path):
    paper = read_pdf(write(path, [opening_page()]))
    box = paper.passages[0].spans[0].box
    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: (text_of(read_pdf(path)), crop_png(path, box)), range(8)))
    assert results == {(text_of(paper), crop_png(path, box))}
