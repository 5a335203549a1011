"""Sorts a provider's refusals: try again, give up this step, or stop the run."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from skeptree.errors import ModelError, StepFailed
from skeptree.llm.backend import Transient

LONGEST_QUOTE = 300
_OUT_OF_CREDIT = re.compile("insufficient_quota|credit balance|insufficient (credits|balance)", re.I)
_TOO_LONG = re.compile("context.(length|size|window)|prompt is too long|too many tokens", re.I)
_BAD_KEY = re.compile("api.key.(not.valid|invalid)|(invalid|incorrect).api.key", re.I)
_FLAGGED = re.compile("moderation|flagged", re.I)
_NO_SUCH_MODEL = re.compile(
    "model_not_found|(invalid|unknown) model|not a valid model|model identifier is invalid"
    r"|model \S+ (not found|does not exist)",
    re.I,
)


def failure(
    status: int, said: str, wait: float | None, *, model: str, key_remedy: str, name_remedy: str
) -> Exception:
    quote = f"HTTP {status}, {printable(said)}"
    if status == 402 or _OUT_OF_CREDIT.search(said):
        return ModelError(f"The account for {model} is out of credit ({quote}). Add some and run again.")
    if status == 403 and _FLAGGED.search(said):  # OpenRouter's answer to one text, not to the key
        return StepFailed(f"The provider of {model} would not take this text ({quote}).")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
        return ModelError(f"The key for {model} was refused ({quote}). {key_remedy}")
    if status in (404, 405, 501) or 300 <= status < 400 or (status == 400 and _NO_SUCH_MODEL.search(said)):
        return ModelError(f"The model {model} was not found ({quote}). {name_remedy}")
    if status in (429, 503, 529):
        return Transient(f"{quote}.", busy=True, retry_after=wait)
    if status in (408, 409) or status >= 500:
        return Transient(f"{quote}.", retry_after=wait, maybe_billed=status in (504, 524))
    if status == 413 or _TOO_LONG.search(said):
        return StepFailed(
            f"The prompt is too long for {model} ({quote}). Give a smaller --context, "
            "and the paper will be read in parts."
        )
    return StepFailed(f"{model} rejected the request ({quote}).")


def retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def printable(said: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    line = " ".join("".join(c if c.isprintable() else " " for c in said[: 4 * LONGEST_QUOTE]).split())
    return line[:LONGEST_QUOTE] or "no message"
