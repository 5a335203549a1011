"""The options that every command with a model shares."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

PaperName = Annotated[
    str,
    typer.Argument(help="PDF, LaTeX (file, folder or archive), Word, JATS, HTML, Markdown, or an arXiv id."),
]
Supplements = Annotated[list[str] | None, typer.Argument(help="Further files, read as appendices.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost, and stop.")]

# Setting: its type, the name of its value in the help, and the help.
_OPTIONS: dict[str, tuple[type, str, str]] = {
    "model": (str, "NAME", "PROVIDER:MODEL, local, local:HUB_ID or local:FOLDER. [default: local]"),
    "base_url": (str, "URL", "An OpenAI-compatible server. Its key, if any, goes in SKEPTREE_API_KEY."),
    "judge_model": (str, "NAME", "Another model for the advocate, moderator, panel and written review."),
    "judge_base_url": (str, "URL", "The judge model's server."),
    "method": (str, "NAME", "skeptree, treereview, concerns, close-reading, a baseline or an ablation."),
    "effort": (str, "LEVEL", "quick, standard or deep. [default: standard; quick when local]"),
    "field": (str, "NAME", "The discipline, or a TOML file. [default: chosen from the paper]"),
    "venue": (str, "NAME", "The form: iclr, neurips, icml, arr, journal, or a TOML file."),
    "notes": (str, "TEXT", 'Steer the review, as in "section 5 is a placeholder".'),
    "language": (str, "NAME", "Write the review in this language. Quotes stay as they are."),
    "literature": (bool, "", "Look up references and close work. This reveals the paper's topic."),
    "literature_until": (str, "DATE", "Ignore work published after YYYY-MM-DD."),
    "budget": (float, "USD", "A hard cap on cost."),
    "max_tokens": (int, "N", "A hard cap on tokens, read and written."),
    "concurrency": (int, "N", "The most calls at once."),
    "timeout": (float, "SECONDS", "The limit for one call."),
    "context": (int, "TOKENS", "The model's context, if its server does not say."),
    "vision": (bool, "", "Whether the model takes images, if its server does not say."),
    "price": (str, "IN,OUT", "Dollars a million tokens, if the price list does not say."),
    "ranker": (str, "NAME", "How treereview ranks chunks: auto, bm25 or perplexity."),
    "yes": (bool, "", "Send the paper even if it holds hidden text that addresses a model."),
}


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's `options` parameter with the shared flags, and hands them in through it."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    shared = [_parameter(name) for name in _OPTIONS if name not in {parameter.name for parameter in own}]

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        values = {parameter.name: arguments.pop(parameter.name) for parameter in shared}
        command(**arguments, options={name: value for name, value in values.items() if value is not None})

    with_options.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
    return with_options


def _parameter(name: str) -> inspect.Parameter:
    kind, metavar, text = _OPTIONS[name]
    flag = name.replace("_", "-")
    flags = f"--{flag}/--no-{flag}" if kind is bool and name != "yes" else f"--{flag}"
    option = typer.Option(flags, metavar=metavar or None, help=text, show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )
