"""A model's files, in a folder or on the hub. Files that are already here are used without asking the hub."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import httpx2
import huggingface_hub as hub
import torch
import transformers
from huggingface_hub import constants, errors

from skeptree.errors import ModelError
from skeptree.llm.local.runners import packable

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"

_WEIGHTS, _WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"
_SMALL_FILES = (
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
)
# In transformers, these forget their state when they are given more than one token at a time.
_CANNOT_CONTINUE = ("mamba", "falcon_mamba", "jamba", "zamba", "recurrent_gemma", "rwkv", "xlstm")


class Source:
    def __init__(self, name: str) -> None:
        constants.HF_HUB_DISABLE_TELEMETRY = True  # its variable is read on import, which may be long past
        self.name = name.partition(":")[2] or DEFAULT_MODEL
        self._on_hub = not Path(self.name).expanduser().is_dir()
        self._revision: str | None = None
        self.folder = Path(self.name).expanduser()
        if self._on_hub:
            with self._explained():
                self.folder = self._fetch("config.json").parent
            self._revision = self.folder.name
        try:
            self.config = transformers.AutoConfig.from_pretrained(self.folder, trust_remote_code=False)
            with torch.device("meta"):
                outline = transformers.AutoModelForCausalLM.from_config(  # type: ignore[no-untyped-call]
                    self.config, trust_remote_code=False
                )
        except (OSError, ValueError) as problem:
            raise ModelError(
                f"{self.name} is not a language model that transformers {transformers.__version__} can run by "
                f"itself, and code that comes with a model is never run. {str(problem).splitlines()[0]}"
            ) from problem
        if self.config.model_type in _CANNOT_CONTINUE:
            raise ModelError(
                f"A {self.config.model_type} model cannot go on from a paper that it has read. Run {self.name} in "
                "a server such as vLLM or llama.cpp, and give --base-url."
            )
        self.parameters: int = outline.num_parameters()
        self.packable = packable(outline)

    @cached_property
    def version(self) -> str:
        """Changes when the weights do."""
        if self._revision:
            return self._revision
        files = [
            (p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in self.folder.iterdir() if p.is_file()
        ]
        return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()

    def bytes_to_download(self) -> int:
        if not self._on_hub:
            return 0
        with self._explained():
            missing = [name for name in self._weight_files() if not (self.folder / name).exists()]
            urls = [hub.hf_hub_url(self.name, name, revision=self._revision) for name in missing]
            return sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)

    def download(self) -> None:
        if not self._on_hub:
            return
        with self._explained():
            missing = [name for name in self._weight_files() if not (self.folder / name).exists()]
            # The weights come last, so their presence shows that the optional files were looked for.
            for name in _SMALL_FILES if missing else ():
                self._fetch_if_any(name)
            for name in missing:
                self._fetch(name)

    def _weight_files(self) -> list[str]:
        index = None if (self.folder / _WEIGHTS).exists() else self._fetch_if_any(_WEIGHTS_INDEX)
        return sorted(set(json.loads(index.read_bytes())["weight_map"].values())) if index else [_WEIGHTS]

    def _fetch(self, name: str) -> Path:
        cached = hub.try_to_load_from_cache(self.name, name, revision=self._revision)
        return Path(
            cached
            if isinstance(cached, str)
            else hub.hf_hub_download(self.name, name, revision=self._revision)
        )

    def _fetch_if_any(self, name: str) -> Path | None:
        try:
            return self._fetch(name)
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.LocalEntryNotFoundError as problem:
            # A mirror's 404 lacks the header by which the hub's client tells a missing file from an outage.
            cause = problem.__cause__
            if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 404:
                return None
            raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except errors.GatedRepoError as problem:
            raise ModelError(
                f"{self.name} is gated. Accept its terms on its page, and set HF_TOKEN."
            ) from problem
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as problem:
            raise ModelError(
                f"{self.name} is neither a folder nor a model on the Hugging Face hub."
            ) from problem
        except errors.RemoteEntryNotFoundError as problem:
            raise ModelError(
                f"{self.name} has no config.json with safetensors weights. For a GGUF model, run it in "
                "llama.cpp or Ollama and give --base-url."
            ) from problem
        except (OSError, httpx2.HTTPError) as problem:
            raise ModelError(
                f"{self.name} is not on this machine and could not be downloaded. Check its name, the connection "
                f"and the free disk space. {str(problem).strip().splitlines()[0] if str(problem) else ''}"
            ) from problem
