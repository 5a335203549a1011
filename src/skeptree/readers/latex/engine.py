"""The interpreter's loop, its scopes and its state. What each command does is in the modules beside it."""

import re
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from skeptree.paper import Block, HiddenText
from skeptree.readers.hidden import BLACK, WHITE, Colour, note, why_unseen
from skeptree.readers.latex.definitions import Macro
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.project import Project
from skeptree.readers.latex.tokens import Stream, Token, Tokens, source_of

Handler = Callable[["Engine", str], None]

_DEEPEST_EXPANSION = 200
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_LIGATURES))


class Handlers(dict[str, Handler]):
    """By command name. An environment goes by its name in braces."""

    def on(self, names: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.update(dict.fromkeys(names.split(), handler))
            return handler

        return register


class Label(NamedTuple):
    number: str = ""
    noun: str = ""  # what \cref calls it
    title: str = ""


@dataclass
class Float:
    counter: str
    pictures: list[str] = field(default_factory=list)  # not yet given to a caption
    captions: list[Block] = field(default_factory=list)


@dataclass
class Scope:
    """What TeX restores at the end of a group or environment."""

    name: str = "{"
    ink: Colour | None = BLACK  # None is a colour that we cannot work out, as is None for the ground
    ground: Colour | None = WHITE
    points: float = 10.0
    gone: str = ""
    label: Label = field(default_factory=Label)
    float: Float | None = None
    subfloat: bool = False
    items: list[int] | None = None  # in a numbered list, the count at each level
    closers: list[Callable[[], None]] = field(default_factory=list)

    @property
    def unseen(self) -> str:
        return self.gone or why_unseen(self.ink or BLACK, self.ink and self.ground, self.points)


@dataclass
class Equation:
    numbered: bool
    by_row: bool
    depth: int  # of its scope, since \\ in an inner matrix ends no row
    labels: list[str] = field(default_factory=list)
    tag: str | None = None  # empty after \nonumber


@dataclass
class Citing:
    keys: dict[str, None] = field(default_factory=dict)  # in order of first use
    items: dict[str, tuple[str, Block]] = field(
        default_factory=dict
    )  # by key: \bibitem's label, and its entry
    databases: list[str] = field(default_factory=list)
    place: Block | None = None  # the heading that the list follows
    settings: set[str] = field(default_factory=set)  # class, packages, their options and the style
    numbers: dict[str, str] = field(default_factory=dict)
    names: dict[str, tuple[str, str]] = field(default_factory=dict)  # author and year


class Engine:
    def __init__(
        self, project: Project, handlers: Handlers, math_handlers: Handlers, structural: Set[str]
    ) -> None:
        self.structural = structural  # commands that keep their meaning whatever a style file says
        self.project, self.handlers, self.math_handlers = project, handlers, math_handlers
        self.stream = Stream()
        self.token = Token("text", "")  # the one being handled
        self.scopes = [Scope("")]
        self.sinks = [Sink()]
        self.macros: dict[str, Macro] = {}
        self.counters: Counter[str] = Counter()
        self.resets: dict[str, str] = {}  # counter: the counter whose steps reset it
        self.labels: dict[str, Label] = {}
        self.references: list[str] = []
        self.undefined: list[str] = []
        self.labels_elsewhere = False  # labels may be made in a way that we do not follow
        self.theorems: dict[str, tuple[str, str]] = {}  # environment: noun and counter
        self.colours: dict[str, Colour | None] = {}
        self.equation: Equation | None = None
        self.citing = Citing()
        self.title: Tokens = []
        self.in_appendix = self.in_package = self.in_document = False
        self.hidden: list[HiddenText] = []
        self.late: list[Callable[[], str]] = []
        self._unseen: list[str] = []
        self._unseen_how = ""
        self._floor = 1  # scopes below this belong to an outer `run`

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def sink(self) -> Sink:
        return self.sinks[-1]

    def run(self, tokens: Tokens, **look: Any) -> None:
        """Interprets `tokens` in a group of their own. Whatever they leave open ends with them."""
        outer = self.stream.waiting, self._floor, self.token
        self.open(**look)
        self.stream.waiting, self._floor = [], len(self.scopes)
        self.stream.push(tokens)
        while self.stream.waiting:
            self._step(self.stream.waiting.pop())
        self.close_to(self._floor - 1)
        self.stream.waiting, self._floor, self.token = outer

    def text(self, tokens: Tokens) -> str:
        """What `tokens` print, on one line."""
        self.sinks.append(Sink("line"))
        self.run(tokens)
        return self.pop_sink().take_text()

    def string(self, tokens: Tokens) -> str:
        """A key, number or file name: macros are expanded and nothing is typeset."""
        if any(token.kind == "command" for token in tokens):
            self.sinks.append(Sink("math"))
            self.run(tokens, gone="", ink=None, points=10.0)
            return self.sinks.pop().take_text().replace("{}", "")
        return source_of(tokens).strip()

    def word(self) -> str:
        return self.string(self.stream.argument())

    def pop_sink(self) -> Sink:
        sink = self.sinks.pop()
        sink.end_paragraph()
        self.sink.add_aside(sink.blocks)
        return sink

    def write(self, text: str) -> None:
        how = self.scope.unseen
        if how != self._unseen_how and (how or text.strip()):
            self.end_hidden_run(how)
        if how:
            self._unseen.append(text)
        else:
            self.sink.write(text, self.token.file, self.token.line)

    def write_later(self, text: Callable[[], str]) -> None:
        """For references, whose targets may be still to come."""
        if not self.scope.unseen:
            self.late.append(text)
            self.write(f"\0{len(self.late) - 1}\0")

    def add(self, block: Block, at: Token | None = None) -> Block:
        block.file, block.line = (at or self.token).file, (at or self.token).line
        if not self.scope.unseen:
            self.sink.add(block)
        return block

    def end_hidden_run(self, next_how: str = "") -> None:
        note(self.hidden, "".join(self._unseen), self._unseen_how)
        self._unseen, self._unseen_how = [], next_how

    def open(self, name: str = "{", **look: Any) -> None:
        self.scopes.append(replace(self.scope, name=name, closers=[], **look))

    def close(self, name: str) -> bool:
        """Ends the innermost scope of that name. As in TeX, a stray brace ends no environment."""
        for depth in range(len(self.scopes) - 1, self._floor - 1, -1):
            if self.scopes[depth].name == name:
                self.close_to(depth)
                return True
            if name == "{" and self.scopes[depth].name != "$":
                break
        return False

    def close_to(self, depth: int) -> None:
        while len(self.scopes) > depth:
            for closer in reversed(self.scope.closers):
                closer()
            self.scopes.pop()

    def expand(self, token: Token) -> bool:
        macro = self.macros.get(token.text) if token.kind == "command" else None
        if macro and token.depth > _DEEPEST_EXPANSION:
            del self.macros[token.text]  # a loop whose exit we cannot work out
            self.sink.unreliable = True
        elif macro:
            self.stream.push(macro.expansion(self.stream, token))
        return macro is not None

    def _step(self, token: Token) -> None:
        self.token = token if token.line else token._replace(file=self.token.file, line=self.token.line)
        in_math = self.sink.mode == "math"
        if token.kind == "text":
            self.write(
                token.text if in_math else _LIGATURE.sub(lambda match: _LIGATURES[match[0]], token.text)
            )
        elif token.kind in ("verbatim", "parameter"):
            self.write(token.text)
        elif token.kind == "end of file":
            self.project.open_files.pop()
        elif token.is_("special", "{"):
            self.open()
            if in_math:
                self.write("{")
                self.scope.closers.append(partial(self._close_brace, self.scopes[-2]))
        elif token.is_("special", "}"):
            self.close("{")
        elif not self.expand(self.token):
            name = f"{token.text} character" if token.kind == "special" else token.text
            table = self.math_handlers if in_math else self.handlers
            table.get(name, table["unknown command"])(self, token.text)

    def _close_brace(self, outer: Scope) -> None:
        if not outer.unseen:
            self.sink.parts.append("}")
