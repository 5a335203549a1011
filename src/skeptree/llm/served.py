"""Any OpenAI-compatible server, over plain HTTP: no SDK is there to add a provider's key."""

import base64
from collections.abc import Sequence
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2
from pydantic import BaseModel, Field, ValidationError

from skeptree.errors import ModelError, StepFailed
from skeptree.llm.backend import Backend, Completion, Facts, Prompt, Transient
from skeptree.llm.failures import failure, printable, retry_after
from skeptree.llm.schema import Schema, bounded
from skeptree.llm.servers import Server, identify, is_small, named_size
from skeptree.llm.targets import Target
from skeptree.llm.tokens import ASSUMED_CONTEXT, estimate_tokens, room_to_reason, text_of
from skeptree.result import Usage
from skeptree.runs import Listener, Note

CRAMPED_CONTEXT = 16_000
CONCURRENCY = 16
BRIEF_CHARACTERS, MOST_CHARACTERS, MOST_ITEMS = 500, 1800, 12  # llama.cpp refuses a bound of 2,000

MORE_CONTEXT = {
    "Ollama": "Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more.",
    "llama.cpp": "Restart llama-server with --ctx-size 32768 or more for each slot.",
    "vLLM": "Restart vLLM with --max-model-len 32768 or more.",
    "LM Studio": "Load the model with a context length of 32768 or more.",
    None: "Raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH=32768).",
}


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Answer(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Counts | None = None


class _Rejected(StepFailed):
    """The server objects to something in the request's body."""


class ServedBackend(Backend):
    timeout = 1800.0  # a CPU takes many minutes to read a paper
    warms_cache = True

    def __init__(self, target: Target, client: httpx2.AsyncClient, server: Server) -> None:
        self._target, self._client, self._server = target, client, server
        self._address = _shown(client.base_url)
        self._unsupported: set[str] = set()
        self._reasons = False
        self.cut_remedy = MORE_CONTEXT[server.kind]
        self.shares_schema = server.kind is None
        size = server.parameters or named_size(f"{target.name} {server.weights}")
        self.facts = Facts(
            name=target.name,
            context=min(filter(None, (target.context, server.context)), default=ASSUMED_CONTEXT),
            destination=target.destination,
            concurrency=server.slots or CONCURRENCY,
            vision=server.vision if target.vision is None else target.vision,
            small=is_small(size),
            likelihoods=server.kind == "vLLM",
        )

    @classmethod
    async def open(cls, target: Target, emit: Listener) -> Self:
        client = _client(target)
        try:
            server = await identify(client, target.name)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            await client.aclose()
            raise ModelError(
                f"Cannot reach {_shown(client.base_url)} ({printable(str(error))}). "
                "Start the server, or check --base-url."
            ) from None
        if server.context and server.context < CRAMPED_CONTEXT:
            few = f"The server's context is only {server.context} tokens, so most papers are read in parts."
            emit(Note(f"{few} {MORE_CONTEXT[server.kind]}"))
        return cls(target, client, server)

    @property
    def identity(self) -> str:
        url = self._client.base_url
        place = f"{url.host}:{url.port}" if self._target.destination else "loopback"  # ports move here
        return f"{self.facts.name} {place}{url.path} {self._server.weights}"

    def output_limit(self, prompt: Prompt) -> int:
        return room_to_reason(prompt, self.facts.context) if self._reasons else prompt.max_tokens

    async def complete(self, prompt: Prompt) -> Completion:
        answer = await self._chat(prompt)
        choice = answer.choices[0]
        content = choice.message.content or ""
        text = content if isinstance(content, str) else "".join(str(p.get("text", "")) for p in content)
        self._reasons |= _shows_reasoning(answer, text)
        refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
        return Completion(text, _usage(answer, prompt, text), choice.finish_reason == "length", refused)

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[float], Usage]:
        body = {
            "model": self._target.name,
            "prompt": [text + continuation for text, continuation in pairs],
            "max_tokens": 1,
            "prompt_logprobs": 0,
        }
        answer = await self._post("completions", body)
        try:
            choices = sorted(answer["choices"], key=lambda choice: choice["index"])
            losses = [_loss(c["prompt_logprobs"], pair[1]) for c, pair in zip(choices, pairs, strict=True)]
            return losses, Usage(
                calls=1, input_tokens=answer["usage"]["prompt_tokens"], output_tokens=len(pairs)
            )
        except (KeyError, TypeError, ValueError, ZeroDivisionError):
            raise StepFailed(f"{self._address} returned no prompt likelihoods.") from None

    async def close(self) -> None:
        await self._client.aclose()

    async def _chat(self, prompt: Prompt) -> _Answer:
        while True:
            body = self._body(prompt)
            try:
                return _Answer.model_validate(await self._post("chat/completions", body))
            except _Rejected as rejection:
                self._unsupported |= _objected_to(str(rejection).lower())
                if self._body(prompt) == body:
                    raise
            except ValidationError:
                raise Transient("the answer was not a chat completion.", maybe_billed=True) from None

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        room = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        body = {"model": self._target.name, "messages": _messages(prompt), room: prompt.max_tokens}
        if "temperature" not in self._unsupported:
            body["temperature"] = prompt.temperature
        if "response_format" not in self._unsupported:
            named = {"name": "reply", "strict": True, "schema": self._schema(prompt)}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return body

    def _schema(self, prompt: Prompt) -> Schema:
        if self.shares_schema:
            return prompt.shared_schema
        if self.facts.small:  # it would repeat itself until its room ran out, and again on each retry
            return bounded(prompt.schema, BRIEF_CHARACTERS if prompt.brief else MOST_CHARACTERS, MOST_ITEMS)
        return prompt.schema

    async def _post(self, path: str, body: dict[str, Any]) -> Any:
        try:
            response = await self._client.post(path, json=body)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Transient(f"nothing answers at {self._address}.", unreachable=True) from None
        except httpx2.HTTPError as error:
            raise Transient(f"the connection broke ({type(error).__name__}).", maybe_billed=True) from None
        if not response.is_success:
            raise self._failure(response)
        try:
            return response.json()
        except ValueError:
            raise Transient(f"{self._address} did not answer in JSON.", maybe_billed=True) from None

    def _failure(self, response: httpx2.Response) -> Exception:
        key, offered = _key(self._target), ", ".join(self._server.offered[:10])
        error = failure(
            response.status_code,
            response.text.replace(key, "[key]") if key else response.text,
            retry_after(response.headers),
            model=f"{self._target.name} at {self._address}",
            key_remedy="Put the server's key in SKEPTREE_API_KEY (a judge's in SKEPTREE_JUDGE_API_KEY).",
            name_remedy=f"The server offers: {printable(offered)}."
            if offered
            else "Check --model, and --base-url, which usually ends in /v1.",
        )
        return _Rejected(str(error)) if isinstance(error, StepFailed) else error


def _key(target: Target) -> str:
    return target.api_key.get_secret_value().strip() if target.api_key else ""


def _client(target: Target) -> httpx2.AsyncClient:
    address, key = target.base_url or "", _key(target)
    return httpx2.AsyncClient(
        base_url=address if urlsplit(address).path.strip("/") else f"{address.rstrip('/')}/v1",
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=httpx2.Timeout(None, connect=10),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
        trust_env=target.destination is not None,  # a proxy must not carry the paper off this machine
    )


def _shown(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}{url.path.rstrip('/')}"  # without a password


def _messages(prompt: Prompt) -> list[dict[str, Any]]:
    content: str | list[dict[str, Any]] = "\n\n".join(filter(None, (prompt.prefix, prompt.task)))
    if prompt.images:
        urls = (f"data:image/png;base64,{base64.b64encode(image).decode()}" for image in prompt.images)
        content = [
            *([{"type": "text", "text": prompt.prefix}] if prompt.prefix else []),
            *({"type": "image_url", "image_url": {"url": url}} for url in urls),
            {"type": "text", "text": prompt.task},
        ]
    system = [{"role": "system", "content": prompt.instructions}] if prompt.instructions else []
    return [*system, {"role": "user", "content": content}]


def _objected_to(said: str) -> set[str]:
    signs = {
        "max_completion_tokens": "max_tokens",
        "temperature": "temperature",
        "response_format": "response_format",
        "json_schema": "response_format",
    }
    if "too long" in said:
        return set()
    return {parameter for sign, parameter in signs.items() if sign in said}


def _usage(answer: _Answer, prompt: Prompt, text: str) -> Usage:
    """Estimated where the server gives no counts, so that caps still hold."""
    counts = answer.usage or _Counts()
    read = counts.prompt_tokens or 0
    cached = (counts.prompt_tokens_details or _Details()).cached_tokens or 0
    if cached > read:  # some gateways count only what was new
        read += cached
    # Some servers leave reasoning out of the completion, and count it only in the total.
    written = max(counts.completion_tokens or 0, (counts.total_tokens or 0) - read if read else 0)
    return Usage(
        calls=1,
        input_tokens=read or estimate_tokens(text_of(prompt)),
        cached_tokens=cached,
        output_tokens=written or estimate_tokens(text),
    )


def _shows_reasoning(answer: _Answer, text: str) -> bool:
    message, details = answer.choices[0].message, answer.usage and answer.usage.completion_tokens_details
    counted = details and details.reasoning_tokens
    return bool(counted or message.reasoning or message.reasoning_content or text.startswith("<think>"))


def _loss(positions: list[dict[str, Any] | None], continuation: str) -> float:
    """With prompt_logprobs=0, each position but the first lists just the prompt's own token."""
    logprobs, covered = [], 0
    for position in filter(None, reversed(positions)):
        if covered >= len(continuation.strip()):
            break
        token = next(iter(position.values()))
        logprobs.append(float(token["logprob"]))
        covered += len(token["decoded_token"])
    return -sum(logprobs) / len(logprobs)
