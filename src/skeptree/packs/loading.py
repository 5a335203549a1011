"""Find a pack by its name or path, and say exactly what is wrong with a bad one."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes
from pydantic import ValidationError

from skeptree.errors import InputError
from skeptree.packs.model import FieldPack, VenuePack

Pack = TypeVar("Pack", FieldPack, VenuePack)

_SHIPPED = Path(__file__).parent
_PLAIN_WORDS = {"missing": "is missing", "extra_forbidden": "is not a known key"}


def load_field(name_or_path: str | Path) -> FieldPack:
    """A shipped field by name, or the user's TOML file."""
    path = _locate(name_or_path, "field", shipped_fields())
    field = _read(path, "field", FieldPack)
    own_form = path.parent / field.venue
    if own_form.suffix == ".toml":
        field = field.model_copy(update={"venue": str(own_form.resolve())})
    try:
        load_venue(field.venue)
    except InputError as error:
        raise InputError(f"{path} names a venue that cannot be used. {error}") from None
    return field


def load_venue(name_or_path: str | Path) -> VenuePack:
    """A shipped review form by name, or the user's TOML file."""
    return _read(_locate(name_or_path, "venue", shipped_venues()), "venue", VenuePack)


def shipped_fields() -> list[FieldPack]:
    return list(_shipped_fields())


def shipped_venues() -> list[VenuePack]:
    return list(_shipped_venues())


@cache
def _shipped_fields() -> list[FieldPack]:
    return [_read(path, "field", FieldPack) for path in sorted((_SHIPPED / "fields").glob("*.toml"))]


@cache
def _shipped_venues() -> list[VenuePack]:
    return [_read(path, "venue", VenuePack) for path in sorted((_SHIPPED / "venues").glob("*.toml"))]


def _locate(name_or_path: str | Path, kind: str, shipped: list[Pack]) -> Path:
    """A shipped name wins, so a file that came with a downloaded paper cannot take its place."""
    if isinstance(name_or_path, str):
        wanted = "-".join(name_or_path.lower().replace("_", " ").split())
        for pack in shipped:
            if wanted == pack.name or wanted in pack.aliases:
                return _SHIPPED / f"{kind}s" / f"{pack.name}.toml"
    path = Path(name_or_path).expanduser()
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"The {kind} file {path} does not exist.")
    names = ", ".join(pack.name for pack in shipped)
    raise InputError(f"There is no {kind} named '{name_or_path}'. Choose from {names}, or give a TOML file.")


def _read(path: Path, kind: str, shape: type[Pack]) -> Pack:
    try:
        decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"]).best()
    except OSError as error:
        raise InputError(f"The {kind} file {path} cannot be read: {error.strerror}.") from None
    if decoded is None:
        raise InputError(f"The {kind} file {path} is not text.")
    try:
        return shape.model_validate(tomllib.loads("\n".join(str(decoded).splitlines())))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The {kind} file {path} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise InputError(f"The {kind} file {path} cannot be used: {_problems(error)}.") from None


def _problems(error: ValidationError) -> str:
    problems = []
    for problem in error.errors():
        steps = (str(step + 1) if isinstance(step, int) else step for step in problem["loc"])
        place = ".".join(step for step in steps if step != "[key]")
        if words := _PLAIN_WORDS.get(problem["type"]):
            problems.append(f"{place} {words}")
        else:
            problems.append(": ".join(filter(None, [place, problem["msg"].removeprefix("Value error, ")])))
    return "; ".join(problems)
