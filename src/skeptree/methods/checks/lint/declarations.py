"""What a paper says about its tests that changes how their p-values are computed."""

import re
from dataclasses import dataclass

from skeptree.methods.checks.lint.reported_tests import ReportedTest, reported_tests
from skeptree.paper import Paper, Passage
from skeptree.result import Evidence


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
class Allowance:
    """What the paper declares that lets a p-value depart from the textbook one."""

    one_sided: bool = False
    raised: bool = False  # an adjustment for multiplicity, which only ever raises p
    follow_ups_raised: bool = False  # the same, for comparisons of two things only
    sphericity: bool = False
    resampled: bool = False


def general_declarations(paper: Paper) -> list[str]:
    """A sentence that reports a test speaks for its own paragraph; any other may speak for the paper."""
    return [s.text for s in paper.sentences.values() if s.passage.kind != "reference" and _declares(s.text)]


def _declares(sentence: str) -> bool:
    patterns = (_ONE_SIDED, _MULTIPLICITY, _SPHERICITY, _RESAMPLED)
    if not any(pattern.search(sentence) for pattern in patterns):
        return False
    return not reported_tests(sentence) or bool(re.search(r"\b(?:[Aa]ll|throughout|hereafter)\b", sentence))


def paragraph_declarations(paper: Paper, passage: Passage) -> list[str]:
    """Those of the paragraph, less the ones whose "one-tailed" is plainly about their own test."""
    own = (s.text for s in paper.sentences.values() if s.passage is passage)
    return [text for text in own if not (_ONE_SIDED.search(text) and reported_tests(text))]


def is_checkable(paper: Paper, passage: Passage, test: ReportedTest, evidence: Evidence) -> bool:
    if passage.unreliable and not _survived(paper, passage, test):
        return False
    if _RESAMPLED.search(evidence.quote) or (test.family == "r" and test.statistic.value > 1):
        return False
    if test.unmistakable and test.family != "r":
        return True
    in_context = test.unmistakable or _INFERENCE.search(passage.text)
    return bool(in_context) and not _OTHER_DISTRIBUTION.search(passage.text)


def _survived(paper: Paper, passage: Passage, test: ReportedTest) -> bool:
    """One odd glyph makes a whole paragraph unreliable, but a test that is all plain characters is sound."""
    if any(document.scanned for document in paper.documents) or passage.kind in ("table", "equation"):
        return False
    return test.unmistakable and passage.text[test.start : test.end].replace("−", "-").isascii()


def allowance_for(declarations: list[str], own: str) -> Allowance:
    sentences = [*declarations, own]
    adjusting = [s for s in sentences if _MULTIPLICITY.search(s) and not _is_denial(s)]
    if _UNCORRECTED.search(own) and own not in adjusting:
        adjusting = []
    one_sided = any(map(_ONE_SIDED.search, declarations)) and not _TWO_SIDED.search(own)
    return Allowance(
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
