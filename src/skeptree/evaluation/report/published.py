"""The figures that the two papers report, by data set, method and column. None was measured here."""

from skeptree.evaluation.data.model import Layout

_TOC_COLUMNS = ("Coverage@1", "Coverage@5", "Coverage@10", "Precision", "Validity", "Specificity", "Novelty")


def _toc(*figures: float, **others: float) -> dict[str, float]:
    return dict(zip(_TOC_COLUMNS, figures, strict=True)) | others


FIGURES: dict[Layout, dict[str, dict[str, float]]] = {
    "concerns": {
        "zero-shot": _toc(0.9, 14.2, 18.6, 14.4, 3.2, 2.6, 2.5, Verbatim=77.4, USD=0.05),
        "diagpaper": _toc(2.3, 7.0, 14.5, 11.7, 2.7, 2.5, 2.3),
        "single-skeptic": _toc(8.5, 23.7, 32.6, 22.5, 3.5, 3.4, 3.2, Verbatim=78.2),
        "no-branching": _toc(2.6, 7.6, 7.6, 24.0, 3.7, 3.1, 2.6),
        "no-expansion": _toc(2.3, 14.9, 14.9, 21.4, 3.6, 2.8, 3.4),
        "no-panel": _toc(6.0, 26.0, 34.0, 34.6, 3.9, 3.7, 3.9, Verbatim=64.6),
        "concerns": _toc(
            11.5, 27.2, 36.1, 40.3, 4.3, 4.0, 4.2, Verbatim=61.6, USD=2.4, Calls=45, Seconds=600
        ),
    },
    "treereview": {
        "treereview": {
            "Overall": 8.18,
            "MSE": 2.12,
            "Aligned precision": 32.10,
            "Pseudo-Jaccard": 15.33,
            "Highly related": 15.72,
            "SN-P": 47.99,
            "SN-F1": 48.83,
            "ITF-IDF": 4.62,
            "ROUGE-1": 49.94,
            "BERTScore": 85.27,
        },
        "no-follow-ups": {"Pseudo-Jaccard": 12.98, "ITF-IDF": 4.01},
        "marg-base": {"ITF-IDF": 5.37},
        "sea-e": {"MSE": 2.30},
    },
}

_CAVEAT = "They were not measured here, and come from other papers, models and judges."
SOURCES: dict[Layout, str] = {
    "concerns": "Rows marked (published) are from Tree-of-Concerns (arXiv 2608.20777; Claude Opus 4.6, "
    f"100 papers), by way of third-party notes that were not checked against it. {_CAVEAT}",
    "treereview": "Rows marked (published) are from TreeReview (arXiv 2506.07642; Gemini 2.0 Flash, "
    f"80 papers), by way of a summary that was not checked against it. {_CAVEAT}",
}

# The rows of each paper's tables, but for the two that need a checkpoint of their own.
METHODS: dict[Layout, list[str]] = {
    "concerns": list(FIGURES["concerns"]),
    "treereview": [
        "dge",
        "sort",
        "marg",
        "marg-base",
        "no-decomposition",
        "no-follow-ups",
        "compact",
        "treereview",
    ],
}
METRICS: dict[Layout, list[str]] = {
    "concerns": ["coverage", "likert", "causes", "groups", "verbatim", "panel", "cost"],
    "treereview": ["alignment", "quality", "sn", "itf-idf", "rouge", "bertscore", "ratings", "cost"],
}
