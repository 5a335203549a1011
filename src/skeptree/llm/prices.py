"""What a model charges: the user's own figures, or the price list bundled with genai-prices."""

from dataclasses import dataclass
from typing import Protocol

from skeptree.result import Usage


class Price(Protocol):
    def cost(self, usage: Usage, written: int = 0) -> float:
        """Dollars for `usage.calls` like calls. `written` of the input tokens went into a cache."""


@dataclass(frozen=True)
class StatedPrice:
    """Dollars a million tokens. No cache discount is known, so none is assumed."""

    input: float
    output: float

    def cost(self, usage: Usage, written: int = 0) -> float:
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1e6


@dataclass(frozen=True)
class ListedPrice:
    provider: str
    model: str

    def cost(self, usage: Usage, written: int = 0) -> float:
        import genai_prices

        calls = max(usage.calls, 1)  # long prompts cost more a token, so the mean call is priced
        cached, written = usage.cached_tokens // calls, written // calls
        one = genai_prices.Usage(
            input_tokens=max(usage.input_tokens // calls, cached + written),
            cache_read_tokens=cached,
            cache_write_tokens=written,
            output_tokens=usage.output_tokens // calls,
        )
        return calls * float(genai_prices.calc_price(one, self.model, provider_id=self.provider).total_price)


def listed_price(provider: str, model: str) -> ListedPrice | None:
    price = ListedPrice(provider, model)
    try:
        price.cost(Usage())
    except LookupError:
        return None
    return price
