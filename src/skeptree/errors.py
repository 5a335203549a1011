"""The errors that callers are meant to see. Each message names the cause and, where known, the remedy."""


class SkeptreeError(Exception):
    """Stops the command; shown without a traceback."""

    exit_code = 1


class InputError(SkeptreeError):
    """A file or an option cannot be used. Raised before any model call."""

    exit_code = 2


class ConfirmationNeeded(InputError):
    """The paper may be sent only after the user has read the message and agreed (`yes=True`)."""


class ModelError(SkeptreeError):
    """No call to this model can succeed: a refused key, an unknown name, a prompt cut by the server."""


class StepFailed(SkeptreeError):
    """One step failed for good. A review records it as a gap and goes on."""


class CapReached(StepFailed):
    """The step would exceed the run's cap on money or tokens."""
