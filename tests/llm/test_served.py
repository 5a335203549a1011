"""OpenAI-compatible servers: what they are, what they are sent, and whether they read it all."""

import asyncio
import json

import pytest

from skeptree.errors import InputError, ModelError, StepFailed
from skeptree.llm import describe, estimate_tokens
from skeptree.llm.servers import named_size
from skeptree.runs import Journal
from skeptree.settings import Settings
from tests.llm.wire import PAPER, Other, Rate, chat, error, rating

SERVERS = {
    "llama.cpp": {
        "/v1/models": {"data": [{"id": "a.gguf", "owned_by": "llamacpp", "meta": {"n_params": 3e9}}]},
        "/props": {"default_generation_settings": {"n_ctx": 8192}, "total_slots": 4},
    },
    "vLLM": {
        "/v1/models": {"data": [{"id": "m", "owned_by": "vllm", "root": "a/b-3B", "max_model_len": 8192}]}
    },
    "Ollama": {
        "/v1/models": {"data": [{"id": "m:latest", "owned_by": "library"}]},
        "/api/version": {"version": "0.12.0"},
        "/api/generate": {},
        "/api/ps": {"models": [{"name": "m:latest", "context_length": 8192}]},
        "/api/show": {"model_info": {"general.parameter_count": 3e9}},
    },
    "LM Studio": {
        "/v1/models": {"data": [{"id": "m", "owned_by": "organization_owner"}]},
        "/api/v0/models": {
            "data": [{"id": "m", "max_context_length": 99_999, "loaded_context_length": 8192}]
        },
    },
}
CHOOSING = rating(family=(Rate, Other), choices={"why": ["thin"]})


def schema_sent(wire):
    return json.dumps(wire.calls[-1].body["response_format"]["json_schema"]["schema"])


def schema_sent_for_free_text(wire):
    wire.ask()
    return schema_sent(wire)


@pytest.mark.parametrize("kind", SERVERS)
def test_a_known_server_gives_its_context_and_gets_the_exact_schema(wire, kind):
    wire.pages, events = SERVERS[kind], []
    wire.ask(CHOOSING, emit=events.append)
    facts = wire.models.raiser.facts
    assert (facts.context, facts.small, facts.likelihoods) == (8192, kind != "LM Studio", kind == "vLLM")
    assert "thin" in schema_sent(wire) and "anyOf" not in schema_sent(wire)
    assert ("maxLength" in schema_sent_for_free_text(wire)) == facts.small
    assert "only 8192 tokens" in events[0].text


@pytest.mark.parametrize(
    "listing", [error(501), error(404), {"data": [{"id": "m"}]}, (200, b"<html>", {}), [1]]
)
def test_an_unknown_server_gets_the_shared_schema(wire, listing):
    wire.pages = {"/v1/models": listing}
    wire.ask(CHOOSING)
    facts = wire.models.raiser.facts
    assert (facts.context, facts.small, facts.vision, facts.destination) == (128_000, False, False, None)
    assert "anyOf" in schema_sent(wire) and "thin" not in schema_sent(wire)


def test_a_server_that_is_still_loading_is_waited_for(wire, monkeypatch):
    monkeypatch.setattr("skeptree.llm.servers.POLL", 0.01)
    listings = [error(503, "Loading model"), SERVERS["llama.cpp"]["/v1/models"]]
    wire.pages = {**SERVERS["llama.cpp"], "/v1/models": lambda call: listings.pop(0)}
    wire.ask()
    assert wire.models.raiser.facts.concurrency == 4


def test_a_busy_server_is_not_taken_for_an_unknown_one(wire, monkeypatch):
    monkeypatch.setattr("skeptree.llm.servers.PAUSES", (0.01, 0.01))
    listings = [error(503), error(429), SERVERS["vLLM"]["/v1/models"]]
    wire.pages = {"/v1/models": lambda call: listings.pop(0)}
    wire.ask()
    assert wire.models.raiser.facts.context == 8192


def test_reasoning_that_only_the_total_shows_is_counted(wire):
    counts = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 1120}
    wire.answer = lambda call: {**chat(call), "usage": counts}
    wire.ask()
    assert wire.models.usage.output_tokens == 1020


def test_a_key_saved_with_a_line_end_is_not_echoed(wire):
    wire.answer = lambda call: error(401, call.headers["authorization"])
    with pytest.raises(ModelError, match=r"Bearer \[key\]"):
        wire.ask(api_key="secret\r")


def test_a_text_that_moderation_flags_fails_its_step_and_not_the_run(wire):
    wire.answer = lambda call: error(403, "This model requires moderation. Your input was flagged.")
    with pytest.raises(StepFailed, match="would not take this text"):
        wire.ask()


def test_other_weights_under_the_same_name_are_asked_afresh(wire):
    journal = Journal()
    for weights in ("a.gguf", "b.gguf", "a.gguf"):
        wire.pages = {"/v1/models": {"data": [{"id": weights, "owned_by": "llamacpp"}]}}
        wire.ask(journal=journal)
    assert len(wire.calls) == 2


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("qwen3:4b", 4e9),
        ("Qwen3-30B-A3B", 30e9),
        ("Mixtral-8x7B", 56e9),
        ("SmolLM2-135M-Instruct", 135e6),
        ("Qwen2.5-0.5B", 0.5e9),
        ("Qwen-Turbo-1M", None),
        ("llama-4bit", None),
    ],
)
def test_a_size_is_read_from_a_name(name, size):
    assert named_size(name) == size


def test_only_the_servers_own_key_is_sent_and_no_proxy_is_used(wire, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "provider-key")
    monkeypatch.setenv("HTTP_PROXY", wire.root)
    wire.ask(model="openai:gpt-4o")
    assert all("authorization" not in call.headers for call in wire.calls + wire.visits)
    assert wire.calls[0].path == "/v1/chat/completions"
    wire.ask(api_key="own-key")
    assert wire.calls[-1].headers["authorization"] == "Bearer own-key"


def test_a_judge_shares_the_server_but_another_server_never_gets_its_key(wire):
    def judge(**options):
        wire.run(lambda models: models.judge.ask(rating()), api_key="key", judge_model="big:70b", **options)
        return wire.calls[-1].body["model"], wire.calls[-1].path, wire.calls[-1].headers.get("authorization")

    assert judge() == ("big:70b", "/v1/chat/completions", "Bearer key")
    assert judge(judge_base_url=f"{wire.root}/j/") == ("big:70b", "/j/chat/completions", None)


def test_describe_names_every_destination():
    def destinations(**options):
        return describe(Settings.load(**options)).destinations

    assert destinations() == destinations(model="m", base_url="http://[::1]:1/v1") == []
    both = {
        "model": "m",
        "base_url": "https://u:pw@gpu.example/v1",
        "judge_model": "anthropic:claude-opus-5-6",
    }
    assert destinations(**both) == ["gpu.example", "api.anthropic.com"]
    for bad in ({"model": "gpt-4o"}, {"model": "openai:"}, {"model": "m", "base_url": "http://localhost:x"}):
        with pytest.raises(InputError):
            destinations(**bad)


def test_an_unreachable_server_stops_the_run(wire):
    wire.stop()
    with pytest.raises(ModelError, match="--base-url"):
        wire.ask()


def test_an_unknown_model_is_told_what_the_server_offers(wire):
    wire.pages, wire.answer = {"/v1/models": {"data": [{"id": "qwen"}]}}, error(404, "\x1b[2J")
    with pytest.raises(ModelError, match="offers: qwen") as raised:
        wire.ask(base_url=wire.root)
    assert "\x1b" not in str(raised.value)


def test_images_come_between_the_paper_and_the_task(wire):
    wire.ask(rating(prefix="Paper.", images=(b"png",)), vision=True)
    paper, image, task = wire.calls[0].body["messages"][0]["content"]
    assert (paper["text"], image["image_url"]["url"]) == ("Paper.", "data:image/png;base64,cG5n")
    assert task["text"].startswith("Rate it.")


def test_parameters_that_a_server_rejects_are_dropped(wire):
    wire.script = [
        error(400, "Use max_completion_tokens instead"),
        error(400, "temperature is not supported"),
        error(400, "This response_format type is unavailable"),
    ]
    wire.ask()
    assert set(wire.calls[-1].body) == {"model", "messages", "max_completion_tokens"}


def test_a_prompt_that_the_server_refuses_as_too_long_names_the_remedy(wire):
    wire.answer = error(400, "the request exceeds the available context size")
    with pytest.raises(StepFailed, match="--context"):
        wire.ask()
    assert len(wire.calls) == 1


@pytest.mark.parametrize(
    ("paper", "kept"),
    [(PAPER, 2048), (PAPER, 3300), ("本文提出了一种新的方法。" * 500, 2048)],
    ids=["half", "three quarters", "Chinese"],
)
def test_a_silently_cut_prompt_stops_the_run_and_nothing_is_stored(wire, tmp_path, paper, kept):
    wire.answer = lambda call: chat(call, prompt_tokens=kept)
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        wire.ask(rating(prefix=paper), journal=Journal(tmp_path / "j"))
    assert not (tmp_path / "j").exists()


@pytest.mark.parametrize(
    ("paper", "tokens", "probes"),
    [
        ("本文提出了一种新的方法。" * 500, 3000, 0),
        ("Рассматриваемая методология воспроизводима. " * 500, 3000, 1),
        (("a" + " " * 100) * 300, 600, 1),
    ],
    ids=["Chinese", "Russian", "spaces"],
)
def test_text_with_few_tokens_raises_no_alarm(wire, paper, tokens, probes):
    wire.answer = lambda call: chat(call, prompt_tokens=tokens + (len(call.text) - len(paper)) // 4)
    replies = wire.ask_all([rating("Rate it. " * n, prefix=paper) for n in range(1, 4)])
    assert all(isinstance(reply, Rate) for reply in replies) and len(wire.calls) == 3 + probes


def test_a_server_that_gives_no_counts_is_estimated(wire):
    wire.answer = lambda call: {**chat(call), "usage": None}
    wire.ask(rating(prefix=PAPER))
    assert len(wire.calls) == 1 and wire.models.usage.input_tokens > len(PAPER) / 5


def test_a_stated_context_cannot_exceed_the_servers(wire):
    wire.pages = SERVERS["Ollama"]
    assert [
        wire.run(lambda m: asyncio.sleep(0, m.raiser.facts.context), context=n) for n in (4096, 99_999)
    ] == [4096, 8192]


def test_a_count_that_leaves_out_cached_tokens_raises_no_alarm(wire):
    wire.answer = lambda call: chat(call, prompt_tokens=300) if call.text.startswith("[s0]") else chat(call)
    assert all(isinstance(r, Rate) for r in wire.ask_all([rating(f"{n}", prefix=PAPER) for n in range(3)]))
    assert len(wire.calls) == 4  # one to find out


def test_vllm_gives_the_loss_of_the_continuation_alone(wire):
    def position(token, logprob):
        return {"7": {"logprob": logprob, "rank": 1, "decoded_token": token}}

    wire.pages, journal = SERVERS["vLLM"], Journal()
    tokens = [None, position(" text", -9), position(" Why", -1), position("?", -3)]
    wire.answer = {"choices": [{"index": 0, "prompt_logprobs": tokens}], "usage": {"prompt_tokens": 4}}
    for _ in range(2):
        assert wire.run(lambda models: models.raiser.losses([("Some text", " Why?")]), journal) == [2.0]
    [call] = wire.calls
    assert (call.path, call.body["prompt"], call.body["prompt_logprobs"]) == (
        "/v1/completions",
        ["Some text Why?"],
        0,
    )


def test_tokens_are_estimated_by_kind_of_text():
    assert estimate_tokens("") == 0
    assert estimate_tokens("method " * 100) < estimate_tokens("0.1234 " * 100) < estimate_tokens("方法" * 400)
