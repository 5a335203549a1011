"""Loads a model and serves it. Reviews that run at the same time in one process share one copy."""

import copy
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, ClassVar

import torch
import transformers

from skeptree.llm.local.engine import Engine, Stopped, as_model_error
from skeptree.llm.local.hardware import Hardware
from skeptree.llm.local.int8 import quantise
from skeptree.llm.local.runners import runner_for
from skeptree.llm.local.source import Source
from skeptree.llm.local.vocabulary import Vocabulary
from skeptree.llm.weights import WEIGHTS

_PATIENCE = 5  # seconds to wait for the thread to end; a download cannot be interrupted


class Host:
    _open: ClassVar[dict[tuple[str, Hardware, int], "Host"]] = {}
    _lock = threading.Lock()

    def __init__(self, source: Source, hardware: Hardware, context: int, say: Callable[[str], None]) -> None:
        self.ready: Future[tuple[Engine, Vocabulary]] = Future()
        self.ready.set_running_or_notify_cancel()  # so that no one who waits can cancel it for the others
        self._key = (source.version, hardware, context)
        self._users = 0
        self._stop = threading.Event()
        self._engine: Engine | None = None
        self._thread = threading.Thread(target=self._run, args=(source, hardware, context, say), daemon=True)
        self._thread.start()

    @classmethod
    def join(cls, source: Source, hardware: Hardware, context: int, say: Callable[[str], None]) -> "Host":
        with cls._lock:
            host = cls._open.get((source.version, hardware, context)) or cls(source, hardware, context, say)
            cls._open[host._key] = host
            host._users += 1
            return host

    def leave(self) -> None:
        with self._lock:
            self._users -= 1
            if self._users:
                return
            del self._open[self._key]
        self._stop.set()
        if self._engine:
            self._engine.wake()
        self._thread.join(_PATIENCE)

    def _run(self, source: Source, hardware: Hardware, context: int, say: Callable[[str], None]) -> None:
        def load() -> tuple[Vocabulary, Any]:
            if size := source.bytes_to_download():
                say(f"Downloading {source.name} once: {size / 1e9:.1f} GB, to {source.folder.parents[1]}.")
            source.download()
            say(f"Loading {source.name} ({hardware}).")
            tokenizer = transformers.AutoTokenizer.from_pretrained(source.folder, trust_remote_code=False)
            vocabulary = Vocabulary(tokenizer, source.config.get_text_config().vocab_size)
            return vocabulary, load_weights(source, hardware, context, self._check)

        try:
            vocabulary, model = WEIGHTS.loaded(self._key, load)
            self._engine = Engine(runner_for(model, self._check), context, self._stop)
        except Exception as problem:  # whatever it is, those who wait must hear of it
            self.ready.set_exception(as_model_error(problem))
            return
        self.ready.set_result((self._engine, vocabulary))
        self._engine.serve()

    def _check(self) -> None:
        if self._stop.is_set():
            raise Stopped


def load_weights(
    source: Source, hardware: Hardware, context: int, check: Callable[[], None] = lambda: None
) -> Any:
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = transformers.AutoModelForCausalLM.from_pretrained(
        source.folder,
        config=_with_steady_positions(source.config, context),
        dtype="auto" if hardware.int8 else hardware.dtype,  # as stored, so that no wider copy is made first
        trust_remote_code=False,
        use_safetensors=True,
    ).requires_grad_(False)
    if hardware.int8:
        with torch.no_grad():
            quantise(model, check)
        for parameter in model.parameters():
            parameter.data = parameter.data.to(hardware.dtype)
    return model.to(hardware.device).eval()


def _with_steady_positions(config: Any, context: int) -> Any:
    """LongRoPE changes its frequencies once a sequence grows long, which would spoil all that is cached."""
    config = copy.deepcopy(config)
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    if "long_factor" in rope and context > rope.get("original_max_position_embeddings", 0):
        rope["short_factor"] = rope["long_factor"]
    return config
