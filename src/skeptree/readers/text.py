"""Bytes to text, for every file that a user saved from an editor."""

from pathlib import Path

from charset_normalizer import from_bytes

from skeptree.errors import InputError

_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark and with plain line feeds."""
    try:
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, name: str) -> str:
    # Source code and mathematics look like noise to the detector, so we take the first encoding that fits.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100.0, preemptive_behaviour=False)
    match = min(matches, key=lambda m: _ENCODINGS.index(m.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
