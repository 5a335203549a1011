"""The settings of a run: arguments first, then SKEPTREE_* variables, then the user's config file."""

import os
import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypedDict, Unpack

from platformdirs import user_config_path
from pydantic import Field, NonNegativeFloat, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from skeptree.errors import InputError

EffortName = Literal["quick", "standard", "deep"]
RankerName = Literal["auto", "bm25", "perplexity"]
HOSTED = ("anthropic", "openai", "openai-chat", "openai-responses", "google", "bedrock", "openrouter")


class Options(TypedDict, total=False):
    """`Settings` as keyword arguments. None leaves a setting to the environment or its default.

    An empty `base_url`, `judge_model` or `judge_base_url` means none, whatever is stored.
    """

    model: str | None
    base_url: str | None
    api_key: str | None
    judge_model: str | None
    judge_base_url: str | None
    judge_api_key: str | None
    context: int | None
    vision: bool | None
    price: tuple[float, float] | str | None
    method: str | None
    effort: EffortName | None
    ranker: RankerName | None
    concurrency: int | None
    timeout: float | None
    budget: float | None
    max_tokens: int | None
    field: str | None
    venue: str | None
    notes: str | None
    language: str | None
    literature: bool | None
    literature_until: date | str | None
    yes: bool | None


def config_file() -> Path:
    return user_config_path("skeptree") / "config.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SKEPTREE_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    model: str = "local"
    base_url: str | None = None
    api_key: SecretStr | None = Field(None, exclude=True)  # for base_url only
    judge_model: str | None = None
    judge_base_url: str | None = None
    judge_api_key: SecretStr | None = Field(None, exclude=True)
    context: int | None = Field(None, ge=2048)
    vision: bool | None = None
    price: Annotated[tuple[NonNegativeFloat, NonNegativeFloat] | None, NoDecode] = None  # USD a million

    method: str = "skeptree"
    effort: EffortName | None = None  # None: follows the method and the model
    ranker: RankerName = "auto"

    concurrency: int | None = Field(None, ge=1)  # None: follows the model
    timeout: float | None = Field(None, gt=0)
    budget: float | None = Field(None, gt=0)
    max_tokens: int | None = Field(None, gt=0)

    field: str | None = None  # None: chosen from the paper
    venue: str | None = None  # None: the field's usual form
    notes: str = ""
    language: str | None = None
    literature: bool = False
    literature_until: date | None = None
    yes: bool = False

    @classmethod
    def load(cls, **options: Unpack[Options]) -> Self:
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        try:
            settings = cls(**_not_inherited(given), **given)
        except ValidationError as error:
            problems = (f"{e['loc'][0]}: {e['msg'].removeprefix('Value error, ')}" for e in error.errors())
            raise InputError("Bad setting. " + "; ".join(problems)) from None
        if settings.base_url and "model" not in settings.model_fields_set:
            raise InputError("--base-url needs --model: the server's own name for the model.")
        if settings.judge_base_url and not settings.judge_model:
            raise InputError("--judge-base-url needs --judge-model.")
        return settings

    @property
    def embedded(self) -> bool:
        return self.base_url is None and is_embedded(self.model)

    @field_validator("price", mode="before")
    @classmethod
    def _split_price(cls, value: object) -> object:
        if isinstance(value, str) and value.count(",") != 1:
            raise ValueError("give dollars a million tokens as IN,OUT, such as 2,10")
        return value.split(",") if isinstance(value, str) else value

    @field_validator("base_url", "judge_base_url")
    @classmethod
    def _web_address(cls, value: str | None) -> str | None:
        if value and not value.startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        return value or None

    @field_validator("judge_model")
    @classmethod
    def _named(cls, value: str | None) -> str | None:
        return value or None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # Nothing is read from the working folder: a downloaded paper could bring its own .env.
        return init_settings, env_settings, InitSettingsSource(settings_cls, _stored())


def is_embedded(model: str) -> bool:
    return model == "local" or model.startswith("local:")


def _not_inherited(given: dict[str, Any]) -> dict[str, Any]:
    """Stored settings that belong to a model or server other than the one asked for, each as None."""
    variables = {name: os.environ.get(f"SKEPTREE_{name.upper()}") for name in Settings.model_fields}
    layers = [_stored(), {name: value for name, value in variables.items() if value}, given]

    def level(name: str) -> int:
        return max((n for n, layer in enumerate(layers) if name in layer), default=-1)

    def value(name: str) -> str:
        return str(layers[level(name)].get(name, ""))

    dropped = []
    if is_embedded(value("model")):  # what is stored must not carry off a run asked for on this machine
        dropped += [name for name in ("judge_model", "judge_base_url") if level(name) < level("model")]
    for model, url, key in (
        ("model", "base_url", "api_key"),
        ("judge_model", "judge_base_url", "judge_api_key"),
    ):
        names_its_place = is_embedded(value(model)) or value(model).startswith(tuple(f"{p}:" for p in HOSTED))
        if names_its_place and level(url) < level(model):
            dropped.append(url)
        if layers[level(key)].get(url, value(url)) != value(url):
            dropped.append(key)
    return dict.fromkeys(name for name in dropped if name not in given)


def _stored() -> dict[str, Any]:
    path = config_file()
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
