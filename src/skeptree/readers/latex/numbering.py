"""Counters, labels and cross-references, so that \\ref reads as it prints."""

import re
from itertools import groupby

from skeptree.readers.latex.definitions import Macro
from skeptree.readers.latex.engine import Engine, Handlers, Label
from skeptree.readers.latex.tokens import Token, tokenize, without_comments
from skeptree.readers.numerals import styled

COMMANDS = Handlers()

_MADE_BY_PACKAGES = ("LastPage", "TotPages")


def step(e: Engine, counter: str, noun: str = "") -> str:
    """Advances a counter, makes it what the next \\label names, and returns it as printed."""
    e.counters[counter] += 1
    below = [counter]
    for parent in below:
        below += [child for child, above in e.resets.items() if above == parent and child not in below]
    for child in below[1:]:
        e.counters[child] = 0
    the = f"the{counter}"
    number = e.text([Token("command", the)]) if the in e.macros else str(e.counters[counter])
    e.scope.label = Label(number, noun or counter.capitalize())
    return number


def new_counter(e: Engine, counter: str, parent: str = "") -> None:
    prefix = f"\\the{parent}." if parent else ""
    e.macros[f"the{counter}"] = Macro(tokenize(f"{prefix}\\arabic{{{counter}}}"))
    e.resets[counter] = parent


def undefined_labels(e: Engine) -> list[str]:
    """Keys that no part of the source defines, by any means; none if a part may be missing."""
    missing = [
        key for key in dict.fromkeys(e.references) if key not in e.labels and key not in _MADE_BY_PACKAGES
    ]
    if not missing or e.labels_elsewhere or e.project.gaps or not e.in_document:
        return []
    source = "\n".join(
        without_comments(text) for name, text in e.project.sources.items() if name[-4:] != ".bib"
    )
    source = re.sub(r"\\\w*ref\*?\s*\{[^}]*\}|\\hyperref\[[^\]]*\]", "", source)
    named = {key.strip() for key in re.findall(r"[{=]([^{}=,\]]+)(?=[},\]])", source)}
    return [key for key in missing if key not in named and not re.search(r"[\\#]", key)]


@COMMANDS.on("newcounter")
def _new_counter(e: Engine, _: str) -> None:
    counter, parent = (e.string(tokens) for tokens in e.stream.arguments("mo"))
    new_counter(e, counter)
    e.resets[counter] = parent


@COMMANDS.on("numberwithin counterwithin counterwithout")
def _number_within(e: Engine, command: str) -> None:
    _, counter, parent = (e.string(tokens) for tokens in e.stream.arguments("somm"))
    new_counter(e, counter, "" if command == "counterwithout" else parent)


@COMMANDS.on("setcounter addtocounter")
def _set_counter(e: Engine, command: str) -> None:
    counter, value = e.word(), e.word()
    if re.fullmatch(r"-?[0-9]{1,6}", value):
        e.counters[counter] = int(value) + (e.counters[counter] if command == "addtocounter" else 0)


@COMMANDS.on("stepcounter refstepcounter")
def _step_counter(e: Engine, command: str) -> None:
    label = e.scope.label
    step(e, e.word())
    if command == "stepcounter":
        e.scope.label = label


@COMMANDS.on("arabic roman Roman alph Alph value")
def _print_counter(e: Engine, style: str) -> None:
    e.write(styled(e.counters[e.word()], style))


@COMMANDS.on("label")
def _label(e: Engine, _: str) -> None:
    key = e.string(e.stream.arguments("om")[1])
    e.labels[key] = e.scope.label
    if e.equation:
        e.equation.labels.append(key)


@COMMANDS.on(
    "ref eqref autoref Autoref cref Cref vref Vref nameref subref pageref labelcref crefrange Crefrange"
)
def _reference(e: Engine, command: str) -> None:
    e.stream.star()
    keys = [key.strip() for key in e.word().split("," if "cref" in command.lower() else "\0")]
    keys += [e.word()] if command.endswith("range") else []
    if not e.scope.unseen:
        e.references += keys
    e.write_later(lambda: _printed(e, command, keys))


def _printed(e: Engine, command: str, keys: list[str]) -> str:
    pieces = []
    named = command.lower() in ("autoref", "cref", "vref", "crefrange")
    labels = [e.labels.get(key) or Label("??" if key in e.undefined else f"[{key}]") for key in keys]
    if command in ("nameref", "pageref"):  # the source has no pages
        return labels[0].title or f"[of {labels[0].noun} {labels[0].number}]"
    for noun, group in groupby(labels, key=lambda label: label.noun):
        bracketed = command == "eqref" or (named and noun == "Equation")
        numbers = [f"({label.number})" if bracketed else label.number or label.title for label in group]
        listed = " to ".join(numbers) if command.endswith("range") else _listed(numbers)
        plural = "Appendices" if noun == "Appendix" else re.sub("y$", "ie", noun) + "s"
        pieces.append(f"{plural if numbers[1:] else noun} {listed}" if named and noun else listed)
    return _listed(pieces)


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
