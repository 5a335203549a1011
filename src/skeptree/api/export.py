"""`export`: a run's review as a file to send on or to work in."""

import hashlib
from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Paper
from skeptree.render.files import Export, Format, render_file
from skeptree.runs import Listener, Note, RunFolder, ignore, write_atomically

_RECORDS = ("review.json", "marks.json", "journal.jsonl", "source", "earlier")


def exported(folder: str | Path, to: Format) -> Export:
    """The export's name, content and media type. Writes nothing."""
    run = RunFolder(folder)
    return render_file(run.load(), run.marks(), to)


def export(
    folder: str | Path, to: Format, output: str | Path | None = None, *, on_event: Listener = ignore
) -> Path:
    """Writes the export to a file or into a folder, by default `exports/` in the run's. Returns its path.

    A Limitations draft is Markdown if `output` ends in .md and LaTeX otherwise; a folder gets both.
    """
    run = RunFolder(folder)
    review, marks = run.load(), run.marks()
    target = run.path / "exports" if output is None else Path(output)
    into_folder = output is None or target.is_dir() or str(output).endswith(("/", "\\"))
    if to == "limitations" and not into_folder and target.suffix.lower() in (".md", ".markdown"):
        to = "limitations-md"
    formats = [to, "limitations-md"] if to == "limitations" and into_folder else [to]
    files = [render_file(review, marks, name) for name in formats]
    paths = [target / file.name if into_folder else target for file in files]
    try:
        for path in paths:
            _refuse_to_harm(path, run, review.paper)
        for path, file in zip(paths, files, strict=True):
            if kept := _write(path, file.content, run):
                on_event(Note(f"The earlier {path.name} is now {kept}."))
    except OSError as error:
        raise InputError(f"Cannot write {paths[0]}: {error.strerror}.") from None
    for path in paths[1:]:
        on_event(Note(f"Also wrote {path}."))
    return paths[0]


def _refuse_to_harm(path: Path, run: RunFolder, paper: Paper) -> None:
    real = path.resolve()
    if any(real.is_relative_to((run.path / name).resolve()) for name in _RECORDS):
        raise InputError(f"{path} belongs to the run itself. Choose another name.")
    if not real.is_file():
        return
    # By name too: the author may have edited the paper since it was reviewed.
    names = {d.name for d in paper.documents} | {Path(p.file).name for p in paper.passages if p.file}
    named = {path.name.casefold(), real.name.casefold()} & {name.casefold() for name in names}
    if named or _digest(real.read_bytes()) in {document.sha256 for document in paper.documents}:
        raise InputError(
            f"{path} is the paper, or a part of it, and is never overwritten. Choose another name."
        )


def _write(path: Path, content: bytes, run: RunFolder) -> Path | None:
    """Returns where a different file of that name went: the author may have been working in it."""
    if path.exists() and not path.is_file():  # a pipe, or a device such as /dev/stdout
        path.write_bytes(content)
        return None
    earlier = path.read_bytes() if path.exists() else b""
    kept = None
    if earlier and earlier != content:
        kept = run.path / "exports" / "replaced" / f"{_digest(earlier)[:8]}-{path.name[-80:]}"
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(kept, earlier)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path.resolve(), content)
    return kept


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
