"""Which models the settings name, where the paper would go and at what price. Sends nothing."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from pydantic import SecretStr

from skeptree.errors import InputError
from skeptree.llm.prices import Price, StatedPrice, listed_price
from skeptree.llm.providers import PROVIDERS
from skeptree.result import Usage
from skeptree.settings import Settings, is_embedded

LOCAL_EXTRA = ("torch", "transformers", "llguidance")
NO_MODEL = """No model is set up. There are two ways forward:
  On this machine, with no account:  pip install 'skeptree[local]'
  With a stronger model:             --model PROVIDER:MODEL and that provider's key in the environment,
                                     or --model NAME --base-url URL for a server of your own"""


@dataclass(frozen=True)
class Target:
    kind: Literal["embedded", "served", "hosted"]
    name: str
    destination: str | None = None  # a host; None if the paper stays on this machine
    price: Price | None = None
    base_url: str | None = field(default=None, repr=False)
    api_key: SecretStr | None = None
    context: int | None = None  # as the user stated it
    vision: bool | None = None

    def cost(self, usage: Usage) -> float | None:
        """Dollars for a predicted usage, or None if the price is not known."""
        return self.price.cost(usage) if self.price else None

    def require_setup(self) -> None:
        if self.kind == "embedded" and not all(map(_installed, LOCAL_EXTRA)):
            raise InputError(NO_MODEL)
        key = self.api_key.get_secret_value().strip() if self.api_key else ""
        if not (key.isascii() and key.isprintable()):
            raise InputError("The server's key has characters that no key has. Copy it again.")
        if self.kind != "hosted":
            return
        provider = PROVIDERS[self.name.partition(":")[0]]
        if provider.extra and not _installed(provider.sdk):
            raise InputError(f"{self.name} needs an extra: pip install 'skeptree[{provider.extra}]'")
        if not provider.key() and provider.sdk != "boto3":  # AWS has many more places to look
            raise InputError(f"{self.name} needs a key. Set {' or '.join(provider.key_variables)}.")


@dataclass(frozen=True)
class Plan:
    raiser: Target
    judge: Target

    @property
    def targets(self) -> list[Target]:
        return [self.raiser] if self.judge is self.raiser else [self.raiser, self.judge]

    @property
    def destinations(self) -> list[str]:
        """The hosts that will receive the paper; empty if it stays on this machine."""
        return list(dict.fromkeys(target.destination for target in self.targets if target.destination))

    @property
    def priced(self) -> bool:
        """Whether calls are known to cost money."""
        return any(target.cost(Usage(input_tokens=1000, output_tokens=1000)) for target in self.targets)

    def cost(self, usage: Usage) -> float | None:
        """Dollars for a predicted usage, at the dearer model's price. None if a price is not known."""
        costs = [target.cost(usage) for target in self.targets]
        return None if None in costs else max(cost or 0.0 for cost in costs)

    def require_setup(self) -> None:
        """Raises `InputError` if this machine lacks a key or an extra."""
        for target in self.targets:
            target.require_setup()


def describe(settings: Settings) -> Plan:
    raiser = _target(settings, settings.model, settings.base_url, settings.api_key)
    plan = Plan(raiser, _judge(settings, raiser))
    for target in plan.targets:
        if settings.budget is not None and target.price is None:
            raise InputError(
                f"--budget cannot be kept, since the price of {target.name} is not known. "
                "Give it with --price IN,OUT (dollars a million tokens), or use --max-tokens."
            )
    return plan


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:  # of its parent package
        return False


def _judge(settings: Settings, raiser: Target) -> Target:
    name = settings.judge_model
    if name is None or (name == settings.model and settings.judge_base_url is None):
        return raiser
    if settings.judge_base_url:
        return _target(settings, name, settings.judge_base_url, settings.judge_api_key, judging=True)
    if is_embedded(name) or name.partition(":")[0] in PROVIDERS:
        return _target(settings, name, None, None, judging=True)
    key = settings.judge_api_key or settings.api_key
    return _target(settings, name, settings.base_url, key, judging=True)


def _target(
    settings: Settings, name: str, base_url: str | None, key: SecretStr | None, *, judging: bool = False
) -> Target:
    stated = StatedPrice(*settings.price) if settings.price else None
    context, vision = settings.context, settings.vision
    if base_url:
        host = _host(base_url)
        destination = None if is_loopback(host) else host
        return Target("served", name, destination, stated, base_url, key, context, vision)
    if is_embedded(name):
        return Target("embedded", name, price=StatedPrice(0, 0), context=context)
    prefix, _, model = name.partition(":")
    if prefix not in PROVIDERS or not model:
        raise InputError(
            f"Cannot tell where the model {name!r} runs. Write PROVIDER:MODEL with one of "
            f"{', '.join(PROVIDERS)}; or give its server with --base-url; or use local:NAME."
        )
    provider = PROVIDERS[prefix]
    listed = listed_price(provider.price_list, model)
    price = (listed or stated) if judging else (stated or listed)  # --price is about --model first
    return Target("hosted", name, provider.host(), price, context=context, vision=vision)


def _host(base_url: str) -> str:
    try:
        address = urlsplit(base_url)
        host, _ = address.hostname, address.port  # reading the port checks it
    except ValueError:
        host = None
    if not host:
        raise InputError("--base-url is not a web address. It should look like http://localhost:8000/v1.")
    return host
