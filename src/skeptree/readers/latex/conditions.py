"""Conditionals. The branch not taken prints nothing, so it is hidden text."""

import operator
import re

from skeptree.readers.hidden import note
from skeptree.readers.latex.definitions import NO_VALUE, Macro
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.macros import command_name
from skeptree.readers.latex.tokens import Token, Tokens, source_of, tokenize

COMMANDS = Handlers()

_TRUE = "iftrue ifpdf ifpdftex ifPDFTeX ifhmode"
_FALSE = "iffalse ifxetex ifluatex ifvmode ifinner ifeof"
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def skip_body(e: Engine, name: str) -> Tokens:
    """Takes an environment's content from the stream, and leaves its \\end."""
    body: Tokens = []
    depth = 0
    while token := e.stream.next():
        if token.kind == "command" and token.text in ("begin", "end"):
            if source_of(e.stream.waiting[:-4:-1]) == f"{{{name}}}":
                depth += 1 if token.text == "begin" else -1
            if depth < 0:
                e.stream.push([token])
                return body
        body.append(token)
    e.stream.push(body)  # never closed: better read than lost
    return []


def switch_off(e: Engine, tokens: Tokens) -> None:
    if e.in_document and any(token.kind == "text" and " " in token.text.strip() for token in tokens):
        note(e.hidden, source_of(t for t in tokens if not t.is_("command", "par")), "switched off")


def branch(e: Engine, holds: bool) -> None:
    if not holds:
        _skip_to(e, ("else", "fi"))


@COMMANDS.on("@skipbody")
def _skip_body(e: Engine, _: str) -> None:
    switch_off(e, skip_body(e, e.scope.name))


@COMMANDS.on("excludecomment excludeversion includecomment includeversion")
def _comment_environment(e: Engine, command: str) -> None:
    e.macros[f"{{{e.word()}}}"] = Macro([Token("builtin", "@skipbody")] if command.startswith("ex") else [])


@COMMANDS.on("newif newboolean provideboolean newbool newtoggle providetoggle")
def _new_switch(e: Engine, command: str) -> None:
    name = command_name(e).removeprefix("if") if command == "newif" else e.word()
    _set(e, name, False)
    for value in ("true", "false"):
        e.macros[name + value] = Macro(tokenize(f"\\setboolean{{{name}}}{{{value}}}"))


@COMMANDS.on("setboolean setbool settoggle toggletrue togglefalse booltrue boolfalse")
def _set_switch(e: Engine, command: str) -> None:
    name = e.word()
    _set(e, name, (e.word() if command.startswith("set") else command).lower().endswith("true"))


@COMMANDS.on(f"{_TRUE} {_FALSE} ifmmode")
def _constant(e: Engine, command: str) -> None:
    branch(e, e.sink.mode == "math" if command == "ifmmode" else command in _TRUE.split())


@COMMANDS.on("ifdefined ifcsname")
def _if_defined(e: Engine, command: str) -> None:
    name = (
        command_name(e)
        if command == "ifdefined"
        else e.string(e.stream.until(Token("command", "endcsname")) or [])
    )
    branch(e, name in e.macros or name in e.handlers)


@COMMANDS.on("ifx if")
def _if_same(e: Engine, _: str) -> None:
    def meaning(tokens: Tokens) -> str:
        name = tokens[0].text if tokens and tokens[0].kind == "command" else None
        if name in e.macros:
            return source_of(e.macros[name].body)
        return "undefined" if name and name not in e.handlers else source_of(tokens)

    first, second = e.stream.arguments("mm")
    branch(e, meaning(first) == meaning(second))


@COMMANDS.on("ifnum ifdim ifodd ifcase")
def _if_number(e: Engine, command: str) -> None:
    left = _number(e)
    if command == "ifcase":
        for _ in range(min(int(left), 100)):
            if _skip_to(e, ("or", "else", "fi")) != "or":
                break
    elif command == "ifodd":
        branch(e, left % 2 == 1)
    else:
        compare = _COMPARISONS.get(e.stream.take(r"\s*[<=>]").strip(), operator.eq)
        branch(e, compare(left, _number(e)))


@COMMANDS.on("else or")
def _end_of_taken_branch(e: Engine, _: str) -> None:
    _skip_to(e, ("fi",))


@COMMANDS.on("fi NoValue")
def _nothing(e: Engine, _: str) -> None:
    pass


@COMMANDS.on(
    "ifthenelse iftoggle ifbool nottoggle notbool ifdef ifundef ifblank ifstrempty ifstrequal IfFileExists "
    "IfNoValueTF IfNoValueT IfNoValueF IfValueTF IfValueT IfValueF IfBooleanTF IfBooleanT IfBooleanF "
    "@ifundefined @ifpackageloaded"
)
def _two_branches(e: Engine, command: str) -> None:
    holds = _test(e, command, e.stream.argument())
    then = [] if re.search("[a-z]F$", command) else e.stream.argument()
    otherwise = [] if command.endswith("T") else e.stream.argument()
    switch_off(e, otherwise if holds else then)
    e.stream.push(then if holds else otherwise)


@COMMANDS.on("@ifstar @ifnextchar")
def _if_next(e: Engine, command: str) -> None:
    wanted = source_of(e.stream.argument()) if command == "@ifnextchar" else ""
    then, otherwise = e.stream.arguments("mm")
    holds = source_of(e.stream.waiting[-1:]).startswith(wanted) if wanted else e.stream.star()
    e.stream.push(then if holds else otherwise)


def _test(e: Engine, command: str, subject: Tokens) -> bool:
    if re.match("If(NoValue|Value|Boolean)", command):
        return (source_of(subject) == source_of([NO_VALUE])) == command.startswith("IfNoValue")
    if command.endswith(("def", "undefined")):
        name = source_of(subject).strip("\\ ")
        return (name in e.macros or name in e.handlers) != ("undef" in command)
    text = e.string(subject)
    match command:
        case "ifthenelse":
            return _holds(e, text)
        case "ifblank" | "ifstrempty":
            return not text
        case "ifstrequal":
            return text == e.word()
        case "IfFileExists":
            return e.project.find(text) is not None
        case "@ifpackageloaded":
            return text in e.citing.settings
    return _is_set(e, text) != command.startswith("not")


def _holds(e: Engine, test: str) -> bool:
    if negated := re.match(r"\\(?:not|NOT)\b(.*)", test):
        return not _holds(e, negated[1].strip())
    if switch := re.match(r"\\boolean ?\{(.*?)\}", test):
        return _is_set(e, switch[1])
    if equal := re.match(r"\\equal ?(?:\{(.*?)\})? ?(?:\{(.*)\})?", test):
        return equal[1] == equal[2]
    if numbers := re.fullmatch(r"(-?\d+) ?([<=>]) ?(-?\d+)", test):
        return bool(_COMPARISONS[numbers[2]](float(numbers[1]), float(numbers[3])))
    return not test.startswith("\\isempty") or test == "\\isempty"


def _set(e: Engine, name: str, value: bool) -> None:
    e.macros[f"if{name}"] = Macro([Token("builtin", "iftrue" if value else "iffalse")])


def _is_set(e: Engine, name: str) -> bool:
    return f"if{name}" in e.macros and source_of(e.macros[f"if{name}"].body).strip() == "\\iftrue"


def _number(e: Engine) -> float:
    e.stream.skip_spaces()
    while (token := e.stream.peek()) and token.kind != "text":
        e.stream.next()
        if token.text == "value":
            return e.counters[e.word()]
        if not e.expand(token):
            return token.text == "pdfoutput"
    return float(e.stream.take(r"\s*-?[0-9]{1,9}(\.[0-9]+)?").strip() or 0)


def opens_conditional(e: Engine, name: str) -> bool:
    """Whether \\name waits for a \\fi. A switch that an unread class defines does; \\iff and \\ifthenelse do not."""
    if name in e.macros:
        return any(
            token.text.startswith("if") and token.kind == "builtin" for token in e.macros[name].body[:1]
        )
    if name in COMMANDS:
        return name.startswith("if") and COMMANDS[name] is not _two_branches
    return name.startswith("if") and name != "iff" and not e.stream.starts_group()


def _skip_to(e: Engine, ends: tuple[str, ...]) -> str:
    skipped: Tokens = []
    depth = 0
    while token := e.stream.next():
        if token.kind in ("command", "builtin"):
            if not depth and token.text in ends:
                switch_off(e, skipped)
                return token.text
            declared = bool(skipped) and skipped[-1].text == "newif"
            depth += (opens_conditional(e, token.text) and not declared) - (token.text == "fi")
        skipped.append(token)
    if e.in_document and ends != ("fi",) and e.token.text == "iffalse":
        switch_off(e, skipped)
        e.project.gaps.append(f"{e.token.file}: the \\iffalse on line {e.token.line} is never closed")
    else:
        e.stream.push(skipped)
    return ""
