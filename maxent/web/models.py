"""What kind of model a file in the workspace holds, and which fields can use it."""

from __future__ import annotations

from typing import Any

import fsa
from fsa.errors import InputError
from maxent.commands.declaration import Option
from maxent.commands.layout import describe
from maxent.web.workspace import MODEL_KINDS, Item, Workspace

_SHIPPED_KINDS = {
    "english": "scorer",
    "edges": "scorer",
    "divisions": "divider",
    "spellings": "speller",
}
_TEXT_OR_MODEL = {"start": ("scorer",), "strata": ("mapping",)}


def known_of(model: Any) -> dict[str, Any]:
    """A model's `kind` and `summary`, as an `Item` has them."""
    kinds = {fsa.Divider: "divider", fsa.Speller: "speller", fsa.MappingGrammar: "mapping"}
    kind = next((name for cls, name in kinds.items() if isinstance(model, cls)), "scorer")
    return {"kind": kind, "summary": describe(model).partition("; log-likelihood")[0]}


def identified(item: Item, option: Option, workspace: Workspace) -> Item:
    """An upload, with its kind if it is a model. If it is none, its job will say so."""
    if item.kind in MODEL_KINDS or not (option.kind == "model" or option.name in _TEXT_OR_MODEL):
        return item
    try:
        return workspace.update(item, **known_of(fsa.load(workspace.path(item))))
    except InputError:
        return item


def upload_kind(option: Option) -> str:
    """The kind of the items that are uploaded for an option."""
    return "list" if option.kind in ("words", "lexicon") else option.name


def suited_kinds(option: Option) -> set[str]:
    """The kinds of item that an option can use. Its shipped models show which models those are."""
    if option.kind != "model":
        return {upload_kind(option), *_TEXT_OR_MODEL.get(option.name, ())}
    if option.positional:
        return set(MODEL_KINDS)
    kinds = {_SHIPPED_KINDS[name] for name in option.choices}
    return kinds | {"mapping"} if option.takes_mappings or not kinds else kinds
