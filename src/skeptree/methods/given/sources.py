"""The forms in which a user brings concerns."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from skeptree.errors import InputError
from skeptree.readers.text import read_text
from skeptree.result import finding_id

_NOT_TEXT = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".zip")


def concerns_from(source: str | Path | Sequence[str] | Mapping[str, str]) -> str | dict[str, str]:
    """A review in prose, or concerns by id."""
    if isinstance(source, str | Path):
        return _from_file(Path(source))
    concerns = (
        {str(id): _whole(text) for id, text in source.items()}
        if isinstance(source, Mapping)
        else with_ids([_whole(text) for text in source])
    )
    if not concerns or not all(text.strip() for text in concerns.values()):
        raise InputError("Give at least one concern, and no empty one.")
    return concerns


def with_ids(texts: Sequence[str]) -> dict[str, str]:
    """Ids follow the words, so that a mark stays with its point when the list is edited."""
    return {finding_id(f"given/{texts[:n].count(text)}", text): text for n, text in enumerate(texts)}


def _whole(text: str) -> str:
    """JSON can hold half of an emoji, which cannot be sent or saved."""
    return text.encode(errors="replace").decode()


def _from_file(path: Path) -> str | dict[str, str]:
    if not path.name or len(path.name) > 255 or not path.is_file():
        raise InputError(
            f"There is no file {str(path)[:200]!r}. Save the concerns as text, Markdown or JSON Lines."
        )
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"{path.name} is not text. Paste the review into a .txt or .md file.")
    text = read_text(path)
    if not any(character.isalpha() for character in text):
        raise InputError(f"{path.name} holds no concerns.")
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith('{"'):
        return _from_records(text, path.name)
    return text


def _from_records(text: str, name: str) -> dict[str, str]:
    concerns: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        id, concern = (record.get("id"), record.get("concern")) if isinstance(record, dict) else (None, None)
        if not (
            isinstance(id, str | int) and str(id).strip() and isinstance(concern, str) and concern.strip()
        ):
            raise InputError(
                f'{name}, line {number}: each line must be like {{"id": "r1", "concern": "..."}}.'
            )
        if str(id) in concerns:
            raise InputError(f"{name}, line {number}: the id {id!r} is used twice.")
        concerns[_whole(str(id))] = _whole(concern.strip())
    return concerns
