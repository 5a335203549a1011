"""The app's runs on disk: `<id>/run.json`, the files as uploaded, and the folder that the API writes."""

import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, Literal

from pydantic import BaseModel

import skeptree
from skeptree.errors import InputError
from skeptree.paper import Paper
from skeptree.runs import write_atomically

_ID = re.compile(r"\d{8}-[0-9a-f]{8}")
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]')


class Run(BaseModel):
    id: str
    created: datetime
    files: list[str]  # the paper, then its supplements
    title: str = ""
    revises: str | None = None  # the run whose findings this one rechecks
    state: Literal["new", "running", "stopped", "failed", "finished"] = "new"
    error: str = ""
    settings: dict[str, Any] = {}  # as agreed to, so that a restart cannot send it elsewhere; never a key
    destinations: list[str] = []


class NoSuchRun(InputError):
    def __init__(self) -> None:
        super().__init__("There is no such run. It may have been deleted.")


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def folder(self, run_id: str) -> Path:
        return self.root / run_id / "review"

    def reviewed(self, run: Run) -> bool:
        return (self.folder(run.id) / "review.json").is_file()

    def get(self, run_id: str) -> Run:
        with suppress(OSError, ValueError):
            if _ID.fullmatch(run_id):
                run = Run.model_validate_json((self.root / run_id / "run.json").read_bytes())
                return run.model_copy(update={"id": run_id})
        raise NoSuchRun

    def runs(self) -> list[Run]:
        """The newest first."""
        found = []
        for path in self.root.iterdir():
            with suppress(NoSuchRun):
                found.append(self.get(path.name))
        return sorted(found, key=lambda run: run.created, reverse=True)

    def save(self, run: Run) -> None:
        write_atomically(self.root / run.id / "run.json", run.model_dump_json(indent=1))

    def add(self, uploads: Sequence[tuple[str, BinaryIO]], revises: Run | None = None) -> Run:
        """Keeps the files only if they can be read as a paper."""
        now = datetime.now(UTC)
        names = [_plain_name(name) for name, _ in uploads]
        run = Run(id=f"{now:%Y%m%d}-{secrets.token_hex(4)}", created=now, files=names)
        if revises:
            run.revises, run.settings = revises.id, revises.settings
        (self.root / run.id).mkdir(mode=0o700)
        try:
            for path, (_, content) in zip(self._paths(run), uploads, strict=True):
                path.parent.mkdir(parents=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
            run.title = self.paper(run).title
            self.save(run)
        except BaseException:
            self.delete(run)
            raise
        return run

    def paper(self, run: Run) -> Paper:
        paths = self._paths(run)
        try:
            return _read(*paths)
        except InputError as error:
            message = str(error)
            for path in paths:
                message = message.replace(str(path), path.name)
            raise InputError(message) from None

    def delete(self, run: Run) -> None:
        shutil.rmtree(self.root / run.id)

    def _paths(self, run: Run) -> list[Path]:
        # A folder each, since two files may share a name.
        return [self.root / run.id / "uploads" / str(n) / name for n, name in enumerate(run.files)]


@lru_cache(maxsize=4)  # the estimate is made again at every change of a setting
def _read(paper: Path, *supplements: Path) -> Paper:
    return skeptree.read(paper, *supplements)


def _plain_name(name: str) -> str:
    last = _UNSAFE.sub("_", re.split(r"[/\\]", name)[-1])
    return last.encode(errors="replace")[-200:].decode(errors="ignore").strip(". ") or "paper"
