"""Recomputes each reported p-value from its statistic and degrees of freedom."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from skeptree.methods.checks.lint.declarations import (
    Allowance,
    allowance_for,
    general_declarations,
    is_checkable,
    paragraph_declarations,
)
from skeptree.methods.checks.lint.facts import fact, quote
from skeptree.methods.checks.lint.reported_tests import Family, ReportedTest, reported_tests
from skeptree.paper import Paper
from skeptree.result import Evidence, Finding

_ALPHA = 0.05
_SIGNED = ("t", "r", "z")
_SLIGHT = 1.25  # the largest ratio of two p-values that tell the same story
_EXAMPLES = 3
_HOW = (
    "Recomputed from the printed statistic, allowing for rounding and for any one-sided test or correction "
    "that the paper declares."
)
_SOFTWARE_FLOOR = 1e-15  # statistics packages print anything smaller as a constant


@dataclass(frozen=True)
class _Mismatch:
    test: ReportedTest
    allowance: Allowance
    evidence: list[Evidence]

    @property
    def computed(self) -> float:
        return _tail(self.test.family, self.test.statistic.value, self.test.readings[0])

    @property
    def slight(self) -> bool:
        close = self.computed / _SLIGHT <= self.test.p.value <= self.computed * _SLIGHT
        return close and not _changes_decision(self.test, self.allowance)

    @property
    def wording(self) -> str:
        family, df, statistic, p = self.test.family, self.test.readings[0], self.test.statistic, self.test.p
        name = family + (f"({', '.join(f'{n:.10g}' for n in df)})" if df else "")
        relation = {"=": "=", "<": ">", ">": "<"}[statistic.relation]
        computed = f"p {relation} {self.computed:.3g}"
        if family in _SIGNED and self.allowance.one_sided:
            computed += f" ({self.computed / 2:.3g} one-sided)"
        reported = "it as not significant" if p.printed == "ns" else f"p {p.relation} {p.printed}"
        return f"{name} {statistic.printed} gives {computed}, but the paper reports {reported}"


def findings(paper: Paper) -> Iterator[Finding]:
    readable = (p for p in paper.passages if p.kind not in ("code", "reference"))
    tests = [(passage, test) for passage in readable for test in reported_tests(passage.text)]
    if not tests:
        return
    general = general_declarations(paper)
    wrong: dict[str, _Mismatch] = {}  # by wording, since captions and appendices repeat results
    for passage, test in tests:
        evidence = quote(paper, passage, test.start, test.end)
        if is_checkable(paper, passage, test, evidence):
            allowance = allowance_for([*general, *paragraph_declarations(paper, passage)], evidence.quote)
            if not _consistent(test, allowance):
                mismatch = _Mismatch(test, allowance, [])
                wrong.setdefault(mismatch.wording, mismatch).evidence.append(evidence)
    slight = [mismatch for mismatch in wrong.values() if mismatch.slight]
    yield from (_finding(m) for m in wrong.values() if not m.slight or len(slight) == 1)
    if len(slight) > 1:
        yield _slight_finding(slight)


def _consistent(test: ReportedTest, allowance: Allowance) -> bool:
    p = test.p
    for low, high in _possible(test, allowance):
        low, high = low * (1 - 1e-9), max(high * (1 + 1e-9), _SOFTWARE_FLOOR)
        if p.relation == "<":
            fits = low <= max(p.value, 0 if p.value else p.slack)
        elif p.relation == ">":
            fits = high >= p.value
        else:
            cut_off = p.slack * (p.slack < 0.001)  # past the third decimal, digits are often dropped
            fits = low <= p.value + p.slack + cut_off and high >= p.value - p.slack
        if fits or (low < _SOFTWARE_FLOOR and p.value < _SOFTWARE_FLOOR):
            return True
    return False


def _possible(test: ReportedTest, allowance: Allowance) -> Iterator[tuple[float, float]]:
    """The ranges of p that the printed statistic allows."""
    statistic = test.statistic
    least = 0 if statistic.relation == "<" else max(0, statistic.value - statistic.slack)
    most = math.inf if statistic.relation == ">" else statistic.value + statistic.slack
    for df in test.readings:
        variants = [tuple(n + step * _slack_of(n) for n in df) for step in (-1, 1)]
        if allowance.sphericity and test.family == "F" and df[0] > 1:
            variants.append((1, df[1] / df[0]))  # the strongest correction there is
        ends = [_tail(test.family, x, variant) for x in (least, most) for variant in variants]
        low, high = min(ends), max(ends)
        has_sides = test.family in _SIGNED or df[0] == 1
        if allowance.resampled:
            low, high = low / 3, max(high * 3, 0.002)
        if allowance.raised or (allowance.follow_ups_raised and has_sides):
            high = 1
        yield low, high
        if allowance.one_sided and has_sides:
            yield low / 2, high / 2
            yield 1 - high / 2, 1 - low / 2


def _slack_of(df: float) -> float:
    """Corrected degrees of freedom are rounded too."""
    return 0 if df == int(df) else 0.5 * 10.0 ** -len(str(df).partition(".")[2])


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


def _finding(mismatch: _Mismatch) -> Finding:
    test, allowance = mismatch.test, mismatch.allowance
    fix = "Check the statistic, the degrees of freedom and the p-value against the analysis output."
    if test.family in _SIGNED and _consistent(test, replace(allowance, one_sided=True)):
        fix = (
            "The reported value fits a one-sided test. Say that the test is one-sided, or correct the value."
        )
    flips = _changes_decision(test, allowance)
    return fact(
        "The p-value does not match its statistic",
        f"{mismatch.wording}." + " The two fall on opposite sides of .05." * flips,
        fix,
        mismatch.evidence,
        how=_HOW,
        severity="major" if flips else "minor",
        category="consistency",
    )


def _slight_finding(mismatches: list[_Mismatch]) -> Finding:
    """They usually have one cause, and one finding each would bury the rest."""
    examples = "; ".join(mismatch.wording for mismatch in mismatches[:_EXAMPLES])
    return fact(
        "Several p-values are slightly off",
        f"{len(mismatches)} p-values differ from their statistics by a little more than rounding, and none "
        f"crosses .05. {'For example: ' * (len(mismatches) > _EXAMPLES)}{examples}.",
        "Check the degrees of freedom against the analysis output. A pooled error term is a common cause.",
        [evidence for mismatch in mismatches for evidence in mismatch.evidence],
        how=f"{_HOW} " + " ".join(f"{mismatch.wording}." for mismatch in mismatches),
        category="consistency",
    )


def _changes_decision(test: ReportedTest, allowance: Allowance) -> bool:
    p = test.p
    ranges = list(_possible(test, allowance))[:2]  # not the tail against the hypothesis
    if p.relation != ">" and (p.value < _ALPHA or (p.relation == "<" and p.value == _ALPHA)):
        return all(low > _ALPHA for low, _ in ranges)
    return p.relation != "<" and p.value >= _ALPHA and all(high < _ALPHA for _, high in ranges)
