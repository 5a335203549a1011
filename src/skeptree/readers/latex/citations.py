"""Citations and the reference list, from thebibliography, a .bbl file or .bib databases."""

import posixpath
import re
from collections import Counter

from skeptree.paper import Block
from skeptree.readers.latex import bibtex
from skeptree.readers.latex.engine import Citing, Engine, Handlers
from skeptree.readers.latex.page import Sink
from skeptree.readers.latex.structure import heading, set_apart
from skeptree.readers.latex.tokens import Token, Tokens, source_of, tokenize

COMMANDS = Handlers()

_TEXTUAL = "citet Citet textcite Textcite newcite citeN citeA citealt"
_BRACKETED = "citep Citep parencite Parencite autocite Autocite footcite supercite citeyearpar shortcite"
_BARE = "citealp citeauthor Citeauthor citeyear citenum onlinecite"
_NUMERIC = re.compile(
    r".*:(style=)?(numbers|super|numeric.*|ieee|nature)|(cvpr|iccv|eccv|revtex|IEEEtran|elsarticle-num).*"
)
_AUTHOR_YEAR = re.compile(
    r"natbib|apacite|.*(authoryear|style=apa)|(.*acl|emnlp|iclr|icml|colm|aaai|tmlr|jmlr|apa).*|.*nat", re.I
)
_CITE_IS_CITEP = re.compile(r"(.*acl|emnlp|icml|aaai|ijcai).*", re.I)
_NUMERIC_STYLES = {
    "style:plain",
    "style:abbrv",
    "style:unsrt",
    "style:ieeetr",
    "style:splncs04",
    "style:siam",
}
_IN_ORDER_OF_USE = re.compile(
    r"style:(unsrt|ieeetr|IEEEtran|apsrev|nature|vancouver|elsarticle-num).*|.*sorting=none"
)


@COMMANDS.on(f"cite nocite {_TEXTUAL} {_BRACKETED} {_BARE}")
def _cite(e: Engine, command: str) -> None:
    e.stream.star()
    notes = [e.text(given) for _ in range(2) if (given := e.stream.optional()) is not None]
    keys = [key for key in re.split(r"\s*,\s*", e.word()) if key]
    if not e.scope.unseen:
        e.citing.keys.update(dict.fromkeys(keys))
    if command in ("citep", "citet"):
        e.citing.settings.add("natbib")
    before, after = ["", "", *notes][-2:]
    if command != "nocite":
        e.write_later(lambda: _printed(e, command, keys, before, after))


@COMMANDS.on("bibliographystyle setcitestyle citestyle")
def _style(e: Engine, _: str) -> None:
    e.citing.settings.update(f"style:{word.strip()}" for word in e.word().split(","))


@COMMANDS.on("bibliography addbibresource printbibliography")
def _databases(e: Engine, command: str) -> None:
    e.stream.optional()
    if command != "printbibliography":
        e.citing.databases += [name for name in re.split(r"\s*,\s*", e.word()) if name]
    if command != "addbibresource" and e.in_document and not e.citing.place:
        e.citing.place = heading(e, "References")


@COMMANDS.on("{thebibliography}")
def _list(e: Engine, _: str) -> None:
    e.stream.argument()
    if not e.citing.place or e.project.open_files[-1:] != [_compiled(e)]:
        heading(e, "References")
    set_apart(e, "reference")
    preamble = e.stream.until(Token("command", "bibitem"))
    e.sinks.append(Sink())
    outer, e.in_package = e.in_package, True
    e.run(preamble or [])  # the style's own macros
    e.in_package = outer
    e.sinks.pop()
    if preamble is not None:
        e.stream.push([Token("command", "bibitem")])


@COMMANDS.on("bibitem")
def _item(e: Engine, _: str) -> None:
    start = e.token
    label, key = e.stream.arguments("om")
    body: Tokens = []
    while (token := e.stream.peek()) and not (token.kind == "command" and token.text in ("bibitem", "end")):
        body.append(e.stream.waiting.pop())
    block = e.add(Block("reference", e.text(body)), start)
    # Some styles write the label as a call with the authors and the year for arguments.
    call = re.search(
        r"\\cite(?:authoryear|name) (?:\{.*\})??\{((?:[^{}]|\{[^{}]*\})*)\}\{?(\d{4}\w?)\}?", source_of(label)
    )
    e.citing.items[e.string(key)] = e.text(tokenize(f"{call[1]}({call[2]})") if call else label), block


def finish_references(e: Engine) -> list[str]:
    """Lists the cited works, settles how citations print, and returns the keys that are surely undefined."""
    citing = e.citing
    absent = [name for name in citing.databases if _database(e, name) is None]
    e.sinks.append(Sink())
    if citing.place or citing.databases:
        _read_list(e)
    listed = e.sinks.pop().blocks
    blocks = e.sink.blocks
    at = next((n + 1 for n, block in enumerate(blocks) if block is citing.place), None)
    if at is not None:
        blocks[at - (not listed) : at] = listed
    _settle_labels(citing)
    unknown = [key for key in citing.keys if key not in citing.items and key != "*"]
    if unknown and absent:
        e.project.gaps.append(
            f"{len(unknown)} cited works: the bibliography {', '.join(absent)} is not in the folder"
        )
    if e.project.gaps or not e.in_document:
        return []
    # An entry that we failed to parse is no fault of the author's.
    sources = "".join(e.project.sources.values()).lower() if unknown else ""
    return [
        key
        for key in unknown
        if not re.search(rf"(@\w+\s*[{{(]\s*|ids\s*=.*){re.escape(key.lower())}\s*[,}}]", sources)
    ]


def _compiled(e: Engine) -> str | None:
    return e.project.bundle.find(posixpath.splitext(e.project.main)[0] + ".bbl")


def _database(e: Engine, name: str) -> str | None:
    written = name.removesuffix(".bib") + ".bib"  # perhaps by filecontents
    return e.project.find(name, (".bib", "")) or (written if written in e.project.sources else None)


def _read_list(e: Engine) -> None:
    citing = e.citing
    keys = {key.lower(): key for key in citing.keys}
    compiled = _compiled(e)
    text = e.project.text(compiled) if compiled else ""
    entries = bibtex.biber_entries(text)
    for name in citing.databases:
        if found := _database(e, name):
            entries |= bibtex.database_entries(e.project.text(found), None if "*" in keys else keys)
    if (
        compiled and "\\bibitem" in text and all(f"{{{key}}}" in text.lower() for key in entries)
    ):  # else it is stale
        e.run(e.project.open(compiled))
        return
    order = [key for key in keys | entries if key in entries]
    if not any(_IN_ORDER_OF_USE.fullmatch(setting) for setting in citing.settings):
        order.sort(key=lambda key: _sort_key(entries[key]))
    for key in order:
        entry = entries[key]
        label = e.text(tokenize(f"{bibtex.short_authors(entry)}({bibtex.year(entry)})"))
        block = Block("reference", e.text(tokenize(bibtex.formatted(entry))))
        e.sink.add(block)
        citing.items[keys.get(key, key)] = label, block


def _sort_key(entry: bibtex.Entry) -> tuple[list[str], str]:
    names = [
        re.sub(r"\\[a-z]\b|[^\w ]", "", f"{family}  {given}").lower()
        for given, family in bibtex.people(entry)
    ]
    return names or [entry.get("title", "").lower()], bibtex.year(entry)


def _settle_labels(citing: Citing) -> None:
    for key, (label, _) in citing.items.items():
        if named := re.match(r"(.+?)[ ,]*\(((?:\d{4}|n\.d\.)[a-z]?)\)|(.+?),? (\d{4}[a-z]?)$", label):
            citing.names[key] = named[1] or named[3], named[2] or named[4]
    repeats, seen = Counter(citing.names.values()), Counter[tuple[str, str]]()
    for key, name in citing.names.items():
        if repeats[name] > 1:
            seen[name] += 1
            citing.names[key] = name[0], name[1] + chr(96 + min(seen[name], 26))
    settings = citing.settings
    numeric = bool(settings & _NUMERIC_STYLES) or any(_NUMERIC.fullmatch(setting) for setting in settings)
    if not numeric and len(citing.names) == len(citing.items) and any(map(_AUTHOR_YEAR.fullmatch, settings)):
        return
    for number, (key, (label, block)) in enumerate(citing.items.items(), 1):
        citing.numbers[key] = label if label and key not in citing.names else str(number)
        block.text = block.text and f"[{citing.numbers[key]}] {block.text}"


def _printed(e: Engine, command: str, keys: list[str], before: str, after: str) -> str:
    citing = e.citing
    in_brackets = citing.numbers or before or after or any(map(_CITE_IS_CITEP.fullmatch, citing.settings))
    if command == "cite" and "natbib" in citing.settings and citing.items and not in_brackets:
        command = "citet"
    cited = []
    for key in keys:
        unknown = "?" if key in e.undefined else key
        author, year = citing.names.get(key, ("", ""))
        mark = citing.numbers.get(key) or year or unknown
        if command.lower() == "citeauthor":
            cited.append(author or f"[{mark}]")
        elif command in ("citeyear", "citeyearpar", "shortcite"):
            cited.append(year or mark)
        elif command in _TEXTUAL.split():
            cited.append(f"{author} {f'[{mark}]' if citing.numbers or not year else f'({mark})'}".strip())
        else:
            cited.append(f"{author}, {year}" if year and not citing.numbers else mark)
    text = f"{before} {(', ' if citing.numbers else '; ').join(cited)}{', ' * bool(after)}{after}".strip()
    if command in _TEXTUAL.split() or command in _BARE.split():
        return text
    return f"[{text}]" if citing.numbers or not citing.items else f"({text})"
