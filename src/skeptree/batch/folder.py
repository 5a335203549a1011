"""The bookkeeping in a batch's output folder, which the command and every worker share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from skeptree.batch.outcome import Outcome
from skeptree.errors import InputError
from skeptree.runs import RunFolder, write_atomically

BOOKS = ".batch"
INDEX = "index.html"
SUMMARY = "summary.csv"


@dataclass(frozen=True)
class BatchFolder:
    path: Path

    @property
    def books(self) -> Path:
        return self.path / BOOKS

    @contextmanager
    def locked(self) -> Iterator[None]:
        foreign = [name for name in (INDEX, SUMMARY) if (self.path / name).exists()]
        if foreign and not self.books.exists():
            raise InputError(f"{self.path / foreign[0]} would be overwritten. Move it, or give another -o.")
        lock = FileLock(self.books / "batch.lock", blocking=False, thread_local=False)
        try:
            (self.books / "papers").mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"Another batch is using {self.path}. Wait for it to end.") from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def paper_lock(self, name: str) -> FileLock:
        """Held while a paper is open. The system frees it when its process dies."""
        return FileLock(self.books / "papers" / f"{name}.lock", blocking=False, thread_local=False)

    def outcome(self, name: str) -> Outcome | None:
        try:
            outcome = Outcome.model_validate_json(self._outcome_file(name).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        removed = outcome.status != "failed" and not RunFolder(self.path / name).review_file.exists()
        return None if removed else outcome

    def record(self, outcome: Outcome) -> None:
        write_atomically(self._outcome_file(outcome.name), outcome.model_dump_json())

    def names(self) -> dict[str, str]:
        """The run folder that each paper was given, by `Item.key`."""
        try:
            return dict(json.loads((self.books / "names.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def keep_names(self, names: dict[str, str]) -> None:
        write_atomically(self.books / "names.json", json.dumps(names))

    def _outcome_file(self, name: str) -> Path:
        return self.books / "papers" / f"{name}.json"
