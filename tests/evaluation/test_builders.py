import json
from dataclasses import replace

import pytest

from skeptree.evaluation.builders.stated import stated_limitations
from skeptree.evaluation.data.load import load_dataset
from skeptree.evaluation.data.tocbench import Section
from skeptree.literature.client import Services as Addresses
from tests.evaluation.samples import manuscript, write
from tests.evaluation.services import NEW, OLD, WEAKNESSES, Services, forum, work

REPORT = f"""Reviewer 1
{WEAKNESSES[0]}
Reviewer 2
- Only one farm is too few for such a general claim.
- Code is absent, so nothing can be run again.
Response to the reviewers
- We thank the reviewers for their most helpful comments.
"""
ONE_FARM = "Only one farm was sampled, so little can be said of others."


@pytest.fixture
def services(monkeypatch, tmp_path, examples):
    server = Services((examples / "paper.pdf").read_bytes())
    addresses = {
        "OPENREVIEW_API_BASEURL": "v1",
        "OPENREVIEW_API_BASEURL_V2": "v2",
        "SKEPTREE_SEMANTIC_SCHOLAR_URL": "s2",
        "SKEPTREE_ARXIV_URL": "arxiv",
    }
    for variable, path in addresses.items():
        monkeypatch.setenv(variable, f"{server.url}/{path}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    paced = Addresses.from_environment()
    unpaced = replace(paced, semantic_scholar=replace(paced.semantic_scholar, interval=0))
    monkeypatch.setattr(Addresses, "from_environment", lambda: unpaced)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def build(command, standin, out):
    return lambda layout, *more: command("build", layout, "-o", out, *standin.flags, *more)


@pytest.fixture
def journal(tmp_path):
    write(tmp_path / "Journal/seeds/paper.md", manuscript("seeds"))
    write(tmp_path / "Journal/seeds/report.txt", REPORT)
    write(tmp_path / "Journal/seeds/decision.txt", "Accept\n")
    return tmp_path / "Journal"


def test_a_journals_report_file_becomes_merged_comments(build, journal, out):
    assert build("treereview", "--files", journal)[0] == 0
    dataset = load_dataset(out)
    (case,) = dataset.cases
    assert [gold.text.split()[0] for gold in case.gold] == ["Only", "Night", "Code"]
    assert [len(comments) for comments in case.reviewers] == [2, 2]
    assert not any("We thank" in review for review in case.reviews)
    assert case.groups == {"venue": "Journal", "decision": "accept"}
    assert "## Limitations\n\nNight pictures" in case.markdown
    assert dataset.labels == "model-labelled (standin)"


def test_limitations_lose_their_repeats_and_what_the_authors_state(build, journal, out, standin):
    def second_reviewer_is_graver(call):
        severity = "major" if "Code is absent" in call.task else "minor"
        points = [line[2:] for line in call.task.splitlines() if line.startswith("- ")]
        return {
            "limitations": [
                {"description": p, "severity": severity, "paper_quote": "at dawn"} for p in points
            ]
        }

    standin.overrides["limitation_candidates"] = second_reviewer_is_graver
    assert build("concerns", "--files", journal)[0] == 0
    farm, code = json.loads((out / "limitations.json").read_text())
    assert (farm["description"][:17], farm["severity"]) == ("Only one farm is ", "major")
    assert code["description"].startswith("Code")
    assert (farm["status"], farm["annotator_notes"]) == ("candidate", "model-labelled (standin)")
    text, place = (
        json.loads((out / "papers/seeds/paper.json").read_text())["full_text"],
        farm["evidence_in_paper"],
    )
    assert (text[place["start_char"] : place["end_char"]], place["section"]) == ("at dawn", "Method")


def test_building_again_keeps_peoples_edits(build, journal, out):
    build("concerns", "--files", journal)
    edited = [{**record, "status": "edited"} for record in json.loads((out / "limitations.json").read_text())]
    write(out / "limitations.json", edited)
    write(journal / "moths/paper.md", manuscript("moths"))
    write(journal / "moths/review1.md", WEAKNESSES[1])
    build("concerns", "--files", journal)
    assert json.loads((out / "limitations.json").read_text())[:2] == edited
    assert [case.id for case in load_dataset(out).cases] == ["moths", "seeds"]


def test_a_balanced_sample_from_both_versions_of_openreview(
    build, services, out, standin, encode, monkeypatch
):
    monkeypatch.setattr("skeptree.evaluation.builders.treereview.Encoder", lambda name: encode)
    standin.overrides["review_comments"] = lambda call: {"major": [ONE_FARM]}
    for n, decision in enumerate(["Accept (poster)", "Accept (oral)", "", "Accept (poster)", "Reject"]):
        services.notes[2] += forum(2, f"new{n}", f"Topic {n}", decision)
    services.notes[1] += forum(1, "old0", "Seeds", "Accept (Poster)") + forum(1, "old1", "Moths", "Reject")
    code, _, progress = build("treereview", "--openreview", f"{NEW},{OLD}")
    assert code == 0
    assert "3 accepted and 1 rejected papers. Taking 1 of each." in progress
    cases = {(case.groups["venue"], case.groups["decision"]): case for case in load_dataset(out).cases}
    assert len(cases) == len(load_dataset(out).cases) == 4
    assert (cases[NEW, "reject"].id, cases[NEW, "reject"].ratings) == ("new4", [5, 5])
    assert cases[OLD, "accept"].ratings == [4, 4]
    assert ONE_FARM in cases[OLD, "accept"].reviews[0]
    assert "conduct" not in cases[NEW, "reject"].reviews[0]


def test_a_search_joins_reviews_and_citations(build, services, out):
    titles = [
        "Counting Seeds with Cameras",
        "Not on arXiv",
        "Counting Seeds by Hand in Winter",
        "Counting Moths",
        "Spare",
    ]
    services.works = [
        work(None if "Not" in title else f"2101.0000{n}", title) for n, title in enumerate(titles)
    ]
    services.notes[1] += forum(1, "old0", "Counting seeds with cameras", "Accept")
    services.contexts["2101.00003"] = ["Wind makes it fail.", "We follow them.", "However, rain defeats it."]
    assert build("concerns", "--count", 2)[0] == 0
    seeds, moths = load_dataset(out).cases
    assert (seeds.id, seeds.groups["tier"], moths.groups["tier"]) == ("arxiv_2101.00000", "gold", "silver")
    assert {gold.source for gold in seeds.gold} == {"openreview"}
    assert [(gold.text[:4], gold.source) for gold in moths.gold] == [
        ("Wind", "followup_paper"),
        ("Howe", "followup_paper"),
    ]
    review = json.loads((out / "papers/arxiv_2101.00000/openreview.json").read_text())["reviews"][0]
    assert (review["weakness_points"][0], review["author_replies"]) == (ONE_FARM, ["Thanks."])
    search = services.requests[0][1]
    assert (search["year"], search["minCitationCount"]) == ("2020-2024", "100")
    assert not any("2101.00004" in path for path, _ in services.requests)


@pytest.mark.parametrize("down", ["/v2", "/s2/graph/v1/paper/ARXIV:2101.00000/citations"])
def test_an_outage_is_a_gap_and_never_a_paper_without_critics(build, services, out, down):
    services.works = [work("2101.00000", "Counting Seeds")]
    services.notes[2] += forum(2, "new0", "Counting Seeds", "Accept")
    services.refused = (down,)
    code, printed, _ = build("concerns", "--arxiv", "2101.00000")
    assert code == 3
    assert "Gap: 2101.00000" in printed
    services.refused = ()
    assert build("concerns", "--arxiv", "2101.00000")[0] == 0
    assert load_dataset(out).cases[0].gold


def test_the_papers_of_a_released_label_file_are_fetched(command, services, out):
    write(out / "limitations.json", [{"paper_id": "arxiv:2101.00007", "description": ONE_FARM}])
    assert "skeptree eval build papers" in command("write", out, "-o", out / "eval")[2]
    assert command("build", "papers", out)[0] == 0
    assert len(load_dataset(out).cases[0].markdown) > 2000


def test_stated_limitations_fall_back_to_the_discussion():
    discussion = Section(
        title="5 Discussion",
        text="It is slow on all our phones. Our sample comes from a single country alone.",
    )
    caveats = Section(
        title="Caveats", text="- We tested one language. It was English.\n- The raters were not blind at all."
    )
    assert [one["text"] for one in stated_limitations([discussion])["limitations"]] == [
        "Our sample comes from a single country alone."
    ]
    both = stated_limitations([discussion, caveats])
    assert (both["section_titles_found"], len(both["limitations"])) == (["Caveats"], 2)
