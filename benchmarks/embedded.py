"""The embedded model's speed beside its peers, and its peak memory.

    python benchmarks/embedded.py speed PAPER [--tokens 8000] [--llama-server PATH --gguf FILE...]
    python benchmarks/embedded.py memory PAPER [--tokens 15000]

The job is the first TOKENS of the paper, and 15 waiting questions that each get a reply of a fixed length.
`transformers.generate` takes them one by one, so a few of them give its rate.
"""

import argparse
import asyncio
import copy
import resource
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import torch
import transformers

from skeptree.llm.backend import Prompt
from skeptree.llm.local import LocalBackend
from skeptree.llm.local.hardware import cpu_float
from skeptree.llm.local.source import Source
from skeptree.llm.local.vocabulary import Vocabulary
from skeptree.readers import read_paper
from skeptree.runs import ignore

INSTRUCTIONS = "You review scientific papers."
TOPICS = (
    "scope, method, theory, data, baselines, ablations, statistics, cost, fairness, clarity, novelty, metrics, "
    "code, limitations, conclusions"
)
TASKS = [f"Criticise its {topic} at length." for topic in TOPICS.split(", ")]
ENDLESS = {"type": "string", "minLength": 2000}


async def embedded(options, paper):
    backend = LocalBackend(options.model, None, ignore)

    async def ask(prefix, tasks, tokens):
        prompts = [Prompt(INSTRUCTIONS, prefix, task, ENDLESS, ENDLESS, tokens) for task in tasks]
        start = time.perf_counter()
        replies = await asyncio.gather(*map(backend.complete, prompts))
        return time.perf_counter() - start, sum(reply.usage.output_tokens for reply in replies)

    loading, _ = await ask("", ["Hello."], 1)
    reading, _ = await ask(paper, ["Hello."], 1)
    writing, written = await ask(paper, TASKS, options.reply)
    await backend.close()
    print(f"Skeptree: loads in {loading:.0f} s, reads {options.tokens / reading:.0f} tokens/s, ", end="")
    print(f"writes {written / writing:.1f} tokens/s; the job takes {reading + writing:.0f} s", flush=True)
    return written / writing, reading + writing


@torch.inference_mode()
def generate(options, source, prompts):
    model = transformers.AutoModelForCausalLM.from_pretrained(source.folder, dtype=cpu_float())
    opening, paper, _ = prompts[0]
    start = time.perf_counter()
    first = model(torch.tensor([opening + paper]), use_cache=True, logits_to_keep=1)
    name = "cache" if "cache" in first else "past_key_values"
    reading, start = time.perf_counter() - start, time.perf_counter()
    for parts in prompts[: options.one_by_one]:
        tokens = torch.tensor([sum(parts, ())])
        model.generate(
            tokens,
            attention_mask=torch.ones_like(tokens),
            use_cache=True,
            do_sample=False,
            min_new_tokens=options.reply,
            max_new_tokens=options.reply,
            **{name: copy.deepcopy(first[name])},
        )
    rate = options.one_by_one * options.reply / (time.perf_counter() - start)
    print(f"generate, {model.dtype}: reads {options.tokens / reading:.0f} tokens/s, ", end="")
    print(f"writes {rate:.2f} tokens/s", flush=True)
    return rate


def llama(options, gguf, prompts):
    """Each slot is given the paper's cache by a copy, which is quicker than to let it read the paper itself."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    context = options.slots * (options.tokens + options.reply + 256)
    flags = f"--port {port} -c {context} -np {options.slots} -t {torch.get_num_threads()} --no-kv-unified"
    flags += f" {options.llama_flags}"
    with (
        TemporaryDirectory() as folder,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=None) as client,
    ):
        command = [options.llama_server, "-m", gguf, "--slot-save-path", folder, *flags.split()]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            wait_until_ready(server, client)
            return llama_job(options, prompts, client)
        finally:
            server.terminate()
            server.wait()


def wait_until_ready(server, client):
    while server.poll() is None:
        with suppress(httpx2.TransportError):
            if client.get("/health").is_success:
                return
        time.sleep(1)
    sys.exit("llama-server did not start.")


def llama_job(options, prompts, client):
    def ask(tokens, count, slot):
        body = {"prompt": tokens, "n_predict": count, "id_slot": slot, "ignore_eos": True, "temperature": 0}
        return client.post("/completion", json=body).raise_for_status().json()["timings"]

    start = time.perf_counter()
    ask(prompts[0][0] + prompts[0][1], 1, 0)
    reading = time.perf_counter() - start
    for slot in range(options.slots):
        action = {"action": "restore" if slot else "save"}
        client.post(f"/slots/{slot}", params=action, json={"filename": "paper"}).raise_for_status()
    with ThreadPoolExecutor(options.slots) as pool:
        timings = list(
            pool.map(lambda n: ask(sum(prompts[n], ()), options.reply, n % options.slots), range(15))
        )
    whole = time.perf_counter() - start
    assert all(timing["prompt_n"] < 100 for timing in timings), "it read the paper again"
    rate = sum(timing["predicted_n"] for timing in timings) / (whole - reading)
    print(f"llama-server, {options.slots} slots: reads {options.tokens / reading:.0f} tokens/s, ", end="")
    print(f"writes {rate:.1f} tokens/s; the job takes {whole:.0f} s", flush=True)
    return whole


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("paper")
    parser.add_argument("--model", default="local")
    parser.add_argument("--tokens", type=int)
    parser.add_argument("--reply", type=int, default=48, help="tokens of each reply")
    parser.add_argument("--one-by-one", type=int, default=2, help="questions put to transformers.generate")
    parser.add_argument("--llama-server")
    parser.add_argument("--gguf", nargs="+", default=[], help="the same model, converted")
    parser.add_argument("--llama-flags", default="-fa off", help="flash attention slows it on a CPU")
    parser.add_argument("--slots", type=int, default=len(TASKS))
    options = parser.parse_args()
    if bool(options.llama_server) != bool(options.gguf):
        parser.error("--llama-server and --gguf go together")
    options.tokens = options.tokens or {"speed": 8000, "memory": 15_000}[options.measure]

    source = Source(options.model)
    source.download()
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.folder)
    tokens = tokenizer.encode("\n".join(passage.text for passage in read_paper(options.paper).passages))
    if len(tokens) < options.tokens:
        sys.exit(f"The paper has only {len(tokens)} tokens.")
    paper = tokenizer.decode(tokens[: options.tokens], clean_up_tokenization_spaces=False)

    rate, seconds = asyncio.run(embedded(options, paper))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak resident memory with {options.tokens} tokens of paper: {peak / 1e9:.1f} GB", flush=True)
    if options.measure == "speed":
        vocabulary = Vocabulary(tokenizer, len(tokenizer))
        prompts = [vocabulary.chat(INSTRUCTIONS, paper, task) for task in TASKS]
        print(
            f"Writing: {rate / generate(options, source, prompts):.1f} times as fast as generate", flush=True
        )
        for gguf in options.gguf:
            ratio = llama(options, gguf, prompts) / seconds
            print(f"The job: {ratio:.1f} times as fast as llama-server on {Path(gguf).name}", flush=True)


if __name__ == "__main__":
    main()
