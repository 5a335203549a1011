"""Commands that reach for another file, and those that open and close the document."""

import posixpath
import re

from skeptree.errors import InputError
from skeptree.paper import Block
from skeptree.readers.latex.conditions import switch_off
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.tokens import Token, source_of, tokenize

COMMANDS = Handlers()

_PICTURE_SUFFIXES = ("", ".png", ".jpg", ".jpeg", ".pdf", ".eps")
_NO_TEXT = re.compile(
    r"(glyphtounicode|epsf|psfig|xy|pdfcolor)(\.\w+)?|.*\.(pgf|tikz|pdf_tex|pdf_t|eps_tex|pstex_t)"
)
_CLASS_SETUP = {
    "IEEEtran|ieeeconf|revtex.*": r"\def\thesection{\Roman{section}}\def\thetable{\Roman{table}}"
    r"\def\thesubsection{\thesection-\Alph{subsection}}",
    "report|book|memoir|scrreprt|scrbook|.*thesis.*": r"\setcounter{secnumdepth}{2}\numberwithin{section}{chapter}"
    r"\numberwithin{figure}{chapter}\numberwithin{table}{chapter}\numberwithin{equation}{chapter}",
    "apa[67]?": r"\setcounter{secnumdepth}{0}",
}


@COMMANDS.on("input include subfile subfileinclude includestandalone import subimport inputfrom subinputfrom")
def _include(e: Engine, command: str) -> None:
    e.stream.arguments("so")
    if command.endswith(("import", "from")):
        folder, name = e.word(), e.word()
        if found := e.project.find(posixpath.join(folder, name), (".tex", "")):
            e.project.folders.append(posixpath.dirname(found))
        name = posixpath.join(folder, name)
    else:
        name = e.word() if e.stream.starts_group() else e.stream.take(r"\s*\S+").strip()
    if _NO_TEXT.fullmatch(name) or not name:
        return
    found = _found(e, name, (".tex", ""))
    if found in e.project.open_files:
        e.project.gaps.append(f"{found} includes itself, and was read once")
    elif found:
        if command in ("include", "subfile", "subfileinclude"):
            e.sink.end_paragraph()
        try:
            e.stream.push(e.project.open(found))
        except InputError as error:
            if found in e.project.sources:
                raise
            e.project.gaps.append(str(error))


def _found(e: Engine, name: str, suffixes: tuple[str, ...]) -> str | None:
    found = e.project.find(name, suffixes)
    if not found and not e.in_package:
        e.project.gaps.append(
            f"{name}, included at {e.token.file}:{e.token.line}, is not in the paper's folder"
        )
    return found


@COMMANDS.on("lstinputlisting verbatiminput VerbatimInput inputminted")
def _include_code(e: Engine, command: str) -> None:
    options, *_, name = e.stream.arguments("omm" if command == "inputminted" else "om")
    if found := _found(e, e.string(name), ("",)):
        add_code(e, e.project.text(found), source_of(options))


@COMMANDS.on("@verbatim")
def _verbatim(e: Engine, _: str) -> None:
    name, body = (source_of(tokens) for tokens in e.stream.arguments("mm"))
    header = re.match(r"(\[(?:[^\]{]|\{[^}]*\})*\])?(?:\{([^}\n]*)\})?", body)
    if header and name.startswith("filecontents"):
        e.project.sources[header[2] or ""] = body[header.end() :]
    elif header and name != "CCSXML":
        add_code(e, body[header.end() :], header[1] or "")


def add_code(e: Engine, code: str, options: str) -> None:
    if e.scope.unseen:
        e.write(code)
    e.add(Block("code", code.strip("\n").rstrip()))
    given = dict(re.findall(r"(caption|label)\s*=\s*(\{(?:[^{}]|\{[^{}]*\})*\}|[^,\]]*)", options))
    if "caption" in given:
        label = given.get("label", "").strip("{} ")
        e.run(tokenize(f"\\captionof{{listing}}{{{given['caption']}}}\\label{{{label}}}"))


@COMMANDS.on("includepdf")
def _include_pdf(e: Engine, _: str) -> None:
    name = e.string(e.stream.arguments("om")[1])
    e.project.gaps.append(f"{name} is included as a PDF; give it as a supplement")


@COMMANDS.on("includegraphics includesvg epsfbox plotone")
def _picture(e: Engine, _: str) -> None:
    name = re.sub("[{}]", "", e.string(e.stream.arguments("soom")[2]))
    paths = (
        e.project.find(posixpath.join(folder, name), _PICTURE_SUFFIXES)
        for folder in e.project.picture_folders
    )
    if e.scope.float and not e.scope.gone and (found := next(filter(None, paths), None)):
        e.scope.float.pictures.append(found)


@COMMANDS.on("graphicspath")
def _picture_folders(e: Engine, _: str) -> None:
    e.project.picture_folders += re.findall(r"[^{}]+", e.word())


@COMMANDS.on("documentclass documentstyle")
def _document_class(e: Engine, _: str) -> None:
    options, name, _date = (e.string(tokens) for tokens in e.stream.arguments("omo"))
    if e.in_document:  # a subfile's own preamble
        e.sinks.append(Sink())
        e.run(e.stream.until(Token("command", "begin")) or [])
        e.sinks.pop()
        e.stream.push([Token("command", "begin")])
        return
    e.citing.settings.update(re.split(r"[,\s]+", f"{name},{options}"))
    for pattern, setup in _CLASS_SETUP.items():
        if re.fullmatch(pattern, name):
            e.stream.push(tokenize(setup))


@COMMANDS.on("usepackage RequirePackage PassOptionsToPackage")
def _package(e: Engine, command: str) -> None:
    options, names, *_ = e.stream.arguments("mm" if command.startswith("Pass") else "omo")
    for name in re.split(r"[,\s]+", e.string(names)):
        e.citing.settings.update(
            [name, *(f"{name}:{o}" for o in e.string(options).replace(" ", "").split(","))]
        )
        found = e.project.find(name, (".sty",))
        if found and found not in e.project.sources and not command.startswith("Pass"):
            _read_package(e, found)


def _read_package(e: Engine, name: str) -> None:
    """For its macros, since authors keep their own in a .sty file. Nothing in it prints."""
    outer, e.in_package = e.in_package, True
    e.sinks.append(Sink())
    e.run(e.project.open(name))
    e.sinks.pop()
    e.in_package = outer


@COMMANDS.on("endinput")
def _end_input(e: Engine, _: str) -> None:
    switch_off(e, e.stream.rest_of_file())


@COMMANDS.on("{document}")
def _document(e: Engine, _: str) -> None:
    if not e.in_document:
        e.sink.end_paragraph()
        e.sink.blocks = [
            block for block in e.sink.blocks if block.kind != "paragraph"
        ]  # settings we do not know
        e.in_document = True
    e.scope.closers.append(lambda: _end_input(e, ""))


@COMMANDS.on("externaldocument myexternaldocument zexternaldocument newtcbtheorem")
def _labels_elsewhere(e: Engine, _: str) -> None:
    e.stream.arguments("om")
    e.labels_elsewhere = True
