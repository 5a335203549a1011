"""Environments, headings, front matter, floats, lists, theorems and footnotes."""

import re

from skeptree.paper import Block, PassageKind
from skeptree.readers.latex.conditions import skip_body
from skeptree.readers.latex.definitions import Macro
from skeptree.readers.latex.engine import Engine, Float, Handlers, Label
from skeptree.readers.latex.numbering import new_counter, step
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.tokens import Token, Tokens, source_of, tokenize
from skeptree.readers.numerals import styled

COMMANDS = Handlers()

_LEVELS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3}
_USUAL_THEOREMS = "theorem lemma proposition corollary definition remark example assumption conjecture claim"
_FLOAT_ARGUMENTS = {"wrapfigure": "omom", "wraptable": "omom", "SCfigure": "oo"}


@COMMANDS.on("begin")
def _begin(e: Engine, _: str) -> None:
    name = e.word()
    e.open(name)
    if e.expand(e.token._replace(kind="command", text=f"{{{name}}}")):
        return
    table = e.math_handlers if e.sink.mode == "math" else e.handlers
    theorem = _theorem if name in e.theorems and table is e.handlers else None
    (theorem or table.get(f"{{{name.rstrip('*')}}}") or table["unknown environment"])(e, name)


@COMMANDS.on("end")
def _end(e: Engine, _: str) -> None:
    name = e.word()
    closing = e.macros.get(f"{{/{name}}}")
    if closing:
        e.stream.push([Token("builtin", "@close"), Token("verbatim", name)])
        e.stream.push(closing.expansion(e.stream, e.token))
    else:
        e.close(name)


@COMMANDS.on("@close")
def _close(e: Engine, _: str) -> None:
    e.close(e.word())


def set_apart(e: Engine, kind: PassageKind | None = None) -> None:
    """Makes the open environment a run of paragraphs of its own."""
    sink, outer = e.sink, e.sink.kind
    sink.end_paragraph()
    sink.kind = kind or outer

    def close() -> None:
        sink.end_paragraph()
        sink.kind = outer

    e.scope.closers.append(close)


def heading(e: Engine, title: str, level: int = 1) -> Block:
    return e.add(Block("heading", title, level=level + 2, appendix=e.in_appendix))


@COMMANDS.on(" ".join(_LEVELS))
def _section(e: Engine, command: str) -> None:
    level = _LEVELS[command]
    numbered = not e.stream.star() and 0 <= level <= e.counters["secnumdepth"]
    noun = "Appendix" if e.in_appendix else "Section" if level else "Chapter"
    number = step(e, command, noun) if numbered else ""
    block = heading(e, "", level)
    title = e.text(e.stream.arguments("om")[1])
    block.text = f"{number} {title}".strip()
    e.scope.label = Label(number or e.scope.label.number, noun, title)


@COMMANDS.on("paragraph subparagraph")
def _run_in_heading(e: Engine, _: str) -> None:
    e.sink.end_paragraph()
    title = e.text(e.stream.arguments("som")[1])
    e.write(f"{title}{'.' * title[-1:].isalnum()} ")


@COMMANDS.on("appendix appendices {appendix} {appendices}")
def _appendix(e: Engine, _: str) -> None:
    top = "chapter" if e.counters["chapter"] else "section"
    if not e.in_appendix:
        e.counters[top] = 0
        e.macros[f"the{top}"] = Macro(tokenize(f"\\Alph{{{top}}}"))
    e.in_appendix = True


@COMMANDS.on("title icmltitle Title TITLE")
def _title(e: Engine, _: str) -> None:
    title = e.stream.arguments("om")[1]
    e.title = e.title or title  # typeset last, since its macros may be defined after it


@COMMANDS.on(
    "author authors affiliation affil address institute email keywords icmlauthor icmlaffiliation icmlkeywords "
    "subtitle abstract Abstract ABSTRACT"
)
def _front_matter(e: Engine, command: str) -> None:
    e.stream.arguments("soom" if command == "icmlaffiliation" else "s")
    e.stream.optional()
    if not e.stream.starts_group():
        return
    content = e.stream.arguments("mm" if command == "icmlauthor" else "m")[0]
    e.open()
    (_abstract if command.lower() == "abstract" else _front)(e, command)
    e.run(content)
    e.close("{")


@COMMANDS.on("{keywords} {keyword} {IEEEkeywords}")
def _front(e: Engine, name: str) -> None:
    set_apart(e, "front")
    if "keyword" in name:
        e.write("Keywords: ")


@COMMANDS.on("{abstract}")
def _abstract(e: Engine, _: str) -> None:
    heading(e, "Abstract")
    set_apart(e, "abstract")


@COMMANDS.on("{ack} {acks} {acknowledgments} {acknowledgements} {acknowledgement}")
def _acknowledgments(e: Engine, _: str) -> None:
    heading(e, "Acknowledgments")


@COMMANDS.on("footnote footnotetext thanks tablefootnote marginpar todo")
def _footnote(e: Engine, command: str) -> None:
    options, content = e.stream.arguments("om")
    if (command == "todo" and e.citing.settings & {"todonotes:disable"}) or "disable" in source_of(options):
        e.run(content, gone="switched off")
        return
    e.open()
    lead = {"thanks": "", "marginpar": "", "todo": "TODO: "}.get(command)
    e.sinks.append(Sink(kind="footnote", lead=f"Footnote {step(e, 'footnote')}: " if lead is None else lead))
    e.run(content)
    e.pop_sink()
    e.close("{")


@COMMANDS.on(
    "{figure} {table} {algorithm} {algorithm2e} {listing} {wrapfigure} {wraptable} {sidewaysfigure} "
    "{sidewaystable} {SCfigure} {teaserfigure} {marginfigure} {margintable}"
)
def open_float(e: Engine, name: str) -> None:
    e.stream.arguments(_FLOAT_ARGUMENTS.get(name, "o"))
    counter = next(word for word in ("figure", "table", "algorithm", "listing") if word in name)
    e.scope.float = opened = Float(counter)
    e.sinks.append(Sink())

    def close() -> None:
        for caption in opened.captions[-1:]:
            caption.figure_files += opened.pictures
        e.pop_sink()

    e.scope.closers.append(close)


@COMMANDS.on("caption captionof subcaption tablecaption")
def _caption(e: Engine, command: str) -> None:
    start, starred, inside = e.token, e.stream.star(), e.scope.float or Float("figure")
    counter = e.word() if command == "captionof" else inside.counter
    content = e.stream.arguments("om")[1]
    if e.scope.subfloat or command == "subcaption":
        _subcaption(e, content)
        return
    label = "" if starred else f"{counter.capitalize()} {step(e, counter)}"
    e.counters["subfloat"] = 0
    block = Block("caption", f"{label}: {e.text(content)}".removeprefix(": "), label=label)
    if label and counter in ("figure", "table"):
        block.caption_of = "figure" if counter == "figure" else "table"
        block.figure_files, inside.pictures = inside.pictures, []
    inside.captions.append(block)
    e.add(block, start)


def _subcaption(e: Engine, content: Tokens) -> None:
    inside = e.scope.float or Float("figure")
    e.counters["subfloat"] += 1
    letter, ahead = styled(e.counters["subfloat"], "alph"), not inside.captions
    e.counters[inside.counter] += ahead  # the main caption is usually still to come
    e.scope.label = Label(
        e.text([Token("command", f"the{inside.counter}")]) + letter, inside.counter.capitalize()
    )
    e.counters[inside.counter] -= ahead
    if text := e.text(content):
        e.add(Block("caption", f"({letter}) {text}"))


@COMMANDS.on("{subfigure} {subtable}")
def _subfloat_environment(e: Engine, _: str) -> None:
    e.stream.arguments("ooom")
    e.scope.subfloat = True


@COMMANDS.on("subfloat subfigure subtable subcaptionbox")
def _subfloat(e: Engine, command: str) -> None:
    first, second, *_, content = e.stream.arguments("moom" if command == "subcaptionbox" else "oom")
    e.open()
    _subcaption(e, first if command == "subcaptionbox" else second or first)
    e.run(content)
    e.close("{")


@COMMANDS.on("{tikzpicture} {picture} {pgfpicture} {pspicture} {circuitikz} {forest} {axis}")
def _drawing(e: Engine, name: str) -> None:
    skip_body(e, name)


@COMMANDS.on(
    "{itemize} {enumerate} {description} {compactitem} {compactenum} {inparaenum} {list} {tablenotes}"
)
def _list(e: Engine, name: str) -> None:
    e.stream.arguments("mm" if name == "list" else "o")
    e.scope.items = [*(e.scope.items or []), 0] if "enum" in name else None
    set_apart(e)


@COMMANDS.on("item")
def _item(e: Engine, _: str) -> None:
    e.sink.end_paragraph()
    if (mark := e.stream.optional()) is not None:
        e.write(f"{e.text(mark)} ")
    elif items := e.scope.items:
        items[-1] += 1
        number = styled(items[-1], ("arabic", "alph", "roman")[(len(items) - 1) % 3])
        e.scope.label = Label(number, "Item")
        e.sink.lead += f"{number}. "


@COMMANDS.on("newtheorem spnewtheorem declaretheorem")
def _new_theorem(e: Engine, command: str) -> None:
    starred = e.stream.star()
    if command == "declaretheorem":
        before, name, after = (e.string(tokens) for tokens in e.stream.arguments("omo"))
        options = dict(re.findall(r"(\w+)\s*=\s*\{?([^,}]*)", f"{before},{after}"))
        noun = options.get("name") or options.get("title") or name.capitalize()
        shared = options.get("sibling") or options.get("numberlike", "")
        parent = options.get("numberwithin") or options.get("within") or options.get("parent", "")
    else:
        name, shared, noun, parent = (e.text(tokens) for tokens in e.stream.arguments("momo"))
    e.theorems[name] = noun, "" if starred else e.theorems.get(shared, ("", shared))[1] or name
    if not shared:
        new_counter(e, name, parent)


@COMMANDS.on(" ".join(f"{{{name}}}" for name in _USUAL_THEOREMS.split()) + " {proof} {IEEEproof}")
def _theorem(e: Engine, name: str) -> None:
    proof = name.endswith("proof")
    noun, counter = e.theorems.get(name) or (
        ("Proof", "") if proof else (name.rstrip("*").capitalize(), name)
    )
    set_apart(e)
    lead = f"{noun} {step(e, counter, noun)}" if counter else noun
    title = e.text(e.stream.optional() or [])
    e.sink.lead += f"{title if proof else f'{lead} ({title})'}. " if title else f"{lead}. "


@COMMANDS.on("{restatable}")
def _restatable(e: Engine, _: str) -> None:
    title, kind, command = e.stream.arguments("omm")
    e.stream.push([Token("text", "["), *title, Token("text", "]")])
    _theorem(e, e.string(kind))
    name = f"{e.scope.label.noun} {e.scope.label.number}"
    e.macros[e.string(command)] = Macro(tokenize(f"\\@restated{{{name}}}", package=True))
