"""Builds each hosted provider's Pydantic AI model. An SDK is imported only when its provider is named."""

import os
from typing import Any

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model

from skeptree.errors import InputError
from skeptree.llm.providers import PROVIDERS

# Only agents start the update check, and we run none. This keeps it so, whatever a later version does.
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")


def vendor_model(prefix: str, name: str, timeout: float) -> Model:
    key, address = PROVIDERS[prefix].key(), PROVIDERS[prefix].address()
    if prefix == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=address))
    if prefix == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(name, provider=GoogleProvider(api_key=key or "", base_url=address))
    if prefix == "bedrock":
        return _bedrock(name, address, timeout)
    if prefix == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        return OpenRouterModel(name, provider=OpenRouterProvider(api_key=key, base_url=address))
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    api = OpenAIChatModel if prefix == "openai-chat" else OpenAIResponsesModel
    return api(name, provider=OpenAIProvider(api_key=key, base_url=address))


def vendor_settings(prefix: str, model: Model, timeout: float, cache_key: str) -> dict[str, Any]:
    if prefix == "bedrock":
        return {}
    settings: dict[str, Any] = {"timeout": timeout, "max_retries": 0}  # `Sender` does the retrying
    if prefix == "openrouter":
        settings["openrouter_provider"] = {"data_collection": "deny"}  # no host that trains on the paper
    if prefix.startswith("openai"):
        settings |= {"openai_store": False, "openai_prompt_cache_key": cache_key}
        if model.profile.get("openai_supports_prompt_cache_breakpoints"):
            # By default each call would also pay to cache its own task, which nothing reads again.
            settings["openai_prompt_cache_options"] = {"mode": "explicit"}
    return settings


def setup_errors(prefix: str) -> tuple[type[Exception], ...]:
    """What an SDK raises past Pydantic AI, such as for an expired login."""
    if prefix != "bedrock":
        return ()
    from botocore.exceptions import BotoCoreError

    return (BotoCoreError,)


def _bedrock(name: str, address: str | None, timeout: float) -> Model:
    import boto3
    from botocore.exceptions import BotoCoreError
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    try:
        session = boto3.Session()
        region = os.environ.get("AWS_REGION") or session.region_name
        if not region:
            raise InputError("Bedrock needs a region. Set AWS_DEFAULT_REGION, for example to us-east-1.")
        if not os.environ.get("AWS_BEARER_TOKEN_BEDROCK") and session.get_credentials() is None:
            raise InputError(
                "Bedrock needs credentials. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_PROFILE, "
                "or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
        provider = BedrockProvider(region_name=region, base_url=address, aws_read_timeout=timeout)
    except (BotoCoreError, UserError) as error:
        raise InputError(f"Bedrock is not set up: {error}") from None
    provider.client.meta.events.register_first("needs-retry.bedrock-runtime", lambda **_: False)
    return BedrockConverseModel(name, provider=provider)
