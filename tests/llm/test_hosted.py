"""Each provider's real SDK, against a loopback server."""

import json
from dataclasses import dataclass

import pytest

from skeptree.errors import InputError, ModelError, StepFailed
from skeptree.llm import Request, describe
from skeptree.llm.schema import shared_schema
from skeptree.settings import Settings
from tests.llm.wire import GOOD, PAPER, Other, Rate, chat, error, rating

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PNG = b"\x89PNG\r\n\x1a\n"
ON_PAPER = {"instructions": "Review.", "prefix": PAPER, "family": (Rate, Other)}


def anthropic(call, text=GOOD, cut=False):
    return {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": call.body["model"],
        "content": [{"type": "text", "text": text}],
        "stop_reason": "max_tokens" if cut else "end_turn",
        "usage": {"input_tokens": 100, "cache_read_input_tokens": 4000, "output_tokens": 20},
    }


def openai(call, text=GOOD, cut=False):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {
        "id": "r",
        "object": "response",
        "created_at": 1,
        "model": call.body["model"],
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [
            {"id": "m", "type": "message", "role": "assistant", "status": "completed", "content": content}
        ],
        "usage": {
            "input_tokens": 4100,
            "input_tokens_details": {"cached_tokens": 4000},
            "output_tokens": 20,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 4120,
        },
    }


def google(call, text=GOOD, cut=False):
    content = {"role": "model", "parts": [{"text": text}]}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
        "usageMetadata": {
            "promptTokenCount": 4100,
            "cachedContentTokenCount": 4000,
            "candidatesTokenCount": 20,
        },
    }


def bedrock(call, text=GOOD, cut=False):
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
        "stopReason": "max_tokens" if cut else "end_turn",
        "usage": {"inputTokens": 100, "cacheReadInputTokens": 4000, "outputTokens": 20, "totalTokens": 4120},
    }


def completions(call, text=GOOD, cut=False):
    counts = {"prompt_tokens": 4100, "prompt_tokens_details": {"cached_tokens": 4000}}
    return {**chat(call, text, "length" if cut else "stop", **counts), "provider": "Anthropic"}


@dataclass
class Vendor:
    model: str
    answer: object
    address: str
    key: str


VENDORS = {
    "anthropic": Vendor("anthropic:claude-sonnet-5-6", anthropic, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "openai": Vendor("openai:gpt-6.2-sol", openai, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "openai-chat": Vendor("openai-chat:gpt-4o", completions, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "google": Vendor("google:gemini-3.8-flash", google, "GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY"),
    "bedrock": Vendor(
        "bedrock:global.anthropic.claude-sonnet-5-6", bedrock, "AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID"
    ),
    "openrouter": Vendor(
        "openrouter:anthropic/claude-sonnet-5.6", completions, "OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"
    ),
}
every_vendor = pytest.mark.parametrize("name", VENDORS)


@pytest.fixture
def use(wire, monkeypatch, tmp_path):
    def use(name):
        vendor = VENDORS[name]
        monkeypatch.setenv(vendor.address, wire.root)
        monkeypatch.setenv(vendor.key, "secret-key")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "unchecked")
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "none"))
        monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
        wire.answer = vendor.answer
        wire.pages["/v1beta/cachedContents"] = error(400, "not on the free tier")
        return {"model": vendor.model, "base_url": None}

    return use


def sent(wire, options, **more):
    wire.ask(rating(**ON_PAPER, **more), **options)
    return wire.calls[-1].body


@every_vendor
def test_a_reply_is_typed_counted_and_priced(wire, use, name):
    assert wire.ask(rating(**ON_PAPER), **use(name)) == Rate(score=3, why="thin")
    usage = wire.models.usage
    assert (usage.calls, usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1, 4100, 4000, 20)
    assert 0 < usage.cost_usd < 0.01
    assert any("secret-key" in value for value in wire.calls[0].headers.values())
    assert wire.models.raiser.facts.context >= 128_000


@every_vendor
def test_two_steps_differ_only_in_the_task(wire, use, name):
    options = use(name)
    wire.script = [VENDORS[name].answer, lambda c: wire.answer(c, '{"reply": {"step": "other", "ids": []}}')]
    wire.ask_all(
        [rating(**ON_PAPER), Request(Other, "List.", choices={"ids": ["s1"]}, **ON_PAPER)], **options
    )

    def without_task(node):
        if isinstance(node, dict):
            return {key: without_task(value) for key, value in node.items()}
        if isinstance(node, list):
            return [without_task(value) for value in node]
        return "task" if isinstance(node, str) and "Answer in JSON" in node else node

    first, second = (json.dumps(without_task(call.body)) for call in wire.calls)
    assert first == second
    assert first.count('"task"') == 1 and "anyOf" in first
    assert wire.calls[0].end <= wire.calls[1].start


def test_anthropic_body(wire, use):
    body = sent(wire, use("anthropic"), images=(PNG,))
    paper, image, task = body["messages"][0]["content"]
    assert paper == {"type": "text", "text": PAPER, "cache_control": {"type": "ephemeral", "ttl": "5m"}}
    assert image["source"]["media_type"] == "image/png"
    assert task["text"].startswith("Rate it.") and json.dumps(body).count("cache_control") == 1
    assert body["system"] == "Review."
    reply = body["output_config"]["format"]["schema"]["properties"]["reply"]
    assert [option["properties"]["step"]["enum"] for option in reply["anyOf"]] == [["other"], ["rate"]]
    assert body["max_tokens"] == 12_000 and not {"temperature", "tools"} & set(body)


def test_openai_body(wire, use):
    body = sent(wire, use("openai"), images=(PNG,))
    system, user = body["input"]
    paper, image, task = user["content"]
    assert system["content"] == "Review." and "instructions" not in body
    assert paper == {"type": "input_text", "text": PAPER, "prompt_cache_breakpoint": {"mode": "explicit"}}
    assert image["image_url"].startswith("data:image/png") and "prompt_cache_breakpoint" not in task
    assert body["prompt_cache_options"] == {"mode": "explicit"} and body["prompt_cache_key"]
    assert body["store"] is False and "temperature" not in body
    assert body["text"]["format"]["strict"] is True
    assert body["text"]["format"]["schema"] == shared_schema(rating(**ON_PAPER))


def test_an_older_openai_model_gets_a_temperature_and_no_cache_options(wire, use):
    body = sent(wire, use("openai-chat"))
    assert body["temperature"] == 0 and body["max_completion_tokens"] == 4000
    assert "prompt_cache_options" not in body and "breakpoint" not in json.dumps(body)


def test_bedrock_body(wire, use):
    body = sent(wire, use("bedrock"), images=(PNG,))
    paper, point, image, task = body["messages"][0]["content"]
    assert (paper, point["cachePoint"]["type"], image["image"]["format"]) == (
        {"text": PAPER},
        "default",
        "png",
    )
    assert task["text"].startswith("Rate it.") and body["system"] == [{"text": "Review."}]
    assert "anyOf" in body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"]


def test_openrouter_body(wire, use):
    body = sent(wire, use("openrouter"))
    paper, task = body["messages"][1]["content"]
    assert paper["text"] == PAPER and paper["cache_control"]["type"] == "ephemeral"
    assert "cache_control" not in task
    assert body["provider"] == {"data_collection": "deny"}


def test_gemini_stores_the_paper_once_and_deletes_it(wire, use):
    options = use("google")
    wire.pages["/v1beta/cachedContents"] = {
        "name": "cachedContents/c1",
        "usageMetadata": {"totalTokenCount": 4000},
    }
    wire.pages["/v1beta/cachedContents/c1"] = {}
    wire.ask_all([rating(f"Rate {n}.", **ON_PAPER) for n in range(3)], **options)
    created, deleted = wire.visits
    assert created.body["contents"][0]["parts"] == [{"text": PAPER}]
    assert created.body["systemInstruction"]["parts"] == [{"text": "Review."}]
    assert deleted.method == "DELETE"
    for call in wire.calls:
        assert call.body["cachedContent"] == "cachedContents/c1" and "[s1]" not in json.dumps(call.body)
        assert "anyOf" in json.dumps(call.body["generationConfig"]["responseJsonSchema"])
    assert wire.models.usage.input_tokens == 3 * 4100 + 4000


def test_gemini_sends_the_paper_when_its_cache_is_gone(wire, use):
    options = use("google")
    wire.pages["/v1beta/cachedContents"] = {"name": "cachedContents/c1"}
    wire.script = [error(403, "CachedContent not found (or permission denied)")]
    assert sent(wire, options)["contents"][0]["parts"][0] == {"text": PAPER}


@every_vendor
def test_only_we_retry(wire, use, name):
    options = use(name)
    wire.answer = error(500)
    with pytest.raises(StepFailed, match="failed 5 times"):
        wire.ask(**options)
    assert len(wire.calls) == 5


@every_vendor
def test_rate_limit_then_cut_reply_then_answer(wire, use, name):
    options = use(name)
    wire.script = [
        error(429, headers={"Retry-After": "0.1"}),
        lambda call: wire.answer(call, '{"re', cut=True),
    ]
    assert wire.ask(**options).score == 3
    assert wire.calls[1].start - wire.calls[0].end >= 0.1
    assert "cut off" in json.dumps(wire.calls[2].body)


@every_vendor
@pytest.mark.parametrize("status", [401, 404])
def test_a_refused_key_or_unknown_model_stops_at_once(wire, use, name, status):
    options = use(name)
    wire.answer = error(status, "secret-key will not do")
    with pytest.raises(ModelError, match=VENDORS[name].key if status == 401 else "--model") as raised:
        wire.ask(**options)
    assert len(wire.calls) == 1 and "secret-key" not in str(raised.value)


@every_vendor
def test_an_unreachable_provider_stops_the_run(wire, use, name):
    options = use(name)
    wire.stop()
    with pytest.raises(ModelError, match="Cannot reach"):
        wire.ask(**options)


@every_vendor
def test_a_missing_key_is_named(wire, use, name, monkeypatch):
    options = use(name)
    monkeypatch.delenv(VENDORS[name].key)
    with pytest.raises(InputError, match=VENDORS[name].key):
        wire.ask(**options)
    assert not wire.calls


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("skeptree.llm.targets.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"skeptree\[google\]"):
        describe(Settings.load(model="google:gemini-3.8-flash")).require_setup()
    with pytest.raises(InputError, match=r"(?s)skeptree\[local\].*--model"):
        describe(Settings.load()).require_setup()


def test_a_schema_that_is_too_complex_is_left_out(wire, use):
    options = use("anthropic")
    wire.script = [error(400, "The compiled grammar is too large")]
    assert "output_config" not in sent(wire, options)


def test_a_refusal_is_a_failed_step(wire, use):
    options = use("anthropic")
    wire.answer = lambda call: {**anthropic(call, ""), "stop_reason": "refusal"}
    with pytest.raises(StepFailed, match="refusal"):
        wire.ask(**options)
