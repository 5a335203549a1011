"""`skeptree eval run`, `score` and `write`"""

from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.eval import shared
from skeptree.cli.eval.shared import Protocol, finish, methods_named, names, say, with_progress
from skeptree.cli.options import model_options

if TYPE_CHECKING:
    from skeptree.settings import Options

Metrics = Annotated[
    str,
    typer.Option(
        metavar="NAME,...",
        help="usual (coverage, alignment, losses, ratings, verbatim, panel, cost), all, or any of those and "
        "causes, groups, likert, quality, sn, itf-idf, rouge, bertscore. [default: usual]",
    ),
]
EncoderName = Annotated[
    str | None, typer.Option(metavar="NAME", help="One model or folder for all embedding metrics.")
]


@model_options
def run(
    data: shared.Data,
    output: shared.Output,
    methods: shared.Methods = "",
    papers: shared.Papers = "",
    metrics: Metrics = "",
    protocol: shared.ProtocolOption = Protocol.grid,
    reproduce: Annotated[
        bool,
        typer.Option("--reproduce", help="The methods, metrics and protocol of the data set's own paper."),
    ] = False,
    judge: shared.Judge = None,
    judge_url: shared.JudgeUrl = None,
    encoder: EncoderName = None,
    scheduler: shared.Scheduler = None,
    *,
    options: "Options",
) -> None:
    """Run methods over a data set, and score them against its reviewers."""
    from skeptree.evaluation.asking import JudgeChoice
    from skeptree.evaluation.benchmarks import reviewers
    from skeptree.evaluation.catalogue import Plan
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.report.published import METRICS
    from skeptree.evaluation.workspace import Workspace

    dataset, workspace = load_dataset(data).only(names(papers)), Workspace(output)
    chosen = methods_named(methods, options)
    if reproduce:
        chosen = ["published", *chosen]
        plan = Plan.of([*METRICS[dataset.layout], *names(metrics)], "published", encoder)
    else:
        plan = Plan.of(names(metrics), protocol.value, encoder)
    choice = JudgeChoice(judge, judge_url)
    report = with_progress(
        lambda emit: reviewers.run(dataset, workspace, chosen, plan, choice, options, scheduler, emit)
    )
    finish(report, workspace.report)


@model_options
def score(
    data: shared.Data,
    output: shared.Output,
    methods: shared.Methods = "",
    papers: shared.Papers = "",
    metrics: Metrics = "",
    protocol: shared.ProtocolOption = Protocol.grid,
    judge: shared.Judge = None,
    judge_url: shared.JudgeUrl = None,
    encoder: EncoderName = None,
    *,
    options: "Options",
) -> None:
    """Score the runs in DIR/runs/<method>/<paper id>/. Runs no method."""
    from skeptree.evaluation.asking import JudgeChoice
    from skeptree.evaluation.benchmarks import reviewers
    from skeptree.evaluation.catalogue import Plan
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    dataset, workspace = load_dataset(data), Workspace(output)
    chosen = workspace.methods(methods_named(methods, options))
    dataset = dataset.only(names(papers) or workspace.attempted(chosen, [case.id for case in dataset.cases]))
    plan, choice = Plan.of(names(metrics), protocol.value, encoder), JudgeChoice(judge, judge_url)
    report = with_progress(
        lambda emit: reviewers.score(dataset, workspace, chosen, plan, choice, options, emit)
    )
    finish(report, workspace.report)


def write(data: shared.Data, output: shared.Output, papers: shared.Papers = "") -> None:
    """Write the papers to DIR/papers/, to be reviewed by other means."""
    from skeptree.evaluation.benchmarks import reviewers
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.workspace import Workspace

    say(reviewers.write(load_dataset(data).only(names(papers)), Workspace(output)))
