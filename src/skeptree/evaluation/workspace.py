"""An evaluation's folder: the papers as the methods get them, a run folder for each, and the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skeptree.errors import InputError
from skeptree.evaluation.data.files import write_file
from skeptree.result import Review
from skeptree.runs import RunFolder


@dataclass(frozen=True)
class Workspace:
    path: Path

    @property
    def judge(self) -> Path:
        return self.path / "judge"

    @property
    def report(self) -> Path:
        return self.path / "report"

    @property
    def scores(self) -> Path:
        return self.report / "scores.json"

    @property
    def checks(self) -> Path:
        return self.path / "checks"

    def sheets(self, kind: str) -> Path:
        return self.path / "sheets" / kind

    def runs(self, method: str) -> Path:
        return self.path / "runs" / method

    def write_papers(self, papers: Mapping[str, str]) -> list[Path]:
        return [write_file(self.path / "papers" / f"{name}.mmd", text) for name, text in papers.items()]

    def methods(self, chosen: Sequence[str] = ()) -> list[str]:
        """Those chosen, or all that have runs. A mistyped name would otherwise score zero."""
        present = sorted(folder.name for folder in (self.path / "runs").glob("[!.]*") if folder.is_dir())
        if not present:
            raise InputError(f"{self.path} holds no runs. They go in runs/<method>/<paper id>/review.json.")
        if absent := [method for method in chosen if method not in present]:
            raise InputError(f"{self.path} has no runs of {', '.join(absent)}, only of {', '.join(present)}.")
        return list(dict.fromkeys(chosen)) or present

    def attempted(self, methods: Sequence[str], papers: Sequence[str]) -> list[str]:
        """The papers on which at least one of the methods was run."""
        found = [paper for paper in papers if any((self.runs(m) / paper).is_dir() for m in methods)]
        if not found:
            raise InputError(f"No folder in {self.runs('<method>')} is named after a paper of this data set.")
        return found

    def review(self, method: str, paper: str) -> Review | None:
        return review_in(self.runs(method) / paper)


def review_in(path: Path) -> Review | None:
    folder = RunFolder(path)
    return folder.load() if folder.review_file.exists() else None
