"""A paper by its arXiv id or address. The PDF is fetched, since findings can be pinned to its pages."""

import os
import re
import tempfile
import time
from pathlib import Path

from platformdirs import user_cache_path

from skeptree.errors import InputError
from skeptree.readers.document import MAX_FILE_BYTES

_NAMED = re.compile(
    r"(?P<prefix>arxiv:\s*|(?:https?:/+)?(?:(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html|src|e-print)/"
    r"|(?:dx\.)?doi\.org/10\.48550/arxiv\.))?"
    r"(?P<id>[0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?|[a-z-]+(?:\.[a-z]{2})?/[0-9]{7}(?:v[0-9]+)?)"
    r"(?(prefix)(?:\.pdf)?/?(?:[?#].*)?)",  # a bare "2401.01234.pdf" is a file's name
    re.I,
)
_FRESH_SECONDS = 24 * 3600  # an id without a version means the latest


def arxiv_id(source: str) -> str | None:
    match = _NAMED.fullmatch(source.strip())
    return match["id"] if match else None


def download(identifier: str) -> Path:
    """The PDF, in the user's cache."""
    path = user_cache_path("skeptree") / "arxiv" / f"{identifier.replace('/', '_')}.pdf"
    if path.exists() and (
        re.search(r"v\d+$", identifier) or time.time() - path.stat().st_mtime < _FRESH_SECONDS
    ):
        return path
    content = _fetch(identifier)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
        partial.write(content)
    Path(partial.name).replace(path)
    return path


def _fetch(identifier: str) -> bytes:
    import httpx2

    server = os.environ.get("SKEPTREE_ARXIV_URL") or "https://arxiv.org"
    address = f"{server.rstrip('/')}/pdf/{identifier}"
    content = bytearray()
    try:
        with httpx2.stream(
            "GET", address, headers={"User-Agent": "skeptree"}, follow_redirects=True, timeout=60
        ) as reply:
            if reply.status_code == 404:
                raise InputError(f"arXiv has no paper {identifier}, and no file has that name.")
            if not reply.is_success:
                raise InputError(f"arXiv answered {reply.status_code} for {identifier}. Try again later.")
            for chunk in reply.iter_bytes():
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise InputError(
                        f"arXiv's {identifier} is above the limit of {MAX_FILE_BYTES // 10**6} MB."
                    )
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise InputError(f"Cannot fetch {address} ({error}). Download the PDF and give the file.") from error
    if not content.startswith(b"%PDF-"):
        raise InputError(f"arXiv sent no PDF for {identifier}. It may be withdrawn, or not yet built.")
    return bytes(content)
