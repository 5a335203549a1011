from datetime import date

import pytest

from skeptree.literature import find_close_work
from tests.literature.services import Item

ABSTRACT = "we study the effect of the spindle on recall"


@pytest.mark.parametrize("service", ["openalex", "semantic_scholar"])
def test_pages_are_followed_until_enough_works_have_abstracts(scholarly, call, service):
    bare = [Item(f"Sleep spindle {n}") for n in range(30)]
    scholarly.holdings[service] = bare + [Item(f"Sleep spindle b{n}", abstract=ABSTRACT) for n in range(60)]
    found = call(find_close_work, ["sleep-spindle"], 4)
    assert [work.abstract for work in found.works] == [ABSTRACT] * 4
    assert (len(scholarly.requests(service)), found.outages) == (2, [])


def test_late_retracted_unwanted_and_repeated_works_are_left_out(scholarly, call):
    kept = Item("Spindle one", abstract=ABSTRACT)
    scholarly.holdings["semantic_scholar"] = [kept, Item("Spindle late", year=2024, abstract=ABSTRACT)]
    scholarly.holdings["openalex"] = [
        Item("SPINDLE ONE.", abstract=ABSTRACT),
        Item("Spindle two", abstract=ABSTRACT, retracted=True),
        Item("Spindle own", abstract=ABSTRACT),
    ]
    found = call(find_close_work, ["spindle"], 9, date(2022, 5, 1), lambda work: "own" not in work.title)
    assert [work.title for work in found.works] == ["Spindle one"]
    assert scholarly.requests("openalex")[0].query["filter"] == "to_publication_date:2022-05-01"
    assert scholarly.requests("semantic_scholar")[0].query["publicationDateOrYear"] == ":2022-05-01"


def test_one_services_outage_keeps_the_others_results(scholarly, call):
    scholarly.holdings["openalex"] = [Item("Spindle", abstract=ABSTRACT)]
    scholarly.faults["semantic_scholar"] = [(429, {}, "")] * 9
    found = call(find_close_work, ["spindle"], 5)
    assert (len(found.works), found.outages) == (1, ["Semantic Scholar is unavailable (HTTP 429)"])
