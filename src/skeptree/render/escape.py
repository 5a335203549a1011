"""Text from a paper, a model or a user stays text: it can neither add markup nor steer a terminal."""

import re

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")

# Pandoc's rule, under which "$5 and $10" is not mathematics.
MATHEMATICS = re.compile(r"(?<!\\)(\$\$[^$]+\$\$|\$(?=\S)[^$\n]+(?<=[^\s\\])\$(?!\d))")

_MARKUP = re.compile(
    r"""\\(?=[!-/:-@\[-`{-~]|$) | ` | (?<!\s)~ | \](?=[(:{])
      | (?<!\s)\*|\*(?!\s)
      | (?<![^\W_])_|_(?![^\W_])""",
    re.VERBOSE,
)
_TAG = re.compile(r"<(?=[A-Za-z/!?]|[^\s<>]*>)")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?=[#>|*=]|[-+](?:[\s-]|$)|:|\[[ xX!^])|^\d+(?=[.)](?:\s|$))")
_LIST_ITEM = re.compile(r"(?:-|\d{1,2}\.) (?=\S)")


def printable(text: str) -> str:
    """Without the characters that terminals obey and that Word and PDF files cannot hold."""
    return _CONTROL.sub("\ufffd", _BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def inline(text: str) -> str:
    """Markdown for one line of text, with as few escapes as will do, since the file is also read raw."""
    pieces = MATHEMATICS.split(one_line(text))
    escaped = "".join(_formula(piece) if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))
    escaped = re.sub(r"(?<!\S)(?=#+$)", r"\\", escaped, count=1) if escaped[:1] != "#" else escaped
    return _BLOCK_START.sub(lambda start: start[0] + "\\", escaped)


def block(text: str, *, lists: bool = False) -> str:
    """Markdown that keeps the text's paragraphs and lines. With `lists`, its bullets stay bullets."""

    def line(text: str) -> str:
        marker = _LIST_ITEM.match(text) if lists else None
        return marker[0] + inline(text[marker.end() :]) if marker else inline(text)

    paragraphs = re.split(r"\n\s*\n", printable(text).strip())
    return "\n\n".join("  \n".join(map(line, paragraph.split("\n"))) for paragraph in paragraphs)


def _escaped(text: str) -> str:
    marked = _MARKUP.sub(lambda match: "\\" + match[0], text)
    return _TAG.sub("&lt;", _ENTITY.sub("&amp;", marked))


def _formula(text: str) -> str:
    """Escapes would spoil a formula. $`x`$ is mathematics where a viewer knows it, and code elsewhere."""
    escaped = _escaped(text)
    if escaped == text or "`" in text or "<" in text:
        return escaped
    dollars = "$$" if text.startswith("$$") else "$"
    body = text.strip("$")
    return f"{dollars}`{body}`{dollars}" if body == body.strip() else escaped
