"""`skeptree eval flaws`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.eval import shared
from skeptree.cli.eval.shared import Protocol, finish, methods_named, names, say, with_progress
from skeptree.cli.options import model_options

if TYPE_CHECKING:
    from skeptree.settings import Options

group = typer.Typer(help="Plant flaws in papers, and count those caught.", no_args_is_help=True)
Flaws = Annotated[Path, typer.Argument(help="JSON Lines with id, paper, edits and flaw.")]


@group.command()
@model_options
def run(
    data: shared.Data,
    flaws: Flaws,
    output: shared.Output,
    methods: shared.Methods = "",
    papers: shared.Papers = "",
    protocol: shared.ProtocolOption = Protocol.grid,
    judge: shared.Judge = None,
    judge_url: shared.JudgeUrl = None,
    scheduler: shared.Scheduler = None,
    *,
    options: "Options",
) -> None:
    """Review each paper with its flaws and without, and score both."""
    from skeptree.evaluation.asking import JudgeChoice
    from skeptree.evaluation.benchmarks import flaws as benchmark
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    trials, workspace = benchmark.load_trials(load_dataset(data), flaws, names(papers)), Workspace(output)
    chosen, choice = methods_named(methods, options), JudgeChoice(judge, judge_url)
    report = with_progress(
        lambda emit: benchmark.run(
            trials, workspace, chosen, protocol.value, choice, options, scheduler, emit
        )
    )
    finish(report, workspace.report / "flaws")


@group.command()
@model_options
def score(
    data: shared.Data,
    flaws: Flaws,
    output: shared.Output,
    methods: shared.Methods = "",
    papers: shared.Papers = "",
    protocol: shared.ProtocolOption = Protocol.grid,
    judge: shared.Judge = None,
    judge_url: shared.JudgeUrl = None,
    *,
    options: "Options",
) -> None:
    """Score DIR/runs/<method>/<paper id>-planted/ and the control, <paper id>/."""
    from skeptree.evaluation.asking import JudgeChoice
    from skeptree.evaluation.benchmarks import flaws as benchmark
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    trials, workspace = benchmark.load_trials(load_dataset(data), flaws, names(papers)), Workspace(output)
    chosen, choice = workspace.methods(methods_named(methods, options)), JudgeChoice(judge, judge_url)
    if not papers:
        attempted = workspace.attempted(chosen, [trial.planted.id for trial in trials])
        trials = [trial for trial in trials if trial.planted.id in attempted]
    report = with_progress(
        lambda emit: benchmark.score(trials, workspace, chosen, protocol.value, choice, options, emit)
    )
    finish(report, workspace.report / "flaws")


@group.command()
def write(data: shared.Data, flaws: Flaws, output: shared.Output, papers: shared.Papers = "") -> None:
    """Write each paper to DIR/papers/, with its flaws and without."""
    from skeptree.evaluation.benchmarks import flaws as benchmark
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    say(benchmark.write(benchmark.load_trials(load_dataset(data), flaws, names(papers)), Workspace(output)))


@group.command()
@model_options
def generate(
    data: shared.Data,
    flaws: Flaws,
    papers: shared.Papers = "",
    count: Annotated[int, typer.Option(min=1, help="The flaws that each paper should have.")] = 6,
    *,
    options: "Options",
) -> None:
    """Have a model write flaws, and add them to FLAWS."""
    from skeptree.evaluation.asking import labeller
    from skeptree.evaluation.benchmarks import planting
    from skeptree.evaluation.data.load import load_dataset

    dataset, settings = load_dataset(data).only(names(papers)), labeller(options)
    added = with_progress(lambda emit: planting.generate(dataset, flaws, count, settings, emit))
    say([f"Added {added} model-labelled flaws to {flaws}."])
