"""The hosted providers, as data, so that naming one imports no SDK."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Provider:
    price_list: str  # its id in genai-prices
    default_host: str
    address_variables: tuple[str, ...]  # its SDK sends to the first of these that is set

    def host(self) -> str:
        address = next(filter(None, map(os.environ.get, self.address_variables)), "")
        return urlsplit(address).hostname or self.default_host


PROVIDERS = {
    "anthropic": Provider("anthropic", "api.anthropic.com", ("ANTHROPIC_BASE_URL",)),
    "openai": Provider("openai", "api.openai.com", ("OPENAI_BASE_URL",)),
    "google": Provider("google", "generativelanguage.googleapis.com", ("GOOGLE_GEMINI_BASE_URL",)),
    "bedrock": Provider("aws", "amazonaws.com", ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL")),
    "openrouter": Provider("openrouter", "openrouter.ai", ()),
}
