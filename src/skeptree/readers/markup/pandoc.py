"""Runs pandoc in its sandbox, where it can open no file and no address."""

import json
import subprocess
from collections.abc import Sequence

from lxml import etree

from skeptree.errors import InputError
from skeptree.readers.markup.walk import Element

_TIME_LIMIT_SECONDS = 300


def convert(data: bytes, name: str, *options: str) -> str:
    import pypandoc

    command = [pypandoc.get_pandoc_path(), "--sandbox", "--quiet", *options, "+RTS", "-M3G", "-RTS"]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=_TIME_LIMIT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{name} could not be read in {_TIME_LIMIT_SECONDS} seconds. Give its PDF."
        ) from None
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise InputError(f"{name} is damaged, or too large to read ({cause}).")
    return done.stdout.decode()


def add_tex(formulas: Sequence[Element], name: str) -> None:
    """Gives each MathML formula its LaTeX as `alttext`: the author's own if it is there, or else pandoc's."""
    for formula in formulas:
        own = formula.xpath("string(.//annotation[contains(@encoding, 'tex')])")
        formula.set("alttext", (formula.get("alttext") or own).replace("%\n", ""))
    bare = [formula for formula in formulas if not formula.get("alttext") and len(formula)]
    if not bare:
        return
    page = b"".join(b"<p>-%s</p>" % etree.tostring(formula, with_tail=False) for formula in bare)
    paragraphs = json.loads(convert(page, name, "--from=html", "--to=json"))["blocks"]
    if len(paragraphs) == len(bare):
        for formula, paragraph in zip(bare, paragraphs, strict=True):
            formula.set("alttext", "".join(part["c"][1] for part in paragraph["c"] if part["t"] == "Math"))
