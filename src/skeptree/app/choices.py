"""From the set-up form to the settings of a run, and from those to the API's options."""

import hashlib
import json
from typing import Any, Literal, cast
from urllib.parse import urlsplit

from pydantic import BaseModel

from skeptree.errors import InputError
from skeptree.settings import Options, Settings

_ADDRESSES = ("base_url", "judge_model", "judge_base_url")
_OF_ONE_MODEL = ("model", *_ADDRESSES, "price", "context", "vision")


class Choices(BaseModel):
    """The form's fields. An empty one leaves its setting to the defaults."""

    where: Literal["kept", "local", "hosted", "server"] = "kept"
    hosted_model: str = ""
    server_model: str = ""
    server_url: str = ""
    effort: str = ""
    field: str = ""
    venue: str = ""
    notes: str = ""
    budget: str = ""
    literature: bool = False
    yes: bool = False
    estimated: str = ""  # the `fingerprint` of the settings whose destination and cost were on show


class Defaults:
    """What `skeptree serve` was started with."""

    def __init__(self, options: Options) -> None:
        self._settings = Settings.load(**options)
        self.settings = _stored(self._settings)

    def chosen(self, choices: Choices, earlier: dict[str, Any]) -> dict[str, Any]:
        settings = dict(earlier or self.settings)
        if choices.where != "kept":
            settings |= dict.fromkeys(_OF_ONE_MODEL) | dict.fromkeys(_ADDRESSES, "") | _model(choices)
        for name in ("effort", "field", "venue", "budget"):
            settings[name] = getattr(choices, name).strip() or None
        settings |= {"notes": choices.notes.strip(), "literature": choices.literature, "yes": choices.yes}
        return _stored(Settings.load(**cast(Options, settings)))

    def options(self, settings: dict[str, Any]) -> Options:
        """A server's key goes only to the server that it was given for."""
        keys = {}
        for prefix in ("", "judge_"):
            key = getattr(self._settings, f"{prefix}api_key")
            servers = ("base_url", f"{prefix}base_url")
            same = all(settings[server] == self.settings[server] for server in servers)
            keys[f"{prefix}api_key"] = key.get_secret_value() if key and same else ""
        return cast(Options, settings | keys)


def fingerprint(settings: dict[str, Any]) -> str:
    shown = {name: value for name, value in settings.items() if name != "yes"}
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]


def model_name(settings: dict[str, Any]) -> str:
    """With no more of a server's address than its host, since an address can hold a key."""
    server = urlsplit(settings["base_url"]).netloc.rpartition("@")[2]
    name: str = settings["model"] + (f" at {server}" if server else "")
    return name + (f", judged by {settings['judge_model']}" if settings["judge_model"] else "")


def _stored(settings: Settings) -> dict[str, Any]:
    stored = settings.model_dump(mode="json")
    return stored | {name: stored[name] or "" for name in _ADDRESSES}


def _model(choices: Choices) -> dict[str, Any]:
    if choices.where == "local":
        return {"model": "local"}
    if choices.where == "hosted":
        if not choices.hosted_model.strip():
            raise InputError("Name the model, as PROVIDER:MODEL.")
        return {"model": choices.hosted_model.strip()}
    if not (choices.server_url.strip() and choices.server_model.strip()):
        raise InputError("Give the server’s address and its name for the model.")
    return {"model": choices.server_model.strip(), "base_url": choices.server_url.strip()}
