"""Brings the manifests of older model files up to the present schema, as plain data."""

from __future__ import annotations

from typing import Any

from fsa.archive.dividers import divider_of_version_1

_KINDS_OF_VERSION_1 = {
    "Acceptor": "counted acceptor",
    "Alphabet": "encoding",
    "ClassBigram": "class bigram",
    "Machine": "weighted acceptor",
    "Transcription": "reader",
}
_FIELDS_OF_VERSION_1 = {"alphabet": "encoding", "transcription": "reader"}


def migrated(model: Any, version: int, blobs: list[bytes]) -> Any:
    """A manifest's model, as the present version would have written it. It may hold arrays."""
    for step in _STEPS[version - 1 :]:
        model = step(model, blobs)
    return model


def _from_version_1(value: Any, blobs: list[bytes]) -> Any:
    """Version 1 named Python classes. Its readers had no tones, and took spaces as segments'."""
    if isinstance(value, list):
        return [_from_version_1(item, blobs) for item in value]
    if not isinstance(value, dict) or "class" not in value:
        return value
    kind = _KINDS_OF_VERSION_1.get(value["class"], value["class"].lower())
    fields = {
        _FIELDS_OF_VERSION_1.get(name, name): _from_version_1(item, blobs)
        for name, item in value["fields"].items()
    }
    if kind == "reader":
        stress = "open" if fields.pop("optional_stress") else "written"
        fields |= {"stress": stress, "tone": "written", "spaced": True}
    if kind == "divider":
        fields = divider_of_version_1(fields, blobs)
    return {"kind": kind, "fields": fields}


ROWS_OF_VERSION_2 = {
    "glottal_stops": dict.fromkeys("'’ʼʻ‘", "ʔ") | {f"◌{s}": f"◌{s}" for s in "'’ʼʻ‘"},
    "apostrophes": {"'": "ˈ", "’": "ˈ"},
    "macrons": {"◌\u0304": "◌ː"},
}
"""The rows of a profile that each of a reader's switches stood for."""


def _from_version_2(value: Any, blobs: list[bytes]) -> Any:
    """Version 2 had a switch for each of a list's conventions, where there is now a profile."""
    if isinstance(value, list):
        return [_from_version_2(item, blobs) for item in value]
    if not isinstance(value, dict) or "kind" not in value:
        return value
    fields = {name: _from_version_2(item, blobs) for name, item in value["fields"].items()}
    if value["kind"] == "reader":
        switches = (rows for name, rows in ROWS_OF_VERSION_2.items() if fields.get(name))
        rows = {"mapping": {sign: sound for some in switches for sign, sound in some.items()}}
        notations = fields.get("usual", {"mapping": {}})
        fields["profile"] = {"kind": "profile", "fields": {"rows": rows, "notations": notations}}
    return {"kind": value["kind"], "fields": fields}


def _from_version_3(model: Any, blobs: list[bytes]) -> Any:
    """Version 3's dividers had more graded cues. What only those use is now kept apart."""
    if model["kind"] == "divider" and model["fields"]["cues"]:
        cues = model["fields"]["cues"]["fields"]
        counts = cues["counts"]["fields"]
        tries = {name: counts.pop(name) for name in ("clusters", "onward", "backward")}
        counts["retired"] = {"mapping": tries | {"edges": cues.pop("edges")}}
    return model


_STEPS = [_from_version_1, _from_version_2, _from_version_3]
