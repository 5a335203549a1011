"""The local web app. It calls the public API and lays its own templates over the report's."""

from skeptree.app.server import App

__all__ = ["App"]
