"""Reviewed papers from files: a folder for each, with the paper and its reviews or a journal's report file."""

import asyncio
from pathlib import Path

from skeptree.errors import InputError
from skeptree.evaluation.builders.labelling import split_reports
from skeptree.evaluation.builders.submission import PeerReview, Submission, markdown_of
from skeptree.evaluation.data.model import plain_name
from skeptree.llm import Model
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.readers.text import read_text


def paper_folders(root: Path) -> list[Path]:
    folders = sorted(folder for folder in root.glob("[!.]*") if folder.is_dir())
    if not folders:
        raise InputError(
            f"{root} holds no folders. Give each paper one, with paper.* and review*.* or report*.*"
        )
    for folder in folders:
        plain_name(folder.name)
        if len(_named(folder, "paper.")) != 1 or not _named(folder, "review") + _named(folder, "report"):
            raise InputError(f"{folder} needs one paper.*, and its review*.* or report*.* files.")
    return folders


async def read_folder(folder: Path, model: Model) -> tuple[Submission, Paper]:
    """A review file is one reviewer's. A report file holds several, and later rounds, so a model divides it."""
    paper = await asyncio.to_thread(read_paper, _named(folder, "paper.")[0])
    texts = [await asyncio.to_thread(_text, path) for path in _named(folder, "review")]
    for path in _named(folder, "report"):
        texts += await split_reports(model, await asyncio.to_thread(_text, path))
    decision = _named(folder, "decision.")
    submission = Submission(
        id=folder.name,
        title=paper.title,
        abstract=paper.abstract,
        venue=folder.resolve().parent.name,
        decision=read_text(decision[0]).strip() if decision else "",
        reviews=[
            PeerReview(reviewer=f"Reviewer {n}", fields={"Review": text}) for n, text in enumerate(texts, 1)
        ],
    )
    return submission, paper


def _named(folder: Path, start: str) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.casefold().startswith(start))


def _text(path: Path) -> str:
    if path.suffix.lower() in (".txt", ".md"):
        return read_text(path)
    return markdown_of(read_paper(path))
