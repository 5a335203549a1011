"""Recomputes each reported p-value from its statistic and degrees of freedom."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from skeptree.methods.checks.lint.facts import fact, quote
from skeptree.methods.checks.lint.reported_tests import Family, ReportedTest, reported_tests
from skeptree.paper import Paper, Passage
from skeptree.review import Evidence, Finding

_ALPHA = 0.05
_SOFTWARE_FLOOR = 1e-15  # statistics packages print anything smaller as a constant


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_ONE_SIDED = _words(
    r"\b(?:one|1|single)[-‐‑– ]?(?:tail|sided)|(?<!non-)\bdirectional (?:t-)?(?:test|hypothes)"
)
_TWO_SIDED = _words(r"\b(?:two|2)[-‐‑– ]?(?:tail|sided)")
_MULTIPLICITY = _words(
    r"Bonferroni|\bHolm\b|Tukey|[SŠ]id[aá]k|Scheff[eé]|Dunnett?\b|\bDunn.s|Hochberg|Games.Howell|Newman.Keuls"
    r"|\bFDR\b|\bFWER?\b|false.discovery|family.?wise|\b(?:corrected|adjusted) p\b"
    r"|\bp.?values? (?:\w+ ){1,3}(?:corrected|adjusted)|\b(?:correct|adjust)\w* for multipl"
    r"|multiple.(?:comparisons?|testing) (?:correction|adjustment)|[,(] ?(?:corrected|adjusted)\)"
)
_UNCORRECTED = _words(r"\bun(?:corrected|adjusted)|\b(?:not?|without) (?:\w+ ){0,2}(?:correct|adjust)")
_FOLLOW_UP = _words(r"post.?hoc|pairwise|Tukey|Dunn|Games.Howell|Newman.Keuls")
_SPHERICITY = _words(r"Greenhouse|Huynh|sphericity")
_RESAMPLED = _words(
    r"permutation|bootstrap|Monte.Carlo|randomi[sz]ation (?:test|inference)|exact (?:test|p\b)"
)
_ABOUT_P = _words(r"\bp.?values?|significance")
_OTHER_DISTRIBUTION = _words(
    r"Wilcoxon|Whitney|Spearman|Kendall|partial correlation|Dickey|unit.root|redshift"
)
_INFERENCE = _words(
    r"significan|\btests?\b|\beffects?\b|differ|correlat|associat|regress|\bCI\b|\bSE\b|\bthan\b"
)


@dataclass(frozen=True)
class _Allowance:
    """What the paper declares that lets a p-value depart from the textbook one."""

    one_sided: bool = False
    raised: bool = False  # an adjustment for multiplicity, which only ever raises p
    follow_ups_raised: bool = False  # the same, for comparisons of two things only
    sphericity: bool = False
    resampled: bool = False


def findings(paper: Paper) -> Iterator[Finding]:
    readable = (p for p in paper.passages if not p.unreliable and p.kind not in ("code", "reference"))
    tests = [(passage, test) for passage in readable for test in reported_tests(passage.text)]
    if not tests:
        return
    # A sentence that reports a test speaks for its own paragraph; any other may speak for the paper.
    general = [
        s.text for s in paper.sentences.values() if s.passage.kind != "reference" and _declares(s.text)
    ]
    for passage, test in tests:
        evidence = quote(paper, passage, test.start, test.end)
        if _checkable(paper, passage, test, evidence):
            allowance = _allowance([*general, *_sentences_of(paper, passage)], evidence.quote)
            if not _consistent(test, allowance):
                yield _finding(test, allowance, evidence)


def _declares(sentence: str) -> bool:
    patterns = (_ONE_SIDED, _MULTIPLICITY, _SPHERICITY, _RESAMPLED)
    if not any(pattern.search(sentence) for pattern in patterns):
        return False
    return not reported_tests(sentence) or bool(re.search(r"\b(?:[Aa]ll|throughout|hereafter)\b", sentence))


def _sentences_of(paper: Paper, passage: Passage) -> list[str]:
    """Those of the paragraph, less the ones whose "one-tailed" is plainly about their own test."""
    own = (s.text for s in paper.sentences.values() if s.passage is passage)
    return [text for text in own if not (_ONE_SIDED.search(text) and reported_tests(text))]


def _checkable(paper: Paper, passage: Passage, test: ReportedTest, evidence: Evidence) -> bool:
    if paper.documents and paper.documents[passage.document].scanned:
        return False  # one misread digit would do
    if _RESAMPLED.search(evidence.quote) or (test.family == "r" and test.statistic.value > 1):
        return False
    if test.unmistakable and test.family != "r":
        return True
    in_context = test.unmistakable or _INFERENCE.search(passage.text)
    return bool(in_context) and not _OTHER_DISTRIBUTION.search(passage.text)


def _allowance(declarations: list[str], own: str) -> _Allowance:
    sentences = [*declarations, own]
    adjusting = [s for s in sentences if _MULTIPLICITY.search(s) and not _is_denial(s)]
    if _UNCORRECTED.search(own) and own not in adjusting:
        adjusting = []
    one_sided = any(map(_ONE_SIDED.search, declarations)) and not _TWO_SIDED.search(own)
    return _Allowance(
        one_sided=one_sided or bool(_ONE_SIDED.search(own)),
        raised=any(s == own or not _FOLLOW_UP.search(s) for s in adjusting),
        follow_ups_raised=bool(adjusting),
        sphericity=any(map(_SPHERICITY.search, sentences)),
        resampled=any(_RESAMPLED.search(s) and _ABOUT_P.search(s) for s in sentences),
    )


def _is_denial(sentence: str) -> bool:
    """Such as "We did not correct for multiple comparisons", which names no method that was used."""
    return bool(_UNCORRECTED.search(sentence)) and not _MULTIPLICITY.search(
        re.sub(r"(?i)\b(?:un|not? |without )(?:\w+ ){0,2}(?:correct|adjust)\w*", "", sentence)
    )


def _consistent(test: ReportedTest, allowance: _Allowance) -> bool:
    p = test.p
    for low, high in _possible(test, allowance):
        low, high = low * (1 - 1e-9), max(high * (1 + 1e-9), _SOFTWARE_FLOOR)
        if p.relation == "<":
            fits = low <= max(p.value, 0 if p.value else p.slack)
        elif p.relation == ">":
            fits = high >= p.value
        else:
            fits = low <= p.value + p.slack and high >= p.value - p.slack
        if fits or (low < _SOFTWARE_FLOOR and p.value < _SOFTWARE_FLOOR):
            return True
    return False


def _possible(test: ReportedTest, allowance: _Allowance) -> Iterator[tuple[float, float]]:
    """The ranges of p that the printed statistic allows."""
    statistic = test.statistic
    least = 0 if statistic.relation == "<" else max(0, statistic.value - statistic.slack)
    most = math.inf if statistic.relation == ">" else statistic.value + statistic.slack
    for df in test.readings:
        variants = [df]
        if allowance.sphericity and test.family == "F" and df[0] > 1:
            variants.append((1, df[1] / df[0]))  # the strongest correction there is
        ends = [_tail(test.family, x, variant) for x in (least, most) for variant in variants]
        low, high = min(ends), max(ends)
        has_sides = test.family in ("t", "r", "z") or df[0] == 1
        if allowance.resampled:
            low, high = low / 3, max(high * 3, 0.002)
        if allowance.raised or (allowance.follow_ups_raised and has_sides):
            high = 1
        yield low, high
        if allowance.one_sided and has_sides:
            yield low / 2, high / 2
            yield 1 - high / 2, 1 - low / 2


def _tail(family: Family, statistic: float, df: tuple[float, ...]) -> float:
    """The usual p: both tails of t, r and z; the upper tail of F and χ²."""
    from scipy import special

    if math.isinf(statistic) or (family == "r" and statistic >= 1):
        return 0
    match family:
        case "t":
            return 2 * float(special.stdtr(df[0], -statistic))
        case "r":
            return _tail("t", statistic * math.sqrt(df[0] / (1 - statistic**2)), df)
        case "F":
            return float(special.fdtrc(df[0], df[1], statistic))
        case "χ²":
            return float(special.chdtrc(df[0], statistic))
        case "z":
            return math.erfc(statistic / math.sqrt(2))


def _finding(test: ReportedTest, allowance: _Allowance, evidence: Evidence) -> Finding:
    df, statistic, p = test.readings[0], test.statistic, test.p
    computed = _tail(test.family, statistic.value, df)
    name = test.family + (f"({', '.join(f'{n:g}' for n in df)})" if df else "")
    relation = {"=": "=", "<": ">", ">": "<"}[statistic.relation]
    reported = "it as not significant" if p.printed == "ns" else f"p {p.relation} {p.printed}"
    claim = f"{name} {statistic.relation} {statistic.printed} gives p {relation} {computed:.3g}"
    signed = test.family in ("t", "r", "z")
    if signed and allowance.one_sided:
        claim += f" ({computed / 2:.3g} one-sided)"
    claim += f", but the paper reports {reported}."
    fix = "Check the statistic, the degrees of freedom and the p-value against the analysis output."
    if signed and not allowance.one_sided and _consistent(test, replace(allowance, one_sided=True)):
        fix = (
            "The reported value fits a one-sided test. Say that the test is one-sided, or correct the value."
        )
    flips = _changes_decision(test, allowance)
    if flips:
        claim += " The two fall on opposite sides of .05."
    return fact(
        "The p-value does not match its statistic",
        claim,
        fix,
        [evidence],
        how="Recomputed from the printed statistic, allowing for rounding and for any one-sided test or "
        "correction that the paper declares.",
        severity="major" if flips else "minor",
        category="consistency",
    )


def _changes_decision(test: ReportedTest, allowance: _Allowance) -> bool:
    p = test.p
    ranges = list(_possible(test, allowance))[:2]  # not the tail against the hypothesis
    if p.relation != ">" and (p.value < _ALPHA or (p.relation == "<" and p.value == _ALPHA)):
        return all(low > _ALPHA for low, _ in ranges)
    return p.relation != "<" and p.value >= _ALPHA and all(high < _ALPHA for _, high in ranges)
