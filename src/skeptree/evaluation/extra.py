"""The libraries of the `eval` extra are imported where they are used, and looked for before any work."""

from importlib.util import find_spec

from skeptree.errors import InputError


def require(*modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(f"This needs {', '.join(missing)}. Run: pip install 'skeptree[eval]'")
