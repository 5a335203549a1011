"""The hosted providers, as data, so that naming one imports no SDK."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Provider:
    price_list: str  # its id in genai-prices
    default_host: str
    address_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    sdk: str
    extra: str | None = None  # of this package, if the base install lacks the SDK

    def address(self) -> str | None:
        return _first_set(self.address_variables)

    def key(self) -> str | None:
        return _first_set(self.key_variables)

    def host(self) -> str:
        return urlsplit(self.address() or "").hostname or self.default_host


def _first_set(variables: tuple[str, ...]) -> str | None:
    return next(filter(None, (os.environ.get(name, "").strip() for name in variables)), None)


_OPENAI = Provider("openai", "api.openai.com", ("OPENAI_BASE_URL",), ("OPENAI_API_KEY",), "openai")

PROVIDERS = {
    "anthropic": Provider(
        "anthropic", "api.anthropic.com", ("ANTHROPIC_BASE_URL",), ("ANTHROPIC_API_KEY",), "anthropic"
    ),
    "openai": _OPENAI,
    "openai-chat": _OPENAI,
    "openai-responses": _OPENAI,
    "google": Provider(
        "google",
        "generativelanguage.googleapis.com",
        ("GOOGLE_GEMINI_BASE_URL",),
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "google.genai",
        extra="google",
    ),
    "bedrock": Provider(
        "aws",
        "amazonaws.com",
        ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"),
        ("AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_PROFILE"),
        "boto3",
        extra="bedrock",
    ),
    "openrouter": Provider(
        "openrouter", "openrouter.ai", ("OPENROUTER_BASE_URL",), ("OPENROUTER_API_KEY",), "openai"
    ),
}
