"""A LaTeX file, folder or archive becomes a `Paper`."""

import re
from importlib.resources import files
from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Block, Paper
from skeptree.readers.bundle import Folder, open_bundle
from skeptree.readers.document import describe
from skeptree.readers.hidden import note
from skeptree.readers.latex import (
    citations,
    conditions,
    looks,
    macros,
    mathematics,
    numbering,
    prose,
    structure,
    tabular,
)
from skeptree.readers.latex import files as file_commands
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.project import Project, main_file
from skeptree.readers.latex.tokens import tokenize
from skeptree.readers.outline import finish

_EVERYWHERE = macros.COMMANDS | conditions.COMMANDS | numbering.COMMANDS | citations.COMMANDS | looks.COMMANDS
_IN_TEXT = Handlers(
    prose.COMMANDS
    | _EVERYWHERE
    | structure.COMMANDS
    | tabular.COMMANDS
    | mathematics.COMMANDS
    | file_commands.COMMANDS
)
_IN_MATH = Handlers(
    _EVERYWHERE
    | {name: _IN_TEXT[name] for name in ("begin", "end", "@close", "footnote", "vspace")}
    | mathematics.IN_MATH
)


def read_latex(path: Path) -> Paper:
    bundle = open_bundle(path)
    in_folder = isinstance(bundle, Folder)
    project = Project(bundle, path.name if in_folder and path.is_file() else main_file(bundle))
    e = Engine(project, _IN_TEXT, _IN_MATH, _IN_TEXT.keys() - prose.COMMANDS.keys() - {"todo"})
    title, blocks = _interpret(e)
    for comment in project.comments:
        note(e.hidden, comment, "comment")
    document = describe(path, "latex", undefined=e.undefined, sha256=project.sha256 if in_folder else None)
    return finish(title, blocks, document, e.hidden, list(dict.fromkeys(project.gaps)))


def _interpret(e: Engine) -> tuple[str, list[Block]]:
    e.run(tokenize((files(__package__) / "prelude.tex").read_text("utf-8"), package=True))
    tokens = e.project.open(e.project.main)
    is_fragment = not any(token.is_("text", "document") or token.text == "documentclass" for token in tokens)
    e.in_document, e.labels_elsewhere = is_fragment, is_fragment
    e.run(tokens)
    e.sink.end_paragraph()
    _check_complete(e, is_fragment)
    body, e.sink.blocks = e.sink.blocks, []
    title = e.text(e.title)
    e.sink.blocks += body  # after the title's own footnotes
    unknown_citations = citations.finish_references(e)
    e.undefined = numbering.undefined_labels(e) + ([] if is_fragment else unknown_citations)
    e.end_hidden_run()

    def resolved(text: str) -> str:
        return re.sub("\0(\\d+)\0", lambda match: resolved(e.late[int(match[1])]()), text)

    for block in e.sink.blocks:
        block.text = resolved(block.text)
        block.cells = [[resolved(cell) for cell in row] for row in block.cells]
    return resolved(title), e.sink.blocks


def _check_complete(e: Engine, is_fragment: bool) -> None:
    ended = any(re.search(r"\\end\s*\{document\}", text) for text in e.project.sources.values())
    if not (is_fragment or ended):
        raise InputError(f"{e.project.main} is cut off: it has no \\end{{document}}.")
