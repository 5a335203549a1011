"""The metrics by name, and the choices that shape a score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from skeptree.errors import InputError
from skeptree.evaluation.extra import require
from skeptree.evaluation.judge.reading import LIKERT, QUALITY
from skeptree.evaluation.metrics.text import ROUGE_KINDS

Protocol = Literal["grid", "published"]
CUTOFFS = (1, 3, 5, 10, 20)
TOP = 10  # what an author reads


@dataclass(frozen=True)
class Metric:
    title: str
    columns: tuple[str, ...] = ()
    highest: float = 100
    judged: bool = False
    zero_if_absent: bool = True  # False where zero would be a good score, or no score at all
    needs: tuple[str, ...] = ()


METRICS = {
    "coverage": Metric(
        "Coverage and precision, %", (*(f"Coverage@{k}" for k in CUTOFFS), "Precision"), judged=True
    ),
    "alignment": Metric(
        "Alignment, %",
        ("Aligned precision", "Aligned recall", "Pseudo-Jaccard", "Highly related", "More specific"),
        judged=True,
    ),
    "losses": Metric("Where the default method lost each missed comment", judged=True),
    "causes": Metric("Why findings matched no comment", judged=True),
    "groups": Metric("Paper type and field", judged=True),
    "likert": Metric("Findings as judged, 1 to 5", tuple(LIKERT), highest=5, judged=True),
    "quality": Metric("Written reviews as judged, 1 to 10", tuple(QUALITY), highest=10, judged=True),
    "sn": Metric("Semantic similarity, %", ("SN-P", "SN-R", "SN-F1"), needs=("sentence_transformers",)),
    "itf-idf": Metric("Distinctness", ("ITF-IDF",), highest=math.inf, needs=("sentence_transformers",)),
    "rouge": Metric("ROUGE of written reviews, %", tuple(ROUGE_KINDS.values()), needs=("rouge_score",)),
    "bertscore": Metric("BERTScore of written reviews, %", ("BERTScore",), needs=("torch", "transformers")),
    "ratings": Metric("Error of the overall rating", ("MAE", "MSE"), highest=math.inf, zero_if_absent=False),
    "verbatim": Metric("Quotes found in the paper, %", ("Verbatim",), zero_if_absent=False),
    "panel": Metric("Panel actions"),
    "cost": Metric(
        "Cost a paper",
        ("Findings", "Calls", "Input tokens", "Cached tokens", "Output tokens", "USD", "Seconds"),
        highest=math.inf,
        zero_if_absent=False,
    ),
}
USUAL = ("coverage", "alignment", "losses", "ratings", "verbatim", "panel", "cost")
_NEED_MATCHES = {"losses", "causes", "groups"}


@dataclass(frozen=True)
class Plan:
    metrics: list[str] = field(default_factory=lambda: list(USUAL))
    protocol: Protocol = "grid"
    encoder: str | None = None  # one for all embedding metrics, in place of each one's own

    @classmethod
    def of(cls, names: Sequence[str] = (), protocol: Protocol = "grid", encoder: str | None = None) -> "Plan":
        """`names` may hold "usual" and "all". Refuses what could only fail after the calls were paid for."""
        sets = {"usual": USUAL, "all": tuple(METRICS)}
        chosen = {metric for name in names or ["usual"] for metric in sets.get(name, [name])}
        if unknown := sorted(chosen - METRICS.keys()):
            raise InputError(f"No metric is named {', '.join(unknown)}. Use {', '.join([*sets, *METRICS])}.")
        if chosen & _NEED_MATCHES:
            chosen.add("coverage")
        require("matplotlib", *sorted({module for name in chosen for module in METRICS[name].needs}))
        return cls([name for name in METRICS if name in chosen], protocol, encoder)

    @property
    def top(self) -> int | None:
        """How many findings of each run are scored. Neither paper had a limit."""
        return TOP if self.protocol == "grid" else None

    @property
    def judged(self) -> bool:
        return any(METRICS[name].judged for name in self.metrics)
