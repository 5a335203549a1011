"""The journal, retries and concurrency, over HTTP."""

import asyncio
from dataclasses import replace

import pytest

from skeptree.errors import ModelError, StepFailed
from skeptree.llm import AdaptiveLimiter, Facts
from skeptree.llm.backend import Backend
from skeptree.result import Usage
from skeptree.runs import Journal
from tests.llm.wire import GOOD, PAPER, Rate, Wire, chat, error, rating


def saying(text, finish="stop", **more):
    return lambda call: chat(call, text, finish, **more)


def many(count, **more):
    return [rating(f"Rate {n}.", **more) for n in range(count)]


def test_a_rerun_replays_from_disk_with_the_usage_of_failed_attempts(wire, tmp_path):
    wire.script = [saying("nonsense")]
    wire.ask(journal=Journal(tmp_path / "j"))
    first, events = wire.models.usage, []
    assert wire.ask(journal=Journal(tmp_path / "j"), emit=events.append).score == 3
    assert len(wire.calls) == first.calls == 2
    assert [(event.usage, event.replayed) for event in events] == [(first, 2)]


@pytest.mark.parametrize(
    "change",
    [
        {"task": "Again."},
        {"prefix": "Another paper."},
        {"instructions": "Be kind."},
        {"images": (b"other",)},
        {"temperature": 0.7},
        {"repeat": 1},
        {"choices": {"why": ["thin"]}},
    ],
)
def test_a_changed_request_is_asked_afresh(wire, change):
    request = rating(images=(b"one",))
    wire.ask_all([request, replace(request, **change)])
    assert len(wire.calls) == 2


def test_another_model_is_asked_afresh_but_another_loopback_port_is_not(wire):
    journal, moved = Journal(), Wire()
    wire.ask(journal=journal)
    moved.ask(journal=journal, timeout=5, concurrency=2)
    assert not moved.calls
    moved.ask(journal=journal, model="other")
    assert len(moved.calls) == 1
    moved.stop()


def test_identical_requests_share_a_call_and_are_counted_once(wire):
    async def work(models):
        replies = await asyncio.gather(*(models.raiser.ask(rating()) for _ in range(5)))
        return [*replies, await models.judge.ask(rating())]

    replies = wire.run(work)
    assert len(wire.calls) == wire.models.usage.calls == 1
    assert len({id(reply) for reply in replies}) == 6


def test_a_stored_reply_that_fails_a_check_is_asked_again(wire):
    journal = Journal()
    wire.ask(journal=journal)
    wire.answer = saying(GOOD.replace("3", "5"))
    assert wire.ask(rating(check=lambda r: "Too low." if r.score < 4 else None), journal=journal).score == 5


def test_a_retry_only_appends_what_was_wrong(wire):
    wire.script = [saying(GOOD.replace("3", "9"))]
    wire.ask(rating(prefix=PAPER))
    first, second = (call.text for call in wire.calls)
    assert second.startswith(first) and "less than or equal to 5" in second[len(first) :]


@pytest.mark.parametrize(
    "answer",
    [saying(""), saying(None), saying(GOOD, "content_filter"), saying(None, message={"refusal": "No."})],
)
def test_unusable_replies_fail_the_step_and_are_not_stored(wire, answer):
    journal = Journal()
    wire.script = [answer] * 3
    with pytest.raises(StepFailed, match="3 unusable"):
        wire.ask(journal=journal)
    assert wire.ask(journal=journal).score == 3 and len(wire.calls) == 4


def test_a_doubt_is_raised_once_and_never_loses_the_reply(wire):
    doubting = rating(doubt=lambda reply: "Are you sure?")
    assert wire.ask(doubting).score == 3
    assert len(wire.calls) == 2 and wire.calls[1].text.endswith("Are you sure?")
    wire.script = [chat, saying("nonsense"), chat, error(400)]
    assert wire.ask(doubting).score == wire.ask(doubting).score == 3


def test_a_cut_reply_gets_more_room_within_the_context(wire):
    wire.script = [saying('{"re', "length")] * 2
    wire.ask(rating(max_tokens=1000), context=3000)
    rooms = [call.body["max_tokens"] for call in wire.calls]
    assert rooms[:2] == [1000, 2000] and 2000 < rooms[2] < 3000


def test_a_model_seen_to_reason_gets_room_for_it(wire):
    wire.script = [saying("", "length", message={"reasoning_content": "Hmm"})]
    wire.ask(rating(max_tokens=500))
    assert [call.body["max_tokens"] for call in wire.calls] == [500, 17_000]


@pytest.mark.parametrize(
    "fault", [error(500), error(429), error(503), None, (200, b"<html>", {}), {"choices": []}]
)
def test_passing_faults_are_retried(wire, fault):
    wire.script = [fault, fault]
    assert wire.ask().score == 3
    assert len(wire.calls) == 3


def test_a_slow_server_fails_the_step(wire):
    wire.delay = 1
    with pytest.raises(StepFailed, match="--timeout"):
        wire.ask(timeout=0.02)


def test_retry_after_holds_back_every_call(wire):
    wire.script = [error(429, headers={"Retry-After": "0.2"})]
    wire.ask_all(many(3), concurrency=1)
    assert wire.calls[1].start - wire.calls[0].end >= 0.2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401), "SKEPTREE_API_KEY"),
        (error(404), "not found"),
        (error(429, "insufficient_quota"), "out of credit"),
        (error(429, headers={"Retry-After": "3600"}), "60 minutes"),
    ],
)
def test_a_hopeless_error_stops_all_waiting_calls(wire, answer, message):
    wire.answer = answer
    for requests, options in ((many(20), {"concurrency": 1}), (many(20, prefix=PAPER), {})):
        wire.calls.clear()
        errors = wire.ask_all(requests, **options)
        assert all(isinstance(e, ModelError) and message in str(e) for e in errors)
        assert len(wire.calls) == 1


def test_the_first_call_on_a_prefix_goes_alone_and_the_rest_together(wire):
    wire.delay = 0.15
    wire.ask_all(many(7, prefix=PAPER), concurrency=3)
    assert all(call.start >= wire.calls[0].end for call in wire.calls[1:])
    assert 1 < wire.peak() <= 3


def test_a_replay_does_not_count_as_warming(wire):
    journal, requests = Journal(), many(3, prefix=PAPER)
    wire.ask(requests[0], journal=journal)
    wire.delay = 0.05
    wire.ask_all(requests, journal=journal)
    assert wire.peak() == 1


def test_when_the_first_call_fails_the_next_warms(wire):
    wire.script = [error(400)]
    first, *rest = wire.ask_all(many(3, prefix=PAPER))
    assert isinstance(first, StepFailed) and rest == [Rate(score=3, why="thin")] * 2


def test_calls_do_not_queue_for_ever_behind_warm_ups_that_fail(wire):
    wire.answer, wire.delay = error(400), 0.15
    assert all(isinstance(e, StepFailed) for e in wire.ask_all(many(6, prefix=PAPER)))
    assert wire.peak() > 1


def test_attention_is_journalled_like_a_reply(wire, monkeypatch):
    asked = []

    class Attentive(Backend):
        facts = Facts("a", 4096, None, 1, attention=True)
        complete = None

        async def attention(self, passages, query):
            asked.append(query)
            return [0.25, 0.75], Usage(calls=1, input_tokens=9)

    monkeypatch.setattr("skeptree.llm.connection._open", lambda *_: asyncio.sleep(0, Attentive()))
    journal = Journal()
    for query in ("Why?", "Why?", "How?"):
        assert wire.run(lambda m, query=query: m.judge.attention(["a", "b"], query), journal) == [0.25, 0.75]
    assert asked == ["Why?", "How?"]


def test_concurrency_halves_once_for_a_burst_and_recovers():
    async def fill(limiter):
        admitted = 0
        while True:
            waiting = asyncio.ensure_future(limiter.acquire())
            await asyncio.sleep(0)
            if waiting.cancel():
                await asyncio.sleep(0)
                return admitted
            admitted += 1

    async def waves():
        limiter, sizes = AdaptiveLimiter(16), []
        for busy in (True, True, *[False] * 6):
            sizes.append(await fill(limiter))
            for _ in range(sizes[-1]):
                await limiter.release(busy=busy)
        return sizes

    sizes = asyncio.run(waves())
    assert sizes[:3] == [16, 8, 4] and sizes[-1] == 16 and sizes[2:] == sorted(sizes[2:])
