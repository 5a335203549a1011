"""Anthropic, OpenAI, Google, Bedrock and OpenRouter, through Pydantic AI."""

import hashlib
from typing import TYPE_CHECKING, Any, Self, cast

from pydantic_ai import exceptions as vendor
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    BinaryContent,
    CachePoint,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from skeptree.errors import ModelError, StepFailed
from skeptree.llm.backend import Backend, Completion, Facts, Prompt, Transient
from skeptree.llm.failures import failure, printable, retry_after
from skeptree.llm.providers import PROVIDERS
from skeptree.llm.servers import is_small, named_size
from skeptree.llm.targets import Target
from skeptree.llm.tokens import ASSUMED_CONTEXT, estimate_tokens, room_to_reason, text_of
from skeptree.llm.vendors import setup_errors, vendor_model, vendor_settings
from skeptree.result import Usage

if TYPE_CHECKING:
    from skeptree.llm.gemini_cache import GeminiCache

CONCURRENCY = 32
TIMEOUT = 600.0


class HostedBackend(Backend):
    timeout = TIMEOUT
    warms_cache = True
    shares_schema = True

    def __init__(self, target: Target, timeout: float | None) -> None:
        self._target = target
        self._prefix, _, name = target.name.partition(":")
        self._sdk_timeout = (timeout or TIMEOUT) + 5  # `Sender` gives up first
        self._model = vendor_model(self._prefix, name, self._sdk_timeout)
        profile = self._model.profile
        self._constrained = profile.get("supports_json_schema_output", False)
        self._reasons = bool(
            profile.get("thinking_enabled_by_default") or profile.get("thinking_always_enabled")
        )
        self._takes_temperature = not (self._reasons or profile.get("anthropic_disallows_sampling_settings"))
        self._gemini: GeminiCache | None = None
        if self._prefix == "google":
            from skeptree.llm import gemini_cache

            self._gemini = gemini_cache.GeminiCache(cast(Any, self._model).client, name)
        self.facts = Facts(
            name=target.name,
            context=target.context or self._model.context_window or ASSUMED_CONTEXT,
            destination=target.destination,
            concurrency=CONCURRENCY,
            vision=profile.get("supports_image_input", True) if target.vision is None else target.vision,
            small=is_small(named_size(name)),
        )

    @classmethod
    async def open(cls, target: Target, timeout: float | None) -> Self:
        backend = cls(target, timeout)
        await backend._model.__aenter__()
        return backend

    @property
    def identity(self) -> str:
        return f"{self.facts.name} {self.facts.destination}"

    def output_limit(self, prompt: Prompt) -> int:
        return room_to_reason(prompt, self.facts.context) if self._reasons else prompt.max_tokens

    async def complete(self, prompt: Prompt) -> Completion:
        cache = await self._gemini.holding(prompt) if self._gemini else None
        constrained = self._constrained
        try:
            response = await model_request(
                self._model,
                [_message(prompt, cached=cache is not None)],
                model_settings=self._settings(prompt, cache),
                model_request_parameters=_parameters(prompt) if constrained else None,
                instrument=False,
            )
        except (vendor.AgentRunError, vendor.UserError) as error:
            if self._gemini and cache and _concerns(error, "cache"):
                self._gemini.lost(cache)
            elif constrained and _concerns(error, "schema", "grammar"):
                self._constrained = False  # the task describes the shape too, and replies are validated
            else:
                raise self._translated(error) from None
            return await self.complete(prompt)
        except setup_errors(self._prefix) as error:
            raise ModelError(f"{self.facts.name} cannot be used: {printable(str(error))}") from None
        return self._completion(prompt, response)

    async def close(self) -> None:
        if self._gemini:
            await self._gemini.close()
        await self._model.__aexit__(None, None, None)

    def _settings(self, prompt: Prompt, cache: str | None) -> ModelSettings:
        cache_key = hashlib.sha256((prompt.instructions + prompt.prefix).encode()).hexdigest()[:32]
        settings = vendor_settings(self._prefix, self._model, self._sdk_timeout, cache_key)
        settings["max_tokens"] = prompt.max_tokens
        if self._takes_temperature:
            settings["temperature"] = prompt.temperature
        if cache:
            settings["google_cached_content"] = cache
        return cast(ModelSettings, settings)

    def _completion(self, prompt: Prompt, response: ModelResponse) -> Completion:
        counts, text = response.usage, response.text or ""
        stored = self._gemini.take_written() if self._gemini else 0
        usage = Usage(
            calls=1,
            input_tokens=(counts.input_tokens or estimate_tokens(text_of(prompt))) + stored,
            cached_tokens=counts.cache_read_tokens,
            output_tokens=counts.output_tokens or estimate_tokens(text),
        )
        if self._target.price:
            usage.cost_usd = self._target.price.cost(usage, written=counts.cache_write_tokens)
        self._reasons |= counts.output_reasoning_tokens > 0 or response.thinking is not None
        reason = response.finish_reason
        return Completion(text, usage, cut_short=reason == "length", refused=reason == "content_filter")

    def _translated(self, error: Exception) -> Exception:
        said = printable(str(error))
        if isinstance(error, vendor.ModelHTTPError):
            provider = PROVIDERS[self._prefix]
            body = f"{error.body} {error.hint or ''}"
            guess = f" Did you mean {error.suggested_model_id}?" if error.suggested_model_id else ""
            return failure(
                _status(error),
                body.replace(key, "[key]") if (key := provider.key()) else body,
                retry_after(error.headers or {}) or error.retry_after,
                model=self.facts.name,
                key_remedy=f"Check {' or '.join(provider.key_variables)}.",
                name_remedy=f"Check --model.{guess}",
            )
        if isinstance(error, vendor.ModelAuthenticationError | vendor.ModelNotFoundError):
            return ModelError(f"{self.facts.name} cannot be used: {said}")
        if isinstance(error, vendor.ModelConnectionError) and error.phase in ("pool", "connect"):
            return Transient(f"nothing answers at {self.facts.destination}.", unreachable=True)
        if isinstance(error, vendor.ModelRequestRejectedError | vendor.ContentFilterError | vendor.UserError):
            return StepFailed(f"{self.facts.name} rejected the request: {said}")
        return Transient(said, maybe_billed=True)


def _message(prompt: Prompt, cached: bool) -> ModelRequest:
    content: list[UserContent] = [prompt.prefix, CachePoint()] if prompt.prefix and not cached else []
    content += [BinaryContent(image, media_type="image/png") for image in prompt.images]
    # Not `instructions=`, which some OpenAI models place after the input, outside the cached prefix.
    system = [SystemPromptPart(prompt.instructions)] if prompt.instructions and not cached else []
    return ModelRequest([*system, UserPromptPart([*content, prompt.task])])


def _parameters(prompt: Prompt) -> ModelRequestParameters:
    return ModelRequestParameters(
        output_mode="native",
        output_object=OutputObjectDefinition(prompt.shared_schema, name="reply", strict=True),
        prompted_output_template=False,  # or the schema may be written out ahead of the paper
    )


def _status(error: vendor.ModelHTTPError) -> int:
    """Providers disagree on statuses; Pydantic AI knows what each one means."""
    meanings = {
        vendor.ModelQuotaExceededError: 402,
        vendor.ModelAuthenticationError: 401,
        vendor.ModelNotFoundError: 404,
        vendor.ModelRateLimitError: 429,
        vendor.ModelContextWindowExceededError: 413,
    }
    return next((status for kind, status in meanings.items() if isinstance(error, kind)), error.status_code)


def _concerns(error: Exception, *subjects: str) -> bool:
    status = error.status_code if isinstance(error, vendor.ModelHTTPError) else None
    refused = status in (400, 403, 404) or isinstance(error, vendor.ModelRequestRejectedError)
    return refused and any(subject in str(error).lower() for subject in subjects)
