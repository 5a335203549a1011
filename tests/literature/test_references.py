import pytest

from skeptree.literature import look_up_references
from skeptree.literature.entry import Entry
from tests.literature.services import Item, feed

TITLE = "Sleep spindles predict recall of word pairs in adults"
ENTRY = f"Anonymous, A. (2020). {TITLE}. Journal of Examples, 12, 345-350."


@pytest.mark.parametrize(
    "text",
    [
        ENTRY,
        f"[3] A. Anonymous, B. Anonymous, and C. Anonymous. {TITLE}. In Proceedings of Examples, 2020.",
        f"Anonymous Anonymous and Anonymous Anonymous. 2020. {TITLE}. In Proceedings of Examples.",
        f"3. Anonymous A, Anonymous B, et al. {TITLE}. J Ex. 2020;12:345.",
        f"[3] A. Anonymous, “{TITLE}” J. Ex., vol. 12, 2020.",
        f"Anonymous A, Anonymous B (2020) {TITLE}. J Ex 12:345",
    ],
)
def test_the_title_is_guessed_in_the_common_styles(text):
    assert Entry(text).title == TITLE


@pytest.mark.parametrize("service", ["crossref", "openalex", "arxiv"])
@pytest.mark.parametrize("retracted", [False, True])
def test_any_service_can_find_a_work_and_report_its_retraction(scholarly, call, service, retracted):
    scholarly.holdings[service] = [Item("Sleep spindles"), Item(TITLE, retracted=retracted)]
    [lookup] = call(look_up_references, [ENTRY])
    assert (lookup.result, lookup.retracted, lookup.work.title) == ("found", retracted, TITLE)


def test_empty_and_unrelated_replies_mean_not_found(scholarly, call):
    scholarly.holdings["crossref"] = [Item("Recall of word pairs", retracted=True)]
    [lookup] = call(look_up_references, [ENTRY])
    assert (lookup.result, lookup.retracted, lookup.work) == ("not found", False, None)


def test_a_doi_of_another_work_differs_and_lends_no_retraction(scholarly, call):
    scholarly.holdings["crossref"] = [Item("Soil acidity", "Consortium", doi="10.5555/a(1)2", retracted=True)]
    [lookup] = call(look_up_references, [f"{ENTRY} https://doi.org/10.5555/a(1)2."])
    assert (lookup.result, lookup.certain, lookup.retracted) == ("differs", True, False)
    assert "Soil acidity" in lookup.detail


def test_a_reprint_gives_way_to_the_original(scholarly, call):
    scholarly.holdings["crossref"] = [Item(TITLE, year=2025)]
    scholarly.holdings["openalex"] = [Item(TITLE, year=2019)]
    original, misdated = call(look_up_references, [ENTRY, ENTRY.replace("2020", "2011")])
    assert (original.result, original.work.year) == ("found", 2019)
    assert (misdated.result, misdated.certain) == ("differs", False)


def test_a_retraction_notice_is_not_taken_for_the_work(scholarly, call):
    notice = Item(TITLE, doi="10.5555/notice", extra={"update-to": [{"DOI": "10.5555/none"}]})
    scholarly.holdings["crossref"] = [notice, Item(f"RETRACTED: {TITLE}")]
    assert call(look_up_references, [ENTRY])[0].retracted


def test_an_entry_without_a_title_is_found_by_volume_and_page(scholarly, call):
    scholarly.holdings["crossref"] = [Item(TITLE, extra={"volume": "12", "page": "345-350"})]
    assert call(look_up_references, ["A. Anonymous, J. Ex. 12, 345 (2020)."])[0].result == "found"


def test_arxiv_numbers_go_in_batches(scholarly, call):
    numbers = [f"2001.{n:05}" for n in range(60)]
    scholarly.holdings["arxiv"] = [Item(TITLE, arxiv=number) for number in numbers]
    lookups = call(look_up_references, [f"Anonymous. {TITLE}. arXiv:{number}v1, 2023." for number in numbers])
    assert {lookup.result for lookup in lookups} == {"found"}
    assert len(scholarly.seen) == 2


@pytest.mark.parametrize(
    ("service", "fault"),
    [
        ("crossref", (503, {}, "")),
        ("crossref", (404, {}, "")),
        ("crossref", (200, {}, "<html>Are you a robot?</html>")),
        ("openalex", (200, {}, {"error": "busy"})),
        ("openalex", (429, {"Retry-After": "40000"}, "")),
        ("arxiv", (200, {}, "Rate exceeded.")),
        ("arxiv", (200, {}, feed([], 1))),
        ("arxiv", (200, {}, feed([Item("Error")], 1).replace("/abs/", "/api/errors#"))),
    ],
)
def test_an_outage_is_never_not_found_and_is_never_cached(scholarly, call, service, fault):
    scholarly.holdings[service] = [Item(TITLE)]
    scholarly.faults[service] = [fault] * 10
    assert call(look_up_references, [ENTRY])[0].result == "unavailable"
    scholarly.faults[service] = []
    assert call(look_up_references, [ENTRY])[0].result == "found"
