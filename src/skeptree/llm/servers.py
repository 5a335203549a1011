"""Asks an OpenAI-compatible server what it is, and what it knows about a model."""

import asyncio
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import httpx2
from pydantic import BaseModel, ValidationError

SMALL_PARAMETERS = 6.5e9  # "7B" models have from 6.7 billion
PATIENCE = 10.0  # seconds
PATIENCE_TO_LIST = 60.0
PATIENCE_TO_LOAD = 300.0
POLL = 0.5
PAUSES = (0.5, 2.0, 8.0)  # between tries at a server that is busy


@dataclass(frozen=True)
class Server:
    kind: Literal["llama.cpp", "vLLM", "Ollama", "LM Studio"] | None = None
    offered: tuple[str, ...] = ()
    weights: str = ""  # what really answers, where one name can stand for any model
    context: int | None = None
    parameters: float | None = None
    slots: int | None = None
    vision: bool = False


class _Listed(BaseModel):
    id: str
    owned_by: str | None = None
    root: str | None = None
    max_model_len: int | None = None
    context_length: int | None = None
    meta: dict[str, Any] | None = None


class _Listing(BaseModel):
    data: list[_Listed]


async def identify(client: httpx2.AsyncClient, model: str) -> Server:
    """Raises `httpx2.ConnectError` if nothing listens. Any other silence means an unknown server."""
    try:
        listed = _Listing.model_validate(await _fetch(client, "models", patience=PATIENCE_TO_LIST)).data
    except ValidationError:
        return Server()
    entry = next((entry for entry in listed if entry.id in (model, f"{model}:latest")), None)
    server = Server(offered=tuple(entry.id for entry in listed))
    owners = {entry.owned_by for entry in listed}
    root = str(client.base_url).rstrip("/").removesuffix("/v1")
    if "llamacpp" in owners:
        return await _llama_cpp(client, root, server, entry or listed[0], model)
    if entry is None:
        return server
    if "vllm" in owners:
        return replace(server, kind="vLLM", weights=entry.root or "", context=entry.max_model_len)
    if "organization_owner" in owners:
        return await _lm_studio(client, root, server, model)
    if ":" in entry.id and "version" in await _fetch(client, f"{root}/api/version"):
        return await _ollama(client, root, server, entry.id)
    return replace(server, context=entry.max_model_len or entry.context_length)


def named_size(name: str) -> float | None:
    """Parameters, from a name such as "qwen3:4b", "Mixtral-8x7B" or "SmolLM2-135M"."""
    pattern = r"(?<![a-z0-9.])e?(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z0-9])"
    sizes = [
        int(experts or 1) * float(number) * (1e9 if unit == "b" else 1e6)
        for experts, number, unit in re.findall(pattern, name.lower())
        if unit == "b" or float(number) >= 50  # "1M" is a context's length
    ]
    return max(sizes, default=None)


def is_small(parameters: float | None) -> bool:
    return parameters is not None and parameters < SMALL_PARAMETERS


async def _llama_cpp(
    client: httpx2.AsyncClient, root: str, server: Server, entry: _Listed, model: str
) -> Server:
    props = await _fetch(client, str(httpx2.URL(f"{root}/props", params={"model": model})))
    meta = entry.meta or {}
    return replace(
        server,
        kind="llama.cpp",
        weights=f"{entry.id} {meta.get('size', '')}",
        context=props.get("default_generation_settings", {}).get("n_ctx", meta.get("n_ctx")),  # of one slot
        parameters=meta.get("n_params"),
        slots=props.get("total_slots"),
        vision=bool(props.get("modalities", {}).get("vision")),
    )


async def _lm_studio(client: httpx2.AsyncClient, root: str, server: Server, model: str) -> Server:
    listed = (await _fetch(client, f"{root}/api/v0/models")).get("data", [])
    entry: dict[str, Any] = next((entry for entry in listed if entry.get("id") == model), {})
    context = entry.get("loaded_context_length") or entry.get("max_context_length")
    return replace(server, kind="LM Studio", context=context, slots=2, vision=entry.get("type") == "vlm")


async def _ollama(client: httpx2.AsyncClient, root: str, server: Server, model: str) -> Server:
    # Ollama chooses the context when it loads a model, which a request without a prompt makes it do.
    await _fetch(client, f"{root}/api/generate", {"model": model, "stream": False}, PATIENCE_TO_LOAD)
    running = (await _fetch(client, f"{root}/api/ps")).get("models") or []
    loaded: dict[str, Any] = next((entry for entry in running if entry.get("name") == model), {})
    shown = await _fetch(client, f"{root}/api/show", {"model": model})
    return replace(
        server,
        kind="Ollama",
        context=loaded.get("context_length"),
        parameters=(shown.get("model_info") or {}).get("general.parameter_count"),
        slots=2,
        vision="vision" in (shown.get("capabilities") or []),
    )


async def _fetch(
    client: httpx2.AsyncClient, url: str, body: dict[str, Any] | None = None, patience: float = PATIENCE
) -> dict[str, Any]:
    limits = httpx2.Timeout(patience + POLL, connect=PATIENCE)
    try:
        for pause in (*PAUSES, 0):
            response = await client.request("POST" if body else "GET", url, json=body, timeout=limits)
            # A server taken for unknown has other journal keys, and its review would be paid for again.
            if response.status_code not in (429, 502, 503, 504) or "Loading model" in response.text:
                break
            await asyncio.sleep(pause)
        if response.status_code == 503 and "Loading model" in response.text and patience > 0:  # llama.cpp
            await asyncio.sleep(POLL)
            return await _fetch(client, url, body, patience - POLL)
        answer = response.json() if response.is_success else None
    except (httpx2.ConnectError, httpx2.ConnectTimeout):
        raise
    except (httpx2.HTTPError, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}
