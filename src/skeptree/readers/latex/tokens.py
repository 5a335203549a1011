"""LaTeX source as tokens that know their place, and a stream that reads arguments from them."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from skeptree.errors import InputError

Kind = Literal[
    "text",
    "command",  # the text is its name
    "builtin",  # a command saved by \let, which later definitions do not change
    "special",  # one of { } $ $$ & ~
    "parameter",
    "verbatim",
    "end of file",
]


class Token(NamedTuple):
    kind: Kind
    text: str
    file: str = ""
    line: int = 0
    depth: int = 0  # how many macro expansions deep

    def is_(self, kind: Kind, text: str) -> bool:
        return self.text == text and self.kind == kind


Tokens = list[Token]

_MOST_TOKENS = 5_000_000
_TOKEN = re.compile(
    r"(?P<text>[^\\{}$&~#%\n\[\]]+|[\[\]])"
    r"|(?P<comment>(?:%[^\n]*\n?[ \t]*)+)"
    r"|(?P<newline>\n[ \t]*)"
    r"|(?P<special>\$\$|[{}$&~])"
    r"|(?P<parameter>#+[1-9]?)"
    r"|\\begin\s*\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|CCSXML)\}"
    r"(?P<block>.*?)(?:\\end\s*\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<fence>[^\sa-zA-Z{\[])(?P<inline>[^\n]*?)(?P=fence)"
    r"|\\(?P<link>url|href|nolinkurl)\{(?P<address>(?:[^{}\n\\#]|\\[^a-zA-Z]|#(?![1-9]\b))+)\}"
    r"|\\(?P<command>[a-zA-Z@]+|.|\Z)",
    re.S,
)
_BLANKS = re.compile(r"[ \t]*(?:\n[ \t]*)?")
_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")


def tokenize(source: str, file: str = "", comments: list[str] | None = None, package: bool = False) -> Tokens:
    tokens: Tokens = []
    position, line = 0, 1 if file else 0  # a snippet takes the place of what came before it
    at_is_letter, line_is_empty = package, False
    while match := _TOKEN.match(source, position):
        group, end = match.lastgroup, match.end()
        if group in ("text", "special", "parameter"):
            tokens.append(Token(group, match[0], file, line))  # type: ignore[arg-type]
        elif group == "newline":
            tokens.append(
                Token("command", "par", file, line) if line_is_empty else Token("text", " ", file, line)
            )
        elif group == "command":
            name = match["command"] if at_is_letter else match["command"].partition("@")[0] or match[0][1:2]
            end = position + 1 + len(name)
            if name[-1:].isalpha() and (blanks := _BLANKS.match(source, end)):
                end = blanks.end()
            at_is_letter = {"makeatletter": True, "makeatother": package}.get(name, at_is_letter)
            tokens.append(Token("command", name.strip() or " ", file, line))
        elif group == "comment" or match["name"] == "comment":
            if comments is not None:
                comments.append(match["block"] or re.sub(r"(?m)^\s*%+", "", match[0]))
        else:
            tokens += [token._replace(file=file, line=line) for token in _verbatim(match)]
        line += source.count("\n", position, end) if file else 0
        line_is_empty = source[position:end].rstrip(" \t").endswith("\n")
        position = end
    return tokens


def _verbatim(match: re.Match[str]) -> Tokens:
    if match["link"]:
        return [
            Token("command", match["link"]),
            *grouped([Token("verbatim", match["address"].replace("\\", ""))]),
        ]
    if match["name"]:
        body = grouped([Token("verbatim", match["block"])])
        return [Token("builtin", "@verbatim"), *grouped([Token("text", match["name"])]), *body]
    return [Token("verbatim", match["inline"])]


def grouped(tokens: Iterable[Token]) -> Tokens:
    return [Token("special", "{"), *tokens, Token("special", "}")]


def source_of(tokens: Iterable[Token]) -> str:
    return "".join(
        f"\\{token.text}{' ' * token.text[-1:].isalpha()}"
        if token.kind in ("command", "builtin")
        else token.text
        for token in tokens
    )


def without_comments(source: str) -> str:
    return _COMMENT.sub(r"\1", source)


class Stream:
    def __init__(self) -> None:
        self.waiting: Tokens = []  # the next token is the last
        self._pushed = 0

    def push(self, tokens: Sequence[Token]) -> None:
        self._pushed += sum(1 + len(token.text) // 32 for token in tokens)
        if self._pushed > _MOST_TOKENS:
            raise InputError(
                "The LaTeX source expands without end, or far beyond the size of a paper. Give its PDF."
            )
        self.waiting.extend(reversed(tokens))

    def peek(self) -> Token | None:
        return self.waiting[-1] if self.waiting and self.waiting[-1].kind != "end of file" else None

    def next(self) -> Token | None:
        """The next token of this file."""
        return self.waiting.pop() if self.peek() else None

    def take(self, pattern: str) -> str:
        """Removes and returns the text that comes next, if it matches."""
        token = self.peek()
        match = re.match(pattern, token.text) if token and token.kind == "text" else None
        if not (token and match):
            return ""
        self.waiting.pop()
        if rest := token.text[match.end() :]:
            self.waiting.append(token._replace(text=rest))
        return match[0]

    def skip_spaces(self) -> None:
        while self.take(r"\s+"):
            pass

    def star(self) -> bool:
        return bool(self.take(r" ?\*"))

    def starts_group(self) -> bool:
        return bool((token := self.peek()) and token.is_("special", "{"))

    def argument(self) -> Tokens:
        """A group's content, or a single token."""
        self.skip_spaces()
        token = self.peek()
        if token is None or token.is_("special", "}"):
            return []
        if token.kind == "text":
            return [token._replace(text=self.take("."))]
        self.waiting.pop()
        return self.until(Token("special", "}")) or [] if token.is_("special", "{") else [token]

    def optional(self) -> Tokens | None:
        ahead = next((t for t in self.waiting[:-4:-1] if not (t.kind == "text" and t.text.isspace())), None)
        if not (ahead and ahead.is_("text", "[")):
            return None
        self.skip_spaces()
        self.waiting.pop()
        content = self.until(Token("text", "]"))
        if content is None:
            self.waiting.append(ahead)
        return content

    def until(self, closer: Token) -> Tokens | None:
        """What comes before `closer`, outside any braces. If it never comes, nothing is taken."""
        content: Tokens = []
        depth = 0
        while depth >= 0 and (token := self.next()):
            if not depth and token.kind == closer.kind:
                if token.text == closer.text:
                    return content
                if token.kind == "text" and closer.text in token.text:
                    before, _, after = token.text.partition(closer.text)
                    self.push([token._replace(text=after)] if after else [])
                    return content + [token._replace(text=before)] * bool(before)
            content.append(token)
            if token.kind == "special":
                depth += {"{": 1, "}": -1}.get(token.text, 0)
        self.push(content)
        return None

    def arguments(self, signature: str) -> list[Tokens]:
        """By xparse's letters: s is a star, o an optional argument, m a mandatory one. p is one in parentheses."""
        found: list[Tokens] = []
        for letter in signature:
            if letter == "s":
                self.star()
            elif letter == "p":
                self.take(r"\([^)]*\)")
            else:
                found.append(self.argument() if letter == "m" else self.optional() or [])
        return found

    def rest_of_file(self) -> Tokens:
        return list(iter(self.next, None))
