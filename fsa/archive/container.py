"""Model files: a zip of `model.json` and the raw arrays that it refers to. No code is stored."""

from __future__ import annotations

import hashlib
import json
import zipfile
import zlib
from typing import Any

import numpy as np

from fsa import limits
from fsa.archive.migration import migrated
from fsa.archive.schema import CLASSES, FIELDS, KINDS, VERSION
from fsa.errors import InputError, located
from fsa.files import PathLike, explaining, replacing

FORMAT = "phonofsa"
_MANIFEST = "model.json"
_LARGE = 1 << 21  # bytes


def write(model: Any, path: PathLike) -> None:
    """Write a model. The same model always gives the same contents."""
    blobs: list[bytes] = []

    def encode(value: Any) -> Any:
        if kind := KINDS.get(type(value)):
            return {"kind": kind, "fields": {f: encode(getattr(value, f)) for f in FIELDS[kind]}}
        if isinstance(value, np.ndarray):
            dtype = value.dtype.newbyteorder("<")
            blobs.append(value.astype(dtype, copy=False).tobytes())
            return {"array": len(blobs) - 1, "dtype": dtype.str, "shape": value.shape}
        if isinstance(value, dict):
            return {"mapping": {key: encode(item) for key, item in value.items()}}
        if isinstance(value, list | tuple):
            return [encode(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    body = encode(model)
    manifest = {"format": FORMAT, "version": VERSION, "sha256": _digest(body, blobs), "model": body}
    members = {_MANIFEST: json.dumps(manifest).encode()} | {
        f"arrays/{i}": b for i, b in enumerate(blobs)
    }
    _check_size(sum(map(len, members.values())))
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            level = 1 if len(data) > _LARGE else 6  # zlib's fastest, or its default
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, level)


def read(path: PathLike) -> Any:
    """The model in a file written by `write`. The classes that it holds must have been imported."""
    with explaining(path, "read"), open(path, "rb") as stream, located(str(path)):
        try:
            with zipfile.ZipFile(stream) as archive:
                return _read(archive)
        except InputError:
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
            *(AttributeError, LookupError, TypeError, ValueError),
        ):
            raise InputError(
                "this is not a model file, or it is damaged; fit the model again, or pass a text "
                "grammar with `grammar`"
            ) from None


def _read(archive: zipfile.ZipFile) -> Any:
    members = archive.infolist()
    _check_size(sum(member.file_size for member in members))
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("unknown compression")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if manifest["version"] > VERSION:
        raise InputError(
            f"this model file has format version {manifest['version']}, newer than this "
            f"phonofsa's {VERSION}; upgrade phonofsa"
        )
    count = sum(name.startswith("arrays/") and name[-1] != "/" for name in archive.namelist())
    blobs = [archive.read(f"arrays/{index}") for index in range(count)]
    if manifest["version"] < 1 or manifest["sha256"] != _digest(manifest["model"], blobs):
        raise ValueError("the checksum differs")

    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(decode, value))
        if not isinstance(value, dict):
            return value
        if "mapping" in value:
            return {key: decode(item) for key, item in value["mapping"].items()}
        if "array" in value:
            return np.frombuffer(blobs[value["array"]], value["dtype"]).reshape(value["shape"])
        kind, fields = value["kind"], value["fields"]
        return CLASSES[kind](
            **{name: decode(fields[name]) for name in FIELDS[kind] if name in fields}
        )

    return decode(migrated(manifest["model"], manifest["version"], blobs))


def _digest(body: Any, blobs: list[bytes]) -> str:
    digest = hashlib.sha256(json.dumps(body).encode())
    for blob in blobs:
        digest.update(blob)
    return digest.hexdigest()


def _check_size(size: int) -> None:
    limits.check(size, limits.MODEL_BYTES, "bytes in the unpacked model", "fit a smaller one")
