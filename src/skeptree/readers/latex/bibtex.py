"""Entries of a .bib database, or of the .bbl file that biber writes."""

import re
from collections.abc import Container

Entry = dict[str, str]

_LINKS = (("doi", "doi:"), ("eprint", "arXiv:"), ("url", ""))
_START = re.compile(r"^[ \t]*@\s*(\w+)\s*[{(]\s*|(?<=[}\s])@(\w+)\{\s*", re.M)
_KEY = re.compile(r"([^\s,]+)\s*,")
_FIELD = re.compile(r"([\w-]+)\s*=\s*")
_BARE = re.compile(r"[\w.:-]*")
_JOINED = re.compile(r"\s*#\s*")
_EDGE = re.compile(r'\\.|[{}"]')


def database_entries(text: str, wanted: Container[str] | None) -> dict[str, Entry]:
    """Only the wanted keys are parsed, since a shared database can hold a hundred thousand. Keys are lower case."""
    strings: Entry = {}
    entries: dict[str, Entry] = {}
    starts = list(_START.finditer(text))
    for start, end in zip(starts, [*(match.start() for match in starts[1:]), len(text)], strict=False):
        kind, key = (start[1] or start[2]).lower(), _KEY.match(text, start.end())
        if kind == "string":
            strings |= _fields(text[start.end() : end], strings)
        elif key and kind not in ("comment", "preamble") and (wanted is None or key[1].lower() in wanted):
            entries.setdefault(key[1].lower(), _fields(text[key.end() : end], strings))
    return entries


def biber_entries(text: str) -> dict[str, Entry]:
    entries = {}
    for key, body in re.findall(r"\\entry\{([^}]+)\}(.*?)\\endentry", text, re.S):
        entry = dict(re.findall(r"\\field\{(\w+)\}\{(.*)\}", body))
        authors = "".join(re.findall(r"\\name\{author\}(.*?)\\(?:name|list|strng|field)\b", body, re.S))
        names = re.findall(r"family=\{(.*)\},\s*familyi=.*(?:\s*given=\{(.*)\},)?", authors)
        entry["author"] = " and ".join(f"{family}, {given}" for family, given in names)
        entries[key.lower()] = {
            name: re.sub(r"\\bibnamedelim\w ?", " ", value) for name, value in entry.items()
        }
    return entries


def people(entry: Entry) -> list[tuple[str, str]]:
    """Given and family names. A name in braces, such as an organisation's, is all family name."""
    found = []
    for name in _split(entry.get("author") or entry.get("editor", ""), r"\s+and\s+"):
        if len(parts := _split(name, r"\s*,\s*")) > 1:
            found.append((parts[-1], parts[0]))
        elif words := _split(name, r"\s+"):
            cut = next((n for n, word in enumerate(words) if n and word[0].islower()), len(words) - 1)
            found.append((" ".join(words[:cut]), " ".join(words[cut:])))
    return found


def year(entry: Entry) -> str:
    return entry.get("year") or entry.get("date", "")[:4] or "n.d."


def short_authors(entry: Entry) -> str:
    families = [family for _, family in people(entry)] or [entry.get("key") or entry.get("title", "")]
    return f"{families[0]} et al." if families[2:] or "others" in families else " and ".join(families)


def formatted(entry: Entry) -> str:
    """The entry as LaTeX, in one plain style."""
    names = ", ".join(f"{given} {family}".strip() for given, family in people(entry)).replace(
        ", others", " et al"
    )
    venues = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "howpublished")
    venue = next((entry[name] for name in venues if entry.get(name)), "")
    where = ", ".join(filter(None, [venue, entry.get("volume"), entry.get("pages")]))
    link = next((f"{mark}{entry[name]}" for name, mark in _LINKS if entry.get(name)), "")
    parts = [names, year(entry), entry.get("title"), where, entry.get("note")]
    text = " ".join(f"{part.strip().rstrip('.')}." for part in parts if part)
    return re.sub(r"(?<!\\)([%&#])", r"\\\1", text) + f" \\url{{{link}}}"


def _fields(body: str, strings: Entry) -> Entry:
    fields: Entry = {}
    position = 0
    while field := _FIELD.search(body, position):
        value, position = _value(body, field.end(), strings)
        while joined := _JOINED.match(body, position):
            more, position = _value(body, joined.end(), strings)
            value += more
        fields.setdefault(field[1].lower(), " ".join(value.split()))
    return fields


def _value(body: str, start: int, strings: Entry) -> tuple[str, int]:
    opener = body[start : start + 1]
    if opener not in ("{", '"') and (bare := _BARE.match(body, start)):
        return strings.get(bare[0].lower(), bare[0]), bare.end()
    depth = 0
    for edge in _EDGE.finditer(body, start + 1):
        if not depth and edge[0] == {"{": "}"}.get(opener, opener):
            return body[start + 1 : edge.start()], edge.end()
        depth += {"{": 1, "}": -1}.get(edge[0], 0)
    return body[start + 1 :], len(body)


def _split(text: str, separator: str) -> list[str]:
    """At separators outside braces."""
    pieces, start, depth = [], 0, 0
    for match in re.finditer(rf"[{{}}]|{separator}", text):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if not depth and match[0] != "}":
            pieces.append(text[start : match.start()])
            start = match.end()
    return [piece for piece in [*pieces, text[start:]] if piece]
