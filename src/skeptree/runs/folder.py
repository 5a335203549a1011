"""The files of one run. Nothing in them names an absolute path, so the folder can be moved."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from skeptree.errors import InputError
from skeptree.paper import Document, Paper
from skeptree.result import FORMAT, Marks, Review
from skeptree.runs.journal import Journal

Stored = TypeVar("Stored", bound=BaseModel)


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or a crash, sees the old file or the new one and never half of either."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class RunFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.review_file = self.path / "review.json"
        self.journal_file = self.path / "journal.jsonl"
        self._marks_file = self.path / "marks.json"

    @contextmanager
    def locked(self) -> Iterator[Journal]:
        """Makes the folder and holds it. The system frees the lock of a process that was killed."""
        lock = FileLock(self.path / ".lock", blocking=False, thread_local=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is using {self.path}. Wait for it, or choose another folder."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        try:
            yield Journal(self.journal_file)
        finally:
            lock.release()

    def keep_sources(self, paper: Paper) -> None:
        """Copies the files that were read, since the author goes on editing the originals."""
        for document in paper.documents:
            copy = self._copy_of(document)
            if document.path and document.path.is_file() and not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                write_atomically(copy, document.path.read_bytes())
            if copy.exists():
                document.path = copy

    def load(self) -> Review:
        if not self.review_file.is_file():
            raise InputError(f"{self.path} holds no review.json. Name a folder that Skeptree wrote.")
        review = _read(self.review_file, Review)
        for document in review.paper.documents:
            copy = self._copy_of(document)
            document.path = copy if copy.is_file() else None
        return review

    def save(self, review: Review, rendered: Mapping[str, str]) -> Path | None:
        """Writes the review and its renderings by file name. Returns where a different earlier one went."""
        kept = self._set_aside(list(rendered)) if self._would_replace_another(review, rendered) else None
        for name, content in rendered.items():
            write_atomically(self.path / name, content)
        write_atomically(self.review_file, review.model_dump_json(indent=1))
        return kept

    def marks(self) -> Marks:
        return _read(self._marks_file, Marks) if self._marks_file.exists() else Marks()

    @contextmanager
    def editing_marks(self) -> Iterator[Marks]:
        """Has a lock of its own, so that findings can be marked while a run goes on."""
        with FileLock(self.path / ".marks.lock"):
            marks = self.marks()
            yield marks
            write_atomically(self._marks_file, marks.model_dump_json(indent=1))

    def _copy_of(self, document: Document) -> Path:
        # The name comes from review.json, which may have come from someone else.
        return self.path / "source" / Path(f"{document.sha256[:12]}-{document.name[-60:]}").name

    def _would_replace_another(self, review: Review, rendered: Mapping[str, str]) -> bool:
        if not self.review_file.exists():
            return any((self.path / name).exists() for name in rendered)  # the user's own review.md, perhaps
        notes = self.path / "review.md"  # the one file that people write in
        if notes.exists() and notes.name in rendered and notes.read_bytes() != rendered[notes.name].encode():
            return True
        try:
            earlier = self.load()
        except InputError:
            return True
        passing = {"run": {"created", "seconds"}, "usage": True}
        return earlier.model_dump_json(exclude=passing) != review.model_dump_json(exclude=passing)  # type: ignore[arg-type]

    def _set_aside(self, names: list[str]) -> Path:
        number = 1
        while (kept := self.path / "earlier" / str(number)).exists():
            number += 1
        kept.mkdir(parents=True)
        for name in [self.review_file.name, self._marks_file.name, *names]:
            if (self.path / name).exists():
                shutil.copy2(self.path / name, kept / name)
        if (self.path / "source").exists():
            shutil.copytree(self.path / "source", kept / "source")
        return kept


def _read(path: Path, shape: type[Stored]) -> Stored:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"{path} was written by a newer Skeptree. Upgrade to open it.")
        return shape.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or was not written by Skeptree.") from None
