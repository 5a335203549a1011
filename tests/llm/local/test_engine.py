"""The engine against each architecture's own forward pass, on small models with random weights."""

import threading
from contextlib import contextmanager

import pytest
import torch
import transformers

from skeptree.errors import ModelError
from skeptree.llm.local import attention, products
from skeptree.llm.local.branches import Branch, Watching
from skeptree.llm.local.engine import Engine
from skeptree.llm.local.int8 import Int8Linear, quantise
from skeptree.llm.local.runners import PackedRunner, SeparateRunner, runner_for
from skeptree.llm.local.segments import Feed, SharedSegments

SIZES = {
    "vocab_size": 96,
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "pad_token_id": 0,
    "initializer_range": 0.2,
}
ARCHITECTURES = {
    "llama": (PackedRunner, {}),
    "qwen3": (PackedRunner, {"head_dim": 16}),
    "phi3": (PackedRunner, {}),
    "mistral": (PackedRunner, {"sliding_window": 9}),
    "gemma2": (PackedRunner, {"sliding_window": 9, "head_dim": 16, "attn_logit_softcapping": 2.0}),
    "gpt_oss": (PackedRunner, {"sliding_window": 9, "head_dim": 16, "num_local_experts": 4}),
    "lfm2": (SeparateRunner, {"layer_types": ["conv", "full_attention"]}),
    "mamba2": (
        SeparateRunner,
        {"num_heads": 8, "head_dim": 16, "n_groups": 1, "state_size": 8, "chunk_size": 8},
    ),
}
INSTRUCTIONS, PAPER, OTHER_PAPER = tuple(range(1, 6)), tuple(range(10, 40)), tuple(range(80, 50, -1))


class Scripted(Branch):
    """Writes the given runs of tokens, and keeps the logits that it was shown before each."""

    def __init__(self, shared, opening, runs):
        self.shared, self.opening, self.runs, self.seen = shared, opening, runs, []

    def feed(self, own, count):
        return Feed(own, count, logits=int(own.fed + count == len(own.tokens)))

    def advance(self, logits):
        self.seen.append(logits[0])
        return self.runs[len(self.seen) - 1] if len(self.seen) <= len(self.runs) else []

    def expected(self, model):
        tokens = [token for part in (*self.shared, self.opening) for token in part]
        places = [len(tokens) - 1]
        for run in self.runs:
            tokens += run
            places.append(len(tokens) - 1)
        with torch.no_grad():
            return model(torch.tensor([tokens])).logits[0, places]


def build(kind, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **{**SIZES, **ARCHITECTURES[kind][1], **changes})
    return transformers.AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()


@contextmanager
def serving(runner, context=1000, first=()):
    """Yields the engine and the futures of `first`, which are all waiting when it starts."""
    stop = threading.Event()
    engine = Engine(runner, context, stop)
    futures = [engine.submit(branch) for branch in first]
    thread = threading.Thread(target=engine.serve)
    thread.start()
    try:
        yield engine, futures
    finally:
        stop.set()
        engine.wake()
        thread.join()


def run(runner, branches, context=1000):
    with serving(runner, context, branches) as (_, futures):
        return [future.result(30) for future in futures]


def mixed_branches():
    return [
        Scripted([INSTRUCTIONS, PAPER], (41, 42, 43), [[44], [45, 46, 47], [48]]),
        Scripted([INSTRUCTIONS], (7, 8), [[9], [10]]),
        Scripted([INSTRUCTIONS, PAPER], tuple(range(50, 75)), [[3]]),
        Scripted([INSTRUCTIONS, OTHER_PAPER], (5,), [[6, 7], [8]]),
        Scripted([INSTRUCTIONS, PAPER], (90,), [[91], [92], [93], [94]]),
    ]


def assert_as_alone(model):
    branches = mixed_branches()
    expected = [branch.expected(model) for branch in branches]
    runner = runner_for(model)
    runner.reads, runner.branches = 11, min(3, runner.branches)
    run(runner, branches)
    for branch, logits in zip(branches, expected, strict=True):
        torch.testing.assert_close(torch.stack(branch.seen), logits, atol=2e-3, rtol=2e-3)
    return runner


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_each_branch_gets_the_logits_that_it_would_get_alone(kind):
    assert type(assert_as_alone(build(kind))) is ARCHITECTURES[kind][0]


def test_the_attention_used_on_gpus_gives_the_same(monkeypatch):
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    monkeypatch.setattr(attention, "_fused", None)
    assert_as_alone(build("llama"))


class Digits:
    """A vocabulary in which each character is a token."""

    def encode(self, text):
        return tuple(ord(character) % 96 for character in text)

    def chat(self, *_):
        return [INSTRUCTIONS]


@pytest.mark.parametrize("kind", ["llama", "mistral"])
def test_watched_attention_is_the_models_own_and_stops_at_the_middle_layers(kind):
    model = build(kind, num_hidden_layers=6, **({"sliding_window": 70} if kind == "mistral" else {}))
    watching, writing = Watching(Digits(), ["first one", "second", "the third"], "query"), mixed_branches()[0]
    expected = writing.expected(model)
    with torch.no_grad():
        maps = model(
            torch.tensor([sum(watching.shared, ()) + watching.opening]), output_attentions=True
        ).attentions
    from_query = torch.cat(maps[2:5], dim=1)[0, :, -len(watching.opening) :].mean(1)
    shares = [part.sum(-1) for part in from_query[:, 5:29].split([9, 6, 9], dim=-1)]
    last_layer = []
    model.model.layers[5].register_forward_hook(lambda *_: last_layer.append(1))
    runner = runner_for(model)
    runner.reads = 40
    run(runner, [watching])
    assert not last_layer
    torch.testing.assert_close(watching.attention, torch.stack(shares, dim=1), atol=1e-4, rtol=1e-3)
    run(runner, [Watching(Digits(), ["first one"], "query"), writing])
    torch.testing.assert_close(torch.stack(writing.seen), expected, atol=2e-3, rtol=2e-3)


class Counting(PackedRunner):
    def __init__(self, model):
        super().__init__(model, lambda: None)
        self.steps = []

    def step(self, feeds):
        self.steps.append(sum(feed.count for feed in feeds))
        return super().step(feeds)


def test_the_paper_is_read_once_and_branches_share_their_steps():
    runner = Counting(build("llama"))
    branches = [Scripted([INSTRUCTIONS, PAPER], (n,), [[1], [2], [3]]) for n in range(15)]
    assert run(runner, branches) == [0] + [35] * 14
    assert runner.steps == [35 + 15, 15, 15, 15]


def test_a_waiting_branch_starts_as_soon_as_another_ends():
    runner = Counting(build("llama"))
    runner.branches = 2
    run(runner, [Scripted([], (1,), [[2]] * runs) for runs in (5, 1, 1, 1)])
    assert runner.steps == [2] * 6


def test_windows_that_do_not_fit_together_are_each_read_once():
    runner = Counting(build("llama"))
    branches = [Scripted([INSTRUCTIONS, paper], (1,), [[2]]) for paper in (PAPER, OTHER_PAPER) * 3]
    run(runner, branches, context=60)
    assert runner.steps == [35 + 3, 3, 30 + 3, 3]


def test_short_texts_make_way_before_the_paper_does():
    shared = SharedSegments(room=45)
    for parts in [[INSTRUCTIONS, PAPER], *([(n,) * 6] for n in range(5))]:
        shared.release(shared.acquire(parts)[0])
    assert shared.acquire([INSTRUCTIONS, PAPER])[1] == 35
    assert shared.acquire([(0,) * 6])[1] == 0


def test_a_cancelled_branch_stops_and_the_others_go_on():
    endless, short = Scripted([PAPER], (1,), [[2]] * 100_000), Scripted([PAPER], (1,), [[2]] * 3)
    with serving(Counting(build("llama")), first=[endless, short]) as (engine, futures):
        futures[1].result(30)
        assert futures[0].cancel()
        engine.submit(Scripted([PAPER], (1,), [[2]])).result(30)
        written = len(endless.seen)
        engine.submit(Scripted([PAPER], (1,), [[2]] * 3)).result(30)
    assert len(endless.seen) == written


def test_running_out_of_memory_reaches_those_who_wait(monkeypatch):
    runner = Counting(build("llama"))

    def step(feeds):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(runner, "step", step)
    with pytest.raises(ModelError, match="smaller --context"):
        run(runner, mixed_branches())


on_x86 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 is for x86")


@pytest.fixture(params=[products.MatrixProduct, products.Convolution])
def kernel(request, monkeypatch):
    monkeypatch.setattr(products, "fastest", lambda: request.param)
    return request.param


@on_x86
@pytest.mark.parametrize("count", [1, 15, 193])
def test_an_int8_product_is_exact_even_at_the_extremes(kernel, count):
    torch.manual_seed(0)
    largest = products.largest_weight(kernel)
    weights = torch.randint(-largest, largest + 1, (200, 320), dtype=torch.int8)
    rows, scales = torch.randint(256, (count, 320), dtype=torch.uint8), torch.rand(200)
    weights[0], weights[1], rows[0] = largest, -largest, 255
    expected = (rows.float() - products.ZERO) @ weights.float().T * scales
    product = kernel(weights, scales)
    weights.zero_()  # the next layer is quantised in the same buffer
    torch.testing.assert_close(product(rows, torch.float32), expected)


@on_x86
def test_int8_survives_an_outlying_channel_and_keeps_rows_apart(kernel):
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(256, 200)).requires_grad_(False)
    layers[0].weight[:, 3] /= 50
    x = torch.randn(8, 256)
    x[:, 3] *= 50
    x[0] *= 1000
    expected = layers(x)
    quantise(layers)
    assert isinstance(layers[0], Int8Linear)
    error = ((layers(x) - expected).norm(dim=1) / expected.norm(dim=1)).max()
    assert error < 0.05 * 127 / products.largest_weight(kernel)
    assert torch.equal(layers(x)[2:3], layers(x[2:3]))


@on_x86
def test_quantising_leaves_tied_embeddings_whole(kernel):
    model = build("llama", tie_word_embeddings=True, initializer_range=0.02).requires_grad_(False)
    branch = mixed_branches()[0]
    expected = branch.expected(model)
    quantise(model)
    run(runner_for(model), [branch])
    assert (torch.stack(branch.seen) - expected).norm() / expected.norm() < 0.05
