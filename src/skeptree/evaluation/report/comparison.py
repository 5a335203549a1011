"""The main tables: each metric by method, and how sure the differences are."""

from collections.abc import Iterator

from skeptree.evaluation.catalogue import METRICS, Plan
from skeptree.evaluation.data.model import Dataset
from skeptree.evaluation.metrics.statistics import estimate, icc, paired_p
from skeptree.evaluation.report import breakdowns, published
from skeptree.evaluation.report.table import FAILED, PUBLISHED, Cell, Report, Table
from skeptree.evaluation.results import Results
from skeptree.methods.plan import DEFAULT_METHOD

_PLOTTED = ("coverage", "alignment", "likert", "quality", "sn")
_TESTED = (
    *("Coverage@10", "Precision", "Aligned precision", "Aligned recall", "Pseudo-Jaccard"),
    *("Validity", "Specificity", "Novelty", "Overall", "SN-F1", "ITF-IDF", "ROUGE-1", "BERTScore", "MAE"),
)


def comparison(results: Results, dataset: Dataset, plan: Plan) -> Report:
    tables = [
        *(_metric_table(results, dataset, name) for name in plan.metrics),
        _differences(results, plan),
        _judge_reliability(results),
        *breakdowns.tables(results, dataset, plan),
        _by_paper(results, plan),
    ]
    facts = list(_facts(results, dataset, plan))
    return Report("Methods compared", facts, [table for table in tables if table.rows], results.gaps)


def provenance(results: Results) -> Iterator[str]:
    """Which models wrote and judged."""
    for method in results.methods:
        ran = sorted({f"{row.model}, {row.effort} effort" for row in results.of(method) if row.model})
        yield f"{method}: {'; '.join(ran) or 'no run'}."
    if results.judge:
        usage = results.judge_usage
        own = " It also wrote what it judged." if any(r.model == results.judge for r in results.rows) else ""
        cost = f", ${usage.cost_usd:.2f}" if usage.cost_usd is not None else ""
        tokens = usage.input_tokens + usage.output_tokens
        yield f"Judge: {results.judge}; {usage.calls} calls, {tokens:,} tokens{cost}.{own}"


def _facts(results: Results, dataset: Dataset, plan: Plan) -> Iterator[str]:
    comments = sum(len(case.gold) for case in dataset.cases)
    name = dataset.path.resolve().name
    yield f"Data: {name}. Papers: {len(dataset.cases)}. Gold comments: {comments}, {dataset.labels}."
    yield from provenance(results)
    scored = f"the first {plan.top} findings" if plan.top else "all findings"
    yield f"Protocol: {plan.protocol}, on {scored} of each run."
    if plan.encoder:
        yield f"Encoder of all embedding metrics: {plan.encoder}."
    yield "Figures are means over papers, with 95% intervals. A paper with no output scores zero."
    yield published.SOURCES[dataset.layout]


def _by_method(results: Results, method: str, metric: str, column: str) -> dict[str, float]:
    """A column's values by paper. A method that never gives one, such as a written review, has none."""
    rows = results.of(method)
    if METRICS[metric].zero_if_absent and any(column in row.values for row in rows):
        return {row.paper: row.values.get(column, 0.0) for row in rows}
    return {row.paper: row.values[column] for row in rows if column in row.values}


def _metric_table(results: Results, dataset: Dataset, name: str) -> Table:
    metric = METRICS[name]
    columns = [column for column in metric.columns if any(column in row.values for row in results.rows)]
    rows: list[list[Cell]] = []
    short = []
    for method in results.methods:
        values = [list(_by_method(results, method, name, column).values()) for column in columns]
        if columns and results.failed(method, name):
            rows.append([method, *[FAILED] * len(columns)])
        elif any(values):
            rows.append([method, *(estimate(v, (0, metric.highest)) if v else None for v in values)])
            if (papers := max(map(len, values))) < len(dataset.cases):
                short.append(f"{method} has a figure for only {papers} of the papers.")
    for method, figures in published.FIGURES[dataset.layout].items():
        if any(column in figures for column in columns):
            rows.append([method + PUBLISHED, *map(figures.get, columns)])
    return Table(name, metric.title, ["Method", *columns], rows, " ".join(short), plotted=name in _PLOTTED)


def _differences(results: Results, plan: Plan) -> Table:
    ranked = (m for m in (DEFAULT_METHOD, "treereview", "concerns") if m in results.methods)
    first = next(ranked, results.methods[0])
    tested = [
        (name, column) for name in plan.metrics for column in METRICS[name].columns if column in _TESTED
    ]
    rows: list[list[Cell]] = []
    for other in results.methods:
        for name, column in tested:
            ours, theirs = (_by_method(results, method, name, column) for method in (first, other))
            papers = [paper for paper in ours if paper in theirs]
            if other == first or not papers or results.failed(first, name) or results.failed(other, name):
                continue
            gains = [ours[paper] - theirs[paper] for paper in papers]
            base = sum(theirs[paper] for paper in papers)
            ratio = sum(ours[paper] for paper in papers) / base if base else None
            rows.append([other, column, estimate(gains), ratio, paired_p(gains), len(papers)])
    note = (
        "p is from a two-sided paired permutation test, not corrected for the number of rows. "
        "Fewer than six papers cannot give a p below 0.05."
    )
    columns = ["Against", "Metric", "Difference", "Ratio", "p", "Papers"]
    return Table("differences", f"{first} against the others", columns, rows, note)


def _judge_reliability(results: Results) -> Table:
    rated = [row.quality for row in results.rows if row.quality]
    rows: list[list[Cell]] = [
        [scale, icc([[run[scale] for run in runs] for runs in rated]), len(rated)]
        for scale in METRICS["quality"].columns
        if rated
    ]
    return Table("icc", "Agreement between the judge's three runs", ["Scale", "ICC(2,k)", "Reviews"], rows)


def _by_paper(results: Results, plan: Plan) -> Table:
    wanted = (column for name in plan.metrics for column in METRICS[name].columns if column in _TESTED)
    columns = [column for column in wanted if any(column in row.values for row in results.rows)]
    rows: list[list[Cell]] = [
        [row.paper, row.method, row.state, *map(row.values.get, columns)] for row in results.rows
    ]
    return Table("papers", "Each paper", ["Paper", "Method", "Run", *columns], rows, detail=True)
