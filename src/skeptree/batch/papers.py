"""The papers of a batch, from a folder, a list or the caller, each with a run folder of its own."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skeptree.batch.folder import BOOKS, INDEX, SUMMARY
from skeptree.batch.lists import read_list
from skeptree.errors import InputError
from skeptree.readers.arxiv import arxiv_id
from skeptree.readers.formats import SUFFIXES
from skeptree.render.escape import one_line
from skeptree.runs import Listener, Note

Papers = str | Path | Mapping[str, str | Path] | Sequence[str | Path]

ENDINGS = (*SUFFIXES, ".tar.gz", ".tar.bz2", ".tar.xz")
LATEX = (".tex", ".ltx", ".latex")
NOT_PAPERS = ("readme", "license", "licence")
LONGEST_NAME = 150  # bytes


@dataclass(frozen=True)
class Item:
    name: str
    shown: str  # as the user listed it
    sources: tuple[str, ...]  # the paper, then its supplements: absolute paths or arXiv ids
    named: bool = False  # by the user, not after its file

    @property
    def key(self) -> str:
        return hashlib.sha256(os.fsencode(self.sources[0])).hexdigest()[:20]

    def stamp(self) -> str:
        """Changes with the files. Empty where that takes a reading to tell, as with LaTeX's inputs."""
        paths = [Path(source) for source in self.sources]
        if not all(os.path.isfile(path) and path.suffix.lower() not in LATEX for path in paths):  # noqa: PTH113
            return ""
        return " ".join([self.key, *(f"{path.stat().st_size}@{path.stat().st_mtime_ns}" for path in paths)])


def find_papers(papers: Papers, output: Path | None, emit: Listener) -> list[Item]:
    if isinstance(papers, Mapping):
        items = [_item(Path(), [str(source)], name) for name, source in papers.items()]
    elif not isinstance(papers, str | Path):
        items = [_item(Path(), [str(source)]) for source in papers]
    elif (path := Path(papers)).is_dir():
        items = _from_folder(path, output, emit)
    else:
        items = [_item(path.parent, sources, name) for name, sources in read_list(path)]
    if not items:
        raise InputError(f"{papers if isinstance(papers, str | Path) else 'The list'} holds no papers.")
    return list({(item.name, item.sources): item for item in items}.values())


def named_apart(
    items: list[Item],
    earlier: Mapping[str, str],
    occupied: Callable[[Item, str], bool] = lambda item, name: False,
) -> list[Item]:
    """Equal names get -2, -3 and so on. A paper keeps the name it had, whatever is added around it."""
    taken = {INDEX, SUMMARY}
    names: dict[int, str] = {}

    def take(position: int, name: str) -> None:
        if position not in names and (folded := unicodedata.normalize("NFC", name).casefold()) not in taken:
            taken.add(folded)  # as the file systems of macOS and Windows compare names
            names[position] = name

    for position, item in enumerate(items):
        if re.fullmatch(re.escape(item.name) + r"(-\d+)?", name := earlier.get(item.key, "")):
            take(position, name)
    for position, item in enumerate(items):
        if position not in names and not occupied(item, item.name):
            take(position, item.name)
    last_number: dict[str, int] = {}
    for position, item in enumerate(items):
        while position not in names:
            last_number[item.name] = last_number.get(item.name, 1) + 1
            if not occupied(item, name := f"{item.name}-{last_number[item.name]}"):
                take(position, name)
    return [replace(item, name=names[position]) for position, item in enumerate(items)]


def _item(base: Path, sources: list[str], name: str = "") -> Item:
    located = tuple(_locate(base, source) for source in sources)
    return Item(_folder_name(name or _stem(located[0])), one_line(sources[0]), located, bool(name))


def _locate(base: Path, source: str) -> str:
    elsewhere = source.replace("\\", "/")  # as Windows and macOS spell paths
    for spelling in (
        source,
        unicodedata.normalize("NFC", elsewhere),
        unicodedata.normalize("NFD", elsewhere),
    ):
        path = base / os.path.expanduser(spelling)  # noqa: PTH111 - pathlib's raises for a name like ~draft
        if os.path.exists(path):  # noqa: PTH110 - pathlib's raises for a name that is too long
            return os.path.abspath(path)  # noqa: PTH100 - a link keeps its own name and suffix
    return source if arxiv_id(source) or "://" in source else str((base / source).absolute())


def _stem(source: str) -> str:
    name = Path(source).name
    return name[: -max((len(s) for s in ENDINGS if name.lower().endswith(s)), default=0) or None]


def _folder_name(wanted: str) -> str:
    safe = re.sub(r'[/\\:*?"<>|\ufffd]', "_", one_line(wanted))
    return safe.encode()[:LONGEST_NAME].decode(errors="ignore").strip(". ") or "paper"


def _from_folder(root: Path, output: Path | None, emit: Listener) -> list[Item]:
    if output and output.resolve() == root.resolve():
        raise InputError("The reviews need a folder of their own. Give another to -o.")
    found = list(_walk(root, output.resolve() if output else None, {root.resolve()}))
    left_out = [path for path in found if not _is_paper(path)]
    remarks = {
        "Files left out because they are not papers": left_out,
        "Folders read as one LaTeX paper each": [path for path in found if path.is_dir()],
    }
    for remark, paths in remarks.items():
        if paths:
            examples = ", ".join(one_line(path.name) for path in paths[:3])
            emit(Note(f"{remark}: {len(paths):,} ({examples}{', …' * (len(paths) > 3)})."))
    papers = set(found) - set(left_out)
    return [_item(root, [path.relative_to(root).as_posix()]) for path in found if path in papers]


def _walk(folder: Path, output: Path | None, seen: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in entries:
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen and path.resolve() != output and not _holds_reviews(path):
            seen.add(path.resolve())
            yield from [path] if any(map(_is_main_tex, path.glob("*.tex"))) else _walk(path, output, seen)


def _holds_reviews(folder: Path) -> bool:
    return any((folder / name).exists() for name in (BOOKS, "journal.jsonl")) or all(
        (folder / name).exists() for name in ("review.json", "report.html")
    )


def _is_paper(path: Path) -> bool:
    if path.suffix.lower() in LATEX and path.is_file():
        return _is_main_tex(path)
    return path.is_dir() or (path.name.lower().endswith(ENDINGS) and path.stem.lower() not in NOT_PAPERS)


def _is_main_tex(path: Path) -> bool:
    try:
        source = path.read_bytes().replace(b"\0", b"")
    except OSError:
        return True  # its review will say what is wrong
    return b"\\documentclass" in source or b"\\documentstyle" in source
