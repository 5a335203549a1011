"""Typed JSON and JSON Lines, with errors that name the file and the place."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from skeptree.errors import InputError
from skeptree.readers.text import read_text
from skeptree.runs import write_atomically

T = TypeVar("T")


def read_json(path: Path, shape: type[T]) -> T:
    return _parsed(_text(path), TypeAdapter(shape), str(path))


def read_lines(path: Path, shape: type[T]) -> list[T]:
    adapter = TypeAdapter(shape)
    lines = enumerate(_text(path).split("\n"), 1)
    records = [_parsed(line, adapter, f"{path}, line {number}") for number, line in lines if line.strip()]
    if not records:
        raise InputError(f"{path} is empty.")
    return records


def write_file(path: Path, content: str | bytes) -> Path:
    """An unchanged file keeps its time stamp, by which the batch runner knows a finished paper."""
    data = content.encode() if isinstance(content, str) else content
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_bytes() != data:
            write_atomically(path, data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def write_json(path: Path, content: Any) -> Path:
    return write_file(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def write_lines(path: Path, records: Iterable[Any]) -> Path:
    return write_file(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def _text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path} is missing.")
    return read_text(path)


def _parsed(text: str, adapter: TypeAdapter[T], place: str) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        inside = ".".join(map(str, first["loc"]))
        raise InputError(f"{place}: {inside + ': ' if inside else ''}{first['msg']}.") from None
