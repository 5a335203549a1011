"""Tables that say where the coverage comes from, and where it is lost."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import get_args

from skeptree.evaluation.catalogue import TOP, Plan
from skeptree.evaluation.data.model import Case, Dataset, Gold
from skeptree.evaluation.judge.reading import CAUSES
from skeptree.evaluation.metrics.matching import covered, overlap, share
from skeptree.evaluation.report.table import FAILED, Cell, Table
from skeptree.evaluation.results import Results, Scored, Stage

_Found = Mapping[str, set[tuple[str, int]]]  # by method: the paper and position of each covered comment


def tables(results: Results, dataset: Dataset, plan: Plan) -> Iterator[Table]:
    if "coverage" in plan.metrics:
        found = {
            method: {(row.paper, gold) for row in results.of(method) for gold in covered(row.matches, TOP)}
            for method in results.methods
            if not results.failed(method, "coverage")
        }
        yield _covered_by("category", found, dataset, lambda _, gold: gold.category)
        yield _covered_by("source", found, dataset, lambda _, gold: gold.source)
        groups = {case.id: results.groups.get(case.id, {}) | case.groups for case in dataset.cases}
        for group in sorted({name for named in groups.values() for name in named}):
            yield _covered_by(group, found, dataset, partial(_papers_group, groups, group))
        yield _overlaps(found, sum(len(case.gold) for case in dataset.cases))
        yield _contributions(results, found)
    if "losses" in plan.metrics:
        stages = get_args(Stage)[::-1]
        title = "Where each missed comment was lost"
        yield _counts(results, "losses", title, stages, lambda row: (one.stage for one in row.lost))
        yield _lost_comments(results, dataset)
    if "causes" in plan.metrics:
        yield _counts(results, "causes", "Why findings matched no comment", CAUSES, lambda row: row.causes)
    if "panel" in plan.metrics:
        actions = sorted({action for row in results.rows for action in row.panel})
        yield _counts(results, "panel", "Panel actions", actions, lambda row: Counter(row.panel).elements())


def _covered_by(name: str, found: _Found, dataset: Dataset, group_of: Callable[[Case, Gold], str]) -> Table:
    members: dict[str, set[tuple[str, int]]] = {}
    for case in dataset.cases:
        for position, gold in enumerate(case.gold):
            if group := group_of(case, gold):
                members.setdefault(group, set()).add((case.id, position))
    rows: list[list[Cell]] = [
        [group, len(golds), *(100 * share(len(golds & hits), len(golds)) for hits in found.values())]
        for group, golds in sorted(members.items())
    ]
    columns = [name.capitalize(), "Comments", *found]
    return Table(
        f"by-{name}", f"Coverage@10 by {name}, % of comments", columns, rows if found else [], detail=True
    )


def _papers_group(groups: Mapping[str, Mapping[str, str]], name: str, case: Case, _: Gold) -> str:
    return groups[case.id].get(name, "")


def _overlaps(found: _Found, comments: int) -> Table:
    rows: list[list[Cell]] = []
    for (first, a), (second, b) in combinations(found.items(), 2):
        union = 100 * share(len(a | b), comments)
        rows.append([first, second, len(a & b), len(a - b), len(b - a), overlap(a, b), union])
    if len(found) > 2:
        every, some = set.intersection(*found.values()), set.union(*found.values())
        union = 100 * share(len(some), comments)
        rows.append(["all methods", None, len(every), None, None, overlap(every, some), union])
    columns = ["First", "Second", "Both", "First only", "Second only", "Jaccard", "Union, %"]
    return Table("overlap", "Comments covered by two methods' top tens", columns, rows)


def _contributions(results: Results, found: _Found) -> Table:
    rows: list[list[Cell]] = []
    for method in found:
        shown = Counter(source for row in results.of(method) for source in row.sources[:TOP])
        golds: dict[str, set[tuple[str, int]]] = {source: set() for source in sorted(shown)}
        for row in results.of(method):
            for rank, gold in row.matches:
                if rank < TOP:
                    golds[row.sources[rank]].add((row.paper, gold))
        for source, own in golds.items() if len(golds) > 1 else ():
            alone = own.difference(*(theirs for other, theirs in golds.items() if other != source))
            rows.append([method, source, shown[source], len(own), len(alone)])
    columns = ["Method", "Raised by", "Findings", "Comments covered", "By it alone"]
    return Table("contributions", "What each skeptic or other source adds to the top ten", columns, rows)


def _counts(
    results: Results, metric: str, title: str, kinds: Iterable[str], of: Callable[[Scored], Iterable[str]]
) -> Table:
    kinds = list(kinds)
    rows: list[list[Cell]] = []
    for method in results.methods:
        counts = Counter(kind for row in results.of(method) for kind in of(row))
        if results.failed(method, metric):
            rows.append([method, *[FAILED] * len(kinds)])
        elif counts:
            rows.append([method, *(counts[kind] for kind in kinds)])
    return Table(metric, title, ["Method", *(kind.capitalize() for kind in kinds)], rows)


def _lost_comments(results: Results, dataset: Dataset) -> Table:
    gold = {case.id: case.gold for case in dataset.cases}
    rows: list[list[Cell]] = [
        [row.method, row.paper, one.stage, gold[row.paper][one.gold].text, one.concern, one.why]
        for row in results.rows
        for one in row.lost
    ]
    return Table(
        "missed",
        "Missed comments",
        ["Method", "Paper", "Stage", "Comment", "Concern", "Why"],
        rows,
        detail=True,
    )
