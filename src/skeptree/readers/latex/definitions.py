"""A macro, and how a call to it is replaced by its body."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skeptree.readers.latex.tokens import Stream, Token, Tokens

NO_VALUE = Token("builtin", "NoValue")


class Parameter(NamedTuple):
    form: Literal["mandatory", "optional", "star", "delimited", "prefix"]
    tokens: tuple[Token, ...] = ()  # the default, or the delimiter


@dataclass
class Macro:
    body: Tokens
    parameters: list[Parameter] = field(default_factory=list)

    def expansion(self, stream: Stream, call: Token) -> Tokens:
        """The body's own tokens take the place of the call; arguments keep theirs."""
        values = [value for p in self.parameters if (value := _read(p, stream)) is not None]
        expanded: Tokens = []
        for kind, text, *_ in self.body:
            if kind == "parameter" and text[1:].isdigit():
                expanded += values[int(text[1]) - 1] if int(text[1]) <= len(values) else []
            else:
                inner = text.replace("##", "#") if kind == "parameter" else text
                expanded.append(Token(kind, inner, call.file, call.line, call.depth + 1))
        return expanded


def _read(parameter: Parameter, stream: Stream) -> Tokens | None:
    match parameter.form:
        case "mandatory":
            return stream.argument()
        case "optional":
            given = stream.optional()
            return list(parameter.tokens) if given is None else given
        case "star":
            return [Token("text", "*")] if stream.star() else [NO_VALUE]
    closer, *rest = parameter.tokens
    value = stream.until(closer) or []
    for token in rest:
        stream.until(token)
    return value if parameter.form == "delimited" else None
