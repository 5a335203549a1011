"""Small sources, written for one test each."""

import io

from PIL import Image

from skeptree.readers import read_paper

FILLER = " ".join(["This sentence is here so that the file holds enough text to count as a paper."] * 4)


def saved(folder, files):
    """Writes the files and returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / next(iter(files))


def document(body, preamble=""):
    head = f"\\documentclass{{article}}{preamble}\\title{{T}}"
    return f"{head}\n\\begin{{document}}\n{body}\n\n{FILLER}\n\\end{{document}}\n"


def latex(folder, body, preamble="", files=None):
    return read_paper(saved(folder, {"main.tex": document(body, preamble), **(files or {})}))


def texts(paper, kind=None):
    return [p.text for p in paper.passages if p.text != FILLER and kind in (None, p.kind)]


def all_text(paper):
    """Everything that a model is shown."""
    return "\n".join([paper.title, *(s.title for s in paper.sections), *texts(paper)])


def outline(paper):
    return [(section.title, section.level, section.appendix) for section in paper.sections]


def png(colour="red", size=(40, 30)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()
