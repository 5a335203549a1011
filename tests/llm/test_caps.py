import asyncio

import pytest

from skeptree.errors import CapReached, InputError
from skeptree.llm import describe
from skeptree.result import Usage
from skeptree.runs import Journal
from skeptree.settings import Settings
from tests.llm.wire import PAPER, Rate, chat, rating

REQUESTS = [rating(f"Rate {n}.", prefix=PAPER, max_tokens=200) for n in range(20)]
CALL = len(PAPER) // 4 + 60  # tokens, about


def billed(wire):
    return sum(len(call.text) // 4 + 20 for call in wire.calls)


def answered(results):
    assert all(isinstance(result, Rate | CapReached) for result in results)
    return sum(isinstance(result, Rate) for result in results)


@pytest.mark.parametrize("cap", [{"max_tokens": 12 * CALL}, {"budget": 12 * CALL / 1e6, "price": "1,1"}])
def test_a_cap_holds_with_calls_in_flight_and_leaves_room_to_close(wire, cap):
    async def review(models):
        results = await asyncio.gather(*map(models.raiser.ask, REQUESTS), return_exceptions=True)
        for task in ("Panel.", "Write."):
            await models.judge.ask(rating(task, prefix=PAPER, max_tokens=200, closing=True))
        return results

    wire.delay = 0.02
    assert 6 <= answered(wire.run(review, concurrency=64, **cap)) <= 10
    assert billed(wire) <= 12 * CALL


def test_a_call_waits_when_only_reservations_are_in_its_way(wire):
    wire.delay = 0.02
    roomy = [rating(f"Rate {n}.", max_tokens=4000) for n in range(10)]
    assert answered(wire.ask_all(roomy, max_tokens=10_000)) == 10
    assert wire.peak() == 1


@pytest.mark.parametrize("job", [None, "review"])
def test_the_same_cap_spends_no_more_and_a_higher_one_continues(wire, job):
    journal = Journal()
    done = answered(wire.ask_all(REQUESTS, journal=journal, job=job, max_tokens=10 * CALL))
    assert answered(wire.ask_all(REQUESTS, journal=journal, job=job, max_tokens=10 * CALL)) == done
    assert len(wire.calls) == done
    assert answered(wire.ask_all(REQUESTS, journal=journal, job=job, max_tokens=30 * CALL)) == 20
    assert len(wire.calls) == wire.models.usage.calls == 20


def test_failed_steps_count_against_the_cap_of_later_runs(wire):
    journal = Journal()
    wire.answer = lambda call: chat(call, "nonsense")
    for _ in range(5):
        wire.ask_all(REQUESTS[:1], journal=journal, job="review", max_tokens=8 * CALL)
    assert billed(wire) <= 8 * CALL
    wire.answer = chat
    assert answered(wire.ask_all(REQUESTS[:1], journal=journal, job="another", max_tokens=8 * CALL)) == 1


def test_an_unanswered_call_is_taken_as_billed(wire):
    wire.answer = None
    with pytest.raises(CapReached):
        wire.ask(REQUESTS[0], max_tokens=3 * CALL)
    assert len(wire.calls) == 1


def test_a_call_in_flight_when_the_run_is_stopped_counts_against_the_next_run(wire):
    async def interrupted(models):
        asked = asyncio.ensure_future(models.raiser.ask(REQUESTS[0]))
        while not wire.calls:
            await asyncio.sleep(0.005)
        asked.cancel()

    journal, wire.delay = Journal(), 0.5
    wire.run(interrupted, journal=journal, job="review", max_tokens=3 * CALL)
    assert answered(wire.ask_all(REQUESTS[:1], journal=journal, job="review", max_tokens=3 * CALL)) == 0


def test_a_budget_needs_a_price(wire):
    with pytest.raises(InputError, match="--price"):
        wire.ask(budget=1)
    with pytest.raises(InputError, match="--price"):
        describe(Settings.load(model="anthropic:no-such-model", budget=1))
    assert not wire.calls and not wire.visits


def test_a_predicted_usage_is_priced_call_by_call():
    usage = Usage(calls=100, input_tokens=2_000_000, cached_tokens=1_900_000, output_tokens=50_000)
    assert describe(Settings.load(model="m", base_url="http://localhost", price="2,10")).cost(usage) == 4.5
    assert describe(Settings.load(model="m", base_url="http://localhost")).cost(usage) is None
    assert describe(Settings.load()).cost(usage) == 0
    listed = describe(Settings.load(model="anthropic:claude-sonnet-5-6"))
    one = Usage(calls=1, input_tokens=20_000, cached_tokens=19_000, output_tokens=500)
    assert listed.priced and listed.cost(usage) == pytest.approx(100 * listed.cost(one))
    assert listed.cost(usage) < listed.cost(usage.model_copy(update={"cached_tokens": 0}))
