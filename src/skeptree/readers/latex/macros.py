"""The commands that define macros and environments."""

import re

from skeptree.readers.latex.definitions import NO_VALUE, Macro, Parameter
from skeptree.readers.latex.engine import Engine, Handlers
from skeptree.readers.latex.tokens import Token, Tokens, grouped, source_of, tokenize

COMMANDS = Handlers()

# A new definition of these changes only their looks, and would hide what they mark.
_FIXED = {
    "title",
    "author",
    "maketitle",
    "and",
    "And",
    "AND",
    "par",
    "item",
    "begin",
    "end",
    "label",
    "appendix",
}


def define(e: Engine, name: str, macro: Macro, *, only_if_new: bool = False) -> None:
    built_in = name in e.handlers
    internal = any(token.kind == "command" and "@" in token.text[:-1] for token in macro.body)
    if name in _FIXED or (built_in and name.startswith("{")) or (internal and (built_in or e.in_package)):
        return
    if not (e.in_package and name in e.structural) and not (only_if_new and (built_in or name in e.macros)):
        e.macros[name] = macro


def command_name(e: Engine) -> str:
    tokens = [token for token in e.stream.argument() if token.text.strip()]
    return tokens[0].text if tokens and tokens[0].kind == "command" else "no name"


@COMMANDS.on("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd")
def _new_command(e: Engine, command: str) -> None:
    e.stream.star()
    name, parameters = command_name(e), _counted_parameters(e)
    define(e, name, Macro(e.stream.argument(), parameters), only_if_new=command == "providecommand")


@COMMANDS.on("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand")
def _document_command(e: Engine, command: str) -> None:
    name, parameters = command_name(e), _listed_parameters(e)
    define(e, name, Macro(e.stream.argument(), parameters), only_if_new=command.startswith("Provide"))


@COMMANDS.on("newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment")
def _new_environment(e: Engine, command: str) -> None:
    e.stream.star()
    name = e.word()
    parameters = _listed_parameters(e) if "Document" in command else _counted_parameters(e)
    opening, closing = e.stream.arguments("mm")
    define(e, f"{{{name}}}", Macro(opening, parameters))
    if f"{{{name}}}" in e.macros:
        e.macros[f"{{/{name}}}"] = Macro(closing)


@COMMANDS.on("NewEnviron RenewEnviron")
def _new_environ(e: Engine, _: str) -> None:
    name, parameters = e.word(), _counted_parameters(e)
    before, body, after = source_of(e.stream.argument()).partition("\\BODY")
    define(e, f"{{{name}}}", Macro(tokenize(before if body else "\\@skipbody"), parameters))
    e.macros[f"{{/{name}}}"] = Macro(tokenize(after))


@COMMANDS.on("def gdef edef xdef")
def _def(e: Engine, command: str) -> None:
    name = command_name(e)
    pattern: list[Tokens] = [[]]  # what comes before the first parameter, and after each
    while not e.stream.starts_group() and (token := e.stream.next()):
        if token.kind == "parameter":
            pattern.append([])
        else:
            pattern[-1].append(token)
    parameters = [Parameter("prefix", tuple(pattern[0]))] if source_of(pattern[0]).strip() else []
    parameters += [Parameter("delimited" if after else "mandatory", tuple(after)) for after in pattern[1:]]
    body = e.stream.argument()
    if command in ("edef", "xdef") and not parameters and not e.in_package:
        body = tokenize(e.string(body))
    define(e, name, Macro(body, parameters))


@COMMANDS.on("let")
def _let(e: Engine, _: str) -> None:
    name = command_name(e)
    e.stream.take(r"\s*=")
    e.stream.skip_spaces()
    target = e.stream.next() if e.stream.starts_group() else next(iter(e.stream.argument()), None)
    if target is None or target.text in ("relax", "undefined", "@undefined"):
        e.macros.pop(name, None)
    elif target.kind == "command":
        define(e, name, e.macros.get(target.text) or Macro([target._replace(kind="builtin")]))
    elif target.kind == "text":
        define(e, name, Macro([target]))


@COMMANDS.on("DeclareMathOperator")
def _operator(e: Engine, _: str) -> None:
    star = [Token("text", "*")] * e.stream.star()
    name = command_name(e)
    define(e, name, Macro([Token("command", "operatorname"), *star, *grouped(e.stream.argument())]))


@COMMANDS.on("DeclarePairedDelimiter")
def _paired_delimiter(e: Engine, _: str) -> None:
    name = command_name(e)
    left, right = e.stream.arguments("mm")
    parameters = [Parameter("star"), Parameter("optional"), Parameter("mandatory")]
    define(e, name, Macro([*left, Token("parameter", "#3"), *right], parameters))


@COMMANDS.on("csname")
def _csname(e: Engine, _: str) -> None:
    name = e.string(e.stream.until(Token("command", "endcsname")) or [])
    e.stream.push([e.token._replace(kind="command", text=name or "relax")])


@COMMANDS.on("expandafter")
def _expand_after(e: Engine, _: str) -> None:
    first, second = e.stream.next(), e.stream.next()
    if second and second.is_("command", "csname"):
        _csname(e, "")
    elif second and not e.expand(second):
        e.stream.push([second])
    e.stream.push([first] if first else [])


@COMMANDS.on("newacronym acrodef newacro acro")
def _new_acronym(e: Engine, command: str) -> None:
    if command == "newacronym":
        _, key, short, long = e.stream.arguments("ommm")
    else:
        key, short, long = e.stream.arguments("mom")
    name = e.string(key)
    e.macros[f"{name} short"], e.macros[f"{name} long"] = Macro(short or key), Macro(long)


@COMMANDS.on("gls Gls glspl Glspl ac Ac acp acs acl acf acsp aclp acrshort acrlong acrfull glsentryshort")
def _acronym(e: Engine, command: str) -> None:
    key = e.string(e.stream.arguments("som")[1])
    plural = "s" * command.endswith(("pl", "p"))
    short, long = (
        e.text(e.macros[f"{key} {form}"].body) if f"{key} {form}" in e.macros else ""
        for form in ("short", "long")
    )
    if command in ("acl", "aclp", "acrlong"):
        e.write((long or key) + plural)
    elif (
        long and not re.search("acs|short", command) and (not e.counters[f"{key} used"] or command[-1] == "f")
    ):
        e.counters[f"{key} used"] = 1
        e.write(f"{long}{plural} ({short}{plural})")
    else:
        e.write((short or key) + plural)


def _counted_parameters(e: Engine) -> list[Parameter]:
    count = source_of(e.stream.optional() or []).strip()
    parameters = [Parameter("mandatory")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if parameters and (default := e.stream.optional()) is not None:
        parameters[0] = Parameter("optional", tuple(default))
    return parameters


def _listed_parameters(e: Engine) -> list[Parameter]:
    forms = {"m": Parameter("mandatory"), "o": Parameter("optional", (NO_VALUE,)), "s": Parameter("star")}
    return [
        forms.get(letter) or Parameter("optional", tuple(tokenize(default)))
        for letter, default in re.findall(r"([a-zA-Z])\s*(?:\{([^{}]*)\})?", source_of(e.stream.argument()))
    ]
