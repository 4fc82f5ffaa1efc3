"""The folder that keeps a user's lists, models and jobs. Several servers may use it at once.

    workspace.json       the format's version
    files/ID/item.json   a list or a model: its name, its kind and how it was made
    files/ID/NAME        the file itself, as it was uploaded or as a command wrote it
    jobs/ID/             one job, whose records `jobs.py` describes

Each record is replaced whole, and a folder's own record is written last, so a crash leaves nothing
half made. This is stored data. A new key needs a default; any other change needs a new `VERSION`
and a migration.
"""

from __future__ import annotations

import filecmp
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import platformdirs

from fsa.errors import InputError
from fsa.files import PathLike, explaining, write_text

FORMAT, VERSION = "phonofsa workspace", 1
ID = re.compile("[0-9a-f]{16}")
_MARKER, _ITEM = "workspace.json", "item.json"
_LONGEST_STEM = 50  # characters, of which each may take four of a name's 255 bytes
_LONGEST_NAME = 200


def read_record(path: Path) -> dict[str, Any] | None:
    """A JSON object, or None if the file is absent or damaged."""
    with suppress(OSError, ValueError):
        if isinstance(record := json.loads(path.read_bytes()), dict):
            return record
    return None


def write_record(path: Path, record: dict[str, Any]) -> None:
    """Write a JSON object whole. Arrays become lists."""
    write_text(path, json.dumps(record, default=lambda array: array.tolist()))


def own_name(typed: str) -> str:
    """A name that the user gives, on one line. It may have any sign, as in `*NC` or `/h/`."""
    return " ".join(typed.split())[:_LONGEST_NAME]


def file_name(name: str, taken: Iterable[str] = (), ending: str = ".txt") -> str:
    """A name that is safe as a file's on any system, has an ending, and is none of those `taken`.

    The ending tells the readers what to expect, and keeps a file from being taken for shipped data.
    """
    name = re.sub(r'[\x00-\x1f:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    if found := re.search(r"\.[A-Za-z]{1,9}\Z", name):
        name, ending = name[: found.start()], found[0]
    stem = name.lstrip(" .-")[:_LONGEST_STEM].rstrip(" .") or "file"
    return _numbered(stem, ending, taken)


def _numbered(stem: str, ending: str, taken: Iterable[str]) -> str:
    others, name, number = {other.casefold() for other in taken}, stem + ending, 1
    while name.casefold() in others:
        name = f"{stem} {(number := number + 1)}{ending}"
    return name


def share(source: Path, target: Path) -> None:
    """Give a file a second name, or else copy it. Nothing here is ever changed in place."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def remove(folder: Path) -> None:
    """Delete a folder, which is out of sight before any of it has gone."""
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(folder.with_name(f".{folder.name}")), ignore_errors=True)


@dataclass(frozen=True)
class Item:
    """A list, a model or another file.

    Attributes:
        id: Its folder, and its name in addresses.
        name: What the user calls it.
        file: Its name in that folder.
        kind: `list`; for a model, one of `MODEL_KINDS`; or else the option that it was given for.
        made: When, in seconds since 1970.
        summary: What a model is, in a line.
        command_line: What made it, unless the user gave it.
        job: The job that did so, which may have been deleted.
        trained_on: For a model, the item of its word list, and the options that read that.
    """

    id: str
    name: str
    file: str
    kind: str
    made: float
    summary: str = ""
    command_line: str = ""
    job: str = ""
    trained_on: dict[str, str] = field(default_factory=dict)

    def saved_as(self, taken: Iterable[str] = ()) -> str:
        """Its name for a download or a command, which is none of those `taken`."""
        return file_name(re.sub(r"[/\\]", "_", self.name), taken)


MODEL_KINDS = "scorer", "divider", "speller", "mapping"


class Workspace:
    """Opens the folder, or makes it. By default it is in the user's data folder."""

    def __init__(self, folder: PathLike | None = None) -> None:
        usual = platformdirs.user_data_path("phonofsa", appauthor=False) / "workspace"
        self.folder = Path(usual if folder is None else folder).expanduser().absolute()
        with explaining(self.folder, "use"):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._claim()
            for part in "files", "jobs":
                (self.folder / part).mkdir(exist_ok=True)

    def _claim(self) -> None:
        def refusal(cause: str) -> InputError:
            return InputError(cause, str(self.folder))

        if hasattr(os, "getuid") and self.folder.stat().st_uid != os.getuid():
            raise refusal("this folder is another user's; give one of your own as `workspace`")
        names = [name for name in os.listdir(self.folder) if not name.startswith(".")]
        if names and _MARKER not in names:
            raise refusal("this folder has other files; give a new or empty one as `workspace`")
        if not names:
            write_record(self.folder / _MARKER, {"format": FORMAT, "version": VERSION})
        marker = read_record(self.folder / _MARKER) or {}
        if marker.get("format") != FORMAT or not isinstance(marker.get("version"), int):
            raise refusal(f"its {_MARKER} is damaged or not ours; give another `workspace`")
        if marker["version"] > VERSION:
            raise refusal(
                f"this workspace has format version {marker['version']}, newer than this "
                f"phonofsa's {VERSION}; upgrade phonofsa"
            )
        self.folder.chmod(0o700)

    def new_folder(self, part: str) -> Path:
        """An empty folder under `files` or `jobs`."""
        with explaining(self.folder, "write"):
            (folder := self.folder / part / secrets.token_hex(8)).mkdir()
        return folder

    def items(self) -> list[Item]:
        """The files, newest first."""
        found = map(self.item, os.listdir(self.folder / "files"))
        return sorted(filter(None, found), key=lambda item: -item.made)

    def item(self, id: str) -> Item | None:
        """The file with this id, if there is one."""
        record = read_record(self.folder / "files" / id / _ITEM) if ID.fullmatch(id) else None
        known = {each.name for each in fields(Item)} - {"id"}
        with suppress(TypeError):  # the record lacks something
            return Item(id, **{k: v for k, v in (record or {}).items() if k in known})
        return None

    def path(self, item: Item) -> Path:
        """Where its contents are."""
        return self.folder / "files" / item.id / item.file

    def add(self, name: str, write: Callable[[Path], object], kind: str, **known: Any) -> Item:
        """Keep a file, which `write` puts at a path. One that is given twice is kept once."""
        folder, others = self.new_folder("files"), self.items()
        file = file_name(name, [_ITEM])
        name = file_name(name, (other.name for other in others))
        item = Item(folder.name, name, file, kind, time.time(), **known)
        with explaining(self.folder, "write"):
            write(self.path(item))
        for other in others:
            with suppress(OSError):  # it has just been deleted
                is_namesake = other.file == file and not item.job
                if is_namesake and filecmp.cmp(self.path(other), self.path(item), shallow=False):
                    remove(folder)
                    return other
        return self.update(item)

    def update(self, item: Item, **changes: Any) -> Item:
        """Record a file, with some changes."""
        item = replace(item, **changes)
        write_record(self.path(item).with_name(_ITEM), asdict(item))
        return item

    def rename(self, item: Item, name: str) -> None:
        """Give a file a name of its own. It keeps its ending, by which it is read."""
        ending, taken = Path(item.file).suffix, (o.name for o in self.items() if o.id != item.id)
        self.update(item, name=_numbered(own_name(name).removesuffix(ending), ending, taken))

    def delete(self, item: Item) -> None:
        """Remove a file. The jobs that have used it keep their own copies."""
        remove(self.path(item).parent)
