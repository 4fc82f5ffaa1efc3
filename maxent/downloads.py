"""Public data that does not ship: fetched on first use, checked, and cached."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from fsa.errors import InputError, notify, suggestion
from fsa.files import replacing, shipped
from fsa.sheets.sheet import open_sheet

BLICK, BYU = "blick-lexicon.txt", "byu-syllabification.csv"


def sources() -> dict[str, list[str]]:
    """Each public file's address, SHA-256 and credit."""
    _, *rows = (cells for _, cells in open_sheet(shipped("sources.tsv")).rows())
    return {name: rest for name, *rest in rows}


def public_file(name: str) -> Path:
    """A public file's path, in the folder that `PHONOFSA_DATA` names or in the user's cache.

    Args:
        name: The file's name in `data/sources.tsv`.

    Example:
        >>> maxent.public_file("blick-lexicon.txt")  # doctest: +SKIP
    """
    known = sources()
    if name not in known:
        raise InputError(f"there is no public file {name!r}; {suggestion(name, known)}")
    url, checksum, credit = known[name]
    return fetched(name, url, lambda data: hashlib.sha256(data).hexdigest() == checksum, credit)


def fetched(name: str, url: str, is_published: Callable[[bytes], bool], credit: str) -> Path:
    """A file's path, once it is on this computer and has passed its check.

    It is looked for in the folder that `PHONOFSA_DATA` names, and then in the user's cache. It is
    fetched to the first of those that can be written.
    """
    own = os.environ.get("PHONOFSA_DATA")
    if own and (Path(own) / name).is_file():
        path = Path(own) / name
    elif own and (os.access(own, os.W_OK) or not os.path.exists(own)):
        path = cache_folder() / name if (cache_folder() / name).is_file() else Path(own) / name
    else:
        path = cache_folder() / name
    if path.is_file():
        if not is_published(path.read_bytes()):
            cause = "this is not the published file; delete it, and it will be fetched again"
            raise InputError(cause, str(path))
        return path
    import pooch

    notify(f"fetching {name} ({credit})")
    pooch.get_logger().setLevel("WARNING")
    try:
        with TemporaryDirectory() as folder:
            data = Path(pooch.retrieve(url, None, path.name, folder)).read_bytes()
        cause = "" if is_published(data) else "its checksum is wrong"
        if not cause:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = type(error).__name__
    if cause:
        raise InputError(f"cannot fetch {url} ({cause}); save it as {path} yourself")
    with replacing(path) as stream:
        stream.write(data)
    return path


def cache_folder() -> Path:
    """The user's own folder for what can be fetched or fitted again."""
    from platformdirs import user_cache_path

    return user_cache_path("phonofsa")
