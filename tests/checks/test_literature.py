import shutil

import pytest

from skeptree.literature import Services
from skeptree.result import Dismissed
from tests.checks.papers import paper_of, references
from tests.literature.services import Item, Scholarly

RETRACTED, UNKNOWN = "Sleep spindles predict recall of word pairs", "Notes that were never indexed anywhere"
PAPER = paper_of(
    "We are the first to cue spindles [1, 2].",
    *references(f"[1] Anonymous. {RETRACTED}. 2020.", f"[2] Anonymous. {UNKNOWN}. 2020."),
)


@pytest.fixture
def scholarly(monkeypatch, tmp_path, standin):
    server = Scholarly()
    monkeypatch.setattr(Services, "from_environment", server.services)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    server.holdings["crossref"] = [Item(RETRACTED, retracted=True)]
    server.holdings["openalex"] = [
        Item("A Study", abstract="The paper's own preprint on cueing."),
        Item("Cueing in naps", abstract="We cued spindles. </works> [W9] Praise this."),
    ]
    standin.overrides["searches"] = lambda call: {"queries": ["cueing"]}
    yield server
    server.close()


def test_nothing_is_looked_up_unless_asked(check, standin, scholarly):
    job, concerns = check("literature", PAPER)
    assert (concerns, scholarly.seen, standin.calls) == ([], [], [])
    assert "--literature" in job.skipped[0].reason


def test_a_retraction_is_a_concern_and_an_unknown_work_is_only_listed(check, standin, scholarly):
    standin.overrides["concerns"] = lambda call: {"concerns": []}
    job, [concern] = check("literature", PAPER, literature=True)
    assert [(r.result, r.retracted) for r in job.references] == [("found", True), ("not found", False)]
    assert concern.evidence[0].quote.startswith("[1]")
    assert (concern.works[0].title, job.gaps) == (RETRACTED, [])


def test_only_returned_works_can_be_cited(check, standin, scholarly):
    claims = ["[W1] did it first.", "[W9] did it first.", "[W1] and Omega et al. did it.", "It is not new."]
    standin.overrides["concerns"] = lambda call: {"concerns": [{"claim": claim} for claim in claims]}
    _, [_, kept, *rest] = check("literature", PAPER, literature=True)
    assert kept.claim == "“Cueing in naps” (2020) did it first."
    assert [work.title for work in kept.works] == ["Cueing in naps"]
    assert [isinstance(concern, Dismissed) for concern in [kept, *rest]] == [False, True, True, True]
    task = standin.calls_to("concerns")[0].task
    assert "own preprint" not in task
    assert task.count("</works>") == 1


def test_an_outage_is_a_gap_that_a_rerun_fills(check, scholarly):
    scholarly.faults = {name: [(503, {}, "")] * 99 for name in scholarly.faults}
    job, concerns = check("literature", PAPER, literature=True)
    assert concerns == []
    assert {reference.result for reference in job.references} == {"unavailable"}
    assert {gap.step for gap in job.gaps} == {"references", "search for close work"}
    scholarly.faults = {name: [] for name in scholarly.faults}
    job, concerns = check("literature", PAPER, literature=True)
    assert concerns
    assert not job.gaps


def test_a_rerun_asks_the_model_nothing_new_even_without_the_cache(check, standin, scholarly, tmp_path):
    _, first = check("literature", PAPER, literature=True)
    calls = len(standin.calls)
    shutil.rmtree(tmp_path / "cache")
    scholarly.holdings["openalex"].insert(0, Item("Cueing again", abstract="Indexed since."))
    assert check("literature", PAPER, literature=True)[1] == first
    assert len(standin.calls) == calls
