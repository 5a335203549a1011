"""The files of one source, in a folder or an archive. Nothing is unpacked to disk, and no name leads outside."""

import gzip
import lzma
import os
import posixpath
import tarfile
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from skeptree.errors import InputError
from skeptree.readers.document import MAX_ARCHIVE_FILES, MAX_EXPANDED_BYTES, MAX_FILE_BYTES

_DAMAGE = (OSError, EOFError, ValueError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
_SOURCE_TEXT = (".tex", ".bbl", ".bib", ".sty")


class Bundle(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def _bytes(self, name: str) -> bytes: ...

    def find(self, name: str) -> str | None:
        """The stored name. Case and composed accents are ignored, as on the machine it may come from."""
        return self._folded.get(name) or self._folded.get(_fold(posixpath.normpath(name)))

    def read(self, name: str) -> bytes:
        """The content, by a name from `names` or `find`."""
        with self._reporting_damage():
            return self._bytes(name)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {_fold(name): name for name in self.names} | {name: name for name in self.names}

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (*_DAMAGE, NotImplementedError) as error:
            raise InputError(f"{self.path.name} is damaged or cut off ({error}).") from error

    def _check_limits(self, files: int, total: int, largest: int) -> None:
        if files > MAX_ARCHIVE_FILES:
            raise InputError(
                f"{self.path.name} holds more than {MAX_ARCHIVE_FILES:,} files. Name the paper's file."
            )
        if total > MAX_EXPANDED_BYTES:
            raise InputError(f"{self.path.name} expands to more than the limit of 1 GB.")
        if largest > MAX_FILE_BYTES:
            raise InputError(f"{self.path.name} holds a file above the limit of 200 MB.")


class Folder(Bundle):
    @cached_property
    def names(self) -> list[str]:
        found: list[str] = []
        for folder, subfolders, files in os.walk(self.path):
            subfolders[:] = [name for name in subfolders if _may_hold_sources(Path(folder) / name)]
            found += [(Path(folder) / file).relative_to(self.path).as_posix() for file in files]
            self._check_limits(len(found), 0, 0)
        return sorted(name for name in found if self._holds(name))

    def find(self, name: str) -> str | None:
        """Looks only along the name's own path, since a paper may lie in a folder of any size."""
        found = ""
        try:
            for part in posixpath.normpath(name).split("/"):
                if not _is_ordinary(part):
                    return None
                here = self.path / found
                if not (here / part).exists():
                    part = next((e.name for e in here.iterdir() if _fold(e.name) == _fold(part)), part)
                found = posixpath.join(found, part)
            return found if self._holds(found) else None
        except (OSError, ValueError):
            return None

    def _holds(self, name: str) -> bool:
        file = self.path / name
        return _is_ordinary(name) and file.is_file() and file.resolve().is_relative_to(self.path.resolve())

    def _bytes(self, name: str) -> bytes:
        self._check_limits(1, 0, (self.path / name).stat().st_size)
        return (self.path / name).read_bytes()


class Zip(Bundle):
    @cached_property
    def _members(self) -> dict[str, zipfile.ZipInfo]:
        with self._reporting_damage(), zipfile.ZipFile(self.path) as archive:
            members = archive.infolist()
        sizes = [member.file_size for member in members]  # zipfile never yields more than these
        self._check_limits(len(sizes), sum(sizes), max(sizes, default=0))
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{self.path.name} is encrypted. Save a copy without a password.")
        return {posixpath.normpath(_zip_name(m)): m for m in members if not m.is_dir()}

    @property
    def names(self) -> list[str]:
        return [name for name in self._members if _is_ordinary(name) or "_rels/" in name]

    def _bytes(self, name: str) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(self._members[name])


class Tar(Bundle):
    @cached_property
    def _members(self) -> dict[str, bytes | tarfile.TarInfo]:
        """Source text is kept from the one pass, since each later read decompresses from the start."""
        members: dict[str, bytes | tarfile.TarInfo] = {}
        total = 0
        with self._reporting_damage(), tarfile.open(self.path) as archive:
            for count, member in enumerate(archive, 1):
                total += member.size
                self._check_limits(count, total, member.size)
                name = posixpath.normpath(member.name)
                if member.isfile() and _is_ordinary(name):
                    members[name] = (
                        _content(archive, member) if name.lower().endswith(_SOURCE_TEXT) else member
                    )
        return members

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def _bytes(self, name: str) -> bytes:
        if isinstance(member := self._members[name], bytes):
            return member
        with tarfile.open(self.path) as archive:
            return _content(archive, member)


class Gzip(Bundle):
    """One compressed LaTeX file, as arXiv serves a paper without figures."""

    @property
    def names(self) -> list[str]:
        return [self.path.stem.removesuffix(".tex") + ".tex"]

    def _bytes(self, name: str) -> bytes:
        with gzip.open(self.path) as file:
            data = file.read(MAX_FILE_BYTES + 1)
        self._check_limits(1, 0, len(data))
        return data


def open_bundle(path: Path) -> Bundle:
    """A folder or an archive itself; for any other file, the folder that it lies in."""
    if path.is_dir():
        return Folder(path)
    with path.open("rb") as file:
        head = file.read(512)
    if head.startswith(b"PK\x03\x04") or path.suffix.lower() == ".zip":
        return Zip(path)
    if head.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(path) as unpacked:
                return Tar(path) if unpacked.read(512)[257:262] == b"ustar" else Gzip(path)
        except _DAMAGE as error:
            raise InputError(f"{path.name} is damaged or cut off ({error}).") from error
    return Tar(path) if is_tar(head) else Folder(path.parent)


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") or head.startswith((b"BZh9", b"\xfd7zXZ"))


def _may_hold_sources(folder: Path) -> bool:
    """A run's folder does not: its copy of the paper is an earlier draft."""
    is_run = folder.suffix in (".review", ".check", ".recheck") or (folder / "review.json").exists()
    return _is_ordinary(folder.name) and folder.name != "node_modules" and not is_run


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without setting the flag that says so."""
    flagged = member.flag_bits & 0x800
    name = member.filename if flagged else member.filename.encode("cp437", "replace").decode(errors="replace")
    return name.replace("\\", "/")


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    file = archive.extractfile(member)
    return file.read() if file else b""


def _is_ordinary(name: str) -> bool:
    """Neither absolute, nor a step upwards, nor one of the dot files that hold settings and keys."""
    return all(part and not part.startswith((".", "__MACOSX")) for part in name.replace("\\", "/").split("/"))


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
