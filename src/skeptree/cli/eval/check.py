"""`skeptree eval check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.eval import shared
from skeptree.cli.eval.shared import finish, names, say, with_progress
from skeptree.cli.options import model_options

if TYPE_CHECKING:
    from skeptree.settings import Options

group = typer.Typer(help="Test `skeptree check` on labelled concerns.", no_args_is_help=True)
Concerns = Annotated[Path, typer.Argument(help="JSON Lines with id, paper, concern and label.")]


@group.command()
@model_options
def run(
    data: shared.Data,
    concerns: Concerns,
    output: shared.Output,
    papers: shared.Papers = "",
    *,
    options: "Options",
) -> None:
    """Check each paper's concerns, and compare the outcomes with the labels."""
    from skeptree.evaluation.benchmarks import check
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    trials, workspace = check.load_trials(load_dataset(data), concerns, names(papers)), Workspace(output)
    finish(
        with_progress(lambda emit: check.run(trials, workspace, options, emit)), workspace.report / "check"
    )


@group.command()
def score(data: shared.Data, concerns: Concerns, output: shared.Output, papers: shared.Papers = "") -> None:
    """Score the runs in DIR/checks/<paper id>/. Calls no model."""
    from skeptree.evaluation.benchmarks import check
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    trials, workspace = check.load_trials(load_dataset(data), concerns, names(papers)), Workspace(output)
    finish(
        check.score(trials if papers else check.attempted(trials, workspace), workspace),
        workspace.report / "check",
    )


@group.command()
def write(data: shared.Data, concerns: Concerns, output: shared.Output, papers: shared.Papers = "") -> None:
    """Write the papers to DIR/papers/, and their concerns, without labels, to DIR/concerns/."""
    from skeptree.evaluation.benchmarks import check
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    written = check.write(check.load_trials(load_dataset(data), concerns, names(papers)), Workspace(output))
    say(path for pair in written for path in pair)
