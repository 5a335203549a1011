"""What a small model is asked in place of a skeptic's open brief: one usual fault at a time."""

from dataclasses import dataclass

from skeptree.packs.model import Lens
from skeptree.result import Severity


@dataclass(frozen=True)
class Search:
    """Has the model point at a sentence or two."""

    question: str
    # It points somewhere even if the paper says nothing of the kind, so only sentences worded so are offered.
    wording: str = ""


@dataclass(frozen=True)
class Probe:
    lens: Lens
    find: tuple[Search, ...]  # if the first finds nothing, the probe does not apply
    question: str  # asked about those sentences alone
    fault: str  # the answer that raises a concern, and its title
    sound: str  # the answer that does not
    severity: Severity = "major"
    needs: str = ""  # wording without which the sentences found cannot show the fault


_OWN_SETTINGS = Search(
    "How were the settings or hyperparameters of the method chosen?",
    r"(?<!fine.)\btun(?:e|ing)|\bsearched|(?:grid|random) search|hyper-?param|early stopp"
    r"|(?:chose|select|pick|kept).*(?:best|highest|lowest)",
)
_BASELINE_SETTINGS = Search(
    "How were the settings of the baselines or controls chosen?",
    r"^(?=.*(?:baseline|competi|other methods))(?=.*(?:default|published|original|settings|hyper-?param|\btun))",
)
_COST = Search(
    "What does the paper claim about its cost, speed or efficiency?",
    r"\bcosts? (?:no|less|little)|\b(?:no|little|negligible|lower) (?:\w+ ){0,2}(?:cost|overhead)|cheaper"
    r"|(?:times|×|\bis|\bare|runs?) (?:\w+ )?faster|speed-?up|more efficient",
)
_EXPLANATION = Search(
    "What do the authors say that their results confirm or explain?",
    r"(?:confirm|prove|demonstrate|indicate)s? that|explains (?:why|the)|we attribute",
)
_ASSUMPTION = Search(
    "Which assumption does the method, model or proof rely on?",
    r"\b(?:we|our \w+) (?:\w+ )?(?:assume|suppose)|^(?:assume|suppose)|under the assumption",
)
_RUNS = Search(
    "How many runs, samples or participants are the results based on?",
    r"\b(?:train|run|ran|measur|evaluat)\w* [\w ]*once\b|\b(?:single run|runs|seeds?|trials|replicates|sample size)\b"
    r"|\d (?:participants|patients|subjects)",
)
_STATISTICS = Search(
    "Which difference is called significant, and which tests or error bars are given?",
    r"significan|error bars|standard (?:dev|err)|confidence interval|±|\\pm\b|\bp ?[<=]",
)
_BY_HAND = Search(
    "Which step of the work was done by hand, by heuristics or with private data or tools?",
    r"manually|by hand|heuristic|in-house|proprietary|internal (?:data|tool)|not publicly",
)
_PEOPLE = Search(
    "Which people were studied, or who labelled the data, and how were they chosen?",
    r"participants|patients|respondents|volunteers|recruit|annotators|raters",
)

PROBES = (
    Probe(
        "scope",
        (Search("What is the broadest claim of the conclusion?"), Search("Which data or cases were tested?")),
        "Does the claim reach beyond what was tested?",
        fault="The claim reaches beyond what was tested",
        sound="The claim is limited to what was tested",
    ),
    Probe(
        "scope",
        (_COST, Search("Which extra steps, computation or time does the method need?")),
        "Is a claim about cost or speed backed by a measured time or cost?",
        fault="A claim about cost is not backed by a measurement",
        sound="The cost or speed was measured",
        severity="minor",
    ),
    Probe(
        "methodology",
        (_OWN_SETTINGS,),
        "On which data were the settings chosen? Choosing them on the test data inflates the result.",
        fault="Settings were chosen on the test data",
        sound="Settings were chosen on other data, or fixed beforehand",
        needs=r"\btest|evaluation (?:set|data)",
    ),
    Probe(
        "methodology",
        (_BASELINE_SETTINGS, _OWN_SETTINGS),
        "Was the authors' own method tuned while the baselines kept default or published settings?",
        fault="The method was tuned more than its baselines",
        sound="The method and its baselines were tuned alike",
    ),
    Probe(
        "methodology",
        (_RUNS, _STATISTICS),
        "Do the results rest on a single run or a small sample, with no error bars or statistical test?",
        fault="The results rest on one run or a small sample",
        sound="The results rest on repeated runs or a statistical test",
    ),
    Probe(
        "theoretical",
        (_EXPLANATION,),
        "Is the explanation only inferred, or was it measured directly?",
        fault="An explanation is inferred but not tested",
        sound="The explanation was measured or proved",
        severity="minor",
    ),
    Probe(
        "theoretical",
        (_ASSUMPTION,),
        "Is a strong assumption stated, and is it checked?",
        fault="A strong assumption is not checked",
        sound="The assumption is mild or was checked",
        severity="minor",
    ),
    Probe(
        "reproducibility",
        (_BY_HAND,),
        "Could another group repeat this step from its description?",
        fault="A step is too vague or private to repeat",
        sound="The step can be repeated",
        severity="minor",
    ),
    Probe(
        "fairness",
        (_PEOPLE,),
        "Were the people who were studied, or who gave the labels, a narrow group?",
        fault="The people studied or asked are a narrow group",
        sound="The people are a broad group",
        severity="minor",
    ),
)

# Its sentences are found by code: a number that only the abstract gives, and the results closest to it.
HEADLINE = Probe(
    "scope",
    (),
    "The first excerpt is from the abstract. Work out its number from the other excerpts. Do they agree?",
    fault="The abstract's number differs from the results",
    sound="The abstract's number agrees with the results",
)
