"""Formulas stay LaTeX, with the author's macros expanded and the numbers that they print with."""

import re

from skeptree.paper import Block
from skeptree.readers.latex.definitions import Macro
from skeptree.readers.latex.engine import Engine, Equation, Handlers, Label
from skeptree.readers.latex.numbering import step
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.tokens import Token, grouped, tokenize

COMMANDS = Handlers()  # in text
IN_MATH = Handlers()

_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray")
_UNNUMBERED = ("[", "$$", "displaymath")


def _formula(e: Engine) -> str:
    return re.sub(r"(\\[a-zA-Z]+) (?![a-zA-Z])", r"\1", e.pop_sink().take_text())


@COMMANDS.on("( {math}")
def _inline(e: Engine, name: str) -> None:
    if name != "math":
        e.open("$")
    e.sinks.append(Sink("math"))
    e.scope.closers.append(lambda: e.write(f"${formula}$" if (formula := _formula(e)) else ""))


@COMMANDS.on("[ {equation} {displaymath} {multline} {dmath} " + " ".join(f"{{{name}}}" for name in _BY_ROW))
def _display(e: Engine, name: str) -> None:
    if name in ("[", "$$"):
        e.open("$")
    if name.startswith(("alignat", "IEEE")):
        e.stream.argument()
    numbered = not name.endswith("*") and name not in _UNNUMBERED
    e.equation = equation = Equation(numbered, name.rstrip("*") in _BY_ROW, len(e.scopes))
    start = e.token
    e.sinks.append(Sink("math"))

    def close() -> None:
        if not "".join(e.sink.parts).rstrip().endswith("\\\\"):
            _number_row(e, equation)
        e.equation, formula = None, _formula(e)
        if formula and (equation.by_row or name.startswith("multline")) and re.search(r"&|\\\\", formula):
            formula = f"\\begin{{aligned}}{formula}\\end{{aligned}}"
        if e.sink.mode != "paragraphs":
            e.write(f"${formula}$")
        elif formula:
            e.add(Block("equation", f"$${formula}$$"), start)

    e.scope.closers.append(close)


def _number_row(e: Engine, equation: Equation) -> None:
    tag = step(e, "equation") if equation.tag is None and equation.numbered else equation.tag
    if tag:
        e.write(f" \\tag{{{tag}}}")
        e.labels.update(dict.fromkeys(equation.labels, Label(tag, "Equation")))
        equation.labels = []
    equation.tag = None


def _dollar_in_math(e: Engine, dollars: str) -> None:
    if e.scope.name != "$":  # within \text{...}
        e.write(dollars)
        return
    reopens = dollars == "$$" and not (e.equation and e.equation.depth == len(e.scopes))
    e.close("$")
    if reopens:
        _inline(e, "$")


COMMANDS["$ character"], COMMANDS["$$ character"] = _inline, _display
IN_MATH["$ character"] = IN_MATH["$$ character"] = _dollar_in_math
IN_MATH["& character"] = IN_MATH["~ character"] = lambda e, character: e.write(character)
IN_MATH["unknown command"] = lambda e, name: e.write(f"\\{name}{' ' * name[-1].isalpha()}")


@IN_MATH.on(") ] par")
def _end_of_math(e: Engine, command: str) -> None:
    """A paragraph's end also closes a formula, so one stray dollar sign spoils no more than a paragraph."""
    if e.close("$") and command == "par":
        e.sink.unreliable = True
        e.stream.push([e.token])


def _inner_environment(e: Engine, name: str) -> None:
    e.write(f"\\begin{{{name}}}")
    e.scope.closers.append(lambda: e.write(f"\\end{{{name}}}"))


IN_MATH["unknown environment"] = _inner_environment


@IN_MATH.on("\\")
def _row(e: Engine, _: str) -> None:
    if e.equation and e.equation.by_row and e.equation.depth == len(e.scopes):
        _number_row(e, e.equation)
    e.write(" \\\\")


@IN_MATH.on("nonumber notag tag")
def _tag(e: Engine, command: str) -> None:
    tag = e.text(e.stream.arguments("sm")[0]) if command == "tag" else ""
    if e.equation:
        e.equation.tag = tag


@COMMANDS.on("ensuremath")
def _ensure_math(e: Engine, _: str) -> None:
    e.stream.push([Token("command", "("), *e.stream.argument(), Token("command", ")")])


@IN_MATH.on("ensuremath")
def _already_math(e: Engine, _: str) -> None:
    e.stream.push(grouped(e.stream.argument()))


@IN_MATH.on("xspace protect relax displaybreak allowbreak qedhere boldmath")
def _nothing(e: Engine, _: str) -> None:
    pass


@COMMANDS.on("{subequations}")
def _subequations(e: Engine, _: str) -> None:
    number = step(e, "equation")
    count, style = e.counters["equation"], e.macros.get("theequation", Macro([]))
    e.counters["equation"], e.macros["theequation"] = 0, Macro(tokenize(f"{number}\\alph{{equation}}"))

    def restore() -> None:
        e.counters["equation"], e.macros["theequation"] = count, style

    e.scope.closers.append(restore)
